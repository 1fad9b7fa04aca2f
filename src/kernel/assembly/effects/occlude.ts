// Darkens surfaces by the occlusion map before they are lit, so that highlights, glow and mirror images keep their light.

import {
  add,
  allW,
  allX,
  allY,
  allZ,
  clamp,
  div,
  firsts,
  fourths,
  mad,
  mul,
  seconds,
  splat,
  splatAt,
  sub,
  thirds,
  toFloats,
  truncate,
} from "../lanes";
import { Hit, OcclusionMap, Queue, UNOCCLUDED_WEIGHT } from "../layout";
import { dotAt, hits, putTimes } from "../shade/columns";
import { depthPerTexel } from "./occlusion";

/** A texel counts for less the further its depth is from the point's own. */
function likeness(depth: v128, own: v128, toTexels: v128): v128 {
  const gap = mul(sub(depth, own), toTexels);
  const spread = mad(mul(gap, gap), splat(0.25), splat(1));
  return div(splat(1), mul(spread, spread));
}

export function occludeColors(rays: usize, count: usize): void {
  const perX = v128.load(OcclusionMap.toTexels);
  const perY = v128.load(OcclusionMap.toTexels + 16);
  const perZ = v128.load(OcclusionMap.toTexels + 32);
  const offset = v128.load(OcclusionMap.toTexels + 48);
  const stride = 2 * load<i32>(OcclusionMap.stride);
  const right = toFloats(splatAt(OcclusionMap.width));
  const bottom = toFloats(splatAt(OcclusionMap.height));
  for (let at: usize = 0; at < 4 * count; at += 16) {
    const position = hits(Hit.position) + at;
    const shrink = div(splat(1), add(dotAt(position, allW(perX), allW(perY), allW(perZ)), allW(offset)));
    const x = clamp(
      mul(add(dotAt(position, allX(perX), allX(perY), allX(perZ)), allX(offset)), shrink),
      splat(-1),
      right,
    );
    const y = clamp(
      mul(add(dotAt(position, allY(perX), allY(perY), allY(perZ)), allY(offset)), shrink),
      splat(-1),
      bottom,
    );
    const depth = mul(add(dotAt(position, allZ(perX), allZ(perY), allZ(perZ)), allZ(offset)), shrink);
    const column = f32x4.floor(x);
    const row = f32x4.floor(y);
    const addresses = i32x4.add(
      splatAt(OcclusionMap.texels),
      i32x4.add(i32x4.mul(truncate(row), i32x4.splat(stride)), i32x4.shl(truncate(column), 3)),
    );

    const toTexels = div(splat(1), depthPerTexel(depth));
    let weights = splat(UNOCCLUDED_WEIGHT);
    let occlusion = splat(0);
    let ofRow = sub(add(row, splat(1)), y);
    for (let down = 0; down <= stride; down += stride, ofRow = sub(y, row)) {
      const a = v128.load(i32x4.extract_lane(addresses, 0) + down);
      const b = v128.load(i32x4.extract_lane(addresses, 1) + down);
      const c = v128.load(i32x4.extract_lane(addresses, 2) + down);
      const d = v128.load(i32x4.extract_lane(addresses, 3) + down);
      const ofSecond = mul(ofRow, sub(x, column));
      const first = mul(sub(ofRow, ofSecond), likeness(firsts(a, b, c, d), depth, toTexels));
      const second = mul(ofSecond, likeness(thirds(a, b, c, d), depth, toTexels));
      weights = add(weights, add(first, second));
      occlusion = mad(first, seconds(a, b, c, d), mad(second, fourths(a, b, c, d), occlusion));
    }
    // The map knows only what the eye sees in a straight line.
    const turns = v128.or(v128.load(rays + at, Queue.bounces), v128.load(rays + at, Queue.bends));
    const lost = v128.and(i32x4.eq(turns, i32x4.splat(0)), div(occlusion, weights));
    const color = hits(Hit.color) + at;
    putTimes(color, color, sub(splat(1), lost));
  }
}
