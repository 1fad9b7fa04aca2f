// Projects a run of a cloud's points, four at a time, and keeps the nearest at each sample.
import { applyRow, areUncut, cutCount } from "../cuts";
import { add, div, lesser, mad, mul, splat, splatAt, sub, toFloats, truncate } from "../lanes";
import {
  POINT_AXIS_BITS,
  POINT_BYTES,
  POINT_SIZE_SHIFT,
  PointColors,
  PointPass,
  PointRun,
  PointSample,
  RAMP_STEPS,
} from "../layout";

const AXIS_MASK = (1 << POINT_AXIS_BITS) - 1;
const LOWER_Z_BITS = 32 - POINT_AXIS_BITS;
/** Added to a float's bits, this makes it about half an octave greater. */
const HALF_OCTAVE_SHIFT = 22;
/** A point with a smaller radius, in samples, covers just the sample that it falls in. */
const LEAST_DISC: f32 = 0.75;
/** How far a disc's rim lies behind its middle, in radii. Overlapping discs then meet halfway, like tiles. */
const BULGE: f32 = 1;

export function sampleAt(column: i32, row: i32): usize {
  const index = (row - load<i32>(PointPass.firstRow)) * load<i32>(PointPass.columns) + column;
  return load<usize>(PointPass.samples) + index * PointSample.size;
}

