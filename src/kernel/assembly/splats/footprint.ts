// From splats on screen to the samples that they reach, and how strongly.

import {
  add,
  allW,
  allX,
  allY,
  allZ,
  choose,
  clamp,
  crossTerm,
  div,
  firsts,
  fourths,
  greater,
  log2,
  mad,
  mul,
  seconds,
  splat,
  sub,
  thirds,
  toFloats,
  truncate,
} from "../lanes";
import {
  MOST_ALPHA,
  ProjectedSplat,
  SortEntry,
  SPLAT_COLOR_ONE,
  SPLAT_FILTER,
  SplatBatch,
  SplatRow,
  SplatWorkspace,
} from "../layout";
import { FALLOFF_SCALE } from "./blend";
import { LEAST_ALPHA, MOST_DEVIATIONS, projectedAt, sampleIn } from "./pass";

/**
 * However faint a splat is, it is drawn this far, in standard deviations. One much smaller than a sample is fainter than
 * `LEAST_ALPHA` everywhere, yet hundreds of them together are opaque.
 */
const LEAST_DEVIATIONS: f32 = 3;
/** Up to this opacity, a splat has faded to `LEAST_ALPHA` within that distance. */
const FAINT: f32 = 0.35;

/** Fills the batch from sort entries that are padded to a multiple of four. */
export function fillBatch(entries: usize, count: usize, workspace: usize, region: v128): void {
  const batch = workspace + SplatWorkspace.batch;
  // Sorted splats lie all over memory. A loop that does nothing but fetch them can wait for many at once.
  for (let at = batch; at < batch + 4 * count; at += 16, entries += 4 * SortEntry.size) {
    const fourth = projectedAt(load<i32>(entries, 3 * SortEntry.size + SortEntry.id));
    const third = projectedAt(load<i32>(entries, 2 * SortEntry.size + SortEntry.id));
    const second = projectedAt(load<i32>(entries, SortEntry.size + SortEntry.id));
    const first = projectedAt(load<i32>(entries, SortEntry.id));
    const to = batch + SplatBatch.projected + ((at - batch) / 4) * ProjectedSplat.size;
    copyProjected(fourth, to + 3 * ProjectedSplat.size);
    copyProjected(third, to + 2 * ProjectedSplat.size);
    copyProjected(second, to + ProjectedSplat.size);
    copyProjected(first, to);
  }
  let from = batch + SplatBatch.projected;
  for (let at = batch; at < batch + 4 * count; at += 16, from += 4 * ProjectedSplat.size)
    filterFour(from, at, region, sampleIn(workspace, region, 0, 0));
}

function copyProjected(from: usize, to: usize): void {
  v128.store(to, v128.load(from, ProjectedSplat.rest), ProjectedSplat.rest);
  v128.store(to, v128.load(from, ProjectedSplat.shape), ProjectedSplat.shape);
}

/** Filters the covariances. */
function filterFour(from: usize, at: usize, region: v128, origin: usize): void {
  let d = v128.load(from, 3 * ProjectedSplat.size + ProjectedSplat.rest);
  let c = v128.load(from, 2 * ProjectedSplat.size + ProjectedSplat.rest);
  let b = v128.load(from, ProjectedSplat.size + ProjectedSplat.rest);
  let a = v128.load(from, ProjectedSplat.rest);
  const yy = firsts(a, b, c, d);
  const peak = seconds(a, b, c, d);
  const redAndGreen = thirds(a, b, c, d);
  const perLevel = splat(1 / f32(SPLAT_COLOR_ONE));
  v128.store(at, mul(fourths(a, b, c, d), perLevel), SplatBatch.blue);
  v128.store(at, mul(toFloats(i32x4.shr_u(redAndGreen, 16)), perLevel), SplatBatch.green);
  v128.store(at, mul(toFloats(i32x4.shr_u(i32x4.shl(redAndGreen, 16), 16)), perLevel), SplatBatch.red);
  d = v128.load(from, 3 * ProjectedSplat.size + ProjectedSplat.shape);
  c = v128.load(from, 2 * ProjectedSplat.size + ProjectedSplat.shape);
  b = v128.load(from, ProjectedSplat.size + ProjectedSplat.shape);
  a = v128.load(from, ProjectedSplat.shape);
  const x = firsts(a, b, c, d);
  const y = seconds(a, b, c, d);
  const xx = thirds(a, b, c, d);
  const xy = fourths(a, b, c, d);

  const filter = splat(SPLAT_FILTER);
  const determinant = greater(splat(0), crossTerm(xx, yy, xy, xy));
  const inverse = div(splat(1), mad(add(add(xx, yy), filter), filter, determinant));
  let cutoff = splat(LEAST_DEVIATIONS * LEAST_DEVIATIONS);
  if (v128.any_true(f32x4.gt(peak, splat(FAINT)))) {
    const fadesAt = mul(log2(mul(peak, splat(1 / LEAST_ALPHA))), splat(2 * Mathf.LN2));
    cutoff = clamp(fadesAt, cutoff, splat(MOST_DEVIATIONS * MOST_DEVIATIONS));
  }
  const varianceX = add(xx, filter);
  const varianceY = add(yy, filter);
  const reachX = f32x4.sqrt(mul(cutoff, varianceX));
  // A splat whose numbers have overflowed has no peak above 0, and gets no rows.
  const reachY = v128.bitselect(f32x4.sqrt(mul(cutoff, varianceY)), splat(0), f32x4.gt(peak, splat(0)));
  const left = truncate(f32x4.ceil(sub(x, reachX)));
  const firstColumn = i32x4.max_s(left, allX(region));
  const right = i32x4.min_s(truncate(f32x4.ceil(add(x, reachX))), allZ(region));
  const top = truncate(f32x4.ceil(sub(y, reachY)));
  const bottom = i32x4.min_s(truncate(f32x4.ceil(add(y, reachY))), allW(region));
  const firstRow = i32x4.max_s(top, allY(region));
  const isInside = v128.and(i32x4.lt_s(firstColumn, right), i32x4.lt_s(firstRow, bottom));
  const fits = v128.and(f32x4.le(f32x4.max(reachX, reachY), splat(2)), f32x4.le(peak, splat(MOST_ALPHA)));
  const offset = i32x4.add(i32x4.mul(top, i32x4.splat(SplatRow.size)), i32x4.shl(left, 2));
  v128.store(at, sub(toFloats(top), y), SplatBatch.blockY);
  v128.store(at, sub(toFloats(left), x), SplatBatch.blockX);
  v128.store(at, v128.and(i32x4.add(offset, i32x4.splat(i32(origin))), v128.and(fits, isInside)), SplatBatch.block);
  v128.store(at, choose(isInside, bottom, firstRow), SplatBatch.bottom);
  v128.store(at, right, SplatBatch.right);
  v128.store(at, firstRow, SplatBatch.top);
  v128.store(at, firstColumn, SplatBatch.left);
  const scale = mul(inverse, splat(FALLOFF_SCALE));
  v128.store(at, peak, SplatBatch.opacity);
  v128.store(at, mul(cutoff, splat(FALLOFF_SCALE)), SplatBatch.cutoff);
  v128.store(at, mul(varianceX, scale), SplatBatch.conicYY);
  v128.store(at, mul(f32x4.neg(add(xy, xy)), scale), SplatBatch.conicXY);
  v128.store(at, mul(varianceY, scale), SplatBatch.conicXX);
  v128.store(at, y, SplatBatch.y);
  v128.store(at, x, SplatBatch.x);
}
