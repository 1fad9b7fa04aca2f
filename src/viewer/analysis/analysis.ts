import { countPrimitives } from "../../scene/count.js";
import { Memo } from "../../scene/memo.js";
import { SceneObject } from "../../scene/object.js";
import { IN_PLACE } from "../../scene/pose.js";
import { replicate } from "../../scene/replica.js";
import { Scene } from "../../scene/scene.js";
import { partLayout } from "../parts/looks.js";
import { shownCopy } from "../parts/shown-copy.js";
import type { Shot } from "../view/shot.js";

/** With fewer triangles, lines and points than this, an analysis takes no longer than a few frames. */
const LARGE_SCENE = 20_000;

export interface Method<Result, Subject> {
  here(scene: Scene, subject: Subject): Result;
  onThread(scene: Scene, subject: Subject): Promise<Result>;
  /** For an analysis of a subject within the scene, such as one part: how much there is to look at. */
  primitivesIn?(scene: Scene, subject: Subject): number;
  /** It is of the scene as the view has it: at the animation's moment, less hidden parts, and exploded. */
  readonly followsPose?: boolean;
}

interface Entry<Result> {
  readonly memo: Memo<{ result?: Result }>;
  /** Those to tell, while a thread is at work. */
  waiting?: Set<Shot["onAnalysis"]>;
}

/** Something that is learnt by looking at every triangle of a scene, and is therefore kept for all who view it. */
export class Analysis<Result, Subject = void> {
  readonly #method: Method<Result, Subject>;
  readonly #entries = new WeakMap<object, Entry<Result>>();

  constructor(method: Method<Result, Subject>) {
    this.#method = method;
  }

  /** Starts it if need be. Undefined while another thread works on it, and while it `awaitsPause`. */
  of(shot: Shot, subject: Subject): Result | undefined {
    const { scene, view, onAnalysis } = shot;
    const isPosed = this.#isPosed(shot);
    const layout = this.#method.followsPose ? partLayout(scene, view) : undefined;
    // Each viewer of an animation is at a moment of their own, and each chooses their own parts and subject.
    const owner = ((isPosed || layout || subject) && onAnalysis) || scene;
    const entry = this.#entries.get(owner) ?? { memo: new Memo() };
    this.#entries.set(owner, entry);
    if (entry.waiting?.add(onAnalysis) || this.awaitsPause(shot)) return undefined;

    const placed = this.#method.followsPose ? scene.objects.flatMap(({ mesh, world }) => [mesh, world]) : [];
    const inputs = [scene, scene.revision, layout, subject, ...(isPosed ? [view.time, view.animation] : []), ...placed];
    const examined = (): Scene => (layout ? shownCopy(shot, layout) : isPosed ? posedCopy(shot) : scene);
    return entry.memo.of(inputs, () => this.#start(examined(), subject, entry, onAnalysis)).result;
  }

  /** The result for a large scene that is playing would be out of date by the time it came. */
  awaitsPause(shot: Shot): boolean {
    const { scene, view, onAnalysis } = shot;
    return onAnalysis !== undefined && this.#isPosed(shot) && !view.paused && isLarge(scene);
  }

  #isPosed({ scene, view }: Shot): boolean {
    return this.#method.followsPose === true && scene.animations[view.animation] !== undefined;
  }

  #start(scene: Scene, subject: Subject, entry: Entry<Result>, onAnalysis: Shot["onAnalysis"]): { result?: Result } {
    const primitives = this.#method.primitivesIn?.(scene, subject);
    const isSlow = primitives === undefined ? isLarge(scene) : primitives >= LARGE_SCENE;
    if (!onAnalysis || !isSlow) return { result: this.#method.here(scene, subject) };
    const outcome: { result?: Result } = {};
    const waiting = new Set([onAnalysis]);
    const finish = (error?: Error): void => {
      entry.waiting = undefined;
      for (const tell of waiting) tell?.(error);
    };
    entry.waiting = waiting;
    this.#method.onThread(scene, subject).then((result) => {
      outcome.result = result;
      finish();
    }, finish);
    return outcome;
  }
}

function isLarge(scene: Scene): boolean {
  const { triangles, lines, points } = countPrimitives(scene);
  return triangles + lines + points >= LARGE_SCENE;
}

/** Objects of its own, at the view's moment. It shares every mesh that the animation does not bend. */
function posedCopy({ scene, view }: Shot): Scene {
  const copy = new Scene();
  const play = replicate(scene, copy, ({ mesh, materials }) => new SceneObject(mesh, materials));
  play(IN_PLACE, view.time, view.animation);
  return copy;
}
