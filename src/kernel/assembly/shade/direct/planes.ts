// Sets up what the samples of a triangle have in common, for four triangles at a time.
//
// In the X, Y and W of clip space, the ray through a sample runs along d = (x, y, 1). Where it meets the triangle with
// a corner at a and sides e and f, the other two corners have the weights
//
//     d . (f x a) / d . (e x f)     and     d . (a x e) / d . (e x f)
//
// Each of those dot products is a plane over the picture, and the division corrects for perspective.

import { hasEffect } from "../../frame";
import {
  add,
  allW,
  allX,
  allY,
  crossTerm,
  dot,
  firsts,
  fourths,
  inverseLength,
  mul,
  negateWhere,
  seconds,
  splat,
  sub,
  thirds,
} from "../../lanes";
import {
  Corner,
  Effect,
  Frame,
  Gradient,
  Hit,
  Instance,
  Material,
  Queue,
  SUBPIXELS,
  TrianglePlanes,
} from "../../layout";
import { fillVectors, hits, xAt, yAt, zAt } from "../columns";
import { cornerColumns, packedNormalsAt, unpackAxis } from "../corners";
import { lightCenters, lightCorner } from "../phong";
import { firstPlanes, newcomers, planesAt } from "./slots";

/** Stores one vector in the planes of each of four triangles, given its lanes side by side. */
function scatter(at: usize, field: usize, x: v128, y: v128, z: v128, w: v128): void {
  const first = firstPlanes();
  const four = newcomers() + at;
  v128.store(planesAt(first, four, 0) + field, firsts(x, y, z, w));
  v128.store(planesAt(first, four, 1) + field, seconds(x, y, z, w));
  v128.store(planesAt(first, four, 2) + field, thirds(x, y, z, w));
  v128.store(planesAt(first, four, 3) + field, fourths(x, y, z, w));
}

function keepWeights(at: usize, term: usize, ofB: v128, ofC: v128, sum: v128, scale: v128): void {
  const ofA = mul(sub(sum, add(ofB, ofC)), scale);
  scatter(at, TrianglePlanes.weights + term, ofA, mul(ofB, scale), mul(ofC, scale), mul(ofC, scale));
}

export function setUpWeights(instance: usize, count: usize): void {
  const toSamples = f32x4(1 / f32(SUBPIXELS), 1 / f32(SUBPIXELS), 1, 1);
  const perX = mul(v128.load(instance + Instance.toClip), toSamples);
  const perY = mul(v128.load(instance + Instance.toClip + 16), toSamples);
  const perZ = mul(v128.load(instance + Instance.toClip + 32), toSamples);
  const offset = mul(v128.load(instance + Instance.toClip + 48), toSamples);
  let at: usize = 0;
  do {
    const a = cornerColumns(0) + at;
    const b = cornerColumns(1) + at;
    const c = cornerColumns(2) + at;
    const x = xAt(a);
    const y = yAt(a);
    const z = zAt(a);
    const firstX = sub(xAt(b), x);
    const firstY = sub(yAt(b), y);
    const firstZ = sub(zAt(b), z);
    const secondX = sub(xAt(c), x);
    const secondY = sub(yAt(c), y);
    const secondZ = sub(zAt(c), z);

    const aX = add(dot(x, y, z, allX(perX), allX(perY), allX(perZ)), allX(offset));
    const aY = add(dot(x, y, z, allY(perX), allY(perY), allY(perZ)), allY(offset));
    const aW = add(dot(x, y, z, allW(perX), allW(perY), allW(perZ)), allW(offset));
    const eX = dot(firstX, firstY, firstZ, allX(perX), allX(perY), allX(perZ));
    const eY = dot(firstX, firstY, firstZ, allY(perX), allY(perY), allY(perZ));
    const eW = dot(firstX, firstY, firstZ, allW(perX), allW(perY), allW(perZ));
    const fX = dot(secondX, secondY, secondZ, allX(perX), allX(perY), allX(perZ));
    const fY = dot(secondX, secondY, secondZ, allY(perX), allY(perY), allY(perZ));
    const fW = dot(secondX, secondY, secondZ, allW(perX), allW(perY), allW(perZ));

    const acrossX = crossTerm(eY, fW, eW, fY);
    const acrossY = crossTerm(eW, fX, eX, fW);
    const acrossW = crossTerm(eX, fY, eY, fX);
    const isNegative = f32x4.lt(dot(aX, aY, aW, acrossX, acrossY, acrossW), splat(0));
    // So that the weights are positive within the triangle, and neither huge nor tiny.
    const size = negateWhere(isNegative, inverseLength(acrossX, acrossY, acrossW));
    keepWeights(at, Gradient.perX, crossTerm(fY, aW, fW, aY), crossTerm(aY, eW, aW, eY), acrossX, size);
    keepWeights(at, Gradient.perY, crossTerm(fW, aX, fX, aW), crossTerm(aW, eX, aX, eW), acrossY, size);
    keepWeights(at, Gradient.first, crossTerm(fX, aY, fY, aX), crossTerm(aX, eY, aY, eX), acrossW, size);
    at += 16;
  } while (at < 4 * count);
}

export function setUpNormals(count: usize): void {
  let at: usize = 0;
  do {
    const facet = hits(Hit.objectFacet) + at;
    const scale = inverseLength(xAt(facet), yAt(facet), zAt(facet));
    const facetX = mul(xAt(facet), scale);
    const facetY = mul(yAt(facet), scale);
    const facetZ = mul(zAt(facet), scale);
    scatter(at, TrianglePlanes.facet, facetX, facetY, facetZ, facetZ);
    for (let corner = 0; corner < 3; corner++) {
      const packed = packedNormalsAt(cornerColumns(corner) + at);
      const x = unpackAxis(packed, 0);
      const y = unpackAxis(packed, 1);
      const z = unpackAxis(packed, 2);
      scatter(at, TrianglePlanes.corners + 16 * corner, x, y, z, dot(x, y, z, facetX, facetY, facetZ));
    }
    at += 16;
  } while (at < 4 * count);
}

function keepVectors(from: usize, field: usize, count: usize): void {
  for (let at: usize = 0; at < 4 * count; at += 16)
    scatter(at, field, xAt(from + at), yAt(from + at), zAt(from + at), splat(1));
}

export function setUpPositions(count: usize): void {
  for (let corner = 0; corner < 3; corner++)
    keepVectors(cornerColumns(corner) + Corner.position, TrianglePlanes.positions + 16 * corner, count);
}

/** Lights each corner for Gouraud shading, or just the centre for flat shading, which keeps that as its first corner. */
export function setUpColors(isFlat: bool, instance: usize, material: usize, count: usize): void {
  const keepsApart = hasEffect(Effect.occlusion);
  fillVectors(hits(Hit.color), v128.load(material, Material.color), count);
  fillVectors(newcomers() + Queue.origin, v128.load(Frame.rayOrigin + Gradient.first), count);
  fillVectors(newcomers() + Queue.direction, v128.load(Frame.forward), count);
  const corners = isFlat ? 1 : 3;
  for (let corner = 0; corner < corners; corner++) {
    if (isFlat) lightCenters(instance, material, keepsApart, count);
    else lightCorner(newcomers(), instance, material, corner, keepsApart, count);
    keepVectors(hits(keepsApart ? Hit.diffuse : Hit.shaded), TrianglePlanes.corners + 16 * corner, count);
    if (keepsApart) keepVectors(hits(Hit.specular), TrianglePlanes.highlights + 16 * corner, count);
  }
}
