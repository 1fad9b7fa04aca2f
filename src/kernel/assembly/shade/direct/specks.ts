// In a dense mesh few samples share a triangle, so planes would cost more to set up than they save. There each sample
// meets its triangle as a ray does, but keeps only the normal.

import { hasEffect } from "../../frame";
import {
  add,
  allX,
  allY,
  allZ,
  choose,
  clampTo,
  crossTerm,
  div,
  dot,
  inverseRoot,
  mad,
  mul,
  saturate,
  splat,
  splatAt,
  sub,
  toFloats,
} from "../../lanes";
import { Effect, Frame, Gradient, Hit, Instance } from "../../layout";
import { transformDirection, transformPoint } from "../../vector";
import { hits, put, putScaled } from "../columns";
import { fetchCorners, gatherPackedNormals, gatherX, gatherY, gatherZ, isScattered, unpackAxis } from "../corners";
import { FACET_SCALE, isLikeFacet } from "../hit";
import { columnsOf, rowsOf } from "../places";

/** Fills the `normal` columns, and for ambient occlusion the `position` ones, in object space, after `findRun`. */
export function findSpeckNormals(samples: usize, instance: usize, count: usize): void {
  if (isScattered(instance)) fetchCorners(count);
  const isPerspective = load<f32>(Frame.orthographicDepth) === 0;
  const keepsPositions = hasEffect(Effect.occlusion);
  const toObject = instance + Instance.toObject;
  const varying = isPerspective ? Frame.rayDirection : Frame.rayOrigin;
  const perX = transformDirection(toObject, v128.load(varying + Gradient.perX));
  const perY = transformDirection(toObject, v128.load(varying + Gradient.perY));
  const origin = transformPoint(toObject, v128.load(Frame.rayOrigin + Gradient.first));
  const direction = transformDirection(toObject, v128.load(Frame.rayDirection + Gradient.first));
  const firstRow = toFloats(splatAt(Frame.firstRow));
  const run = hits(0);
  let at: usize = 0;
  do {
    const hit = run + at;
    const aX = gatherX(hit, 0);
    const aY = gatherY(hit, 0);
    const aZ = gatherZ(hit, 0);
    const atA = gatherPackedNormals(hit, 0);
    const firstX = sub(gatherX(hit, 1), aX);
    const firstY = sub(gatherY(hit, 1), aY);
    const firstZ = sub(gatherZ(hit, 1), aZ);
    const atB = gatherPackedNormals(hit, 1);
    const secondX = sub(gatherX(hit, 2), aX);
    const secondY = sub(gatherY(hit, 2), aY);
    const secondZ = sub(gatherZ(hit, 2), aZ);
    const atC = gatherPackedNormals(hit, 2);

    const column = columnsOf(samples + at);
    const row = add(rowsOf(samples + at), firstRow);
    const shiftX = mad(allX(perY), row, mul(allX(perX), column));
    const shiftY = mad(allY(perY), row, mul(allY(perX), column));
    const shiftZ = mad(allZ(perY), row, mul(allZ(perX), column));
    let alongX = allX(direction);
    let alongY = allY(direction);
    let alongZ = allZ(direction);
    let offsetX = sub(aX, allX(origin));
    let offsetY = sub(aY, allY(origin));
    let offsetZ = sub(aZ, allZ(origin));
    if (isPerspective) {
      alongX = add(alongX, shiftX);
      alongY = add(alongY, shiftY);
      alongZ = add(alongZ, shiftZ);
    } else {
      offsetX = sub(offsetX, shiftX);
      offsetY = sub(offsetY, shiftY);
      offsetZ = sub(offsetZ, shiftZ);
    }

    const facetX = crossTerm(firstY, secondZ, firstZ, secondY);
    const facetY = crossTerm(firstZ, secondX, firstX, secondZ);
    const facetZ = crossTerm(firstX, secondY, firstY, secondX);
    const swingX = crossTerm(offsetY, alongZ, offsetZ, alongY);
    const swingY = crossTerm(offsetZ, alongX, offsetX, alongZ);
    const swingZ = crossTerm(offsetX, alongY, offsetY, alongX);
    const approach = dot(facetX, facetY, facetZ, alongX, alongY, alongZ);
    const ofB = saturate(div(dot(secondX, secondY, secondZ, swingX, swingY, swingZ), approach));
    const rest = sub(splat(1), ofB);
    const away = f32x4.neg(approach);
    const ofC = clampTo(div(dot(firstX, firstY, firstZ, swingX, swingY, swingZ), away), rest);
    const ofA = sub(rest, ofC);

    if (keepsPositions) {
      put(
        hit + Hit.position,
        mad(secondX, ofC, mad(firstX, ofB, aX)),
        mad(secondY, ofC, mad(firstY, ofB, aY)),
        mad(secondZ, ofC, mad(firstZ, ofB, aZ)),
      );
    }

    const x = dot(ofA, ofB, ofC, unpackAxis(atA, 0), unpackAxis(atB, 0), unpackAxis(atC, 0));
    const y = dot(ofA, ofB, ofC, unpackAxis(atA, 1), unpackAxis(atB, 1), unpackAxis(atC, 1));
    const z = dot(ofA, ofB, ofC, unpackAxis(atA, 2), unpackAxis(atB, 2), unpackAxis(atC, 2));
    const scaledX = mul(facetX, splat(FACET_SCALE));
    const scaledY = mul(facetY, splat(FACET_SCALE));
    const scaledZ = mul(facetZ, splat(FACET_SCALE));
    const agreement = dot(x, y, z, scaledX, scaledY, scaledZ);
    const size = dot(x, y, z, x, y, z);
    const facetSize = dot(scaledX, scaledY, scaledZ, scaledX, scaledY, scaledZ);
    const isFlat = isLikeFacet(agreement, mul(size, facetSize));
    const side = v128.and(v128.xor(v128.andnot(agreement, isFlat), away), i32x4.splat(1 << 31));
    putScaled(
      hit + Hit.normal,
      choose(isFlat, scaledX, x),
      choose(isFlat, scaledY, y),
      choose(isFlat, scaledZ, z),
      v128.xor(inverseRoot(choose(isFlat, facetSize, size)), side),
    );
    at += 16;
  } while (at < 4 * count);
}
