// One sample of a curved mirror covers many directions. Treating that spread as roughness keeps highlights from sparkling.
import { add, clamp, div, greater, mad, mul, splat, splatAt, squaredLength, sub } from "../lanes";
import { Frame, Instance, NORMAL_SCALE } from "../layout";
import { xAt, yAt, zAt } from "../shade/columns";
import { cornerColumns, packedNormalsAt, unpackAxis } from "../shade/corners";
import { distanceAlong } from "../shade/hit";
import { dot3 } from "../vector";
import { squared } from "./lanes";

/** The variance of the slope across a sample, for each square radian that the normal turns over its width; and its limit. */
const SPREAD: f32 = 0.15;
const WIDEST: f32 = 0.06;

/** The square of how fast the normal turns along an edge, in packed units for each unit of object space. */
function turnAlong(from: usize, to: usize): v128 {
  const first = packedNormalsAt(from);
  const second = packedNormalsAt(to);
  const turn = squaredLength(
    sub(unpackAxis(first, 0), unpackAxis(second, 0)),
    sub(unpackAxis(first, 1), unpackAxis(second, 1)),
    sub(unpackAxis(first, 2), unpackAxis(second, 2)),
  );
  return div(turn, squaredLength(sub(xAt(from), xAt(to)), sub(yAt(from), yAt(to)), sub(zAt(from), zAt(to))));
}

export function widenForCurvature(rays: usize, instance: usize, roughnesses: usize, count: usize): void {
  const toObject = v128.load(instance, Instance.toObject);
  const scale = splat((SPREAD * dot3(toObject, toObject)) / f32(NORMAL_SCALE * NORMAL_SCALE));
  for (let at: usize = 0; at < 4 * count; at += 16) {
    const a = cornerColumns(0) + at;
    const turn = greater(turnAlong(a, cornerColumns(1) + at), turnAlong(a, cornerColumns(2) + at));
    const width = mad(distanceAlong(rays, at), splatAt(Frame.sampleSpread), splatAt(Frame.sampleSize));
    const variance = clamp(mul(mul(turn, squared(width)), scale), splat(0), splat(WIDEST));
    // The variance of GGX's slopes goes with the fourth power of roughness.
    v128.store(roughnesses + at, f32x4.sqrt(f32x4.sqrt(add(squared(squared(v128.load(roughnesses + at))), variance))));
  }
}
