// A skin has a cluster for each bone: the vertices that the bone pulls, how strongly, and where both were when bound.
import { saturate } from "../../image/color.js";
import type { Mat4 } from "../../math/mat4.js";
import * as mat4 from "../../math/mat4.js";
import type { Bone, Influences, Skinning } from "../../scene/animation/skin.js";
import { SceneNode } from "../../scene/node.js";
import { FARTHEST } from "../limits.js";
import type { FbxDocument, FbxObject } from "./document.js";
import { type FbxModel, geometricMatrix, setMatrix } from "./nodes.js";
import { arrayIn, type FbxRecord, textIn } from "./records.js";

interface FbxSkin extends Skinning {
  readonly joints: readonly Bone[];
  /** Where the mesh is bent, if its own node then moves it. */
  readonly frame?: SceneNode;
}

/** A vertex with more bones keeps the strongest. */
const MOST_INFLUENCES = 32;

/** `owner` is the first Model that has the geometry. */
export function readSkin(
  document: FbxDocument,
  geometry: FbxObject,
  owner: FbxModel,
  vertexCount: number,
  models: ReadonlyMap<FbxObject, FbxModel>,
): FbxSkin | undefined {
  const skin = geometry.children("Deformer", "Skin").find((one) => one.children("Deformer", "Cluster").length > 0);
  const geometric = geometricMatrix(owner.object);
  const clusters = (skin?.children("Deformer", "Cluster") ?? []).flatMap((cluster) => {
    const { record } = cluster;
    if (arrayIn(record, "Indexes").length === 0) return [];
    const bone = models.get(cluster.sources("Model")[0]);
    // In a file, `Transform` leads from the mesh to the bone, and `TransformLink` from the bone to the world.
    const [toBone, toWorld] = [matrixIn(record, "Transform"), matrixIn(record, "TransformLink")];
    if (bone && toBone && toWorld) return { record, bone, inverseBind: mat4.multiply(toBone, geometric), toWorld };
    document.omit("placements", "mesh", owner.object.name, "a bone of its skin is missing or damaged");
    return [];
  });
  if (!skin || clusters.length === 0) return undefined;
  // Elsewhere the bones alone place a skinned mesh. Maya bends it where it was bound, and then moves it with its own node.
  // Where mesh and bones are in one group, that would move it twice with the group. Riggers prevent this by a setting that
  // FBX does not keep, so there too the bones alone place it.
  const movesWithNode =
    /Maya/.test(document.creator) && clusters.every(({ bone }) => bone.outermost !== owner.outermost);
  const frame = movesWithNode ? new SceneNode() : undefined;
  if (frame) setMatrix(frame.transform, mat4.multiply(clusters[0].toWorld, clusters[0].inverseBind));
  return {
    joints: clusters.map(({ bone, inverseBind }) => ({ node: bone.node, inverseBind })),
    influences: influencesOf(clusters, vertexCount),
    dualQuaternion: dualQuaternionWeights(skin.record, vertexCount),
    frame,
  };
}

function matrixIn(record: FbxRecord, name: string): Mat4 | undefined {
  const values = arrayIn(record, name);
  if (values.length !== 16 || !values.every((value) => Math.abs(value) <= FARTHEST)) return undefined;
  return Array.from(values, (value, at) => (at % 4 < 3 ? value : mat4.IDENTITY[at]));
}

function influencesOf(clusters: readonly { record: FbxRecord }[], vertexCount: number): Influences[] {
  const sets: { joints: Uint32Array; weights: Float32Array }[] = [];
  const counts = new Uint8Array(vertexCount);
  const weightAt = (vertex: number, slot: number): number => sets[slot >> 2].weights[4 * vertex + (slot & 3)];
  for (const [joint, { record }] of clusters.entries()) {
    const [vertices, weights] = [arrayIn(record, "Indexes"), arrayIn(record, "Weights")];
    for (let at = 0; at < vertices.length; at++) {
      const vertex = vertices[at];
      if (counts[vertex] === undefined || !(weights[at] > 0 && weights[at] <= FARTHEST)) continue;
      let slot = counts[vertex];
      if (slot < MOST_INFLUENCES) counts[vertex]++;
      else {
        for (let other = --slot; other >= 0; other--)
          if (weightAt(vertex, other) < weightAt(vertex, slot)) slot = other;
        if (weightAt(vertex, slot) >= weights[at]) continue;
      }
      sets[slot >> 2] ??= { joints: new Uint32Array(4 * vertexCount), weights: new Float32Array(4 * vertexCount) };
      sets[slot >> 2].joints[4 * vertex + (slot & 3)] = joint;
      sets[slot >> 2].weights[4 * vertex + (slot & 3)] = weights[at];
    }
  }
  return sets;
}

function dualQuaternionWeights(skin: FbxRecord, vertexCount: number): Float32Array | undefined {
  const type = textIn(skin, "SkinningType");
  if (type === "DualQuaternion") return new Float32Array(vertexCount).fill(1);
  if (type !== "Blend") return undefined;
  const [vertices, listed] = [arrayIn(skin, "Indexes"), arrayIn(skin, "BlendWeights")];
  const weights = new Float32Array(vertexCount);
  for (let at = 0; at < listed.length; at++) weights[vertices[at] ?? at] = saturate(listed[at] || 0);
  return weights;
}
