// Bilinear look-ups in the square float pictures that hold environments and tables.
import {
  add,
  allW,
  allX,
  allY,
  allZ,
  firsts,
  mad,
  mul,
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

function blendFour(texel: usize, row: usize, topLeft: v128, topRight: v128, bottomLeft: v128, bottomRight: v128): v128 {
  const top = mad(v128.load(texel, TEXEL_BYTES), topRight, mul(v128.load(texel), topLeft));
  return mad(v128.load(texel + row, TEXEL_BYTES), bottomRight, mad(v128.load(texel + row), bottomLeft, top));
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
  const lower = mul(weight, sub(y, f32x4.floor(y)));
  const upper = sub(weight, lower);
  const topRight = mul(upper, across);
  const topLeft = sub(upper, topRight);
  const lowRight = mul(lower, across);
  const lowLeft = sub(lower, lowRight);
  const a = blendFour(
    i32x4.extract_lane(first, 0),
    i32x4.extract_lane(rows, 0),
    allX(topLeft),
    allX(topRight),
    allX(lowLeft),
    allX(lowRight),
  );
  const b = blendFour(
    i32x4.extract_lane(first, 1),
    i32x4.extract_lane(rows, 1),
    allY(topLeft),
    allY(topRight),
    allY(lowLeft),
    allY(lowRight),
  );
  const c = blendFour(
    i32x4.extract_lane(first, 2),
    i32x4.extract_lane(rows, 2),
    allZ(topLeft),
    allZ(topRight),
    allZ(lowLeft),
    allZ(lowRight),
  );
  const d = blendFour(
    i32x4.extract_lane(first, 3),
    i32x4.extract_lane(rows, 3),
    allW(topLeft),
    allW(topRight),
    allW(lowLeft),
    allW(lowRight),
  );
  put(sum, add(xAt(sum), firsts(a, b, c, d)), add(yAt(sum), seconds(a, b, c, d)), add(zAt(sum), thirds(a, b, c, d)));
}

/** Fills three columns with one `FloatImage` at (u, v). */
export function putFiltered(to: usize, image: usize, u: v128, v: v128): void {
  put(to, splat(0), splat(0), splat(0));
  addFiltered(to, splatAt(image + FloatImage.texels), splatAt(image + FloatImage.side), u, v, splat(1));
}
