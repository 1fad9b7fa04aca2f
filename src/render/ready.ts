// The slow work ahead of a frame, in steps: uploading a scene, and building the BVHs that its rays need.

import { Cap } from "../inspect/section/caps.js";
import { CROWD } from "../scene/count.js";
import type { Scene } from "../scene/scene.js";
import { finishSteps, runSteps, type Steps } from "../threads/steps.js";
import { checkedOptions } from "./check-options.js";
import type { Drawing, DrawObserver } from "./drawing.js";
import type { Engine } from "./engine.js";
import { planView, uploadKinds } from "./kinds/table.js";
import type { RenderOptions } from "./options.js";
import { buildBvhs, isWorthThreads, lackingBvh, refitBvhs } from "./resident/bvh/build.js";
import { isCapped } from "./resident/caps.js";
import { environmentOf } from "./shading/physical-lighting.js";
import { type Style, styleOf } from "./style.js";

/** A scene whose records are in step with a view of it, and the plan for drawing that view. */
export type Ready = Pick<Drawing, "scene" | "resident" | "options" | "plan">;

/** Other views may use the scene between steps, so it is ready only when one pass finds nothing left to do. */
export function* getReady(engine: Engine, scene: Scene, given: RenderOptions, changes?: Partial<Style>): Steps<Ready> {
  const options = checkedOptions(given);
  const style = { ...styleOf(scene, options), ...changes };
  const { heap, kernel, pool } = engine;
  const resident = engine.residentOf(scene);
  for (let [hasStepped, hasCut] = [false, false]; ; hasStepped = true) {
    const uploads = upload(engine, scene, options, style);
    if (!uploads.next().done) {
      yield 0;
      yield* uploads;
      continue;
    }
    // Work that takes steps anyway cuts a section in steps too; but only once, since other views may undo that.
    if (hasStepped && !hasCut && isCapped(options, style)) {
      hasCut = true;
      yield* resident.caps.capsFor(resident.posed.pose, options);
      yield 1;
      continue;
    }
    const plan = planView({ resident, options, style });
    if (!plan.castsRays) return { scene, resident, options, plan };
    const unbuilt = lackingBvh(options.detail === "auto" ? resident.withLevels() : resident.instances);
    // Another view could replace a section's caps between two steps, so they are built at once.
    const isBrief = unbuilt.every((mesh) =>
      resident.instances.some((one) => one.object instanceof Cap && one.mesh === mesh),
    );
    if (isBrief) {
      finishSteps(buildBvhs({ heap, kernel, pool, threads: 1 }, unbuilt));
      // Ahead of a crowded scene's first rays, whose frame is the slowest even without this.
      if (resident.instances.length >= CROWD && !resident.bvh.isBuilt) {
        refitBvhs({ heap, kernel, pool, threads: 1 }, resident.instances);
        resident.bvh.attach(kernel, resident.sorted);
      }
      return { scene, resident, options, plan };
    }
    yield 0;
    const threads = engine.chooseThreads(options.threads, () => isWorthThreads(unbuilt));
    yield* buildBvhs({ heap, kernel, pool, threads }, unbuilt);
  }
}

function* upload(engine: Engine, scene: Scene, options: RenderOptions, style: Style): Steps<void> {
  const resident = engine.residentOf(scene);
  // First, so that asking whether a view is ready does not turn the records away from the one that is drawn meanwhile.
  yield* resident.measureShown(options, style);
  yield* uploadKinds({ resident, options, style });
  yield* resident.writeFirstRecords(options, style);
  if (style.model === "physical") yield* engine.surroundings.upload(environmentOf(scene, options));
}

/** `use` runs straight after the last step, before any other view can. It does not run if the scene is forgotten, or the signal aborts, first. */
export async function whenReady<Result>(
  engine: Engine,
  scene: Scene,
  options: RenderOptions,
  observer: DrawObserver | undefined,
  use: (ready: Ready) => Result | Promise<Result>,
): Promise<Result | undefined> {
  const resident = engine.residentOf(scene);
  const isWanted = (): boolean => engine.scenes.get(scene) === resident && !observer?.signal?.aborted;
  return runSteps(andThen(getReady(engine, scene, options), use), (fraction) => observer?.progress(fraction), isWanted);
}

/** Not a closure, since each new generator function gets a hidden class of its own, which would slow every frame. */
function* andThen<Result>(steps: Steps<Ready>, use: (ready: Ready) => Result): Steps<Result> {
  return use(yield* steps);
}