export function drawRun(index: i32): void {
  const run = load<usize>(PointPass.runs) + index * PointRun.size;
  const words = load<usize>(run, PointRun.words);
  const count = load<i32>(run, PointRun.count);
  // Loaded once: V8 would build each constant, and check each address, anew on every turn.
  const axisMask = i32x4.splat(AXIS_MASK | (count >> 31));
  const one = splat(f32(min(count, 1)));
  const columnX = splatAt(run + PointRun.toColumn);
  const columnY = splatAt(run + PointRun.toColumn + 4);
  const columnZ = splatAt(run + PointRun.toColumn + 8);
  const column0 = splatAt(run + PointRun.toColumn + 12);
  const rowX = splatAt(run + PointRun.toRow);
  const rowY = splatAt(run + PointRun.toRow + 4);
  const rowZ = splatAt(run + PointRun.toRow + 8);
  const row0 = splatAt(run + PointRun.toRow + 12);
  const depthX = splatAt(run + PointRun.toDepth);
  const depthY = splatAt(run + PointRun.toDepth + 4);
  const depthZ = splatAt(run + PointRun.toDepth + 8);
  const depth0 = splatAt(run + PointRun.toDepth + 12);
  const wX = splatAt(run + PointRun.toW);
  const wY = splatAt(run + PointRun.toW + 4);
  const wZ = splatAt(run + PointRun.toW + 8);
  const w0 = splatAt(run + PointRun.toW + 12);
  const isCut = cutCount(run + PointRun.cuts) > 0;
  const nearest = splatAt(PointPass.nearestDepth);
  const farthest = splatAt(PointPass.farthestDepth);
  const leastRadius = splatAt(run + PointRun.radius);
  const largestRadius = splatAt(run + PointRun.largestRadius);
  const leastDisc = mul(one, splat(load<f32>(run, PointRun.radiusLimit) < LEAST_DISC ? f32.MAX_VALUE : LEAST_DISC));
  const columns = i32x4.splat(load<i32>(PointPass.columns));
  const firstRow = i32x4.splat(load<i32>(PointPass.firstRow));
  const rows = i32x4.sub(i32x4.splat(load<i32>(PointPass.endRow)), firstRow);
  const samples = load<usize>(PointPass.samples);

  for (let first = 0; first < count; first += 4) {
    const second = v128.load(words + POINT_BYTES * first, 16);
    const pair = v128.load(words + POINT_BYTES * first);
    const low = v128.shuffle<u32>(pair, second, 0, 2, 4, 6);
    const high = v128.shuffle<u32>(pair, second, 1, 3, 5, 7);
    const x = toFloats(v128.and(low, axisMask));
    const y = toFloats(v128.and(high, axisMask));
    const upperZ = v128.and(i32x4.shl(i32x4.shr_u(high, POINT_AXIS_BITS), LOWER_Z_BITS), axisMask);
    const z = toFloats(v128.or(i32x4.shr_u(low, POINT_AXIS_BITS), upperZ));
    const inverseW = div(one, mad(x, wX, mad(y, wY, mad(z, wZ, w0))));
    const depth = mul(mad(x, depthX, mad(y, depthY, mad(z, depthZ, depth0))), inverseW);
    const column = mul(mad(x, columnX, mad(y, columnY, mad(z, columnZ, column0))), inverseW);
    const row = mul(mad(x, rowX, mad(y, rowY, mad(z, rowZ, row0))), inverseW);
    const sized = i32x4.add(leastRadius, i32x4.shl(i32x4.shr_u(high, POINT_SIZE_SHIFT), HALF_OCTAVE_SHIFT));
    const radius = mul(lesser(sized, largestRadius), inverseW);

    let isKept = v128.and(f32x4.le(depth, nearest), f32x4.gt(depth, farthest));
    if (isCut) isKept = v128.and(isKept, areUncut(run + PointRun.cuts, x, y, z));
    if (first + 4 > count) isKept = v128.and(isKept, i32x4.lt_s(i32x4(0, 1, 2, 3), i32x4.splat(count - first)));
    const isDisc = v128.and(isKept, f32x4.ge(radius, leastDisc));
    if (v128.any_true(isDisc)) drawDiscs(run, first, isDisc, column, row, depth, radius);

    const across = truncate(f32x4.floor(column));
    const down = i32x4.sub(truncate(f32x4.floor(row)), firstRow);
    const isInside = v128.and(i32x4.lt_u(across, columns), i32x4.lt_u(down, rows));
    const isDot = v128.and(v128.andnot(isKept, isDisc), isInside);
    // The other lanes look at the first sample, with a depth that loses to anything.
    const offsets = v128.and(isDot, i32x4.shl(i32x4.add(i32x4.mul(down, columns), across), 3));
    const depths = v128.or(depth, v128.not(isDot));
    Dot.draw(run, first, samples + i32x4.extract_lane(offsets, 0), i32x4.extract_lane(depths, 0));
    Dot.draw(run, first + 1, samples + i32x4.extract_lane(offsets, 1), i32x4.extract_lane(depths, 1));
    Dot.draw(run, first + 2, samples + i32x4.extract_lane(offsets, 2), i32x4.extract_lane(depths, 2));
    Dot.draw(run, first + 3, samples + i32x4.extract_lane(offsets, 3), i32x4.extract_lane(depths, 3));
  }
}

// biome-ignore lint/complexity/noStaticOnlyClass: only a method can be marked for inlining
class Dot {
  /** Positive floats are in the same order as their bits. */
  @inline static draw(run: usize, point: i32, sample: usize, depthBits: i32): void {
    if (depthBits >= load<i32>(sample, PointSample.depth)) keepNearer(sample, depthBits, colorOf(run, point));
  }
}

function keepNearer(sample: usize, depthBits: i32, color: u32): void {
  const wanted = (i64(depthBits) << 32) | i64(color);
  for (let seen = load<i64>(sample); wanted > seen; ) {
    const found = atomic.cmpxchg<i64>(sample, seen, wanted);
    if (found === seen) return;
    seen = found;
  }
}

