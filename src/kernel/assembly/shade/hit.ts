// From a ray and a triangle's id to a point and its normals. Weights come from where the ray meets the triangle
// in space, so they are perspective-correct and know nothing of clipping.

import {
  add,
  choose,
  clampTo,
  crossTerm,
  div,
  dot,
  inverseRoot,
  mul,
  negateWhere,
  saturate,
  splat,
  sub,
} from "../lanes";
import { Corner, Hit, Instance, Queue, SAME_DIRECTION } from "../layout";
import { dotAt, hits, normalizeVectors, put, putScaled, transformVectors, xAt, yAt, zAt } from "./columns";
import {
  cornerAddresses,
  cornerColumns,
  gatherPackedNormals,
  gatherX,
  gatherY,
  gatherZ,
  packedNormalsAt,
  unpackAxis,
} from "./corners";

/** Keeps the square of a speck's area from underflowing. */
export const FACET_SCALE: f32 = 1e6;

export function directionsInObject(rays: usize, instance: usize): usize {
  return load<bool>(instance, Instance.unmoved) ? rays + Queue.direction : hits(Hit.objectDirection);
}

/**
 * Finds where each ray meets its triangle: the weights, and the position. Snapping may give a triangle a
 * sample just outside it, so the weights are held within it.
 */
export function weighCorners(rays: usize, instance: usize, keepsCorners: bool, count: usize): void {
  const isUnmoved = load<bool>(instance, Instance.unmoved);
  const origin = isUnmoved ? rays + Queue.origin : hits(Hit.objectOrigin);
  const direction = directionsInObject(rays, instance);
  if (!isUnmoved) {
    transformVectors(instance + Instance.toObject, 1, rays + Queue.origin, origin, count);
    transformVectors(instance + Instance.toObject, 0, rays + Queue.direction, direction, count);
  }
  const run = hits(0);
  for (let at: usize = 0; at < 4 * count; at += 16) {
    const hit = run + at;
    const aX = gatherX(hit, 0);
    const aY = gatherY(hit, 0);
    const aZ = gatherZ(hit, 0);
    const aNormal = gatherPackedNormals(hit, 0);
    const bX = gatherX(hit, 1);
    const bY = gatherY(hit, 1);
    const bZ = gatherZ(hit, 1);
    const bNormal = gatherPackedNormals(hit, 1);
    const cX = gatherX(hit, 2);
    const cY = gatherY(hit, 2);
    const cZ = gatherZ(hit, 2);
    const cNormal = gatherPackedNormals(hit, 2);
    v128.store(hit + Hit.corners + Corner.packedNormal, aNormal);
    v128.store(hit + Hit.corners + Corner.size + Corner.packedNormal, bNormal);
    v128.store(hit + Hit.corners + 2 * Corner.size + Corner.packedNormal, cNormal);
    if (keepsCorners) {
      put(hit + Hit.vertices, cornerAddresses(hit, 0), cornerAddresses(hit, 1), cornerAddresses(hit, 2));
      put(hit + Hit.corners + Corner.position, aX, aY, aZ);
      put(hit + Hit.corners + Corner.size + Corner.position, bX, bY, bZ);
      put(hit + Hit.corners + 2 * Corner.size + Corner.position, cX, cY, cZ);
    }

    const firstX = sub(bX, aX);
    const firstY = sub(bY, aY);
    const firstZ = sub(bZ, aZ);
    const secondX = sub(cX, aX);
    const secondY = sub(cY, aY);
    const secondZ = sub(cZ, aZ);
    const facetX = crossTerm(firstY, secondZ, firstZ, secondY);
    const facetY = crossTerm(firstZ, secondX, firstX, secondZ);
    const facetZ = crossTerm(firstX, secondY, firstY, secondX);

    const alongX = xAt(direction + at);
    const alongY = yAt(direction + at);
    const alongZ = zAt(direction + at);
    const offsetX = sub(aX, xAt(origin + at));
    const offsetY = sub(aY, yAt(origin + at));
    const offsetZ = sub(aZ, zAt(origin + at));
    const swingX = crossTerm(offsetY, alongZ, offsetZ, alongY);
    const swingY = crossTerm(offsetZ, alongX, offsetX, alongZ);
    const swingZ = crossTerm(offsetX, alongY, offsetY, alongX);
    const approach = dot(facetX, facetY, facetZ, alongX, alongY, alongZ);
    const scale = div(splat(1), approach);
    const weightB = saturate(mul(dot(secondX, secondY, secondZ, swingX, swingY, swingZ), scale));
    const weightC = clampTo(
      mul(dot(firstX, firstY, firstZ, swingX, swingY, swingZ), f32x4.neg(scale)),
      sub(splat(1), weightB),
    );
    const weightA = sub(splat(1), add(weightB, weightC));

    const isBack = f32x4.gt(approach, splat(0));
    v128.store(hit + Hit.isBack, isBack);
    putScaled(hit + Hit.objectFacet, facetX, facetY, facetZ, negateWhere(isBack, splat(FACET_SCALE)));
    put(hit + Hit.weights, weightA, weightB, weightC);
    put(
      hit + Hit.position,
      dot(weightA, weightB, weightC, aX, bX, cX),
      dot(weightA, weightB, weightC, aY, bY, cY),
      dot(weightA, weightB, weightC, aZ, bZ, cZ),
    );
  }
  if (!isUnmoved) positionsToRender(instance, count);
}

