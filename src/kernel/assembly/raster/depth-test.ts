import { choose } from "../lanes";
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

/** A sample is inside where no edge function is negative. */
export function isInside(first: v128, second: v128, third: v128): v128 {
  return i32x4.ge_s(v128.or(v128.or(first, second), third), i32x4.splat(0));
}
