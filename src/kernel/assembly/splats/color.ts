// A splat's colour from where it is seen: real spherical harmonics, in the order and with the signs that training uses.
import {
  add,
  allW,
  allX,
  allY,
  allZ,
  firsts,
  greater,
  inverseLength,
  lesser,
  mad,
  mul,
  seconds,
  splat,
  sub,
  thirds,
  toFloats,
} from "../lanes";
import { HarmonicGroup, SPLAT_COLOR_ONE, Splat, SplatCluster, SplatColors, SplatInstance } from "../layout";
import { dot3 } from "../vector";

const ONE: f32 = f32(SPLAT_COLOR_ONE);

/** A cluster within this many radians of its centre is seen from one direction, which errs by a fraction of a level. */
const ONE_DIRECTION: f32 = 1 / 64.0;

// The sums are in 16 bits, eight to an instruction. With 1 at a quarter of their range, no eight terms can overflow.
const BASIS_ONE: f32 = 8192;
/** What a coefficient of 127 adds to a sum where its harmonic is 1. */
const SUM_ONE: f32 = (127 * 256 * BASIS_ONE) / 32768;
/** Adding this to a float leaves it, rounded, in the low bits. */
const ROUNDER: f32 = 1.5 * f32(1 << 23);

/** A harmonic in fixed point, from its polynomial and the factor that normalizes it. */
function basis(polynomial: v128, factor: f32): v128 {
  return mad(polynomial, splat(factor * BASIS_ONE), splat(ROUNDER));
}

function pair(low: v128, high: v128): v128 {
  return v128.shuffle<i16>(low, high, 0, 8, 2, 10, 4, 12, 6, 14);
}

/** Four bytes in each lane times four harmonics, of which `even` has the first and third and `odd` the others. */
function weigh(bytes: v128, even: v128, odd: v128): v128 {
  const oddBytes = v128.and(bytes, i16x8.splat(-256));
  return i16x8.add(i16x8.q15mulr_sat_s(i16x8.shl(bytes, 8), even), i16x8.q15mulr_sat_s(oddBytes, odd));
}

function lowHalves(words: v128): v128 {
  return toFloats(i32x4.shr_s(i32x4.shl(words, 16), 16));
}

function highHalves(words: v128): v128 {
  return toFloats(i32x4.shr_s(words, 16));
}

/** In the units of a splat's record. */
function finish(constant: v128, sums: v128, scale: v128): v128 {
  return i32x4.max_s(mad(toFloats(i32x4.extadd_pairwise_i16x8_s(sums)), scale, constant), i32x4.splat(0));
}

function toHalf(level: v128): v128 {
  return add(i32x4.min_s(level, splat(0xffff)), splat(ROUNDER));
}

/** The harmonics at four points, as the camera sees them: `even` and `odd` for each group. */
function storeBasis(to: usize, groups: i32, eye: v128, x: v128, y: v128, z: v128): void {
  x = sub(mul(x, allW(eye)), allX(eye));
  y = sub(mul(y, allW(eye)), allY(eye));
  z = sub(mul(z, allW(eye)), allZ(eye));
  const toUnit = inverseLength(x, y, z);
  x = mul(x, toUnit);
  y = mul(y, toUnit);
  z = mul(z, toUnit);
  v128.store(to, pair(basis(y, -0.48860251), basis(x, -0.48860251)));
  v128.store(to, pair(basis(z, 0.48860251), basis(mul(x, y), 1.09254843)), 16);
  if (groups === 1) return;
  const xx = mul(x, x);
  const yy = mul(y, y);
  const zz = mul(z, z);
  v128.store(to, pair(basis(mul(y, z), -1.09254843), basis(mul(x, z), -1.09254843)), 32);
  v128.store(to, pair(basis(mad(zz, splat(3), splat(-1)), 0.31539157), basis(sub(xx, yy), 0.54627422)), 48);
  if (groups === 2) return;
  const zonal = mad(zz, splat(5), splat(-1));
  const ninth = basis(mul(y, sub(mul(xx, splat(3)), yy)), -0.59004359);
  const fifteenth = basis(mul(x, sub(xx, mul(yy, splat(3)))), -0.59004359);
  const twelfth = basis(mul(z, sub(zonal, splat(2))), 0.37317633);
  v128.store(to, pair(ninth, basis(mul(y, zonal), -0.4570458)), 64);
  v128.store(to, pair(basis(mul(mul(x, y), z), 2.89061144), twelfth), 80);
  v128.store(to, pair(basis(mul(x, zonal), -0.4570458), fifteenth), 96);
  v128.store(to, pair(basis(mul(z, sub(xx, yy)), 1.44530572), splat(0)), 112);
}

