import { choose, mad, toFloats } from "../lanes";
import { Frame } from "../layout";

/**
 * Gives the triangle those of four samples that it is nearest at, but none where `edges` is negative. Of equally near
 * triangles the highest id wins, so the picture does not depend on the order of drawing.
 */
export function testDepths(offset: usize, edges: v128, depth: v128, id: v128): void {
  const depthAt = load<usize>(Frame.depths) + offset;
  const idAt = load<usize>(Frame.ids) + offset;
  const oldDepth = v128.load(depthAt);
  const oldId = v128.load(idAt);
  // Positive floats order as their bits do. So a sample loses if it takes the edges' sign, and a tie is broken by taking
  // one from the old depth's bits.
  const own = v128.or(depth, v128.and(edges, i32x4.splat(1 << 31)));
  v128.store(depthAt, i32x4.max_s(own, oldDepth));
  v128.store(idAt, choose(i32x4.gt_s(own, i32x4.add(oldDepth, i32x4.gt_s(id, oldId))), id, oldId));
}

/** As `testDepths`, for one sample. `depth` is a float's bits. */
export function testDepth(offset: usize, depth: i32, id: i32): void {
  const depthAt = load<usize>(Frame.depths) + offset;
  const idAt = load<usize>(Frame.ids) + offset;
  const oldDepth = load<i32>(depthAt);
  if (depth < oldDepth || (depth === oldDepth && id <= load<i32>(idAt))) return;
  store<i32>(depthAt, depth);
  store<i32>(idAt, id);
}

/** A small triangle's depth, from the functions of the edges that face its second and third corners. */
export function depthWithin(edgeB: v128, edgeC: v128, depthAtA: v128, towardsB: v128, towardsC: v128): v128 {
  return mad(toFloats(edgeC), towardsC, mad(toFloats(edgeB), towardsB, depthAtA));
}

/** Negative where any of three edge functions is. */
export function anyEdge(first: v128, second: v128, third: v128): v128 {
  return v128.or(v128.or(first, second), third);
}

/** A sample is inside where no edge function is negative. */
export function isInside(first: v128, second: v128, third: v128): v128 {
  return i32x4.ge_s(anyEdge(first, second, third), i32x4.splat(0));
}
