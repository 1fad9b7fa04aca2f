// From a ray and a triangle's id to a point and its normals. Weights come from where the ray meets the triangle
// in space, so they are perspective-correct and know nothing of clipping.
import { Frame, Instance, NORMAL_SCALE, Node } from "../../layout";
import { nodeOf, triangleOf, vertexOf } from "../frame";
import {
  add,
  choose,
  crossTerm,
  div,
  dot,
  firsts,
  fourths,
  greater,
  inverseLength,
  lesser,
  mul,
  negateWhere,
  seconds,
  splat,
  sub,
  thirds,
  toFloats,
} from "../lanes";
import { COLUMN } from "../scratch";
import { dotAt, put, putScaled, Queue, Surface, surface, transformVectors, xAt, yAt, zAt } from "./columns";

/** Within the rounding of a packed normal of each other, a smooth normal gives way to the triangle's exact one. */
const SAME_DIRECTION: f32 = 0.999997;
/** Keeps the square of a speck's area from underflowing. */
export const FACET_SCALE: f32 = 1e6;

/** Looks up each sample's vertices. The lanes after the last sample repeat it. */
export function findCorners(rays: usize, bytes: usize): void {
  const corners = surface(Surface.corners);
  const stamp = load<i32>(Frame.stamp);
  for (let at: usize = 0; at < ((bytes + 15) & -16); at += 4) {
    const id = load<i32>(rays + min(at, bytes - 4), Queue.id);
    const node = nodeOf(id);
    const triangle = triangleOf(node, id);
    store<usize>(corners + at, vertexOf(node, triangle, 2), 2 * COLUMN);
    store<usize>(corners + at, vertexOf(node, triangle, 1), COLUMN);
    store<usize>(corners + at, vertexOf(node, triangle, 0));
    if (load<i32>(node, Node.seen) !== stamp) store<i32>(node, stamp, Node.seen);
  }
}

/** Turns the vertices of one corner into columns: x, y, z and the packed normal. */
export function gatherCorner(corner: i32, bytes: usize): void {
  const addresses = surface(Surface.corners + corner * COLUMN);
  const to = cornerColumns(corner);
  for (let at: usize = 0; at < bytes; at += 16) {
    const d = v128.load(load<usize>(addresses + at, 12));
    const c = v128.load(load<usize>(addresses + at, 8));
    const b = v128.load(load<usize>(addresses + at, 4));
    const a = v128.load(load<usize>(addresses + at));
    v128.store(to + at, fourths(a, b, c, d), 3 * COLUMN);
    put(to + at, firsts(a, b, c, d), seconds(a, b, c, d), thirds(a, b, c, d));
  }
}

export function cornerColumns(corner: i32): usize {
  return surface(Surface.vertices + 4 * corner * COLUMN);
}

/** One component of the packed normals beside a corner's positions. */
export function normalAt(corner: usize, axis: i32): v128 {
  return toFloats(i32x4.shr_s(i32x4.shl(v128.load(corner, 3 * COLUMN), 22 - 10 * axis), 22));
}

/** Finds the weights. Snapping may give a triangle a sample just outside it, so they are held within it. */
export function weighCorners(rays: usize, instance: usize, bytes: usize): void {
  const origin = surface(Surface.objectOrigin);
  const direction = surface(Surface.objectDirection);
  transformVectors(instance + Instance.toObject, 1, rays + Queue.origin, origin, bytes);
  transformVectors(instance + Instance.toObject, 0, rays + Queue.direction, direction, bytes);
  for (let at: usize = 0; at < bytes; at += 16) {
    const a = cornerColumns(0) + at;
    const b = cornerColumns(1) + at;
    const c = cornerColumns(2) + at;
    const firstX = sub(xAt(b), xAt(a));
    const firstY = sub(yAt(b), yAt(a));
    const firstZ = sub(zAt(b), zAt(a));
    const secondX = sub(xAt(c), xAt(a));
    const secondY = sub(yAt(c), yAt(a));
    const secondZ = sub(zAt(c), zAt(a));
    const facetX = crossTerm(firstY, secondZ, firstZ, secondY);
    const facetY = crossTerm(firstZ, secondX, firstX, secondZ);
    const facetZ = crossTerm(firstX, secondY, firstY, secondX);

    const alongX = xAt(direction + at);
    const alongY = yAt(direction + at);
    const alongZ = zAt(direction + at);
    const offsetX = sub(xAt(a), xAt(origin + at));
    const offsetY = sub(yAt(a), yAt(origin + at));
    const offsetZ = sub(zAt(a), zAt(origin + at));
    const swingX = crossTerm(offsetY, alongZ, offsetZ, alongY);
    const swingY = crossTerm(offsetZ, alongX, offsetX, alongZ);
    const swingZ = crossTerm(offsetX, alongY, offsetY, alongX);
    const approach = dot(facetX, facetY, facetZ, alongX, alongY, alongZ);
    const scale = div(splat(1), approach);
    const weightB = lesser(
      splat(1),
      greater(splat(0), mul(dot(secondX, secondY, secondZ, swingX, swingY, swingZ), scale)),
    );
    const weightC = lesser(
      sub(splat(1), weightB),
      greater(splat(0), mul(dot(firstX, firstY, firstZ, swingX, swingY, swingZ), f32x4.neg(scale))),
    );

    const isBack = f32x4.gt(approach, splat(0));
    put(surface(Surface.weights) + at, sub(splat(1), add(weightB, weightC)), weightB, weightC);
    v128.store(surface(Surface.isBack) + at, isBack);
    putScaled(surface(Surface.objectFacet) + at, facetX, facetY, facetZ, negateWhere(isBack, splat(FACET_SCALE)));
  }
}