/** Fills a `SplatColors` for a cluster, whose splats start at number `first` of the instance's. */
export function colorSplats(instance: usize, cluster: usize, first: i32, colors: usize): void {
  const groups = load<i32>(instance, SplatInstance.harmonicGroups);
  const stride = usize(groups * HarmonicGroup.size);
  const eye = v128.load(instance + SplatInstance.eye);
  const center = v128.load(cluster + SplatCluster.center);
  const fromEye = sub(center, eye);
  const farEnough = load<f32>(cluster, SplatCluster.radius) / ONE_DIRECTION;
  const isSeenAsOne = f32x4.extract_lane(eye, 3) === 0 || dot3(fromEye, fromEye) > farEnough * farEnough;
  const isTinted = load<bool>(instance, SplatInstance.isTinted);
  const bases = colors + SplatColors.basis;
  if (groups > 0 && isSeenAsOne) storeBasis(bases, groups, eye, allX(center), allY(center), allZ(center));

  let splats = load<usize>(instance, SplatInstance.splats) + first * Splat.size;
  let harmonics = load<usize>(instance, SplatInstance.harmonics) + first * stride;
  const end = colors + 4 * load<i32>(cluster, SplatCluster.count);
  for (let at = colors; at < end; at += 16, splats += 4 * Splat.size, harmonics += 4 * stride) {
    if (groups > 0 && !isSeenAsOne) {
      const d = v128.load(splats, 3 * Splat.size + Splat.center);
      const c = v128.load(splats, 2 * Splat.size + Splat.center);
      const b = v128.load(splats, Splat.size + Splat.center);
      const a = v128.load(splats, Splat.center);
      storeBasis(bases, groups, eye, firsts(a, b, c, d), seconds(a, b, c, d), thirds(a, b, c, d));
    }
    let red = splat(0);
    let green = splat(0);
    let blue = splat(0);
    for (let bytes = harmonics, both = bases; bytes < harmonics + stride; bytes += HarmonicGroup.size, both += 32) {
      const odd = v128.load(both, 16);
      const even = v128.load(both);
      const a = v128.load(bytes);
      const b = v128.load(bytes + stride);
      const c = v128.load(bytes + 2 * stride);
      const d = v128.load(bytes + 3 * stride);
      red = i16x8.add(red, weigh(firsts(a, b, c, d), even, odd));
      green = i16x8.add(green, weigh(seconds(a, b, c, d), even, odd));
      blue = i16x8.add(blue, weigh(thirds(a, b, c, d), even, odd));
    }
    const redAndGreen = wordsAt(splats + Splat.redAndGreen);
    const blueAndScale = wordsAt(splats + Splat.blueAndScale);
    const scale = mul(highHalves(blueAndScale), splat(1 / SUM_ONE));
    red = finish(lowHalves(redAndGreen), red, scale);
    green = finish(highHalves(redAndGreen), green, scale);
    blue = finish(lowHalves(blueAndScale), blue, scale);
    if (isTinted) {
      // Their own brightness stays in part, since it is all that shows their shape.
      const shade = mad(lesser(greater(red, greater(green, blue)), splat(ONE)), splat(0.5), splat(ONE / 2));
      const tint = v128.load(instance, SplatInstance.tint);
      red = mul(allX(tint), shade);
      green = mul(allY(tint), shade);
      blue = mul(allZ(tint), shade);
    }
    v128.store(at, blue, SplatColors.blue);
    v128.store(at, pair(toHalf(red), toHalf(green)), SplatColors.redAndGreen);
  }
}

/** One field of four splats. */
function wordsAt(field: usize): v128 {
  let words = v128.load32_splat(field, 3 * Splat.size);
  words = v128.load32_lane(field, words, 2, 2 * Splat.size);
  words = v128.load32_lane(field, words, 1, Splat.size);
  return v128.load32_lane(field, words, 0);
}
