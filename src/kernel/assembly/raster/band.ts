// Rasterizes the clusters of one band of rows: depths and ids only.
import { laneOffsets } from "../compact";
import {
  bottomOf,
  cornerOf,
  flagsOf,
  hasEffect,
  intersect,
  isEmpty,
  leftOf,
  markTile,
  nodeAt,
  rightOf,
  sampleOffset,
  tileSampleHeight,
  tileSampleWidth,
  topOf,
} from "../frame";
import { add, allW, allZ, div, greater, lesser, mul, splat, sub, truncate } from "../lanes";
import { Band, Effect, Frame, Instance, MaterialFlag, Node, Scratch, SUBPIXELS, TRIANGLE_BITS } from "../layout";
import { scratch } from "../scratch";
import { depthPerSample } from "../strokes/hidden";
import { transformPoint, transformReach } from "../vector";
import { classifyVertices, fillClippedTriangle, isBoxUncut, outcodeAt } from "./clip";
import { dropMisses } from "./misses";
import { firstSample, projectVertices } from "./project";
import { CELL_RANGE, listAll, listNearSamples } from "./reject";
import { fillCandidates } from "./small";

/** With fewer samples than this in its box for each triangle, most of a cluster's triangles are specks. */
const DENSE_SAMPLES: f32 = 6;

export function bandArea(band: usize): v128 {
  return intersect(
    i32x4(0, load<i32>(band, Band.top), i32.MAX_VALUE, load<i32>(band, Band.bottom)),
    v128.load(Frame.area),
  );
}

export function nextInBand(band: usize, index: i32): i32 {
  return load<i32>(load<usize>(band, Band.links) + 4 * index);
}

/** What showed in the last frame goes first. It hides most of the rest, which is then dropped a cluster at a time. */
export function rasterizeBand(band: usize): void {
  const area = bandArea(band);
  const lastFrame = load<i32>(Frame.stamp) - 1;
  let instance: usize = 0;
  let isUncut: bool = false;
  for (let round = 0; round < 2; round++) {
    let index = load<i32>(band, Band.head);
    for (let left = load<i32>(band, Band.count); left > 0; left--) {
      if (load<usize>(nodeAt(index), Node.instance) !== instance) {
        instance = load<usize>(nodeAt(index), Node.instance);
        isUncut = isInstanceUncut(instance);
      }
      const showed = load<i32>(nodeAt(index), Node.seen) - lastFrame >= 0;
      if (showed === (round === 0)) rasterizeCluster(index, isUncut, area);
      index = nextInBand(band, index);
    }
  }
}

function isInstanceUncut(instance: usize): bool {
  const matrix = instance + Instance.toClip;
  return isBoxUncut(v128.load(matrix, 48), transformReach(matrix, splat(1.001)));
}

function rasterizeCluster(index: i32, isUncut: bool, band: v128): void {
  const node = nodeAt(index);
  const instance = load<usize>(node, Node.instance);
  if (load<i32>(instance, Instance.corners) !== 3) return;

  const matrix = instance + Instance.toClip;
  const center = transformPoint(matrix, v128.load(node, Node.center));
  const reach = transformReach(matrix, v128.load(node, Node.reach));
  if (!isUncut && !isBoxUncut(center, reach)) {
    markTiles(band);
    rasterizeCutCluster(node, index << TRIANGLE_BITS, band);
    return;
  }

  const high = highCorner(center, reach);
  const whole = samplesWithin(lowCorner(center, reach), high);
  const area = intersect(whole, band);
  if (isEmpty(area) || isHidden(area, allZ(high))) return;

  fetchAhead(node);
  markTiles(area);
  projectVertices(node);
  const width = rightOf(whole) - leftOf(whole);
  const height = bottomOf(whole) - topOf(whole);
  let candidates = max(width, height) <= CELL_RANGE ? listNearSamples(node) : listAll(node);
  const isDense = f32(width) * f32(height) < DENSE_SAMPLES * f32(load<i32>(node, Node.triangleCount));
  if (isDense) candidates = dropMisses(candidates, culledSignOf(node));
  fillCandidates(candidates, index << TRIANGLE_BITS, culledSignOf(node), isDense, band);
}

/** The least x and y on the screen of a box in clip space that no plane cuts. */
function lowCorner(center: v128, reach: v128): v128 {
  const low = sub(center, reach);
  return lesser(mul(low, div(splat(1), allW(low))), mul(low, div(splat(1), allW(add(center, reach)))));
}

/** Its greatest x and y, and its nearest depth. */
function highCorner(center: v128, reach: v128): v128 {
  const high = add(center, reach);
  return greater(mul(high, div(splat(1), allW(sub(center, reach)))), mul(high, div(splat(1), allW(high))));
}

