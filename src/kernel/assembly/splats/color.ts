// A splat's colour from where it is seen: real spherical harmonics, in the order and with the signs that training uses.
import { add, firsts, gather, greater, inverseLength, mad, mul, seconds, splat, sub, thirds, toFloats } from "../lanes";
import { HarmonicGroup, SPLAT_COLOR_ONE, Splat, SplatBatch, SplatPass, SplatWorkspace } from "../layout";
import { passInt } from "./pass";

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
  const oddBytes = i16x8.shl(i16x8.shr_u(bytes, 8), 8);
  return i16x8.add(i16x8.q15mulr_sat_s(i16x8.shl(bytes, 8), even), i16x8.q15mulr_sat_s(oddBytes, odd));
}

function lowHalves(words: v128): v128 {
  return toFloats(i32x4.shr_s(i32x4.shl(words, 16), 16));
}

function highHalves(words: v128): v128 {
  return toFloats(i32x4.shr_s(words, 16));
}

function finish(constant: v128, sums: v128, scale: v128): v128 {
  const varying = toFloats(i32x4.extadd_pairwise_i16x8_s(sums));
  return greater(splat(0), mul(mad(varying, scale, constant), splat(1 / f32(SPLAT_COLOR_ONE))));
}

export function colorBatch(count: usize, workspace: usize): void {
  const batch = workspace + SplatWorkspace.batch;
  const groupCount = passInt(SplatPass.harmonicGroups);
  for (let at = batch; at < batch + 4 * count; at += 16) {
    let red = splat(0);
    let green = splat(0);
    let blue = splat(0);
    if (groupCount > 0) {
      let x = v128.load(at, SplatBatch.directionX);
      let y = v128.load(at, SplatBatch.directionY);
      let z = v128.load(at, SplatBatch.directionZ);
      const toUnit = inverseLength(x, y, z);
      x = mul(x, toUnit);
      y = mul(y, toUnit);
      z = mul(z, toUnit);
      const ownGroups = v128.load(at, SplatBatch.harmonicGroups);
      const first = load<usize>(at, SplatBatch.harmonics);
      const second = load<usize>(at, SplatBatch.harmonics + 4);
      const third = load<usize>(at, SplatBatch.harmonics + 8);
      const fourth = load<usize>(at, SplatBatch.harmonics + 12);
      for (let group = 0; group < groupCount; group++) {
        const isOwn = i32x4.gt_s(ownGroups, i32x4.splat(group));
        const even = v128.and(evenHarmonics(group, x, y, z), isOwn);
        const odd = v128.and(oddHarmonics(group, x, y, z), isOwn);
        const offset = group * HarmonicGroup.size;
        const a = v128.load(first + offset);
        const b = v128.load(second + offset);
        const c = v128.load(third + offset);
        const d = v128.load(fourth + offset);
        red = i16x8.add(red, weigh(firsts(a, b, c, d), even, odd));
        green = i16x8.add(green, weigh(seconds(a, b, c, d), even, odd));
        blue = i16x8.add(blue, weigh(thirds(a, b, c, d), even, odd));
      }
    }
    const splats = v128.load(at, SplatBatch.splat);
    const redAndGreen = gather(i32x4.add(splats, i32x4.splat(Splat.redAndGreen)));
    const blueAndScale = gather(i32x4.add(splats, i32x4.splat(Splat.blueAndScale)));
    const scale = mul(highHalves(blueAndScale), splat(1 / SUM_ONE));
    v128.store(at, finish(lowHalves(blueAndScale), blue, scale), SplatBatch.blue);
    v128.store(at, finish(highHalves(redAndGreen), green, scale), SplatBatch.green);
    v128.store(at, finish(lowHalves(redAndGreen), red, scale), SplatBatch.red);
  }
}

/** Harmonics 1 and 3, 5 and 7, 9 and 11, or 13 and 15, at a unit vector. The constant one is number 0. */
function evenHarmonics(group: i32, x: v128, y: v128, z: v128): v128 {
  if (group === 0) return pair(basis(y, -0.48860251), basis(x, -0.48860251));
  if (group === 1) return pair(basis(mul(y, z), -1.09254843), basis(mul(x, z), -1.09254843));
  const xx = mul(x, x);
  const yy = mul(y, y);
  const zonal = mad(mul(z, z), splat(5), splat(-1));
  if (group === 2)
    return pair(basis(mul(y, sub(mul(xx, splat(3)), yy)), -0.59004359), basis(mul(y, zonal), -0.4570458));
  return pair(basis(mul(x, zonal), -0.4570458), basis(mul(x, sub(xx, mul(yy, splat(3)))), -0.59004359));
}

/** Harmonics 2 and 4, 6 and 8, 10 and 12, or 14 alone. */
function oddHarmonics(group: i32, x: v128, y: v128, z: v128): v128 {
  if (group === 0) return pair(basis(z, 0.48860251), basis(mul(x, y), 1.09254843));
  const zz = mul(z, z);
  const sectoral = mul(add(x, y), sub(x, y));
  if (group === 1) return pair(basis(mad(zz, splat(3), splat(-1)), 0.31539157), basis(sectoral, 0.54627422));
  if (group === 2)
    return pair(basis(mul(mul(x, y), z), 2.89061144), basis(mul(z, mad(zz, splat(5), splat(-3))), 0.37317633));
  return pair(basis(mul(z, sectoral), 1.44530572), splat(0));
}
