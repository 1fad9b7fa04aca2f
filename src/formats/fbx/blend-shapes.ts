// A blend shape has channels. Each has a percentage, and passes through one or more shapes as that grows.
import type { MorphTarget } from "../../scene/animation/morph.js";
import { zeroNonFinite } from "../finite.js";
import type { FbxDocument, FbxObject } from "./document.js";
import type { Sampler } from "./nodes.js";
import { arrayIn, numberIn } from "./records.js";

export interface BlendChannel {
  readonly object: FbxObject;
  readonly targets: readonly MorphTarget[];
  /** One for each target. */
  weights(sample: Sampler): number[];
}

export function readBlendChannels(document: FbxDocument, geometry: FbxObject): BlendChannel[] {
  const channels = geometry.children("Deformer", "BlendShape").flatMap((blend) => blend.children("Deformer"));
  return channels.map((object) => {
    const shapes = object.children("Geometry", "Shape");
    const listed = arrayIn(object.record, "FullWeights");
    // Blender has one shape to a channel, and lists how much of it each vertex takes.
    const isByVertex = shapes.length === 1 && (listed.length > 1 || /Blender/.test(document.creator));
    const stops = shapes.map((_, index) => (!isByVertex && listed[index]) || (100 * (index + 1)) / shapes.length);
    const atRest = object.properties.number("DeformPercent", numberIn(object.record, "DeformPercent") || 0);
    return {
      object,
      targets: shapes.map((shape) => targetOf(shape, isByVertex ? listed : [])),
      weights: (sample) => weightsAt(stops, sample(object, "DeformPercent", [atRest, 0, 0])[0]),
    };
  });
}

function targetOf({ record }: FbxObject, percentages: ArrayLike<number>): MorphTarget {
  const [listed, offsets] = [arrayIn(record, "Indexes"), arrayIn(record, "Vertices")];
  const count = Math.min(listed.length, Math.floor(offsets.length / 3));
  const positions = new Float32Array(offsets.subarray(0, 3 * count));
  for (let at = 0; percentages.length === count && at < positions.length; at++) {
    positions[at] *= percentages[Math.floor(at / 3)] / 100;
  }
  return { vertices: new Uint32Array(listed.subarray(0, count)), positions: zeroNonFinite(positions) };
}

/** Each shape is whole at its own stop, and the plain mesh at 0. Past either end, the last step goes on. */
function weightsAt(stops: readonly number[], percent: number): number[] {
  const weights = stops.map(() => 0);
  const steps = [{ stop: 0, shape: -1 }, ...stops.map((stop, shape) => ({ stop, shape }))];
  steps.sort((a, b) => a.stop - b.stop);
  let next = 1;
  while (next < steps.length - 1 && steps[next].stop < percent) next++;
  if (next === steps.length) return weights;
  const [from, to] = [steps[next - 1], steps[next]];
  const amount = to.stop > from.stop ? (percent - from.stop) / (to.stop - from.stop) : 1;
  if (from.shape >= 0) weights[from.shape] = 1 - amount;
  if (to.shape >= 0) weights[to.shape] = amount;
  return weights;
}
