// From the planes of their triangles to the samples' own values. Four samples may lie on four triangles, so each
// reads its own planes as whole vectors, and the results are then transposed into columns.
import {
  add,
  allW,
  allX,
  allY,
  allZ,
  choose,
  clampTo,
  div,
  dot,
  firsts,
  fourths,
  mad,
  mul,
  saturate,
  seconds,
  splat,
  sub,
  thirds,
  toFloats,
} from "../../lanes";
import { COLUMN, CornerValues, Frame, Gradient, Hit, SUBPIXELS, TrianglePlanes } from "../../layout";
import { hits, put, putScaled, putWhere, xAt, yAt, zAt } from "../columns";
import { isLikeFacet } from "../hit";
import { columnsOf, rowsOf } from "../places";
import { firstPlanes, planesAt } from "./slots";

/** The weights of a triangle's corners at one sample, in the first three lanes. They are not yet divided by their sum. */
function weightsAt(planes: usize, x: v128, y: v128): v128 {
  const gradient = planes + TrianglePlanes.weights;
  const down = mul(v128.load(gradient, Gradient.perY), y);
  return add(mad(v128.load(gradient, Gradient.perX), x, v128.load(gradient, Gradient.first)), down);
}

function isOutside(weights: v128): bool {
  return v128.any_true(i32x4.le_s(weights, splat(0)));
}

/** Snapping may give a triangle a sample just outside it. This moves it onto the edge, as `weighCorners` does. */
function heldWithin(weights: v128): v128 {
  if (!isOutside(weights)) return weights;
  const shares = div(weights, add(add(allX(weights), allY(weights)), allZ(weights)));
  const ofB = saturate(allY(shares));
  const rest = sub(splat(1), ofB);
  const ofC = clampTo(allZ(shares), rest);
  return firsts(sub(rest, ofC), ofB, ofC, ofC);
}

function blend(values: usize, weights: v128): v128 {
  const atC = v128.load(values, CornerValues.atC);
  const atB = v128.load(values, CornerValues.atB);
  return dot(v128.load(values, CornerValues.atA), atB, atC, allX(weights), allY(weights), allZ(weights));
}

/** Fills the `blended` columns from one of the triangles' `CornerValues`. They are not yet divided by the weights' sum. */
function blendCorners(samples: usize, field: usize, count: usize): void {
  const middle = mul(toFloats(v128.load(Frame.middle)), splat(1 / f32(SUBPIXELS)));
  const planes = firstPlanes();
  const end = samples + 4 * count;
  let blended = hits(Hit.blended);
  do {
    const first = planesAt(planes, samples, 0);
    const second = planesAt(planes, samples, 1);
    const third = planesAt(planes, samples, 2);
    const fourth = planesAt(planes, samples, 3);
    const x = sub(columnsOf(samples), allX(middle));
    const y = sub(rowsOf(samples), allY(middle));
    let a = weightsAt(first, allX(x), allX(y));
    let b = weightsAt(second, allY(x), allY(y));
    let c = weightsAt(third, allZ(x), allZ(y));
    let d = weightsAt(fourth, allW(x), allW(y));
    if (isOutside(i32x4.min_s(i32x4.min_s(a, b), i32x4.min_s(c, d)))) {
      a = heldWithin(a);
      b = heldWithin(b);
      c = heldWithin(c);
      d = heldWithin(d);
    }
    a = blend(first + field, a);
    b = blend(second + field, b);
    c = blend(third + field, c);
    d = blend(fourth + field, d);
    v128.store(blended, fourths(a, b, c, d), 3 * COLUMN);
    put(blended, firsts(a, b, c, d), seconds(a, b, c, d), thirds(a, b, c, d));
    blended += 16;
    samples += 16;
  } while (samples < end);
}

/** Fills three columns with the colours or points between those of the corners, whose fourth lanes are 1. */
export function blendVectors(samples: usize, field: usize, to: usize, count: usize): void {
  blendCorners(samples, field, count);
  const blended = hits(Hit.blended);
  for (let at: usize = 0; at < 4 * count; at += 16) {
    const from = blended + at;
    putScaled(to + at, xAt(from), yAt(from), zAt(from), div(splat(1), v128.load(from, 3 * COLUMN)));
  }
}

function valueAt(four: usize, lane: i32, field: usize): v128 {
  return v128.load(planesAt(firstPlanes(), four, lane) + field);
}

/** Fills the `normal` columns, in object space. */
export function findSmoothNormals(samples: usize, count: usize): void {
  const blended = hits(Hit.blended);
  const normals = hits(Hit.normal);
  blendCorners(samples, TrianglePlanes.corners, count);
  let at: usize = 0;
  do {
    const agreement = v128.load(blended + at, 3 * COLUMN);
    const x = xAt(blended + at);
    const y = yAt(blended + at);
    const z = zAt(blended + at);
    const size = dot(x, y, z, x, y, z);
    const side = choose(i32x4.splat(1 << 31), agreement, splat(1));
    putScaled(normals + at, x, y, z, div(side, f32x4.sqrt(size)));
    const isFlat = isLikeFacet(agreement, size);
    if (v128.any_true(isFlat)) takeFacets(samples + at, isFlat, normals + at);
    at += 16;
  } while (at < 4 * count);
}

function takeFacets(four: usize, where: v128, normals: usize): void {
  const a = valueAt(four, 0, TrianglePlanes.facet);
  const b = valueAt(four, 1, TrianglePlanes.facet);
  const c = valueAt(four, 2, TrianglePlanes.facet);
  const d = valueAt(four, 3, TrianglePlanes.facet);
  putWhere(normals, where, firsts(a, b, c, d), seconds(a, b, c, d), thirds(a, b, c, d));
}

/** As `blendVectors`, for a colour that is the same all over a triangle. */
export function copyColors(samples: usize, field: usize, to: usize, count: usize): void {
  for (let at: usize = 0; at < 4 * count; at += 16) {
    const a = valueAt(samples + at, 0, field);
    const b = valueAt(samples + at, 1, field);
    const c = valueAt(samples + at, 2, field);
    const d = valueAt(samples + at, 3, field);
    put(to + at, firsts(a, b, c, d), seconds(a, b, c, d), thirds(a, b, c, d));
  }
}
