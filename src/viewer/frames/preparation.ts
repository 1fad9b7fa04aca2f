import type { DrawObserver } from "../../render/drawing.js";
import type { Renderer } from "../../render/renderer.js";
import type { Scene } from "../../scene/scene.js";
import { inSlices } from "../../threads/steps.js";
import type { Shot } from "../view/feature.js";
import { valuesIn } from "../view/feature.js";
import { sceneOptions } from "../view/render-options.js";
import type { View } from "../view/view.js";
import { giveWay, type TakeTurn } from "./frame-loop.js";

/** Preparation stops for keys and frames after this many milliseconds. */
const SLICE_MS = 15;

/** For the renderer: lets a quick preparation finish, and aborts a slow one. */
export function oneSlice(tooSlow: AbortController, warn: DrawObserver["warn"]): DrawObserver {
  let end: number | undefined;
  const progress = (): void => {
    end ??= performance.now() + SLICE_MS;
    if (performance.now() > end) tooSlow.abort();
  };
  return { progress, warn, signal: tooSlow.signal };
}

interface Work {
  readonly scene: Scene;
  readonly label: string;
  readonly stop: AbortController;
  percent: number;
  /** The earlier values of the options that wait for it. */
  readonly heldBack: Partial<View>;
}

/** Makes the changes since `drawn` wait for the work. */
function holdBack({ heldBack }: Work, { view, features }: Shot, drawn: View): void {
  const changed = features
    .differences({ ...view, ...heldBack }, drawn)
    .filter(([name]) => name !== "time" && name !== "lightTurn");
  Object.assign(heldBack, valuesIn(drawn, changed));
}

/** Runs the renderer's slow work, such as building a BVH, between frames, and says what can be drawn meanwhile. */
export class Preparation {
  readonly #renderer: Renderer;
  readonly #takeTurn: TakeTurn;
  readonly #onChange: () => void;
  #work: Work | undefined;
  #failure: Error | undefined;

  constructor(renderer: Renderer, takeTurn: TakeTurn, onChange: () => void) {
    this.#renderer = renderer;
    this.#takeTurn = takeTurn;
    this.#onChange = onChange;
  }

  /** What to tell the user while it runs. */
  get notice(): string | undefined {
    return this.#work && `${this.#work.label}… ${this.#work.percent}%`;
  }

  /** `drawn` is the last view that could be drawn. */
  start(shot: Shot, drawn: View | undefined): void {
    const { scene, view, features } = shot;
    const labels = features.differences(view, drawn ?? view).map(([name, row]) => row.preparing?.(view[name]));
    const work: Work = {
      scene,
      label: labels.findLast(Boolean) ?? "preparing",
      stop: new AbortController(),
      percent: 0,
      // What was held back before still waits, and what the user has changed since need not.
      heldBack: this.#work?.scene === scene ? this.#work.heldBack : {},
    };
    const progress = inSlices(SLICE_MS, async (fraction) => {
      if (Math.floor(100 * fraction) > work.percent) this.#onChange();
      work.percent = Math.floor(100 * fraction);
      await giveWay(this.#takeTurn);
    });
    const finish = (failure?: Error): void => {
      if (this.#work !== work) return;
      [this.#work, this.#failure] = [undefined, failure];
      this.#onChange();
    };
    // Now, since a key may come before the next frame, and what that changes need not wait.
    if (drawn && this.#work?.scene !== scene) holdBack(work, shot, drawn);
    this.#work?.stop.abort();
    this.#work = work;
    this.#renderer
      .prepare(scene, { progress, signal: work.stop.signal }, sceneOptions(shot))
      .then(() => finish(), finish);
  }

  /** The renderer keeps what has been done, and takes it up if it is needed again. */
  cancel(): void {
    this.#work?.stop.abort();
    [this.#work, this.#failure] = [undefined, undefined];
  }

  /**
   * The wanted shot, less the changes since `drawn` that wait for the preparation, so that the camera still moves.
   * Undefined if even that must wait. It throws if the preparation has failed.
   */
  drawable(wanted: Shot, drawn: View | undefined): Shot | undefined {
    const [work, failure] = [this.#work, this.#failure];
    if (!work && !failure) return wanted;
    const isReady = (view: View): boolean => this.#renderer.isPrepared(wanted.scene, sceneOptions({ ...wanted, view }));
    if (work?.scene !== wanted.scene || isReady(wanted.view)) {
      this.cancel();
      if (failure) throw failure;
      return wanted;
    }
    const stopgap = (): View => ({ ...wanted.view, ...work.heldBack });
    if (isReady(stopgap())) return { ...wanted, view: stopgap() };
    if (!drawn) return undefined;
    holdBack(work, wanted, drawn);
    return isReady(stopgap()) ? { ...wanted, view: stopgap() } : undefined;
  }
}
