// Inks silhouettes and creases over the resolved picture. They are found at every sample, so the lines are smooth.
import { bottomOf, leftOf, pixelOffset, rightOf, sampleOffset, tileArea, topOf } from "../frame";
import {
  add,
  div,
  greater,
  laneNumbers,
  lesser,
  mad,
  mix,
  mul,
  saturate,
  splat,
  splatAt,
  sub,
  truncate,
} from "../lanes";
import { CROWDING_REACH, Frame, Outline, Scratch, TILE_WIDTH } from "../layout";
import { scratch } from "../scratch";
import { packPixel, unpackPixel } from "../srgb";
import { dot3 } from "../vector";

/** 33 and 45 degrees: a bend of less is a curve, and one of more a crease. */
const CURVE: f32 = 0.57;
const CREASE: f32 = 0.76;
/** A jump in depth of this many reaches, beyond the surface's own slope, is one surface in front of another. */
const JUMP: f32 = 4;
/** Creases are darkened by this factor, except on a surface darker than `DARK`, where they are light. */
const INK: f32 = 0.14;
const DARK: f32 = 20;
const CROWDED: f32 = 0.3;
const LIGHT_INK: f32 = 130;

/** Samples this near to the picture's border lack the neighbours that are looked at. */
function borderWidth(): i32 {
  return max(load<i32>(Outline.rimWidth), 2 * load<i32>(Outline.creaseReach));
}

export function outlineTile(column: i32, row: i32): void {
  const area = tileArea(column, row);
  const aa = load<i32>(Frame.aa);
  const margin = borderWidth();
  for (let top = topOf(area); top < bottomOf(area); top += aa) {
    for (let at = 0; at < 4 * TILE_WIDTH * aa; at += 16) {
      v128.store(scratch + at, splat(0), Scratch.rims);
      v128.store(scratch + at, splat(0), Scratch.creases);
    }
    // Where the picture's border cuts the model, the model has no edge.
    const end = min(top + aa, load<i32>(Frame.height) * aa - margin);
    for (let y = max(top, margin); y < end; y++) findEdges(leftOf(area), rightOf(area), y);
    inkRow(column * TILE_WIDTH, top / aa);
  }
}

/** Adds a row of samples to the sums of rims and of creases. */
function findEdges(left: i32, right: i32, y: i32): void {
  const margin = borderWidth();
  const end = i32x4.splat(load<i32>(Frame.width) * load<i32>(Frame.aa) - margin);
  for (let x = left, sums = scratch; x < right; x += 4, sums += 16) {
    const sample = load<usize>(Frame.depths) + sampleOffset(x, y);
    const columns = i32x4.add(i32x4.splat(x), laneNumbers());
    const isWithin = v128.and(i32x4.ge_s(columns, i32x4.splat(margin)), i32x4.lt_s(columns, end));
    const isCovered = v128.and(isWithin, f32x4.gt(v128.load(sample), splat(0)));
    if (!v128.any_true(isCovered)) continue;
    const isRim = v128.and(isCovered, f32x4.eq(farthestAround(sample, load<i32>(Outline.rimWidth)), splat(0)));
    let crease = v128.and(v128.andnot(isCovered, isRim), creaseAt(sample));
    if (v128.any_true(crease)) crease = mul(crease, roomAround(sample, x, y));
    v128.store(sums, add(v128.load(sums, Scratch.rims), v128.and(isRim, splat(1))), Scratch.rims);
    v128.store(sums, add(v128.load(sums, Scratch.creases), crease), Scratch.creases);
  }
}

/** A factor that fades creases where they crowd, or fine ribs would turn black. One crease meets two corners at most. */
function roomAround(sample: usize, x: i32, y: i32): v128 {
  const aa = load<i32>(Frame.aa);
  const reach = load<i32>(Outline.creaseReach);
  const away = (CROWDING_REACH - 2) * reach;
  const margin = CROWDING_REACH * reach;
  if (min(x, y) < margin || x + 4 + margin > load<i32>(Frame.width) * aa || y + margin >= load<i32>(Frame.height) * aa)
    return splat(1);
  let crowd = splat(-1.5);
  for (let corner = 0; corner < 4; corner++) {
    const other = sample + away * ((corner & 1 ? 4 : -4) + (corner & 2 ? 1 : -1) * load<i32>(Frame.sampleStride));
    crowd = add(crowd, v128.and(f32x4.gt(v128.load(other), splat(0)), creaseAt(other)));
  }
  return mad(saturate(mul(crowd, splat(0.6))), splat(CROWDED - 1), splat(1));
}

