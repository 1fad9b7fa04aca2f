// Several inputs as one, for `--overlay` and `--side-by-side`.

import { dirname } from "node:path";
import { asFault } from "../formats/reader.js";
import { Comparison } from "../scene/comparison.js";
import { SceneNode } from "../scene/node.js";
import { SceneObject } from "../scene/object.js";
import { partsOf } from "../scene/parts.js";
import { replicate } from "../scene/replica.js";
import { type Frames, Scene } from "../scene/scene.js";
import type { LoadObserver } from "../scene/source.js";
import { unitScale } from "../scene/units.js";
import { stage } from "../threads/steps.js";
import type { ListedInput } from "./listed-input.js";
import { distinctNames, filesOfAll, framesOf } from "./listed-input.js";
import type { FrameFault } from "./open-sequence.js";

/** As many as can be told apart by colour. */
const MOST_INPUTS = 16;

/** Sequences among the inputs play together, and the shorter ones stay at their last frame. */
export function joinToCompare(inputs: readonly ListedInput[], isServed: boolean): ListedInput {
  if (inputs.length > MOST_INPUTS)
    throw new Error(`at most ${MOST_INPUTS} inputs can be compared, and there are ${inputs.length}`);
  // Visitors are told nothing of the folders on the server.
  const names = isServed ? inputs.map(({ name }) => name) : distinctNames(inputs);
  const paths = inputs.map(({ path, openFrames }) => (openFrames ? dirname(path) : path));
  const openFrames = async (observer: LoadObserver): Promise<Frames> => {
    const runs = await readEach(inputs, observer, framesOf);
    const read: Frames["read"] = (index, own) => compareFrames(runs, names, index, own);
    return { length: Math.max(...runs.map(({ length }) => length)), read };
  };
  const open = async (observer: LoadObserver): Promise<Scene> => (await openFrames(observer)).read(0, observer);
  return { ...filesOfAll(inputs), name: names.join(" + "), path: paths.join(" + "), paths, open, openFrames };
}

/** A frame that cannot be read leaves only its own input empty. */
async function compareFrames(
  runs: readonly Frames[],
  names: readonly string[],
  index: number,
  observer: LoadObserver,
): Promise<Scene> {
  const faults: FrameFault[] = [];
  const models = await readEach(runs, observer, (run, own) =>
    run.read(Math.min(index, run.length - 1), own).catch((error) => {
      faults.push(asFault(error));
      return new Scene();
    }),
  );
  const scene = compare(models, names);
  if (faults.length > 0) throw Object.assign(faults[0], { rest: scene });
  return scene;
}

/** One after another, each with its share of the progress. */
async function readEach<Item, Result>(
  items: readonly Item[],
  observer: LoadObserver,
  read: (item: Item, observer: LoadObserver) => Promise<Result>,
): Promise<Result[]> {
  const results: Result[] = [];
  for (const [at, item] of items.entries()) {
    // A preview of one model would be taken for the whole.
    const own = { ...stage(observer, at / items.length, (at + 1) / items.length), preview: undefined };
    results.push(await read(item, own));
  }
  return results;
}

/** No model is turned, whatever its format takes to be up. The first says which way is up, and the first unit counts. */
function compare(models: readonly Scene[], names: readonly string[]): Comparison {
  const scene = new Comparison();
  const [{ up, mode }] = models;
  const unit = models.find(({ provenance }) => provenance?.unit)?.provenance?.unit;
  scene.up = up;
  scene.mode = models.every((model) => model.mode === mode) ? mode : undefined;
  scene.provenance = { format: "comparison", unit };
  scene.layers = models.find(({ layers }) => layers.length > 0)?.layers ?? [];
  scene.viewpoints = models.flatMap(({ viewpoints }) => viewpoints);
  const players = models.map((model, at) => {
    const isOnePart = partsOf(model).length === 1 && model.objects.every(({ mesh }) => !mesh.proxy.attributes.parts);
    const member = scene.add(new SceneNode({ name: names[at], scale: unitScale(model.provenance?.unit, unit) }));
    scene.members.push(member);
    return replicate(model, member, ({ mesh, materials, name, partOf }) => {
      return new SceneObject(mesh, materials, { name: partOf.name || name || (isOnePart ? names[at] : "") });
    });
  });
  const durations = models.flatMap(({ animations }) => animations.at(0)?.duration ?? []);
  if (durations.length === 0) return scene;
  scene.animations.push({
    name: "together",
    duration: Math.max(...durations),
    apply(seconds, pose) {
      for (const play of players) play(pose, seconds, 0);
    },
  });
  return scene;
}
