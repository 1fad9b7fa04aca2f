// Whether the surfaces hide a pixel of a line or a point.
import { bottomOf, hasEffect, intersect, leftOf, rightOf, sampleOffset, topOf } from "../frame";
import { Effect, Frame } from "../layout";

/** How much greater the depth is for a point one sample's width nearer. */
export function depthPerSample(depth: f32): f32 {
  return depth * load<f32>(Frame.sampleSpread) + load<f32>(Frame.sampleSize);
}

/** The overlay leaves out what the nearest surfaces hide, and the underlay behind glass leaves out all else. */
export function isLeftOut(x: i32, y: i32, depth: f32): bool {
  return hasEffect(Effect.hiding) && isHidden(x, y, depth) !== hasEffect(Effect.hiddenOnly);
}

/**
 * A stroke on a surface must not be hidden by that surface, however steep it is. So it is held against the
 * farthest sample around it rather than against its own.
 */
function isHidden(x: i32, y: i32, depth: f32): bool {
  const aa = load<i32>(Frame.aa);
  const limit = depth + depthPerSample(depth) / 2;
  const around = intersect(i32x4(x * aa - 1, y * aa - 1, (x + 1) * aa + 1, (y + 1) * aa + 1), v128.load(Frame.area));
  for (let row = topOf(around); row < bottomOf(around); row++) {
    for (let column = leftOf(around); column < rightOf(around); column++) {
      if (load<f32>(load<usize>(Frame.depths) + sampleOffset(column, row)) <= limit) return false;
    }
  }
  return true;
}
