// A line of a print, drawn as the bead of plastic that it is: a capsule that is flattened along z. Each pixel's ray is
// cast at it in a space where it is round, so it takes no triangles.
import { bottomOf, leftOf, pixelOffset, rightOf, topOf } from "../frame";
import { add, allW, allX, allY, div, mad, mul, splat, sub, toFloats } from "../lanes";
import { BEAD_STEPS, FLAT_BEAD, Frame, Instance, SUBPIXELS } from "../layout";
import { cross, dot3, normalized, scaled, transformDirection, transformPoint } from "../vector";
import { plot } from "./line";

/** As fractions of its width and height. A bead is squashed against its neighbours, so no light shows between them. */
const HALF_WIDTH: f32 = 0.54;
const HALF_HEIGHT: f32 = 0.62;
/** In pixels. A thinner bead would leave holes. */
const LEAST_RADIUS: f32 = 0.6;
/** Ridges that are fewer pixels apart than the first would make moiré, so they are lit as a smooth surface. */
const SMOOTH_SPACING: f32 = 1.6;
const RIDGED_SPACING: f32 = 5;

function fraction(value: f32): f32 {
  return max<f32>(0, min<f32>(1, value));
}

/** The gradient of one coordinate of clip space. */
function rowOf(instance: usize, row: usize): v128 {
  const first = instance + Instance.toClip + 4 * row;
  return f32x4(load<f32>(first), load<f32>(first, 16), load<f32>(first, 32), 0);
}

/** The factor for an sRGB colour: a key light over the viewer's left shoulder, a fill from the right, and a highlight. */
function lightOn(instance: usize, normal: v128): f32 {
  const seen = normalized(
    transformDirection(Frame.toCamera, transformDirection(instance + Instance.normalToRender, normal)),
  );
  const key = max<f32>(0, dot3(seen, f32x4(-0.48, 0.6, 0.64, 0)));
  const fill = max<f32>(0, dot3(seen, f32x4(0.7, -0.1, 0.7, 0)));
  let gloss = max<f32>(0, dot3(seen, f32x4(-0.265, 0.331, 0.905, 0)));
  for (let squarings = 0; squarings < 5; squarings++) gloss *= gloss;
  return sqrt<f32>(0.1 + 0.78 * key + 0.13 * fill + 0.25 * gloss);
}

/** Far beads are darker, or a vase's near wall could not be told from the inside of its far one. */
function depthCue(instance: usize, point: v128): f32 {
  const seen = transformPoint(Frame.toCamera, transformPoint(instance + Instance.toRender, point));
  const nearness = f32x4.extract_lane(seen, 2) + load<f32>(Frame.sceneDistance);
  return max<f32>(0.7, min<f32>(1.08, 0.95 + 0.4 * nearness));
}

/** The length of one pixel in the object's space, where clip space has a w of 1. */
export function pixelSizeIn(instance: usize): f32 {
  const across = rowOf(instance, 0);
  const down = rowOf(instance, 1);
  return f32(SUBPIXELS * load<i32>(Frame.aa)) / sqrt<f32>(min(dot3(across, across), dot3(down, down)));
}

/** A width or a height, from its byte. */
export function beadSize(instance: usize, steps: u32): f32 {
  return (f32(steps * steps) / f32(BEAD_STEPS * BEAD_STEPS)) * load<f32>(instance, Instance.beadUnit);
}

/**
 * `from` and `to` are the top of its middle line, in the object's space. `bead` is a vertex's four bytes, `color` is sRGB
 * with no shade in it, and `pixel` is the length of a pixel there.
 */
