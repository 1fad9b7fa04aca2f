// Arithmetic on four floats at once. The build inlines all of it.
import { laneOffsets } from "./compact";

export function splat(value: f32): v128 {
  return f32x4.splat(value);
}

/** The 32 bits at an address, in every lane. */
export function splatAt(address: usize): v128 {
  return v128.load32_splat(address);
}

export function add(a: v128, b: v128): v128 {
  return f32x4.add(a, b);
}

export function sub(a: v128, b: v128): v128 {
  return f32x4.sub(a, b);
}

export function mul(a: v128, b: v128): v128 {
  return f32x4.mul(a, b);
}

export function div(a: v128, b: v128): v128 {
  return f32x4.div(a, b);
}

/** a * b + c */
export function mad(a: v128, b: v128, c: v128): v128 {
  return add(mul(a, b), c);
}

/** Gives `a` where `b` is not a number, as `greater` does. */
export function lesser(a: v128, b: v128): v128 {
  return f32x4.pmin(a, b);
}

export function greater(a: v128, b: v128): v128 {
  return f32x4.pmax(a, b);
}

/** NaN becomes `low`. */
export function clamp(value: v128, low: v128, high: v128): v128 {
  return lesser(high, greater(low, value));
}

/** Between 0 and `high`. Positive floats order as their bits do, and integers compare in one instruction anywhere. */
export function clampTo(value: v128, high: v128): v128 {
  return i32x4.min_s(i32x4.max_s(value, i32x4.splat(0)), high);
}

export function saturate(value: v128): v128 {
  return clampTo(value, splat(1));
}

export function mix(from: v128, to: v128, amount: v128): v128 {
  return mad(sub(to, from), amount, from);
}

export function choose(condition: v128, then: v128, otherwise: v128): v128 {
  return v128.bitselect(then, otherwise, condition);
}

export function negateWhere(condition: v128, value: v128): v128 {
  return v128.xor(value, i32x4.shl(condition, 31));
}

export function toFloats(integers: v128): v128 {
  return f32x4.convert_i32x4_s(integers);
}

export function truncate(floats: v128): v128 {
  return i32x4.trunc_sat_f32x4_s(floats);
}

export function laneNumbers(): v128 {
  return i32x4.shr_u(laneOffsets(), 2);
}

export function dot(ax: v128, ay: v128, az: v128, bx: v128, by: v128, bz: v128): v128 {
  return mad(az, bz, mad(ay, by, mul(ax, bx)));
}

export function squaredLength(x: v128, y: v128, z: v128): v128 {
  return dot(x, y, z, x, y, z);
}

/** a * b - c * d: one component of a cross product. */
export function crossTerm(a: v128, b: v128, c: v128, d: v128): v128 {
  return sub(mul(a, b), mul(c, d));
}

/** One over the square root, which is finite even for zero. */
export function inverseRoot(value: v128): v128 {
  return div(splat(1), f32x4.sqrt(add(value, splat(1e-36))));
}

/** The factor that makes a vector 1 long. It leaves the zero vector zero. */
export function inverseLength(x: v128, y: v128, z: v128): v128 {
  return inverseRoot(squaredLength(x, y, z));
}

function zipLow(a: v128, b: v128): v128 {
  return v128.shuffle<f32>(a, b, 0, 4, 1, 5);
}

function zipHigh(a: v128, b: v128): v128 {
  return v128.shuffle<f32>(a, b, 2, 6, 3, 7);
}

// The same lane of four vectors. Together these transpose, and the compiler shares their common steps.

export function firsts(a: v128, b: v128, c: v128, d: v128): v128 {
  return zipLow(zipLow(a, c), zipLow(b, d));
}

export function seconds(a: v128, b: v128, c: v128, d: v128): v128 {
  return zipHigh(zipLow(a, c), zipLow(b, d));
}

export function thirds(a: v128, b: v128, c: v128, d: v128): v128 {
  return zipLow(zipHigh(a, c), zipHigh(b, d));
}

export function fourths(a: v128, b: v128, c: v128, d: v128): v128 {
  return zipHigh(zipHigh(a, c), zipHigh(b, d));
}

// One lane, in all four.

export function allX(value: v128): v128 {
  return v128.shuffle<f32>(value, value, 0, 0, 0, 0);
}

export function allY(value: v128): v128 {
  return v128.shuffle<f32>(value, value, 1, 1, 1, 1);
}

export function allZ(value: v128): v128 {
  return v128.shuffle<f32>(value, value, 2, 2, 2, 2);
}

export function allW(value: v128): v128 {
  return v128.shuffle<f32>(value, value, 3, 3, 3, 3);
}

/** The 32 bits at each of four addresses. */
export function gather(addresses: v128): v128 {
  let values = v128.load32_zero(i32x4.extract_lane(addresses, 0));
  values = v128.load32_lane(i32x4.extract_lane(addresses, 1), values, 1);
  values = v128.load32_lane(i32x4.extract_lane(addresses, 2), values, 2);
  return v128.load32_lane(i32x4.extract_lane(addresses, 3), values, 3);
}

/** To within 2e-5, for positive numbers: the exponent's bits, plus a polynomial in the mantissa. */
export function log2(value: v128): v128 {
  const exponent = toFloats(i32x4.sub(i32x4.shr_u(value, 23), i32x4.splat(127)));
  const rest = sub(v128.or(v128.and(value, i32x4.splat(0x7fffff)), splat(1)), splat(1));
  const high = mad(mad(splat(0.046382894), rest, splat(-0.19626428)), rest, splat(0.41759182));
  return mad(mad(mad(high, rest, splat(-0.70966169)), rest, splat(1.4419655)), rest, exponent);
}

/** To within one part in ten thousand. */
export function exp2(power: v128): v128 {
  const bounded = greater(splat(-120), power);
  const whole = f32x4.floor(bounded);
  const rest = sub(bounded, whole);
  const mantissa = mad(mad(mad(splat(0.077068374), rest, splat(0.22764354)), rest, splat(0.69511711)), rest, splat(1));
  return i32x4.add(mantissa, i32x4.shl(truncate(whole), 23));
}
