// Several inputs as one, for `--overlay` and `--side-by-side`.

import { dirname } from "node:path";
import { Comparison } from "../scene/comparison.js";
import { SceneNode } from "../scene/node.js";
import { SceneObject } from "../scene/object.js";
import { partsOf } from "../scene/parts.js";
import { replicate } from "../scene/replica.js";
import type { Scene } from "../scene/scene.js";
import type { LoadObserver } from "../scene/source.js";
import { unitScale } from "../scene/units.js";
import { stage } from "../threads/steps.js";
import type { ListedInput } from "./listed-input.js";
import { distinctNames, filesOfAll } from "./listed-input.js";
import { sequenceInput } from "./sequence-input.js";

/** As many as can be told apart by colour. */
const MOST_INPUTS = 16;

/** Sequences among the inputs play together, and the shorter ones stay at their last frame. */
export function joinToCompare(inputs: readonly ListedInput[], isServed: boolean): ListedInput {
  if (inputs.length > MOST_INPUTS)
    throw new Error(`at most ${MOST_INPUTS} inputs can be compared, and there are ${inputs.length}`);
  // Visitors are told nothing of the folders on the server.
  const names = isServed ? inputs.map(({ name }) => name) : distinctNames(inputs);
  const paths = inputs.map(({ path, frames }) => (frames ? dirname(path) : path));
  const naming = { name: names.join(" + "), path: paths.join(" + "), paths };
  const join = (members: readonly ListedInput[]): ListedInput => ({
    ...filesOfAll(members),
    ...naming,
    open: (observer) => openAll(members, names, observer),
  });
  const length = Math.max(...inputs.map(({ frames }) => frames?.length ?? 0));
  if (length === 0) return join(inputs);
  const runs = inputs.map((input) => input.frames ?? [readOnce(input)]);
  const frames = Array.from({ length }, (_, at) => join(runs.map((run) => run[Math.min(at, run.length - 1)])));
  return { ...sequenceInput(frames), ...naming };
}

/** A sequence reads its frames with no textures first, so that reading is kept apart. */
function readOnce(input: ListedInput): ListedInput {
  const scenes = new Map<boolean | undefined, Scene>();
  const open = async (observer: LoadObserver): Promise<Scene> => {
    const scene = scenes.get(observer.skipsPixels) ?? (await input.open(observer));
    scenes.set(observer.skipsPixels, scene);
    return scene;
  };
  return { ...input, open };
}

async function openAll(
  inputs: readonly ListedInput[],
  names: readonly string[],
  observer: LoadObserver,
): Promise<Scene> {
  const models: Scene[] = [];
  for (const [at, input] of inputs.entries()) {
    // A preview of one model would be taken for the whole.
    const own = { ...stage(observer, at / inputs.length, (at + 1) / inputs.length), preview: undefined };
    models.push(await input.open(own));
  }
  const scene = compare(models, names);
  const length = Math.max(...models.map(({ frames }) => frames?.length ?? 0));
  const read = async (index: number, own: LoadObserver): Promise<Scene> => {
    const frameOf = (model: Scene) => model.frames?.read(Math.min(index, model.frames.length - 1), own) ?? model;
    return compare(await Promise.all(models.map(frameOf)), names);
  };
  if (length > 0) scene.frames = { length, read };
  return scene;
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
