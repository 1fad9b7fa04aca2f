// Four triangles at a time, one in each lane.
import { add, crossTerm, div, dot, mul, splat, squaredLength, sub, truncate } from "../lanes";
import { intAt, setIntAt } from "./arrays";

/** Keeps the fourth power of any edge's length within float32's range, from 1e-14 of the radius to twice it. */
const RADIUS: f64 = 65536;
/** The vertices of a last group of under four triangles, filled up with triangles of no area. */
const LAST_GROUP = memory.data(48);
/** For each corner of the group: what it adds to its vertex's sum, and then what that sum was before. */
const CORNERS = memory.data(12 * 16, 16);

/**
 * Adds the normals of some triangles to the sums at their vertices. Each counts by its area times roughly its angle, so that
 * how a face was cut up makes little difference. A vertex is marked as creased if the squared cosine between a triangle
 * and those before it is under `least`. `scale` takes the mesh to a radius of 1, and a sum is four floats.
 */
export function sumNormals(
  indices: usize,
  count: u32,
  positions: usize,
  scale: f64,
  least: f32,
  sums: usize,
  creased: usize,
): void {
  const scales = splat(f32(min(RADIUS * scale, f64(f32.MAX_VALUE))));
  for (let corner: u32 = 0; corner < 12; corner++) {
    setIntAt(LAST_GROUP, corner, corner < 3 * (count & 3) ? intAt(indices, 3 * (count & ~3) + corner) : 0);
  }
  for (let first: u32 = 0; first < count; first += 4) {
    const group = first + 4 <= count ? indices + 12 * first : LAST_GROUP;
    const ux = mul(sideOf(positions, group, 1, 0), scales);
    const uy = mul(sideOf(positions, group, 1, 1), scales);
    const uz = mul(sideOf(positions, group, 1, 2), scales);
    const vx = mul(sideOf(positions, group, 2, 0), scales);
    const vy = mul(sideOf(positions, group, 2, 1), scales);
    const vz = mul(sideOf(positions, group, 2, 2), scales);
    const x = crossTerm(uy, vz, uz, vy);
    const y = crossTerm(uz, vx, ux, vz);
    const z = crossTerm(ux, vy, uy, vx);
    // The square of the side that faces a corner stands in for its angle: exactly so, summed over a cut rectangle.
    const facingA = squaredLength(sub(vx, ux), sub(vy, uy), sub(vz, uz));
    const facingB = squaredLength(vx, vy, vz);
    const facingC = squaredLength(ux, uy, uz);
    const perFacing = div(splat(1), add(add(add(facingA, facingB), facingC), splat(f32.MIN_NORMAL_VALUE)));
    storeShares(0, x, y, z, mul(facingA, perFacing));
    storeShares(1, x, y, z, mul(facingB, perFacing));
    storeShares(2, x, y, z, mul(facingC, perFacing));
    const perSquare = div(splat(1), squaredLength(x, y, z));
    for (let corner: u32 = 0; corner < 12; corner += 3) {
      addShare(sums, group, corner);
      addShare(sums, group, corner + 1);
      addShare(sums, group, corner + 2);
    }
    for (let corner: u32 = 0; corner < 3; corner++) {
      const strays = findStrays(corner, x, y, z, perSquare, least);
      if (!v128.any_true(strays)) continue;
      for (let lanes = i32x4.bitmask(strays); lanes !== 0; lanes &= lanes - 1) {
        store<u8>(creased + intAt(group, 3 * ctz(lanes) + corner), 1);
      }
    }
  }
}

/** One axis of the way from each triangle's first corner to another. */
function sideOf(positions: usize, group: usize, corner: u32, axis: i32): v128 {
  return column(
    sideAt(positions, group, corner),
    sideAt(positions, group + 12, corner),
    sideAt(positions, group + 24, corner),
    sideAt(positions, group + 36, corner),
    axis,
  );
}

function sideAt(positions: usize, triangle: usize, corner: u32): v128 {
  return sub(v128.load(positions + 12 * intAt(triangle, corner)), v128.load(positions + 12 * intAt(triangle, 0)));
}

function storeShares(corner: u32, x: v128, y: v128, z: v128, weight: v128): void {
  const shareX = mul(x, weight);
  const shareY = mul(y, weight);
  const shareZ = mul(z, weight);
  const at = CORNERS + 16 * corner;
  v128.store(at, column(shareX, shareY, shareZ, shareZ, 0));
  v128.store(at, column(shareX, shareY, shareZ, shareZ, 1), 48);
  v128.store(at, column(shareX, shareY, shareZ, shareZ, 2), 96);
  v128.store(at, column(shareX, shareY, shareZ, shareZ, 3), 144);
}

function addShare(sums: usize, group: usize, corner: u32): void {
  const sum = sums + 16 * intAt(group, corner);
  const before = v128.load(sum);
  v128.store(sum, add(before, v128.load(CORNERS + 16 * corner)));
  v128.store(CORNERS + 16 * corner, before);
}

/** The lanes in which the normal strays from the sum that it met at one corner. `perSquare` is 1 over its squared length. */
function findStrays(corner: u32, x: v128, y: v128, z: v128, perSquare: v128, least: f32): v128 {
  const at = CORNERS + 16 * corner;
  const a = v128.load(at);
  const b = v128.load(at, 48);
  const c = v128.load(at, 96);
  const d = v128.load(at, 144);
  const sumX = column(a, b, c, d, 0);
  const sumY = column(a, b, c, d, 1);
  const sumZ = column(a, b, c, d, 2);
  const along = dot(sumX, sumY, sumZ, x, y, z);
  const limit = mul(squaredLength(sumX, sumY, sumZ), splat(least));
  return f32x4.lt(mul(mul(along, perSquare), f32x4.abs(along)), limit);
}

/** The same lane of four vectors. It only interleaves, since V8 does other shuffles a lane at a time on Arm. */
function column(a: v128, b: v128, c: v128, d: v128, lane: i32): v128 {
  return interleave(interleave(a, c, lane >> 1), interleave(b, d, lane >> 1), lane & 1);
}

function interleave(a: v128, b: v128, half: i32): v128 {
  return half === 0 ? v128.shuffle<f32>(a, b, 0, 4, 1, 5) : v128.shuffle<f32>(a, b, 2, 6, 3, 7);
}

/** Packs sums as `packNormal` does. It does whole groups of four. */
export function packSums(sums: usize, packed: usize, first: u32, end: u32): void {
  for (let vertex = first; vertex < end; vertex += 4) {
    const at = sums + 16 * vertex;
    const a = v128.load(at);
    const b = v128.load(at, 16);
    const c = v128.load(at, 32);
    const d = v128.load(at, 48);
    const x = column(a, b, c, d, 0);
    const y = column(a, b, c, d, 1);
    const z = column(a, b, c, d, 2);
    const square = squaredLength(x, y, z);
    const scale = v128.and(div(splat(511), f32x4.sqrt(square)), f32x4.gt(square, splat(0)));
    const bits = v128.or(
      v128.or(tenBits(x, scale), i32x4.shl(tenBits(y, scale), 10)),
      i32x4.shl(tenBits(z, scale), 20),
    );
    v128.store(packed + 4 * vertex, bits);
  }
}

function tenBits(value: v128, scale: v128): v128 {
  return v128.and(truncate(f32x4.nearest(mul(value, scale))), i32x4.splat(1023));
}
