/** The part of a mesh that moves: x, y, z of each vertex and of its normal, and x, y, z and sign of its tangent. */
export interface Shape {
  readonly positions: Float32Array;
  readonly normals?: Float32Array;
  readonly tangents?: Float32Array;
  /** Where there are more tangents than vertices, the vertex that each further one is at. */
  readonly splitVertices?: readonly number[];
}

/** Differences from a shape, as x, y, z for each vertex. */
export type MorphTarget = Partial<Pick<Shape, "positions" | "normals" | "tangents">>;

/** Adds each target times its weight. */
export function morph(shape: Shape, targets: readonly MorphTarget[], weights: readonly number[]): Shape {
  if (weights.every((weight) => weight === 0)) return shape;
  const [positions, normals, tangents] = [shape.positions.slice(), shape.normals?.slice(), shape.tangents?.slice()];
  for (const [index, target] of targets.entries()) {
    if (!weights[index]) continue;
    if (target.positions) addScaled(positions, 3, target.positions, weights[index]);
    if (target.normals && normals) addScaled(normals, 3, target.normals, weights[index]);
    if (target.tangents && tangents) addScaled(tangents, 4, target.tangents, weights[index]);
  }
  return { ...shape, positions, normals, tangents };
}

function addScaled(sum: Float32Array, stride: number, vectors: Float32Array, factor: number): void {
  for (let from = 0, to = 0; from < vectors.length; from += 3, to += stride) {
    sum[to] += factor * vectors[from];
    sum[to + 1] += factor * vectors[from + 1];
    sum[to + 2] += factor * vectors[from + 2];
  }
}
