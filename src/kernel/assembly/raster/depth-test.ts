import { choose, mad, toFloats } from "../lanes";
import { Frame } from "../layout";

/**
 * Gives the triangle those of four samples that it covers and is nearest at. Of equally near triangles the
 * highest id wins, so the picture does not depend on the order of drawing.
 */
export function testDepths(offset: usize, covered: v128, depth: v128, id: v128): void {
  const depthAt = load<usize>(Frame.depths) + offset;
  const idAt = load<usize>(Frame.ids) + offset;
  const oldDepth = v128.load(depthAt);
  const oldId = v128.load(idAt);
  // Positive floats order as their bits do, so a tie is broken by taking one from the old depth's bits.
  const wins = v128.and(covered, i32x4.gt_s(depth, i32x4.add(oldDepth, i32x4.gt_s(id, oldId))));
  v128.store(depthAt, choose(wins, depth, oldDepth));
  v128.store(idAt, choose(wins, id, oldId));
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

/** A sample is inside where no edge function is negative. */
export function isInside(first: v128, second: v128, third: v128): v128 {
  return i32x4.ge_s(v128.or(v128.or(first, second), third), i32x4.splat(0));
}
