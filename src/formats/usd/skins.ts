// UsdSkel: a Skeleton lists its joints as paths, a SkelAnimation moves them and weighs blend shapes, and a mesh binds to both.

import * as mat4 from "../../math/mat4.js";
import { Deformer } from "../../scene/animation/deformer.js";
import type { MorphTarget } from "../../scene/animation/morph.js";
import type { Bone, Influences } from "../../scene/animation/skin.js";
import { SceneNode } from "../../scene/node.js";
import type { SceneObject } from "../../scene/object.js";
import type { CornerMesh } from "../corner-mesh.js";
import { zeroNonFinite } from "../finite.js";
import { checkLimit } from "../limits.js";
import { FormatError } from "../reader.js";
import { quote } from "../scanner.js";
import type { Reading } from "./geometry.js";
import { asNumber } from "./layer.js";
import type { Prim } from "./prim.js";
import type { Timeline, UsdMotion } from "./timeline.js";
import { inverseOf, matrixAt, placementAt } from "./transforms.js";

/** By their paths, in the file's order. */
export type Joints = ReadonlyMap<string, Bone>;

const PLACEMENT = ["translations", "rotations", "scales"];
const [INDICES, WEIGHTS] = ["primvars:skel:jointIndices", "primvars:skel:jointWeights"];
const MOST_INFLUENCES = 64;

const animationOf = (skeleton?: Prim) => skeleton?.inheritedTarget("skel:animationSource");

/** Hangs a node for each joint under the skeleton's. */
export function addJoints(skeleton: Prim, top: SceneNode, timeline: Timeline, { file }: Reading): Joints {
  const [rests, binds] = [skeleton.numbers("restTransforms"), skeleton.numbers("bindTransforms")];
  const joints = new Map<string, Bone>();
  for (const [at, path] of skeleton.texts("joints").entries()) {
    const names = path.split("/");
    checkLimit(file, "levels of nesting", names.length);
    const parent = names.map((_, length) => joints.get(names.slice(0, length).join("/"))).findLast(Boolean);
    const node = (parent?.node ?? top).add(new SceneNode({ name: names.at(-1) }));
    const bind = matrixAt(binds, at);
    const atBind = () => mat4.multiply(parent?.inverseBind ?? mat4.IDENTITY, bind);
    node.transform.setMatrix(rests.length > 16 * at ? matrixAt(rests, at) : atBind());
    joints.set(path, { node, inverseBind: inverseOf(bind) });
  }
  const animation = animationOf(skeleton);
  if (!animation) return joints;
  const moved = animation.texts("joints").map((path) => joints.get(path)?.node);
  timeline.add(animation, PLACEMENT, (time, pose) => {
    const arrays = PLACEMENT.map((name) => animation.numbers(name, time));
    if (arrays[0].length < 3 * moved.length) return;
    for (const [at, node] of moved.entries()) if (node) pose.transformOf(node).setMatrix(placementAt(arrays, at));
  });
  return joints;
}

/** Lets the skeleton that a mesh is bound to bend it. */
export function bind(
  prim: Prim,
  object: SceneObject,
  geometry: CornerMesh,
  skeletons: ReadonlyMap<Prim | undefined, Joints>,
  timeline: Timeline,
  { file, omissions }: Reading,
): void {
  const skeleton = prim.inheritedTarget("skel:skeleton");
  const all = skeletons.get(skeleton);
  if (!all) return;
  const shape = geometry.shape();
  const count = shape.positions.length / 3;
  const ownerOf = (name: string): Prim => prim.lineage.find((one) => one.value(name) !== undefined) ?? prim;
  const own = ownerOf("skel:joints").texts("skel:joints");
  const listed = own.length > 0 ? own.map((path) => all.get(path)) : [...all.values()];
  const toBind = matrixAt(ownerOf("primvars:skel:geomBindTransform").numbers("primvars:skel:geomBindTransform"), 0);
  const influences = omissions.attempt("skins", () => {
    const found = listed.every(Boolean) && influencesOf(ownerOf(INDICES), count, listed.length);
    if (!found) throw new FormatError(file, `mesh ${quote(prim.name)}: its joints or their weights are damaged`);
    return found;
  });
  const joints = (influences?.length ? (listed as Bone[]) : []).map(({ node, inverseBind }) => ({
    node,
    inverseBind: mat4.multiply(inverseBind, toBind),
  }));
  const targets = prim.targets("skel:blendShapeTargets").map((target) => targetOf(target.prim, count));
  if (joints.length + targets.length === 0) return;
  const deformer = new Deformer(
    { mesh: geometry.mesh, shape, targets, influences: influences ?? [] },
    [object],
    [],
    joints,
  );

  // With no animation, the weights are sought on the mesh, which has none.
  const animation = animationOf(skeleton) ?? prim;
  const driven = new Map(animation.texts("blendShapes").map((name, at) => [name, at]));
  const places = prim.texts("skel:blendShapes").map((name) => driven.get(name) ?? -1);
  const bend: UsdMotion = (time, pose) => {
    const given = animation.numbers("blendShapeWeights", time);
    const weights = targets.map((_, target) => asNumber(given[places[target]]) ?? 0);
    deformer.update(pose, weights);
  };
  timeline.add(animation, targets.length > 0 ? ["blendShapeWeights"] : [], bend, true);
}

/** Undefined if they are damaged. A rigid mesh has one set for all of its vertices. */
function influencesOf(prim: Prim, vertexCount: number, jointCount: number): Influences[] | undefined {
  const [indices, weights] = [prim.numbers(INDICES), prim.numbers(WEIGHTS)];
  if (indices.length === 0) return [];
  const each = asNumber(prim.detail(INDICES, "elementSize")) ?? 1;
  const stride = (prim.detail(INDICES, "interpolation") ?? "constant") === "constant" ? 0 : each;
  if (
    !(Number.isInteger(each) && each > 0) ||
    Math.min(indices.length, weights.length) < Math.max(each, stride * vertexCount)
  ) {
    return undefined;
  }
  const kept = Math.min(each, MOST_INFLUENCES);
  const sets = Array.from({ length: Math.ceil(kept / 4) }, () => ({
    joints: new Uint32Array(4 * vertexCount),
    weights: new Float32Array(4 * vertexCount),
  }));
  for (let vertex = 0; vertex < vertexCount; vertex++) {
    for (let slot = 0, at = stride * vertex; slot < kept; slot++, at++) {
      if (!(weights[at] > 0 && weights[at] < 1e6)) continue;
      if (!(indices[at] >= 0 && indices[at] < jointCount)) return undefined;
      sets[slot >> 2].joints[4 * vertex + (slot & 3)] = indices[at];
      sets[slot >> 2].weights[4 * vertex + (slot & 3)] = weights[at];
    }
  }
  return sets;
}

function targetOf(shape: Prim | undefined, vertexCount: number): MorphTarget {
  if (!shape) return {};
  const [offsets, listed] = [shape.numbers("offsets"), shape.numbers("pointIndices")];
  const count = Math.min(Math.floor(offsets.length / 3), listed.length || vertexCount);
  const positions = zeroNonFinite(new Float32Array(offsets.subarray(0, 3 * count)));
  return { positions, vertices: listed.length > 0 ? new Uint32Array(listed) : undefined };
}
