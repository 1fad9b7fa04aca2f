/** The part of a mesh that moves: x, y, z of each vertex and of its normal. */
export interface Shape {
  readonly positions: Float32Array;
  readonly normals?: Float32Array;
}

/** Adds each target, which holds differences from the shape, times its weight. */
export function morph(shape: Shape, targets: readonly Partial<Shape>[], weights: readonly number[]): Shape {
  if (weights.every((weight) => weight === 0)) return shape;
  const [positions, normals] = [shape.positions.slice(), shape.normals?.slice()];
  for (const [index, target] of targets.entries()) {
    if (!weights[index]) continue;
    if (target.positions) addScaled(positions, target.positions, weights[index]);
    if (target.normals && normals) addScaled(normals, target.normals, weights[index]);
  }
  return { positions, normals };
}

function addScaled(sum: Float32Array, values: Float32Array, factor: number): void {
  for (let at = 0; at < sum.length; at++) sum[at] += factor * values[at];
}
