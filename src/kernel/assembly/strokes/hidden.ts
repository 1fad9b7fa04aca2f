// Whether the surfaces hide a pixel of a line or a point.
import { isSeeThrough, nodeOf, sampleOffset } from "../frame";
import { Frame, Node } from "../layout";
import { unproject } from "../rays/primary";
import { lightAlong } from "../rays/trace";

/** A stroke behind glass shows if at least this fraction of light gets through. */
const LEAST_LIGHT: f32 = 0.2;

/** How much greater the depth is for a point one sample's width nearer. */
export function depthPerSample(depth: f32): f32 {
  return depth * load<f32>(Frame.sampleSpread) + load<f32>(Frame.sampleSize);
}

/**
 * A stroke on a surface must not be hidden by that surface, however steep it is. So it is held against the
 * farthest sample around it rather than against its own.
 */
export function isHidden(x: i32, y: i32, depth: f32): bool {
  const aa = load<i32>(Frame.aa);
  const limit = depth + depthPerSample(depth) / 2;
  for (let row = max(0, y * aa - 1); row < min((y + 1) * aa + 1, load<i32>(Frame.height) * aa); row++) {
    for (let column = max(0, x * aa - 1); column < min((x + 1) * aa + 1, load<i32>(Frame.width) * aa); column++) {
      if (load<f32>(load<usize>(Frame.depths) + sampleOffset(column, row)) <= limit) return false;
    }
  }
  return !showsThrough(x * aa, y * aa, depth + 3 * f32(aa) * depthPerSample(depth));
}

/** The depths tell only of the nearest surface. Where that is see-through, a ray tells of the rest. */
function showsThrough(x: i32, y: i32, depth: f32): bool {
  const id = load<i32>(load<usize>(Frame.ids) + sampleOffset(x, y));
  if (!isSeeThrough(load<usize>(nodeOf(id), Node.material))) return false;
  const orthographicDepth = load<f32>(Frame.orthographicDepth);
  const distance: f32 = orthographicDepth > 0 ? orthographicDepth - depth : 1 / depth;
  const origin = unproject(Frame.rayOrigin, x, y);
  return lightAlong(origin, unproject(Frame.rayDirection, x, y), load<f32>(Frame.near), distance) >= LEAST_LIGHT;
}
