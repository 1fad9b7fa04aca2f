// In a dense mesh, most triangles whose box holds a sample still miss it. These are dropped before they are set up.
// So small a triangle needs only 16 bits for its edge functions, which lets eight be tried at once.
import { laneCount, packLanes } from "../compact";
import { Scratch, SUBPIXEL_BITS, SUBPIXELS } from "../layout";
import { scratch } from "../scratch";

function plus(a: v128, b: v128): v128 {
  return i16x8.add(a, b);
}

function minus(a: v128, b: v128): v128 {
  return i16x8.sub(a, b);
}

function least(a: v128, b: v128, c: v128): v128 {
  return i16x8.min_s(a, i16x8.min_s(b, c));
}

function most(a: v128, b: v128, c: v128): v128 {
  return i16x8.max_s(a, i16x8.max_s(b, c));
}

function evenLanes(a: v128, b: v128): v128 {
  return v128.shuffle<i16>(a, b, 0, 2, 4, 6, 8, 10, 12, 14);
}

function oddLanes(a: v128, b: v128): v128 {
  return v128.shuffle<i16>(a, b, 1, 3, 5, 7, 9, 11, 13, 15);
}

/** The x and y of one corner of two candidates. `corners` is the address of the first one's vertex number. */
function twoCorners(vertices: usize, corners: usize): v128 {
  const first = v128.load64_zero(vertices + 16 * load<u8>(corners));
  return v128.load64_lane(vertices + 16 * load<u8>(corners, 4), first, 1);
}

/** Only the low 16 bits of each. */
function fourCorners(vertices: usize, corners: usize): v128 {
  return evenLanes(twoCorners(vertices, corners), twoCorners(vertices, corners + 8));
}

/** Where the first sample of each triangle's box is, along one axis. The corners may have wrapped round. */
function firstSampleOf(a: v128, b: v128, c: v128): v128 {
  const lowest = plus(a, least(i16x8.splat(0), minus(b, a), minus(c, a)));
  return v128.and(plus(lowest, i16x8.splat(i16(SUBPIXELS - 1))), i16x8.splat(i16(-SUBPIXELS)));
}

function cross(ax: v128, ay: v128, bx: v128, by: v128): v128 {
  return minus(i16x8.mul(ax, by), i16x8.mul(ay, bx));
}

function step(from: v128, to: v128): v128 {
  return i16x8.shl(minus(to, from), SUBPIXEL_BITS);
}

/** A bit for each of eight candidates that touches one of the first 2 by 2 samples of its box, or has a larger box. */
function findTouching(eight: usize, culledSign: i32): i32 {
  const vertices = scratch + Scratch.screenVertices;
  const firstA = fourCorners(vertices, eight);
  const firstB = fourCorners(vertices, eight + 1);
  const firstC = fourCorners(vertices, eight + 2);
  const lastA = fourCorners(vertices, eight + 16);
  const lastB = fourCorners(vertices, eight + 17);
  const lastC = fourCorners(vertices, eight + 18);
  const left = firstSampleOf(evenLanes(firstA, lastA), evenLanes(firstB, lastB), evenLanes(firstC, lastC));
  const top = firstSampleOf(oddLanes(firstA, lastA), oddLanes(firstB, lastB), oddLanes(firstC, lastC));
  const ax = minus(evenLanes(firstA, lastA), left);
  const bx = minus(evenLanes(firstB, lastB), left);
  const cx = minus(evenLanes(firstC, lastC), left);
  const ay = minus(oddLanes(firstA, lastA), top);
  const by = minus(oddLanes(firstB, lastB), top);
  const cy = minus(oddLanes(firstC, lastC), top);
  const isLarger = i16x8.gt_s(i16x8.max_s(most(ax, bx, cx), most(ay, by, cy)), i16x8.splat(i16(2 * SUBPIXELS)));

  // The edge functions at the first sample, and then at the one to its right, the one below that, and the last.
  let a = cross(bx, by, cx, cy);
  let b = cross(cx, cy, ax, ay);
  let c = cross(ax, ay, bx, by);
  let bestLeast = least(a, b, c);
  let bestMost = most(a, b, c);
  a = plus(a, step(cy, by));
  b = plus(b, step(ay, cy));
  c = plus(c, step(by, ay));
  bestLeast = i16x8.max_s(bestLeast, least(a, b, c));
  bestMost = i16x8.min_s(bestMost, most(a, b, c));
  a = plus(a, step(bx, cx));
  b = plus(b, step(cx, ax));
  c = plus(c, step(ax, bx));
  bestLeast = i16x8.max_s(bestLeast, least(a, b, c));
  bestMost = i16x8.min_s(bestMost, most(a, b, c));
  a = minus(a, step(cy, by));
  b = minus(b, step(ay, cy));
  c = minus(c, step(by, ay));
  bestLeast = i16x8.max_s(bestLeast, least(a, b, c));
  bestMost = i16x8.min_s(bestMost, most(a, b, c));

  // Within a triangle all three have the sign of its area.
  let touches = isLarger;
  if (culledSign <= 0) touches = v128.or(touches, i16x8.ge_s(bestLeast, i16x8.splat(0)));
  if (culledSign >= 0) touches = v128.or(touches, i16x8.le_s(bestMost, i16x8.splat(0)));
  return i16x8.bitmask(touches);
}

/** Shortens the list of candidates, and returns its new length. No triangle may be over 2,000 samples across. */
export function dropMisses(count: i32, culledSign: i32): i32 {
  const list = scratch + Scratch.candidates;
  let end = list;
  for (let index = 0; index < count; index += 8) {
    const eight = list + 4 * index;
    const kept = findTouching(eight, culledSign) & ((1 << min(8, count - index)) - 1);
    const last = v128.load(eight, 16);
    v128.store(end, packLanes(v128.load(eight), kept));
    end += 4 * laneCount(kept);
    v128.store(end, packLanes(last, kept >> 4));
    end += 4 * laneCount(kept >> 4);
  }
  v128.store(end, i32x4.splat(0));
  return i32(end - list) / 4;
}
