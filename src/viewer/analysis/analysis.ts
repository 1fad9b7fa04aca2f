import { Memo, Memos } from "../../memo/memo.js";
import { countPrimitives } from "../../scene/count.js";
import type { PartLooks } from "../../scene/parts.js";
import { IN_PLACE, type Pose } from "../../scene/pose.js";
import type { Scene } from "../../scene/scene.js";
import type { AnyFunction, Job } from "../../threads/job.js";
import { finishSteps, letEventsThrough, runSteps, type Steps } from "../../threads/steps.js";
import type { Shot } from "../view/feature.js";
import { layoutOf, poseOf } from "../view/looks.js";

/**
 * An analysis of fewer triangles, lines and points than this is quick even if they all cross each other. One of a few
 * thousand can take seconds.
 */
const WORTH_A_THREAD = 200;
/** An analysis of more than this cannot keep up with an animation. */
const LARGE_SCENE = 20_000;

export interface Method<Work extends AnyFunction, Subject> {
  readonly job: Job<Work>;
  /** In steps, if that takes several passes over a crowded scene. */
  argumentsFor(
    scene: Scene,
    subject: Subject,
    pose: Pose,
    layout?: PartLooks,
  ): Parameters<Work> | Steps<Parameters<Work>>;
  /** For an analysis of a subject within the scene, such as one part: how much there is to look at. */
  primitivesIn?(scene: Scene, subject: Subject, pose: Pose): number;
  /** It is given the view's pose and layout: the animation's moment, the joints, and the parts that are hidden or moved. */
  readonly followsPose?: boolean;
}

interface Entry<Result> {
  readonly memo: Memo<{ result?: Result }>;
  /** Those to tell, while a thread is at work. */
  waiting?: Set<Shot["onAnalysis"]>;
  /** What a thread last found, and in which scene. */
  latest?: { readonly scene: Scene; readonly result: Result };
}

/** Something that is learnt by looking at every triangle of a scene, and is therefore kept for all who view it. */
export class Analysis<Work extends AnyFunction, Subject = void, Result = ReturnType<Work>> {
  readonly #method: Method<Work, Subject>;
  readonly #entries = new Memos<object, Entry<Result>>(Infinity);

  constructor(method: Method<Work, Subject>) {
    this.#method = method;
  }

  /**
   * Starts it if need be. Undefined while it `awaitsPause`, and while another thread works on it, except that an
   * animation that is playing gets the result for a moment ago.
   */
  of(shot: Shot, subject: Subject): Result | undefined {
    const { scene, view, onAnalysis } = shot;
    const isPosed = this.#isPosed(shot);
    const layout = this.#method.followsPose ? layoutOf(shot) : undefined;
    // Each viewer of an animation is at a moment of their own, and each chooses their own parts and subject.
    const owner = ((isPosed || layout || subject) && onAnalysis) || scene;
    // Panes that each show one input would otherwise drive out each other's results.
    const entry = this.#entries.of(owner, [layout && view.member], () => ({ memo: new Memo() }));
    const meanwhile = isPosed && !view.paused && entry.latest?.scene === scene ? entry.latest.result : undefined;
    if (this.awaitsPause(shot)) return undefined;
    if (entry.waiting?.add(onAnalysis)) return meanwhile;

    const moment = isPosed ? [view.time, view.animation] : [];
    const inputs = ([scene, scene.revision, layout, subject, ...moment] as unknown[]).concat(
      this.#method.followsPose ? placesOf(scene) : [],
    );
    return entry.memo.of(inputs, () => this.#start(shot, subject, layout, entry)).result ?? meanwhile;
  }

  /** The result for a large scene that is playing would be out of date by the time it came. */
  awaitsPause(shot: Shot): boolean {
    const { scene, view, onAnalysis } = shot;
    return onAnalysis !== undefined && this.#isPosed(shot) && !view.paused && primitivesIn(scene) >= LARGE_SCENE;
  }

  #isPosed({ scene, view }: Shot): boolean {
    return this.#method.followsPose === true && scene.animations[view.animation] !== undefined;
  }

  #start(shot: Shot, subject: Subject, layout: PartLooks | undefined, entry: Entry<Result>): { result?: Result } {
    const { scene, onAnalysis } = shot;
    const pose = this.#method.followsPose ? poseOf(shot) : IN_PLACE;
    const primitives = this.#method.primitivesIn?.(scene, subject, pose) ?? primitivesIn(scene);
    const [{ job }, args] = [this.#method, this.#method.argumentsFor(scene, subject, pose, layout)];
    if (!onAnalysis || primitives < WORTH_A_THREAD) {
      return { result: job.runHere("next" in args ? finishSteps(args) : args) as Result };
    }
    const outcome: { result?: Result } = {};
    const waiting = new Set([onAnalysis]);
    const finish = (error?: Error): void => {
      entry.waiting = undefined;
      for (const tell of waiting) tell?.(error);
    };
    entry.waiting = waiting;
    const run = async () =>
      job.run("next" in args ? ((await runSteps(args, letEventsThrough)) as Parameters<Work>) : args);
    (run() as Promise<Result>).then((result) => {
      outcome.result = result;
      if (this.#isPosed(shot)) entry.latest = { scene, result };
      finish();
    }, finish);
    return outcome;
  }
}

const places = new Memos<Scene, unknown[]>();

/** Each object's mesh and place. Other edits, which an animation may make as it is posed for the analysis, must not count. */
const placesOf = (scene: Scene): unknown[] =>
  places.of(scene, [scene.edits], () => {
    const { objects } = scene;
    return [...objects.map(({ mesh }) => mesh), ...objects.map(({ world }) => world)];
  });

function primitivesIn(scene: Scene): number {
  const { triangles, lines, points } = countPrimitives(scene);
  return triangles + lines + points;
}
