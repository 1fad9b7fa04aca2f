import type { Mat4 } from "../../math/mat4.js";
import * as mat4 from "../../math/mat4.js";
import type { SceneNode } from "../node.js";
import type { Pose } from "../pose.js";
import { addDual, DUAL_SIZE, dualOf, mixDual } from "./dual-quaternion.js";
import type { MovingShape } from "./morph.js";

export interface Bone {
  readonly node: SceneNode;
  /** From the mesh to the joint's own space, in the pose that the mesh was modelled in. */
  readonly inverseBind: Mat4;
}

/** Four joints for each vertex, and how strongly each pulls it. A vertex with more takes several of these. */
export interface Influences {
  readonly joints: ArrayLike<number>;
  readonly weights: ArrayLike<number>;
}

export interface Skinning {
  readonly influences: readonly Influences[];
  /** For each vertex, from 0 to 1: how far its joints are blended as dual quaternions rather than as matrices. */
  readonly dualQuaternion?: ArrayLike<number>;
}

/** Moves each vertex by the weighted mean of its joints' matrices. The result is in the space of `frame`. */
export function skin(
  shape: MovingShape,
  { influences, dualQuaternion }: Skinning,
  joints: readonly Bone[],
  frame: SceneNode,
  pose: Pose,
): MovingShape {
  const toFrame = pose.worldOf(frame).inverse;
  const matrices = new Float64Array(16 * joints.length);
  const duals = new Float64Array(dualQuaternion ? DUAL_SIZE * joints.length : 0);
  for (const [index, { node, inverseBind }] of joints.entries()) {
    const matrix = mat4.multiply(toFrame, pose.worldOf(node).matrix, inverseBind);
    matrices.set(matrix, 16 * index);
    if (dualQuaternion) duals.set(dualOf(matrix), DUAL_SIZE * index);
  }

  const [blended, dual] = [new Float64Array(16), new Float64Array(DUAL_SIZE)];
  /** Leaves the vertex's matrix in `blended`, and returns whether any joint pulls it. */
  const blendAt = (vertex: number): boolean => {
    blend(blended, matrices, influences, vertex);
    // The last element is the sum of the weights, which files do not always make 1.
    if (blended[15] === 0) return false;
    if (!dualQuaternion?.[vertex]) return true;
    dual.fill(0);
    for (const { joints, weights } of influences) {
      for (let at = 4 * vertex; at < 4 * vertex + 4; at++)
        if (weights[at]) addDual(dual, duals, joints[at], weights[at]);
    }
    mixDual(blended, dual, dualQuaternion[vertex]);
    return true;
  };

  const [positions, normals, tangents] = [shape.positions.slice(), shape.normals?.slice(), shape.tangents?.slice()];
  const { splitNormals = [], splitVertices = [] } = shape;
  const count = positions.length / 3;
  for (let vertex = 0; vertex < count; vertex++) {
    if (!blendAt(vertex)) continue;
    transform(positions, 3 * vertex, blended, 1);
    if (normals) transform(normals, 3 * vertex, blended, 0);
    if (tangents) transformTangent(tangents, vertex, blended);
  }
  for (let at = 0; normals && at < splitNormals.length; at++) {
    if (blendAt(splitNormals[at])) transform(normals, 3 * (count + at), blended, 0);
  }
  for (let at = 0; tangents && at < splitVertices.length; at++) {
    if (blendAt(splitVertices[at])) transformTangent(tangents, count + at, blended);
  }
  return { ...shape, positions, normals, tangents };
}

function blend(sum: Float64Array, matrices: Float64Array, influences: readonly Influences[], vertex: number): void {
  for (let element = 0; element < 16; element++) sum[element] = 0;
  for (const { joints, weights } of influences) {
    for (let at = 4 * vertex; at < 4 * vertex + 4; at++) {
      const weight = weights[at];
      if (weight === 0) continue;
      const start = 16 * joints[at];
      for (let element = 0; element < 16; element++) sum[element] += weight * matrices[start + element];
    }
  }
}

/** A matrix that mirrors changes which side of the normal and the tangent the bitangent is on. */
function transformTangent(tangents: Float32Array, index: number, m: Float64Array): void {
  transform(tangents, 4 * index, m, 0);
  const determinant =
    m[0] * (m[5] * m[10] - m[6] * m[9]) - m[4] * (m[1] * m[10] - m[2] * m[9]) + m[8] * (m[1] * m[6] - m[2] * m[5]);
  if (determinant < 0) tangents[4 * index + 3] *= -1;
}

function transform(vectors: Float32Array, at: number, m: Float64Array, w: number): void {
  const x = vectors[at];
  const y = vectors[at + 1];
  const z = vectors[at + 2];
  for (let row = 0; row < 3; row++) {
    vectors[at + row] = (m[row] * x + m[row + 4] * y + m[row + 8] * z + m[row + 12] * w) / m[15];
  }
}
