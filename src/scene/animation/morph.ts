import { Memos } from "../../memo/memo.js";

/** The part of a mesh that moves: x, y, z of each vertex and of its normal, and x, y, z and sign of its tangent. */
export interface MovingShape {
  readonly positions: Float32Array;
  readonly normals?: Float32Array;
  readonly tangents?: Float32Array;
  /** Where there are more tangents than vertices, the vertex that each further one is at. */
  readonly splitVertices?: ArrayLike<number>;
  /** Likewise for normals. */
  readonly splitNormals?: ArrayLike<number>;
  /** The vertex at each corner. Given where targets have no normals, so that those can turn as the surface does. */
  readonly triangles?: Uint32Array;
}

/** Differences from a shape, as x, y, z for each vertex. */
export interface MorphTarget extends Partial<Pick<MovingShape, "positions" | "normals" | "tangents">> {
  /** Where `positions` are for only some vertices: which. */
  readonly vertices?: Uint32Array;
}

/** The normals that `surfaceNormals` gives for a shape before it is morphed. */
const restNormals = new Memos<MovingShape, Float32Array>();

/** Adds each target times its weight. */
export function morph(shape: MovingShape, targets: readonly MorphTarget[], weights: readonly number[]): MovingShape {
  if (weights.every((weight) => weight === 0)) return shape;
  const [positions, normals, tangents] = [shape.positions.slice(), shape.normals?.slice(), shape.tangents?.slice()];
  for (const [index, target] of targets.entries()) {
    if (!weights[index]) continue;
    if (target.positions) addScaled(positions, 3, target.positions, weights[index], target.vertices);
    if (target.normals && normals) addScaled(normals, 3, target.normals, weights[index]);
    if (target.tangents && tangents) addScaled(tangents, 4, target.tangents, weights[index]);
  }
  if (normals && shape.triangles) turnNormals(normals, shape, shape.triangles, positions);
  return { ...shape, positions, normals, tangents };
}

function addScaled(
  sum: Float32Array,
  stride: number,
  vectors: Float32Array,
  factor: number,
  vertices?: Uint32Array,
): void {
  for (let from = 0, index = 0; from < vectors.length; from += 3, index++) {
    const to = stride * (vertices ? vertices[index] : index);
    sum[to] += factor * vectors[from];
    sum[to + 1] += factor * vectors[from + 1];
    sum[to + 2] += factor * vectors[from + 2];
  }
}

/** Gives each normal the smallest turn that takes the surface at its vertex from how it lay to how it lies. */
function turnNormals(normals: Float32Array, shape: MovingShape, triangles: Uint32Array, positions: Float32Array): void {
  const from = restNormals.of(shape, [], () => surfaceNormals(shape.positions, triangles));
  const to = surfaceNormals(positions, triangles);
  for (let at = 0; at < normals.length; at += 3) {
    const place = at < positions.length ? at : 3 * (shape.splitNormals?.[(at - positions.length) / 3] ?? 0);
    // That turn is a reflection along the old normal, and then one along the sum of the old and the new.
    let [cosine, alongOld, alongSum] = [0, 0, 0];
    for (let axis = 0; axis < 3; axis++) {
      cosine += from[place + axis] * to[place + axis];
      alongOld += normals[at + axis] * from[place + axis];
      alongSum += normals[at + axis] * (from[place + axis] + to[place + axis]);
    }
    if (!(cosine > -0.999)) continue;
    for (let axis = 0; axis < 3; axis++) {
      const sum = from[place + axis] + to[place + axis];
      normals[at + axis] += 2 * alongOld * to[place + axis] - (alongSum * sum) / (1 + cosine);
    }
  }
}

/** The unit mean of the triangles' normals at each vertex, or NaN where they have none. */
function surfaceNormals(positions: Float32Array, triangles: Uint32Array): Float32Array {
  const sums = new Float32Array(positions.length);
  for (let at = 0; at < triangles.length; at += 3) {
    const a = 3 * triangles[at];
    const b = 3 * triangles[at + 1];
    const c = 3 * triangles[at + 2];
    for (let axis = 0, u = 1, v = 2; axis < 3; u = v, v = axis++) {
      const area =
        (positions[b + u] - positions[a + u]) * (positions[c + v] - positions[a + v]) -
        (positions[b + v] - positions[a + v]) * (positions[c + u] - positions[a + u]);
      sums[a + axis] += area;
      sums[b + axis] += area;
      sums[c + axis] += area;
    }
  }
  for (let at = 0; at < sums.length; at += 3) {
    const length = Math.sqrt(sums[at] ** 2 + sums[at + 1] ** 2 + sums[at + 2] ** 2);
    for (let axis = at; axis < at + 3; axis++) sums[axis] /= length;
  }
  return sums;
}
