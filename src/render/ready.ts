// The slow work ahead of a frame, in steps: uploading a scene, and building the BVHs that its rays need.
import type { Scene } from "../scene/scene.js";
import { Cap } from "../scene/section/caps.js";
import { checkedOptions } from "./check-options.js";
import type { Drawing, DrawObserver } from "./drawing.js";
import type { Engine } from "./engine.js";
import type { RenderOptions } from "./options.js";
import { planFrame } from "./plan.js";
import { buildBvhs, isWorthThreads, lackingBvh } from "./resident/bvh/build.js";
import { environmentOf } from "./shading/physical-lighting.js";
import { finishSteps, type Steps } from "./steps.js";
import { type Style, styleOf } from "./style.js";
import { Waiter } from "./waiter.js";

/** A scene whose records are in step with a view of it, and the plan for drawing that view. */
export type Ready = Pick<Drawing, "scene" | "resident" | "options" | "plan">;

/** Other views may use the scene between steps, so it is ready only when one pass finds nothing left to do. */
export function* getReady(
  engine: Engine,
  scene: Scene,
  given: RenderOptions,
  changes?: Partial<Style>,
  waiter?: Waiter,
): Steps<Ready> {
  const options = checkedOptions(given);
  const style = { ...styleOf(scene, options), ...changes };
  const { heap, kernel, pool } = engine;
  const resident = engine.residentOf(scene);
  for (;;) {
    const uploads = upload(engine, scene, options, style, waiter);
    if (!uploads.next().done) {
      yield 0;
      yield* uploads;
      continue;
    }
    resident.update(options, style);
    const plan = planFrame(heap, resident, style, options);
    const unbuilt = plan.castsRays
      ? lackingBvh(options.detail === "auto" ? resident.withLevels() : resident.instances)
      : [];
    // Another view could replace a section's caps between two steps, so they are built at once.
    const isBrief = unbuilt.every((mesh) =>
      resident.instances.some((one) => one.object instanceof Cap && one.mesh === mesh),
    );
    if (isBrief) {
      finishSteps(buildBvhs({ heap, kernel, pool, threads: 1 }, unbuilt));
      return { scene, resident, options, plan };
    }
    yield 0;
    const threads = engine.chooseThreads(options.threads, () => isWorthThreads(unbuilt));
    yield* buildBvhs({ heap, kernel, pool, threads }, unbuilt);
  }
}

function* upload(engine: Engine, scene: Scene, options: RenderOptions, style: Style, waiter?: Waiter): Steps<void> {
  yield* engine.residentOf(scene).upload(options, style, waiter);
  if (style.model === "physical") yield* engine.surroundings.upload(environmentOf(scene, options));
}

/** `use` runs straight after the last step, before any other view can. It does not run if the scene is forgotten first. */
export async function whenReady<Result>(
  engine: Engine,
  scene: Scene,
  options: RenderOptions,
  observer: DrawObserver | undefined,
  use: (ready: Ready) => Result | Promise<Result>,
): Promise<Result | undefined> {
  const resident = engine.residentOf(scene);
  const waiter = new Waiter();
  const steps = getReady(engine, scene, options, {}, waiter);
  for (let done = 0; engine.scenes.get(scene) === resident; ) {
    const step = steps.next();
    if (step.done) return use(step.value);
    done = Math.max(done, step.value);
    if (waiter.awaited) await waiter.pause();
    await observer?.progress(done);
  }
}