export function drawBead(instance: usize, from: v128, to: v128, bead: u32, pixel: f32, color: v128, area: v128): void {
  const width = beadSize(instance, (bead >>> 8) & 255);
  const height = beadSize(instance, (bead >>> 16) & (FLAT_BEAD - 1));
  const isFlat = ((bead >>> 16) & FLAT_BEAD) !== 0;
  const radius = max(HALF_WIDTH * width, LEAST_RADIUS * pixel);
  const squash = max(HALF_HEIGHT * height, LEAST_RADIUS * pixel) / radius;
  const flatten = f32x4(1, 1, squash, 0);
  const stretch = f32x4(1, 1, 1 / squash, 0);
  const drop = f32x4(0, 0, height / 2, 0);
  const start = transformPoint(instance + Instance.toClip, sub(from, drop));
  const end = transformPoint(instance + Instance.toClip, sub(to, drop));
  const nearestW = min(f32x4.extract_lane(start, 3), f32x4.extract_lane(end, 3));
  if (nearestW <= 0) return;

  const pitch = f32(SUBPIXELS * load<i32>(Frame.aa));
  const origin = add(toFloats(v128.load(Frame.middle)), splat(f32(SUBPIXELS / 2)));
  const first = div(add(div(start, allW(start)), origin), splat(pitch));
  const last = div(add(div(end, allW(end)), origin), splat(pitch));
  const rowX = mul(rowOf(instance, 0), flatten);
  const rowY = mul(rowOf(instance, 1), flatten);
  const rowDepth = mul(rowOf(instance, 2), flatten);
  const rowW = mul(rowOf(instance, 3), flatten);
  // Away from the middle of a picture in perspective, a ball looks longer.
  const seen = div(start, allW(start));
  const slopeX = sub(rowX, mul(allX(seen), rowW));
  const slopeY = sub(rowY, mul(allY(seen), rowW));
  const reach: f32 = (f32(1.05) * radius) / (pitch * nearestW);
  const reachX = reach * sqrt<f32>(dot3(slopeX, slopeX));
  const reachY = reach * sqrt<f32>(dot3(slopeY, slopeY));
  const x0 = f32x4.extract_lane(first, 0);
  const y0 = f32x4.extract_lane(first, 1);
  const spanX = f32x4.extract_lane(last, 0) - x0;
  const spanY = f32x4.extract_lane(last, 1) - y0;
  const top = i32(max(f32(topOf(area)), ceil(y0 + min<f32>(0, spanY) - reachY - 0.5)));
  const bottom = i32(min(f32(bottomOf(area) - 1), floor(y0 + max<f32>(0, spanY) + reachY - 0.5)));
  const nearing = sub(rowDepth, scaled(rowW, f32x4.extract_lane(seen, 2)));
  const mostDepth =
    max(f32x4.extract_lane(seen, 2), f32x4.extract_lane(end, 2) / f32x4.extract_lane(end, 3)) +
    reach * pitch * sqrt<f32>(dot3(nearing, nearing));

  const span = mul(sub(to, from), stretch);
  const length = sqrt<f32>(dot3(span, span));
  const axis = length > 0 ? scaled(span, 1 / length) : f32x4(1, 0, 0, 0);
  const back = scaled(cross(slopeX, slopeY), dot3(cross(slopeX, slopeY), nearing) < 0 ? -1 : 1);
  const ridges = fraction(((isFlat ? width : height) / pixel - SMOOTH_SPACING) / (RIDGED_SPACING - SMOOTH_SPACING));
  let smooth: f32 = -1;

  for (let y = top; y <= bottom; y++) {
    const rise: f32 = f32(y) + 0.5 - y0;
    const isLevel = abs(spanY) < 1e-3;
    const one: f32 = x0 + (isLevel ? f32(0) : spanX * fraction((rise - reachY) / spanY));
    const other: f32 = x0 + (isLevel ? spanX : spanX * fraction((rise + reachY) / spanY));
    const left = i32(max(f32(leftOf(area)), ceil(min(one, other) - reachX - 0.5)));
    const right = i32(min(f32(rightOf(area) - 1), floor(max(one, other) + reachX - 0.5)));
    const clipY: f32 = (f32(y) + 0.5) * pitch - f32x4.extract_lane(origin, 1);
    for (let x = left; x <= right; x++) {
      if (mostDepth <= load<f32>(load<usize>(Frame.pixelDepths) + pixelOffset(x, y))) continue;
      // The ray is where two planes meet: that of its column and that of its row.
      const clipX: f32 = (f32(x) + 0.5) * pitch - f32x4.extract_lane(origin, 0);
      const column = sub(rowX, scaled(rowW, clipX));
      const row = sub(rowY, scaled(rowW, clipY));
      const meeting = cross(column, row);
      const squared = dot3(meeting, meeting);
      const w = f32x4.extract_lane(start, 3);
      const passing = add(
        scaled(cross(row, meeting), (clipX * w - f32x4.extract_lane(start, 0)) / squared),
        scaled(cross(meeting, column), (clipY * w - f32x4.extract_lane(start, 1)) / squared),
      );
      const towards = scaled(meeting, (dot3(meeting, back) < 0 ? f32(-1) : f32(1)) / sqrt<f32>(squared));
      const hit = hitOnCapsule(passing, towards, axis, length, radius);
      if (f32x4.extract_lane(hit, 3) < 0) continue;
      const depth = (f32x4.extract_lane(start, 2) + dot3(rowDepth, hit)) / (w + dot3(rowW, hit));
      if (depth <= load<f32>(load<usize>(Frame.pixelDepths) + pixelOffset(x, y))) continue;

      if (smooth < 0) {
        const across = isFlat ? f32x4(0, 0, 1, 0) : cross(axis, f32x4(0, 0, 1, 0));
        smooth = lightOn(instance, scaled(across, dot3(across, back) < 0 ? -1 : 1));
      }
      let light = smooth;
      if (ridges > 0) {
        const spoke = sub(hit, scaled(axis, max<f32>(0, min(length, dot3(hit, axis)))));
        light += (lightOn(instance, mul(spoke, stretch)) - smooth) * ridges;
      }
      light *= depthCue(instance, mad(hit, flatten, from));
      // At a pixel's width it has the shade of the line that it is about to become.
      const shade = f32(bead & 255) / 255;
      light = shade + (light - shade) * fraction(2 * (width / pixel - 1));
      plot(x, y, depth, f32x4.pmin(mul(color, f32x4(light, light, light, 1)), splat(255)), area);
    }
  }
}

/**
 * The capsule starts at the origin. The ray passes through `point`, and `towards` leads to the eye. The last lane is
 * negative if it misses.
 */
function hitOnCapsule(point: v128, towards: v128, axis: v128, length: f32, radius: f32): v128 {
  const across = cross(towards, axis);
  const sine = dot3(across, across);
  let along: f32 = dot3(towards, axis) > 0 ? length : 0;
  if (sine > 1e-8) {
    const gap = dot3(point, across);
    const room = radius * radius - (gap * gap) / sine;
    if (room < 0) return splat(-1);
    const hit = mad(towards, splat(sqrt<f32>(room / sine) - dot3(cross(point, axis), across) / sine), point);
    along = dot3(hit, axis);
    if (along >= 0 && along <= length) return f32x4.replace_lane(hit, 3, 0);
  }
  const offset = sub(point, scaled(axis, along > 0 ? length : 0));
  const ahead = dot3(offset, towards);
  const aside = sub(offset, scaled(towards, ahead));
  const room = radius * radius - dot3(aside, aside);
  return room < 0 ? splat(-1) : f32x4.replace_lane(mad(towards, splat(sqrt<f32>(room) - ahead), point), 3, 0);
}