/** Whether the surfaces hide all of a cluster's strokes, which may be seen at up to `margin` samples outside its box. */
export function areStrokesHidden(node: usize, margin: i32): bool {
  const matrix = load<usize>(node, Node.instance) + Instance.toClip;
  const center = transformPoint(matrix, v128.load(node, Node.center));
  const reach = transformReach(matrix, v128.load(node, Node.reach));
  if (!isBoxUncut(center, reach)) return false;
  const high = highCorner(center, reach);
  const around = i32x4.add(samplesWithin(lowCorner(center, reach), high), i32x4(-margin, -margin, margin, margin));
  const area = intersect(around, v128.load(Frame.area));
  const nearest = f32x4.extract_lane(high, 2);
  return !isEmpty(area) && isHidden(area, splat(nearest + depthPerSample(nearest) / 2));
}

/** Reads a word from each cache line of a cluster, so that all of them are on their way from memory at once. */
function fetchAhead(node: usize): void {
  const vertices = load<usize>(node, Node.vertices);
  const triangles = load<usize>(node, Node.triangles);
  let sum = 0;
  for (let at = 0; at < 4 * load<i32>(node, Node.triangleCount); at += 64) sum += load<i32>(triangles + at);
  for (let at = 0; at < 16 * load<i32>(node, Node.vertexCount); at += 64) sum += load<i32>(vertices + at);
  store<i32>(scratch, sum, Scratch.discard);
}

/** With a margin for snapping and rounding. */
function samplesWithin(low: v128, high: v128): v128 {
  const corners = truncate(v128.shuffle<f32>(low, high, 0, 1, 4, 5));
  const margin = i32x4.mul(i32x4(-1, -1, 1, 1), i32x4.splat(SUBPIXELS / 8));
  return firstSample(i32x4.add(i32x4.add(corners, margin), v128.load64_splat(Frame.middle)));
}

/** Is every sample of the area nearer already than `nearest`? */
function isHidden(area: v128, nearest: v128): bool {
  const limit = mul(nearest, splat(1 + 1e-6));
  const lastOffset = 4 * (rightOf(area) - leftOf(area) - 1);
  const surplus = i32x4.gt_s(laneOffsets(), i32x4.splat(lastOffset & 15));
  for (let y = topOf(area); y < bottomOf(area); y++) {
    const row = load<usize>(Frame.depths) + sampleOffset(leftOf(area), y);
    let hidden = v128.or(f32x4.gt(v128.load(row + (lastOffset & -16)), limit), surplus);
    for (let offset = 0; offset < (lastOffset & -16); offset += 16) {
      hidden = v128.and(hidden, f32x4.gt(v128.load(row + offset), limit));
    }
    if (!i32x4.all_true(hidden)) return false;
  }
  return true;
}

function markTiles(area: v128): void {
  const width = tileSampleWidth();
  const height = tileSampleHeight();
  for (let row = topOf(area) / height; row * height < bottomOf(area); row++) {
    for (let column = leftOf(area) / width; column * width < rightOf(area); column++) markTile(column, row);
  }
}

/** Back faces run clockwise on the screen, which gives them a positive area, unless they are mirrored. */
export function culledSignOf(node: usize): i32 {
  const instance = load<usize>(node, Node.instance);
  const isSingleSided = (flagsOf(load<usize>(node, Node.material)) & MaterialFlag.singleSided) !== 0;
  if (!isSingleSided && !hasEffect(Effect.cullBack) && !load<bool>(instance, Instance.cullsBack)) return 0;
  return load<bool>(instance, Instance.mirrored) ? -1 : 1;
}

/** Triangles that a plane crosses are clipped one by one. Those wholly inside go the usual way. */
function rasterizeCutCluster(node: usize, firstId: i32, area: v128): void {
  classifyVertices(node);
  projectVertices(node);
  const culledSign = culledSignOf(node);
  const candidates = scratch + Scratch.candidates;
  let count = 0;
  for (let number = 0; number < load<i32>(node, Node.triangleCount); number++) {
    const triangle = load<u32>(load<usize>(node, Node.triangles) + 4 * number);
    const a = outcodeAt(cornerOf(triangle, 0));
    const b = outcodeAt(cornerOf(triangle, 1));
    const c = outcodeAt(cornerOf(triangle, 2));
    if ((a | b | c) === 0) store<u32>(candidates + 4 * count++, (triangle & 0xffffff) | (number << 24));
    else if ((a & b & c) === 0) fillClippedTriangle(triangle, a | b | c, firstId + number, culledSign, area);
  }
  v128.store(candidates + 4 * count, i32x4.splat(0));
  fillCandidates(count, firstId, culledSign, false, area);
}