function drawDiscs(run: usize, first: i32, isDisc: v128, column: v128, row: v128, depth: v128, radius: v128): void {
  let across = lesser(radius, splatAt(run + PointRun.radiusLimit));
  const down = mul(across, splatAt(PointPass.aspect));
  const isAcross = v128.and(
    f32x4.gt(add(column, across), splat(0)),
    f32x4.lt(sub(column, across), splat(f32(load<i32>(PointPass.columns)))),
  );
  const isDown = v128.and(
    f32x4.gt(add(row, down), splat(f32(load<i32>(PointPass.firstRow)))),
    f32x4.lt(sub(row, down), splat(f32(load<i32>(PointPass.endRow)))),
  );
  const lanes = i32x4.bitmask(v128.and(isDisc, v128.and(isAcross, isDown)));
  for (let lane = 0; lanes >> lane; lane++) {
    if (lanes & (1 << lane))
      drawDisc(run, first + lane, firstOf(column), firstOf(row), firstOf(depth), firstOf(across));
    column = rotated(column);
    row = rotated(row);
    depth = rotated(depth);
    across = rotated(across);
  }
}

function firstOf(lanes: v128): f32 {
  return f32x4.extract_lane(lanes, 0);
}

function rotated(lanes: v128): v128 {
  return v128.shuffle<u32>(lanes, lanes, 1, 2, 3, 0);
}

function drawDisc(run: usize, point: i32, column: f32, row: f32, depth: f32, radius: f32): void {
  const aspect = load<f32>(PointPass.aspect);
  const fall = (BULGE * (depth * load<f32>(PointPass.depthSpread) + load<f32>(PointPass.depthStep))) / radius;
  // Samples are at the middles of their squares.
  const x = column - 0.5;
  const y = row - 0.5;
  const reach = max(LEAST_DISC, radius * aspect);
  const left = max(0, i32(ceil(x - radius)));
  const right = min(load<i32>(PointPass.columns) - 1, i32(floor(x + radius)));
  const bottom = min(load<i32>(PointPass.endRow) - 1, i32(floor(y + reach)));
  const rowScale = radius / reach;
  let color: u32 = 0;
  for (let down = max(load<i32>(PointPass.firstRow), i32(ceil(y - reach))); down <= bottom; down++) {
    const rise = (f32(down) - y) * rowScale;
    let sample = sampleAt(left, down);
    for (let across = left; across <= right; across++, sample += PointSample.size) {
      const squared = (f32(across) - x) * (f32(across) - x) + rise * rise;
      const depthBits = reinterpret<i32>(depth - fall * squared);
      if (squared > radius * radius || depthBits < load<i32>(sample, PointSample.depth)) continue;
      if (color === 0) color = colorOf(run, point) | (min<u32>(255, u32(radius + 0.5)) << 24);
      keepNearer(sample, depthBits, color);
    }
  }
}

function colorOf(run: usize, point: i32): u32 {
  const coloring = load<i32>(run, PointRun.coloring);
  const colors = load<usize>(run, PointRun.colors);
  if (coloring === PointColors.plain) return load<u32>(run, PointRun.plainColor);
  if (coloring === PointColors.own) return load<u32>(colors + 3 * point) & 0xffffff;
  let value: f32;
  if (coloring === PointColors.height) value = heightOf(run, point);
  else if (coloring === PointColors.bytes) value = f32(load<u8>(colors + point));
  else if (coloring === PointColors.shorts) value = f32(load<u16>(colors + 2 * point));
  else value = load<f32>(colors + 4 * point);
  const place = value * load<f32>(PointPass.valueScale) + load<f32>(PointPass.valueOffset);
  if (F32.isNaN(place)) return load<i32>(PointPass.ramp + 4 * RAMP_STEPS);
  return load<i32>(PointPass.ramp + 4 * (place > 0 ? i32(min<f32>(f32(RAMP_STEPS - 1), place + 0.5)) : 0));
}

function heightOf(run: usize, point: i32): f32 {
  const words = load<usize>(run, PointRun.words) + POINT_BYTES * point;
  const low = load<u32>(words);
  const high = load<u32>(words, 4);
  const z = (low >>> POINT_AXIS_BITS) | (((high >>> POINT_AXIS_BITS) << LOWER_Z_BITS) & AXIS_MASK);
  const steps = splat(f32(low & AXIS_MASK));
  return firstOf(applyRow(v128.load(run, PointRun.toHeight), steps, splat(f32(high & AXIS_MASK)), splat(f32(z))));
}