/** Fills in the position and the normals, in render space, at the given weights. */
export function locate(instance: usize, weights: usize, bytes: usize): void {
  const position = surface(Surface.position);
  const normal = surface(Surface.normal);
  const facet = surface(Surface.facet);
  for (let at: usize = 0; at < bytes; at += 16) {
    const a = cornerColumns(0) + at;
    const b = cornerColumns(1) + at;
    const c = cornerColumns(2) + at;
    const shares = weights + at;
    const x = dotAt(shares, xAt(a), xAt(b), xAt(c));
    const y = dotAt(shares, yAt(a), yAt(b), yAt(c));
    const z = dotAt(shares, zAt(a), zAt(b), zAt(c));
    const normalX = dotAt(shares, normalAt(a, 0), normalAt(b, 0), normalAt(c, 0));
    const normalY = dotAt(shares, normalAt(a, 1), normalAt(b, 1), normalAt(c, 1));
    const normalZ = dotAt(shares, normalAt(a, 2), normalAt(b, 2), normalAt(c, 2));
    put(position + at, x, y, z);
    putScaled(normal + at, normalX, normalY, normalZ, splat(1 / f32(NORMAL_SCALE)));
  }
  transformVectors(instance + Instance.toRender, 1, position, position, bytes);
  transformVectors(instance + Instance.normalToRender, 0, normal, normal, bytes);
  transformVectors(instance + Instance.normalToRender, 0, surface(Surface.objectFacet), facet, bytes);
  for (let at: usize = 0; at < bytes; at += 16) settleNormals(normal + at, facet + at);
}

/** Makes both 1 long and turns the smooth one to the facet's side. A zero normal means a flat triangle. */
function settleNormals(normal: usize, facet: usize): void {
  const facetScale = inverseLength(xAt(facet), yAt(facet), zAt(facet));
  const facetX = mul(xAt(facet), facetScale);
  const facetY = mul(yAt(facet), facetScale);
  const facetZ = mul(zAt(facet), facetScale);
  const x = xAt(normal);
  const y = yAt(normal);
  const z = zAt(normal);
  const size = inverseLength(x, y, z);
  const agreement = mul(dot(x, y, z, facetX, facetY, facetZ), size);
  const scale = negateWhere(f32x4.lt(agreement, splat(0)), size);
  const isFlat = v128.or(f32x4.gt(f32x4.abs(agreement), splat(SAME_DIRECTION)), f32x4.gt(size, splat(1e17)));
  put(facet, facetX, facetY, facetZ);
  put(
    normal,
    choose(isFlat, facetX, mul(x, scale)),
    choose(isFlat, facetY, mul(y, scale)),
    choose(isFlat, facetZ, mul(z, scale)),
  );
}

/** How far four rays went to reach the surface. */
export function distanceAlong(rays: usize, at: usize): v128 {
  const position = surface(Surface.position) + at;
  const origin = rays + Queue.origin + at;
  const direction = rays + Queue.direction + at;
  return dotAt(
    direction,
    sub(xAt(position), xAt(origin)),
    sub(yAt(position), yAt(origin)),
    sub(zAt(position), zAt(origin)),
  );
}
