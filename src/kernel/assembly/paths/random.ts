// Low-discrepancy numbers. A pixel's paths are the points of a rank-1 lattice, which cover a square or a cube more evenly
// than random points do. Each decision of a path takes them in an order of its own, so that decisions are independent,
// and shifts them by a random amount, so that each is uniform. All follows from the pixel and the path's number.
import { choose, gather, mul, splat, toFloats } from "../lanes";
import { Bsdf, Queue } from "../layout";
import { bsdfs } from "../physical/lanes";

/** The lattice's generating vector is (1, 1051, 697, 883): the best that a search found for 4 to 4,096 points. */
const GENERATOR_V = 1051;
const GENERATOR_CHOICE = 697;
const GENERATOR_CHANCE = 883;
const GOLDEN_RATIO = 0x9e3779b1;

function times(value: v128, factor: i32): v128 {
  return i32x4.mul(value, i32x4.splat(factor));
}

/** Every bit of the result depends on every bit of the value. */
export function hash(value: v128): v128 {
  const first = times(v128.xor(value, i32x4.shr_u(value, 16)), 0x21f0aaad);
  const second = times(v128.xor(first, i32x4.shr_u(first, 15)), 0x735a2d97);
  return v128.xor(second, i32x4.shr_u(second, 15));
}

/** Each bit changes by those below it alone, so that any power of two of a pixel's first paths is still a lattice. */
function shuffle(reversedIndex: v128, seed: v128): v128 {
  const stirred = i32x4.add(v128.xor(reversedIndex, times(reversedIndex, 0x3d20adea)), seed);
  const spread = i32x4.mul(stirred, v128.or(i32x4.shr_u(seed, 16), i32x4.splat(1)));
  const mixed = v128.xor(spread, times(spread, 0x05526c56));
  return v128.xor(mixed, times(mixed, 0x53a22864));
}

function toFraction(bits: v128): v128 {
  return mul(toFloats(i32x4.shr_u(bits, 8)), splat(1 / 16777216.0));
}

/** Fills the four `Bsdf.random` columns, for one `Decision`. */
export function drawRandoms(rays: usize, decision: i32, count: usize): void {
  for (let at: usize = 0; at < 4 * count; at += 16) {
    const point = bsdfs(0) + at;
    const seed = hash(i32x4.add(v128.load(rays + at, Queue.seed), i32x4.splat(decision * GOLDEN_RATIO)));
    const index = shuffle(v128.load(rays + at, Queue.sequence), seed);
    const shift = hash(seed);
    v128.store(point, toFraction(index), Bsdf.randomU);
    v128.store(point, toFraction(i32x4.add(times(index, GENERATOR_V), shift)), Bsdf.randomV);
    v128.store(
      point,
      toFraction(i32x4.add(times(index, GENERATOR_CHOICE), times(shift, GOLDEN_RATIO))),
      Bsdf.randomChoice,
    );
    v128.store(
      point,
      toFraction(i32x4.add(times(index, GENERATOR_CHANCE), times(seed, GOLDEN_RATIO))),
      Bsdf.randomChance,
    );
  }
}

/** For each of four fractions, the entry that it falls in, given `count + 1` running totals from 0 to 1. */
export function findEntries(totals: usize, count: i32, fractions: v128): v128 {
  let entries = i32x4.splat(0);
  for (let left = count; left > 1; left -= left >> 1) {
    const middle = i32x4.add(entries, i32x4.splat(left >> 1));
    entries = choose(f32x4.le(gather(entryAddresses(totals, middle)), fractions), middle, entries);
  }
  return entries;
}

export function entryAddresses(array: usize, entries: v128): v128 {
  return i32x4.add(i32x4.shl(entries, 2), i32x4.splat(i32(array)));
}
