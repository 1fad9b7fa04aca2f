// Bilinear look-ups in the square float pictures that hold environments and tables.

import {
  allW,
  allX,
  allY,
  allZ,
  firsts,
  mad,
  mix,
  saturate,
  seconds,
  splat,
  splatAt,
  sub,
  thirds,
  toFloats,
  truncate,
} from "../lanes";
import { FloatImage } from "../layout";
import { put, xAt, yAt, zAt } from "../shade/columns";

const TEXEL_BYTES = 16;

/** Between the four texels that begin at an address. */
function bilinear(texel: usize, row: usize, across: v128, down: v128): v128 {
  const upper = mix(v128.load(texel), v128.load(texel, TEXEL_BYTES), across);
  return mix(upper, mix(v128.load(texel + row), v128.load(texel + row, TEXEL_BYTES), across), down);
}

/** Adds `weight` times the picture at (u, v), each from 0 to 1, to three columns. Each lane may have its own picture. */
export function addFiltered(sum: usize, texels: v128, sides: v128, u: v128, v: v128, weight: v128): void {
  const side = toFloats(sides);
  // The border moves every texel on by one, and a texel's centre is half of one in.
  const x = mad(saturate(u), side, splat(0.5));
  const y = mad(saturate(v), side, splat(0.5));
  const rows = i32x4.mul(i32x4.add(sides, i32x4.splat(2)), i32x4.splat(TEXEL_BYTES));
  const first = i32x4.add(i32x4.add(texels, i32x4.mul(truncate(y), rows)), i32x4.shl(truncate(x), ctz(TEXEL_BYTES)));
  const across = sub(x, f32x4.floor(x));
  const down = sub(y, f32x4.floor(y));
  const a = bilinear(i32x4.extract_lane(first, 0), i32x4.extract_lane(rows, 0), allX(across), allX(down));
  const b = bilinear(i32x4.extract_lane(first, 1), i32x4.extract_lane(rows, 1), allY(across), allY(down));
  const c = bilinear(i32x4.extract_lane(first, 2), i32x4.extract_lane(rows, 2), allZ(across), allZ(down));
  const d = bilinear(i32x4.extract_lane(first, 3), i32x4.extract_lane(rows, 3), allW(across), allW(down));
  const red = mad(firsts(a, b, c, d), weight, xAt(sum));
  put(sum, red, mad(seconds(a, b, c, d), weight, yAt(sum)), mad(thirds(a, b, c, d), weight, zAt(sum)));
}

/** Fills three columns with one `FloatImage` at (u, v). */
export function putFiltered(to: usize, image: usize, u: v128, v: v128): void {
  put(to, splat(0), splat(0), splat(0));
  addFiltered(to, splatAt(image + FloatImage.texels), splatAt(image + FloatImage.side), u, v, splat(1));
}