/** Moves the position to another point of each triangle, at the given weights. */
export function locate(instance: usize, weights: usize, count: usize): void {
  for (let at: usize = 0; at < 4 * count; at += 16) {
    const a = cornerColumns(0) + at;
    const b = cornerColumns(1) + at;
    const c = cornerColumns(2) + at;
    put(
      hits(Hit.position) + at,
      dotAt(weights + at, xAt(a), xAt(b), xAt(c)),
      dotAt(weights + at, yAt(a), yAt(b), yAt(c)),
      dotAt(weights + at, zAt(a), zAt(b), zAt(c)),
    );
  }
  if (!load<bool>(instance, Instance.unmoved)) positionsToRender(instance, count);
}

/** Moves the position and the normal to one corner of each triangle. */
export function locateCorner(instance: usize, corner: i32, count: usize): void {
  const isUnmoved = load<bool>(instance, Instance.unmoved);
  const run = hits(0);
  for (let hit = run; hit < run + 4 * count; hit += 16) {
    const from = hit + Hit.corners + corner * Corner.size;
    const packed = packedNormalsAt(from);
    put(hit + Hit.position, xAt(from), yAt(from), zAt(from));
    putNormal(hit, unpackAxis(packed, 0), unpackAxis(packed, 1), unpackAxis(packed, 2), isUnmoved);
  }
  if (isUnmoved) return;
  positionsToRender(instance, count);
  normalsToRender(instance, count);
}

/** Fills in the normal at the given weights. */
export function findNormals(instance: usize, weights: usize, count: usize): void {
  const isUnmoved = load<bool>(instance, Instance.unmoved);
  blendNormals(weights, isUnmoved, count);
  if (!isUnmoved) normalsToRender(instance, count);
}

export function positionsToRender(instance: usize, count: usize): void {
  transformVectors(instance + Instance.toRender, 1, hits(Hit.position), hits(Hit.position), count);
}

export function normalsToRender(instance: usize, count: usize): void {
  transformVectors(instance + Instance.normalToRender, 0, hits(Hit.normal), hits(Hit.normal), count);
  normalizeVectors(hits(Hit.normal), count);
}

/** Whether a smooth normal is zero or all but the same as its facet's, from their dot product and their squared lengths' product. */
export function isLikeFacet(agreement: v128, sizes: v128): v128 {
  return f32x4.ge(mul(agreement, agreement), mul(sizes, splat(SAME_DIRECTION * SAME_DIRECTION)));
}

/** A smooth normal is turned to its facet's side. Where it is zero or all but the same, the facet takes its place. */
function putNormal(hit: usize, x: v128, y: v128, z: v128, normalizes: bool): void {
  const facetX = xAt(hit + Hit.objectFacet);
  const facetY = yAt(hit + Hit.objectFacet);
  const facetZ = zAt(hit + Hit.objectFacet);
  const agreement = dot(x, y, z, facetX, facetY, facetZ);
  const size = dot(x, y, z, x, y, z);
  const facetSize = dot(facetX, facetY, facetZ, facetX, facetY, facetZ);
  const isFlat = isLikeFacet(agreement, mul(size, facetSize));
  const scale = normalizes ? inverseRoot(choose(isFlat, facetSize, size)) : splat(1);
  const side = v128.andnot(v128.and(agreement, i32x4.splat(1 << 31)), isFlat);
  putScaled(
    hit + Hit.normal,
    choose(isFlat, facetX, x),
    choose(isFlat, facetY, y),
    choose(isFlat, facetZ, z),
    v128.xor(scale, side),
  );
}

function blendNormals(weights: usize, normalizes: bool, count: usize): void {
  const run = hits(0);
  for (let at: usize = 0; at < 4 * count; at += 16) {
    const hit = run + at;
    const atA = packedNormalsAt(hit + Hit.corners);
    const atB = packedNormalsAt(hit + Hit.corners + Corner.size);
    const atC = packedNormalsAt(hit + Hit.corners + 2 * Corner.size);
    const x = dotAt(weights + at, unpackAxis(atA, 0), unpackAxis(atB, 0), unpackAxis(atC, 0));
    const y = dotAt(weights + at, unpackAxis(atA, 1), unpackAxis(atB, 1), unpackAxis(atC, 1));
    const z = dotAt(weights + at, unpackAxis(atA, 2), unpackAxis(atB, 2), unpackAxis(atC, 2));
    putNormal(hit, x, y, z, normalizes);
  }
}

/** Fills in the triangles' own normals, which only some stages need. */
export function findFacets(instance: usize, count: usize): void {
  transformVectors(instance + Instance.normalToRender, 0, hits(Hit.objectFacet), hits(Hit.facet), count);
  normalizeVectors(hits(Hit.facet), count);
}

/** How far four rays went to reach the surface. */
export function distanceAlong(rays: usize, at: usize): v128 {
  const position = hits(Hit.position) + at;
  const origin = rays + Queue.origin + at;
  const direction = rays + Queue.direction + at;
  return dotAt(
    direction,
    sub(xAt(position), xAt(origin)),
    sub(yAt(position), yAt(origin)),
    sub(zAt(position), zAt(origin)),
  );
}
