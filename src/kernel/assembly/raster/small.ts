// Small triangles: set up four at a time in 32 bits, then filled four samples at a time.
import { laneCount, laneOffsets, packLanes } from "../compact";
import { cornerOf } from "../frame";
import { allW, allX, allY, allZ, div, firsts, laneNumbers, seconds, splatAt, sub, thirds, toFloats } from "../lanes";
import { Edge, Frame, Scratch, Setup, SUBPIXEL_BITS } from "../layout";
import { scratch } from "../scratch";
import { anyEdge, depthWithin, isInside, testDepths } from "./depth-test";
import { fillLargeTriangle } from "./large";
import { firstSample, screenVertex } from "./project";
import { plotSpecks } from "./specks";

/** Samples across, beyond which filling by blocks is quicker. */
const LARGEST = 40;

function minus(a: v128, b: v128): v128 {
  return i32x4.sub(a, b);
}

function least(a: v128, b: v128, c: v128): v128 {
  return firstSample(i32x4.min_s(a, i32x4.min_s(b, c)));
}

function most(a: v128, b: v128, c: v128): v128 {
  return firstSample(i32x4.max_s(a, i32x4.max_s(b, c)));
}

/** Stores an edge and returns its function at (x, y). `flip` negates it, to put the inside on the positive side. */
function setUpEdge(edge: usize, x: v128, y: v128, runX: v128, runY: v128, flip: v128): v128 {
  const right = minus(flip, v128.xor(runY, flip));
  const down = minus(v128.xor(runX, flip), flip);
  // The top-left rule: a sample exactly on an edge is inside only if right > 0, or right = 0 and down > 0.
  const bias = i32x4.le_s(right, i32x4.gt_s(down, i32x4.splat(0)));
  const value = i32x4.add(i32x4.add(i32x4.mul(right, x), i32x4.mul(down, y)), bias);
  v128.store(edge, i32x4.shl(down, SUBPIXEL_BITS), Edge.down);
  v128.store(edge, i32x4.shl(right, SUBPIXEL_BITS), Edge.right);
  v128.store(edge, value, Edge.first);
  return value;
}

/** One corner of one of the four candidates at `four`. */
function cornerAt(vertices: usize, four: usize, lane: i32, corner: i32): v128 {
  return v128.load(vertices + 16 * cornerOf(load<u32>(four + 4 * lane), corner));
}

// One coordinate of the same corner of four candidates. The compiler shares the loads and shuffles of the three.

function xsOf(vertices: usize, four: usize, corner: i32): v128 {
  return firsts(
    cornerAt(vertices, four, 0, corner),
    cornerAt(vertices, four, 1, corner),
    cornerAt(vertices, four, 2, corner),
    cornerAt(vertices, four, 3, corner),
  );
}

function ysOf(vertices: usize, four: usize, corner: i32): v128 {
  return seconds(
    cornerAt(vertices, four, 0, corner),
    cornerAt(vertices, four, 1, corner),
    cornerAt(vertices, four, 2, corner),
    cornerAt(vertices, four, 3, corner),
  );
}

function depthsOf(vertices: usize, four: usize, corner: i32): v128 {
  return thirds(
    cornerAt(vertices, four, 0, corner),
    cornerAt(vertices, four, 1, corner),
    cornerAt(vertices, four, 2, corner),
    cornerAt(vertices, four, 3, corner),
  );
}

/** Sets up four candidates, and marks those that need filling. */
function setUp(setup: usize, four: usize, firstId: i32, culledSign: i32, area: v128): void {
  const vertices = scratch + Scratch.screenVertices;
  const ax = xsOf(vertices, four, 0);
  const ay = ysOf(vertices, four, 0);
  const aDepth = depthsOf(vertices, four, 0);
  const bx = xsOf(vertices, four, 1);
  const by = ysOf(vertices, four, 1);
  const bDepth = depthsOf(vertices, four, 1);
  const cx = xsOf(vertices, four, 2);
  const cy = ysOf(vertices, four, 2);
  const cDepth = depthsOf(vertices, four, 2);

  const zero = i32x4.splat(0);
  const span = i32x4.max_s(minus(most(ax, bx, cx), least(ax, bx, cx)), minus(most(ay, by, cy), least(ay, by, cy)));
  const isLarge = i32x4.gt_s(span, i32x4.splat(LARGEST));
  const left = i32x4.max_s(least(ax, bx, cx), allX(area));
  const top = i32x4.max_s(least(ay, by, cy), allY(area));
  const width = minus(i32x4.min_s(most(ax, bx, cx), allZ(area)), left);
  const height = minus(i32x4.min_s(most(ay, by, cy), allW(area)), top);
  const doubleArea = minus(i32x4.mul(minus(bx, ax), minus(cy, ay)), i32x4.mul(minus(by, ay), minus(cx, ax)));
  const flip = i32x4.lt_s(doubleArea, zero);

  const x = i32x4.shl(left, SUBPIXEL_BITS);
  const y = i32x4.shl(top, SUBPIXEL_BITS);
  const coversFirstSample = isInside(
    setUpEdge(setup + Setup.edgeA, minus(x, bx), minus(y, by), minus(cx, bx), minus(cy, by), flip),
    setUpEdge(setup + Setup.edgeB, minus(x, ax), minus(y, ay), minus(ax, cx), minus(ay, cy), flip),
    setUpEdge(setup + Setup.edgeC, minus(x, ax), minus(y, ay), minus(bx, ax), minus(by, ay), flip),
  );
  const size = toFloats(i32x4.abs(doubleArea));
  v128.store(setup, height, Setup.height);
  v128.store(setup, width, Setup.width);
  v128.store(setup, i32x4.add(i32x4.mul(top, splatAt(Frame.sampleStride)), i32x4.shl(left, 2)), Setup.offset);
  v128.store(setup, i32x4.add(i32x4.shr_u(v128.load(four), 24), i32x4.splat(firstId)), Setup.id);
  v128.store(setup, div(sub(cDepth, aDepth), size), Setup.towardsC);
  v128.store(setup, div(sub(bDepth, aDepth), size), Setup.towardsB);
  v128.store(setup, aDepth, Setup.depthAtA);

  const hasMoreSamples = i32x4.gt_s(i32x4.max_s(width, height), i32x4.splat(1));
  const mayCover = v128.and(i32x4.gt_s(i32x4.min_s(width, height), zero), v128.or(coversFirstSample, hasMoreSamples));
  const isDrawn = i32x4.gt_s(i32x4.abs(doubleArea), i32x4.max_s(i32x4.mul(doubleArea, i32x4.splat(culledSign)), zero));
  v128.store(setup, v128.andnot(v128.and(mayCover, isDrawn), isLarge), Setup.isWanted);
  v128.store(setup, isLarge, Setup.isLarge);
}

