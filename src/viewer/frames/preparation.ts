import type { Renderer } from "../../render/renderer.js";
import type { Scene } from "../../scene/scene.js";
import type { LoadObserver } from "../../scene/source.js";
import type { Shot } from "../view/feature.js";
import { valuesIn } from "../view/feature.js";
import { sceneOptions } from "../view/render-options.js";
import type { View } from "../view/view.js";
import type { TakeTurn } from "./frame-loop.js";

/** Preparation stops for keys and frames after this many milliseconds. */
const SLICE_MS = 15;

/** A frame was given up because the renderer has more than a slice of work to do before it. */
export class SlowPreparation extends Error {}

/** For `Renderer.draw`: lets a quick preparation finish, and throws `SlowPreparation` at a slow one. */
export function oneSliceOnly(): Pick<LoadObserver, "progress"> {
  let end: number | undefined;
  return {
    progress() {
      end ??= performance.now() + SLICE_MS;
      if (performance.now() > end) throw new SlowPreparation();
    },
  };
}

interface Job {
  readonly scene: Scene;
  readonly label: string;
  percent: number;
  /** The earlier values of the options that wait for it. */
  readonly heldBack: Partial<View>;
}

/** Runs the renderer's slow work, such as building a BVH, between frames, and says what can be drawn meanwhile. */
export class Preparation {
  readonly #renderer: Renderer;
  readonly #takeTurn: TakeTurn;
  readonly #onChange: () => void;
  #job: Job | undefined;
  #failure: Error | undefined;

  constructor(renderer: Renderer, takeTurn: TakeTurn, onChange: () => void) {
    this.#renderer = renderer;
    this.#takeTurn = takeTurn;
    this.#onChange = onChange;
  }

  /** What to tell the user while it runs. */
  get notice(): string | undefined {
    return this.#job && `${this.#job.label}… ${this.#job.percent}%`;
  }

  /** `drawn` is the last view that could be drawn. */
  start(shot: Shot, drawn: View | undefined): void {
    const { scene, view, features } = shot;
    const labels = features.differences(view, drawn ?? view).map(([name, row]) => row.preparing?.(view[name]));
    const job: Job = { scene, label: labels.findLast(Boolean) ?? "preparing", percent: 0, heldBack: {} };
    let sliceEnd = 0;
    const progress = async (fraction: number): Promise<void> => {
      if (performance.now() < sliceEnd) return;
      if (Math.floor(100 * fraction) > job.percent) this.#onChange();
      job.percent = Math.floor(100 * fraction);
      await new Promise<void>((resume) => setImmediate(() => this.#takeTurn(resume)));
      if (this.#job !== job) throw new Error("cancelled");
      sliceEnd = performance.now() + SLICE_MS;
    };
    const finish = (failure?: Error): void => {
      if (this.#job !== job) return;
      [this.#job, this.#failure] = [undefined, failure];
      this.#onChange();
    };
    this.#job = job;
    this.#renderer.prepare(scene, { progress }, sceneOptions(shot)).then(() => finish(), finish);
  }

  /** The renderer keeps what has been done, and takes it up if it is needed again. */
  cancel(): void {
    [this.#job, this.#failure] = [undefined, undefined];
  }

  /**
   * The wanted shot, less the changes since `drawn` that wait for the preparation, so that the camera still moves.
   * Undefined if even that must wait. It throws if the preparation has failed.
   */
  drawable(wanted: Shot, drawn: View | undefined): Shot | undefined {
    const [job, failure] = [this.#job, this.#failure];
    if (!job && !failure) return wanted;
    const isReady = (view: View): boolean => this.#renderer.isPrepared(wanted.scene, sceneOptions({ ...wanted, view }));
    if (job?.scene !== wanted.scene || isReady(wanted.view)) {
      this.cancel();
      if (failure) throw failure;
      return wanted;
    }
    const stopgap = (): View => ({ ...wanted.view, ...job.heldBack });
    if (isReady(stopgap())) return { ...wanted, view: stopgap() };
    if (!drawn) return undefined;
    const changed = wanted.features
      .differences(stopgap(), drawn)
      .filter(([name]) => name !== "time" && name !== "lightTurn");
    Object.assign(job.heldBack, valuesIn(drawn, changed));
    return isReady(stopgap()) ? { ...wanted, view: stopgap() } : undefined;
  }
}
