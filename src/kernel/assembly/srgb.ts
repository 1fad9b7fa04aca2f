// Polynomials stand in for the sRGB powers, since SIMD cannot look four values up in a table.
import { choose, mad, mul, saturate, splat, toFloats, truncate } from "./lanes";

/** Where sRGB's straight line ends and its curve begins. */
const KNEE: f32 = 0.0031308;
/** Adding this to a float below 256 leaves its whole part in the second byte of its bits, with no conversion. */
const TO_SECOND_BYTE: f32 = 32768;

/** Linear light above the knee to a level, within 0.01 before rounding. The constant term includes the half that rounds. */
function alongCurve(value: v128): v128 {
  const root = f32x4.sqrt(f32x4.sqrt(i32x4.min_s(value, splat(1))));
  const high = mad(mad(splat(20.739568), root, splat(-85.55451)), root, splat(286.28577));
  return mad(mad(high, root, splat(50.013718)), root, splat(TO_SECOND_BYTE - 15.975795));
}

/** Any linear light to a level, in the second byte. */
function toLevel(value: v128): v128 {
  // Just under a half, since the sum is itself rounded to 256ths.
  const line = mad(saturate(value), splat(255 * 12.92), splat(TO_SECOND_BYTE + 127 / 256.0));
  return choose(i32x4.le_s(value, splat(KNEE)), line, alongCurve(value));
}

/** Red in the lowest byte. The highest is left for alpha. */
function packLevels(red: v128, green: v128, blue: v128): v128 {
  const redAndGreen = choose(i32x4.splat(0xff00), green, i32x4.shr_u(red, 8));
  return choose(i32x4.splat(0xffff), redAndGreen, i32x4.shl(blue, 8));
}

/** Linear colours, and an alpha within 0 to 1, to pixels. */
export function encodePixels(red: v128, green: v128, blue: v128, alpha: v128): v128 {
  const colors = packLevels(toLevel(red), toLevel(green), toLevel(blue));
  return v128.or(colors, i32x4.shl(truncate(mad(alpha, splat(255), splat(0.5))), 24));
}

/** Whether any of four colours has a channel below the knee. Few lit surfaces do. */
function isAnyDark(red: v128, green: v128, blue: v128): bool {
  return v128.any_true(i32x4.le_s(i32x4.min_s(red, i32x4.min_s(green, blue)), splat(KNEE)));
}

export function encodeOpaque(red: v128, green: v128, blue: v128): v128 {
  if (isAnyDark(red, green, blue)) return encodePixels(red, green, blue, splat(1));
  return v128.or(packLevels(alongCurve(red), alongCurve(green), alongCurve(blue)), i32x4.splat(255 << 24));
}

/** One linear colour to its four bytes, each in a lane. Alpha is opaque. */
export function encodeColor(color: v128): v128 {
  return i32x4.replace_lane(v128.and(i32x4.shr_u(toLevel(color), 8), i32x4.splat(255)), 3, 255);
}

/** sRGB from 0 to 1 to linear light, closely enough that every byte survives the round trip. */
export function toLinear(value: v128): v128 {
  const high = mad(
    mad(mad(splat(0.087281324), value, splat(-0.30737874)), value, splat(0.66716461)),
    value,
    splat(0.51937955),
  );
  const curve = mad(mad(high, value, splat(0.032746539)), value, splat(0.00091686779));
  return choose(f32x4.le(value, splat(0.04045)), mul(value, splat(1 / 12.92)), curve);
}

/** One channel of four pixels, from 0 to 255. */
export function channel(pixels: v128, index: i32): v128 {
  return toFloats(v128.and(i32x4.shr_u(pixels, 8 * index), i32x4.splat(255)));
}

/** The four channels of one pixel, from 0 to 255. */
export function unpackPixel(pixel: u32): v128 {
  return toFloats(i32x4.extend_low_i16x8_u(i16x8.extend_low_i8x16_u(i32x4.splat(pixel))));
}

/** The linear colour of one pixel. */
export function decodePixel(pixel: u32): v128 {
  return toLinear(mul(unpackPixel(pixel), splat(1 / 255.0)));
}

export function packPixel(channels: v128): u32 {
  const halves = i16x8.narrow_i32x4_s(channels, channels);
  return i32x4.extract_lane(i8x16.narrow_i16x8_u(halves, halves), 0);
}
