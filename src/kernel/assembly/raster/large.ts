// Large triangles, by blocks of 8 by 8 samples. Their edge functions need 64 bits, but within a block 32 will do.
import { bottomOf, intersect, leftOf, rightOf, sampleOffset, topOf } from "../frame";
import { allZ, greater, laneNumbers, lesser, mad, splat, toFloats } from "../lanes";
import { SUBPIXELS } from "../layout";
import { anyEdge, testDepths } from "./depth-test";
import { firstSample } from "./project";

const BLOCK = 8;
/** Further inside an edge than any step within a block can undo. */
const FAR_INSIDE: i64 = 1 << 30;

function xOf(vertex: v128): i64 {
  return i32x4.extract_lane(vertex, 0);
}

function yOf(vertex: v128): i64 {
  return i32x4.extract_lane(vertex, 1);
}

/** Twice the area of the triangle from, to, (x, y): positive if that runs clockwise on the screen. */
function edgeFunction(from: v128, to: v128, x: i64, y: i64): i64 {
  return (xOf(to) - xOf(from)) * (y - yOf(from)) - (yOf(to) - yOf(from)) * (x - xOf(from));
}

/** The top-left rule: a sample exactly on an edge is inside only if that is a top or a left edge. */
function edgeAtSample(from: v128, to: v128, x: i32, y: i32): i64 {
  const isTopLeft = yOf(to) < yOf(from) || (yOf(to) === yOf(from) && xOf(to) > xOf(from));
  return edgeFunction(from, to, x * SUBPIXELS, y * SUBPIXELS) - (isTopLeft ? 0 : 1);
}

function stepRight(from: v128, to: v128): i32 {
  return i32(yOf(from) - yOf(to)) * SUBPIXELS;
}

function stepDown(from: v128, to: v128): i32 {
  return i32(xOf(to) - xOf(from)) * SUBPIXELS;
}

/** The most that an edge function gains from a block's first sample to any other. */
function gainInBlock(from: v128, to: v128): i64 {
  return (BLOCK - 1) * (max(0, stepRight(from, to)) + max(0, stepDown(from, to)));
}

function between(depths: v128, farthest: v128, nearest: v128): v128 {
  return i32x4.min_s(i32x4.max_s(depths, farthest), nearest);
}

function alongRow(value: i64, step: i32): v128 {
  return i32x4.add(i32x4.splat(i32(min(value, FAR_INSIDE))), i32x4.mul(laneNumbers(), i32x4.splat(step)));
}

/** `culledSign` is the sign of the area of the triangles to leave out, or 0. */
export function fillLargeTriangle(a: v128, b: v128, c: v128, id: i32, culledSign: i32, area: v128): void {
  const doubleArea = edgeFunction(a, b, xOf(c), yOf(c));
  if (doubleArea === 0 || doubleArea * culledSign > 0) return;
  const least = firstSample(i32x4.min_s(a, i32x4.min_s(b, c)));
  const most = firstSample(i32x4.max_s(a, i32x4.max_s(b, c)));
  const box = intersect(v128.shuffle<i32>(least, most, 0, 1, 4, 5), area);
  if (doubleArea > 0) fillClockwise(a, b, c, f64(doubleArea), id, box);
  else fillClockwise(a, c, b, f64(-doubleArea), id, box);
}

function fillClockwise(a: v128, b: v128, c: v128, doubleArea: f64, id: i32, box: v128): void {
  const depthAtA = f64(f32x4.extract_lane(a, 2));
  const towardsB = (f32x4.extract_lane(b, 2) - depthAtA) / doubleArea;
  const towardsC = (f32x4.extract_lane(c, 2) - depthAtA) / doubleArea;
  const depthRight = splat(f32(towardsB * stepRight(c, a) + towardsC * stepRight(a, b)));
  const depthDown = splat(f32(towardsB * stepDown(c, a) + towardsC * stepDown(a, b)));
  // Rounding must not take a sliver nearer than its corners, or a hidden cluster could have shown.
  const farthest = allZ(lesser(a, lesser(b, c)));
  const nearest = allZ(greater(a, greater(b, c)));
  const left = leftOf(box) & -BLOCK;

  for (let top = topOf(box) & -BLOCK; top < bottomOf(box); top += BLOCK) {
    const firstRow = max(top, topOf(box));
    const endRow = min(top + BLOCK, bottomOf(box));
    let facingA = edgeAtSample(b, c, left - BLOCK, top);
    let facingB = edgeAtSample(c, a, left - BLOCK, top);
    let facingC = edgeAtSample(a, b, left - BLOCK, top);
    for (let x = left; x < rightOf(box); x += BLOCK) {
      facingA += BLOCK * stepRight(b, c);
      facingB += BLOCK * stepRight(c, a);
      facingC += BLOCK * stepRight(a, b);
      if (((facingA + gainInBlock(b, c)) | (facingB + gainInBlock(c, a)) | (facingC + gainInBlock(a, b))) < 0) continue;

      const skipped = firstRow - top;
      let edgeA = alongRow(facingA + skipped * stepDown(b, c), stepRight(b, c));
      let edgeB = alongRow(facingB + skipped * stepDown(c, a), stepRight(c, a));
      let edgeC = alongRow(facingC + skipped * stepDown(a, b), stepRight(a, b));
      const cornerDepth = splat(f32(depthAtA + towardsB * f64(facingB) + towardsC * f64(facingC)));
      const topDepths = mad(toFloats(laneNumbers()), depthRight, cornerDepth);
      for (let y = firstRow; y < endRow; y++) {
        const offset = sampleOffset(x, y);
        const depths = mad(splat(f32(y - top)), depthDown, topDepths);
        testDepths(offset, anyEdge(edgeA, edgeB, edgeC), between(depths, farthest, nearest), i32x4.splat(id));
        const rightHalf = anyEdge(
          i32x4.add(edgeA, i32x4.splat(4 * stepRight(b, c))),
          i32x4.add(edgeB, i32x4.splat(4 * stepRight(c, a))),
          i32x4.add(edgeC, i32x4.splat(4 * stepRight(a, b))),
        );
        testDepths(
          offset + 16,
          rightHalf,
          between(mad(splat(4), depthRight, depths), farthest, nearest),
          i32x4.splat(id),
        );
        edgeA = i32x4.add(edgeA, i32x4.splat(stepDown(b, c)));
        edgeB = i32x4.add(edgeB, i32x4.splat(stepDown(c, a)));
        edgeC = i32x4.add(edgeC, i32x4.splat(stepDown(a, b)));
      }
    }
  }
}