function farthestAround(sample: usize, reach: i32): v128 {
  const stride = load<i32>(Frame.sampleStride);
  const slant = (reach * 5) / 7;
  const across = lesser(v128.load(sample - 4 * reach), v128.load(sample + 4 * reach));
  const down = lesser(v128.load(sample - stride * reach), v128.load(sample + stride * reach));
  const falling = lesser(v128.load(sample - (stride + 4) * slant), v128.load(sample + (stride + 4) * slant));
  const rising = lesser(v128.load(sample - (stride - 4) * slant), v128.load(sample + (stride - 4) * slant));
  return lesser(lesser(across, down), lesser(falling, rising));
}

/** The cosine between two surfaces, each given by its slopes along x and y. */
function cosineBetween(ax: v128, ay: v128, bx: v128, by: v128): v128 {
  const one = splat(1);
  const lengths = mul(mad(ax, ax, mad(ay, ay, one)), mad(bx, bx, mad(by, by, one)));
  return div(mad(ax, bx, mad(ay, by, one)), f32x4.sqrt(lengths));
}

/** About the angle, in radians, between the surfaces on opposite sides of a sample. */
function turnBetween(left: v128, right: v128, above: v128, below: v128): v128 {
  const cosine = lesser(cosineBetween(left, above, right, below), cosineBetween(right, above, left, below));
  return f32x4.sqrt(greater(splat(0), mad(cosine, splat(-2), splat(2))));
}

function jumpBetween(before: v128, after: v128): v128 {
  const gentler = lesser(f32x4.abs(before), f32x4.abs(after));
  return sub(div(f32x4.abs(sub(after, before)), mad(gentler, splat(2), splat(JUMP))), splat(1));
}

/** From 0 to 1: how sharply the surface bends or breaks between the two sides of four samples. */
function creaseAt(sample: usize): v128 {
  const reach = load<i32>(Outline.creaseReach);
  const across = 4 * reach;
  const down = load<i32>(Frame.sampleStride) * reach;
  const depth = v128.load(sample);
  const toSlope = div(splat(1 / f32(reach)), mad(depth, splatAt(Frame.sampleSpread), splatAt(Frame.sampleSize)));
  const left = mul(sub(depth, v128.load(sample - across)), toSlope);
  const right = mul(sub(v128.load(sample + across), depth), toSlope);
  const above = mul(sub(depth, v128.load(sample - down)), toSlope);
  const below = mul(sub(v128.load(sample + down), depth), toSlope);
  const near = turnBetween(left, right, above, below);
  const whole = turnBetween(
    mul(sub(v128.load(sample - across), v128.load(sample - 2 * across)), toSlope),
    mul(sub(v128.load(sample + 2 * across), v128.load(sample + across)), toSlope),
    mul(sub(v128.load(sample - down), v128.load(sample - 2 * down)), toSlope),
    mul(sub(v128.load(sample + 2 * down), v128.load(sample + down)), toSlope),
  );
  // A crease between two samples splits its turn between them, so the whole turn is measured further out. A curve has
  // only a third of that at the sample itself.
  const isSharp = saturate(mul(sub(whole, splat(CURVE)), splat(1 / (CREASE - CURVE))));
  const isHere = saturate(mad(div(near, greater(splat(1e-6), whole)), splat(5), splat(-1.7)));
  const bend = mul(isSharp, isHere);
  return saturate(greater(bend, greater(jumpBetween(left, right), jumpBetween(above, below))));
}

function inkRow(left: i32, y: i32): void {
  const aa = load<i32>(Frame.aa);
  const perSample: f32 = 1 / f32(aa * aa);
  for (let x = 0; x < TILE_WIDTH; x++) {
    let rim: f32 = 0;
    let crease: f32 = 0;
    for (let sum = scratch + 4 * aa * x; sum < scratch + 4 * aa * (x + 1); sum += 4) {
      rim += load<f32>(sum, Scratch.rims) * perSample;
      crease += load<f32>(sum, Scratch.creases) * perSample;
    }
    if (rim + crease === 0) continue;
    const pixel = load<usize>(Frame.pixels) + pixelOffset(left + x, y);
    const color = inked(unpackPixel(load<u32>(pixel)), rim, crease * load<f32>(Outline.creaseStrength));
    store<u32>(pixel, packPixel(truncate(add(color, splat(0.5)))));
  }
}

/** `rim` and `crease` are fractions of the pixel. */
function inked(color: v128, rim: f32, crease: f32): v128 {
  const alpha = max(f32x4.extract_lane(color, 3), 255 * rim);
  const lightness = dot3(color, f32x4(0.3, 0.55, 0.15, 0));
  const ink = mix(splat(LIGHT_INK), mul(color, splat(INK)), saturate(splat(lightness / DARK - 1)));
  const creased = mix(color, ink, splat(crease));
  const rimmed = mix(creased, v128.load(Outline.rimColor), splat((255 * rim) / max<f32>(1, alpha)));
  return f32x4.replace_lane(rimmed, 3, alpha);
}