function alongRow(edge: usize): v128 {
  return i32x4.add(splatAt(edge + Edge.first), i32x4.mul(laneNumbers(), v128.load32_splat(edge, Edge.right)));
}

/** `lane` is the address of one triangle's lane in a set-up. */
function fill(lane: usize): void {
  const stride = load<usize>(Frame.sampleStride);
  const id = v128.load32_splat(lane, Setup.id);
  const depthAtA = v128.load32_splat(lane, Setup.depthAtA);
  const towardsB = v128.load32_splat(lane, Setup.towardsB);
  const towardsC = v128.load32_splat(lane, Setup.towardsC);
  const downA = v128.load32_splat(lane, Setup.edgeA + Edge.down);
  const downB = v128.load32_splat(lane, Setup.edgeB + Edge.down);
  const downC = v128.load32_splat(lane, Setup.edgeC + Edge.down);
  let topA = alongRow(lane + Setup.edgeA);
  let topB = alongRow(lane + Setup.edgeB);
  let topC = alongRow(lane + Setup.edgeC);
  let top = load<usize>(lane, Setup.offset);
  let width = load<i32>(lane, Setup.width);
  const height = load<i32>(lane, Setup.height);
  // Down one strip of four columns after another. Most triangles need just one.
  while (true) {
    let edgeA = topA;
    let edgeB = topB;
    let edgeC = topC;
    let offset = top;
    let rows = height;
    do {
      const depth = depthWithin(edgeB, edgeC, depthAtA, towardsB, towardsC);
      testDepths(offset, anyEdge(edgeA, edgeB, edgeC), depth, id);
      edgeA = i32x4.add(edgeA, downA);
      edgeB = i32x4.add(edgeB, downB);
      edgeC = i32x4.add(edgeC, downC);
      offset += stride;
    } while (--rows > 0);
    width -= 4;
    if (width <= 0) return;
    top += 16;
    topA = i32x4.add(topA, i32x4.shl(v128.load32_splat(lane, Setup.edgeA + Edge.right), 2));
    topB = i32x4.add(topB, i32x4.shl(v128.load32_splat(lane, Setup.edgeB + Edge.right), 2));
    topC = i32x4.add(topC, i32x4.shl(v128.load32_splat(lane, Setup.edgeC + Edge.right), 2));
  }
}

function handOnLarge(four: usize, lanes: i32, firstId: i32, culledSign: i32, area: v128): void {
  for (; lanes !== 0; lanes &= lanes - 1) {
    const triangle = load<u32>(four + 4 * ctz(lanes));
    const a = screenVertex(cornerOf(triangle, 0));
    const b = screenVertex(cornerOf(triangle, 1));
    fillLargeTriangle(a, b, screenVertex(cornerOf(triangle, 2)), firstId + (triangle >>> 24), culledSign, area);
  }
}

/**
 * Fills the first `count` triangles of the candidate list, which is followed by zeros. Specks are worth looking for only
 * among triangles that are `dense`.
 */
export function fillCandidates(count: i32, firstId: i32, culledSign: i32, dense: bool, area: v128): void {
  const firstSetup = scratch + Scratch.setups;
  let endSetup = firstSetup;
  for (let index = 0; index < count; index += 4, endSetup += Setup.size)
    setUp(endSetup, scratch + Scratch.candidates + 4 * index, firstId, culledSign, area);
  if (dense) plotSpecks(firstSetup, endSetup);

  const list = scratch + Scratch.fillList;
  let end = list;
  let four = scratch + Scratch.candidates;
  for (let setup = firstSetup; setup < endSetup; setup += Setup.size, four += 16) {
    const isLarge = v128.load(setup, Setup.isLarge);
    if (v128.any_true(isLarge)) handOnLarge(four, i32x4.bitmask(isLarge), firstId, culledSign, area);
    const lanes = i32x4.bitmask(v128.load(setup, Setup.isWanted));
    v128.store(end, packLanes(i32x4.add(i32x4.splat(i32(setup)), laneOffsets()), lanes));
    end += 4 * laneCount(lanes);
  }
  for (let entry = list; entry < end; entry += 4) fill(load<usize>(entry));
}
