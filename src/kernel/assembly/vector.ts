// One vector at a time, with x, y, z and w in the four lanes.
import { add, allX, allY, allZ, crossTerm, mad, mul } from "./lanes";

export function transformDirection(matrix: usize, vector: v128): v128 {
  const fromX = mul(v128.load(matrix), allX(vector));
  return mad(v128.load(matrix, 32), allZ(vector), mad(v128.load(matrix, 16), allY(vector), fromX));
}

export function transformPoint(matrix: usize, point: v128): v128 {
  return add(transformDirection(matrix, point), v128.load(matrix, 48));
}

/** How far a box reaches from its centre along each axis, once a matrix has turned it. */
export function transformReach(matrix: usize, reach: v128): v128 {
  const fromX = f32x4.abs(mul(v128.load(matrix), allX(reach)));
  const fromY = f32x4.abs(mul(v128.load(matrix, 16), allY(reach)));
  return add(add(fromX, fromY), f32x4.abs(mul(v128.load(matrix, 32), allZ(reach))));
}

export function dot3(a: v128, b: v128): f32 {
  const terms = mul(a, b);
  return f32x4.extract_lane(terms, 0) + f32x4.extract_lane(terms, 1) + f32x4.extract_lane(terms, 2);
}

export function cross(a: v128, b: v128): v128 {
  const turned = crossTerm(a, v128.shuffle<f32>(b, b, 1, 2, 0, 3), v128.shuffle<f32>(a, a, 1, 2, 0, 3), b);
  return v128.shuffle<f32>(turned, turned, 1, 2, 0, 3);
}

export function heightAbove(plane: v128, point: v128): f32 {
  return dot3(plane, point) + f32x4.extract_lane(plane, 3);
}

/** Adds to the vector at an address. */
export function addTo(sum: usize, vector: v128): void {
  v128.store(sum, add(v128.load(sum), vector));
}

export function scaled(vector: v128, factor: f32): v128 {
  return mul(vector, f32x4.splat(factor));
}

export function normalized(vector: v128): v128 {
  return scaled(vector, 1 / sqrt<f32>(dot3(vector, vector) + 1e-36));
}
