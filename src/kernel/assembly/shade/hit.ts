// From a ray and a triangle's id to a point and its normals. Weights come from where the ray meets the triangle
// in space, so they are perspective-correct and know nothing of clipping.
import { add, choose, clampTo, crossTerm, div, dot, mul, negateWhere, saturate, splat, sub } from "../lanes";
import { Corner, Hit, Instance, Queue } from "../layout";
import { dotAt, hits, normalizeVectors, put, putScaled, transformVectors, xAt, yAt, zAt } from "./columns";
import { cornerColumns, packedNormalsAt, unpackAxis } from "./corners";

/** Within the rounding of a packed normal of each other, a smooth normal gives way to the triangle's exact one. */
const SAME_DIRECTION: f32 = 0.999997;
/** Keeps the square of a speck's area from underflowing. */
export const FACET_SCALE: f32 = 1e6;

export function directionsInObject(rays: usize, instance: usize): usize {
  return load<bool>(instance, Instance.unmoved) ? rays + Queue.direction : hits(Hit.objectDirection);
}

/** Finds the weights. Snapping may give a triangle a sample just outside it, so they are held within it. */
export function weighCorners(rays: usize, instance: usize, count: usize): void {
  const isUnmoved = load<bool>(instance, Instance.unmoved);
  const origin = isUnmoved ? rays + Queue.origin : hits(Hit.objectOrigin);
  const direction = directionsInObject(rays, instance);
  if (!isUnmoved) {
    transformVectors(instance + Instance.toObject, 1, rays + Queue.origin, origin, count);
    transformVectors(instance + Instance.toObject, 0, rays + Queue.direction, direction, count);
  }
  const first = cornerColumns(0);
  for (let at: usize = 0; at < 4 * count; at += 16) {
    const a = first + at;
    const aX = xAt(a);
    const aY = yAt(a);
    const aZ = zAt(a);
    const firstX = sub(xAt(a + Corner.size), aX);
    const firstY = sub(yAt(a + Corner.size), aY);
    const firstZ = sub(zAt(a + Corner.size), aZ);
    const secondX = sub(xAt(a + 2 * Corner.size), aX);
    const secondY = sub(yAt(a + 2 * Corner.size), aY);
    const secondZ = sub(zAt(a + 2 * Corner.size), aZ);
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

    const isBack = f32x4.gt(approach, splat(0));
    put(hits(Hit.weights) + at, sub(splat(1), add(weightB, weightC)), weightB, weightC);
    v128.store(hits(Hit.isBack) + at, isBack);
    putScaled(hits(Hit.objectFacet) + at, facetX, facetY, facetZ, negateWhere(isBack, splat(FACET_SCALE)));
  }
}

/** Fills in the position and the normals, in render space, at the given weights. */
export function locate(instance: usize, weights: usize, count: usize): void {
  const position = hits(Hit.position);
  const normal = hits(Hit.normal);
  const facets = hits(Hit.objectFacet);
  const first = cornerColumns(0);
  for (let at: usize = 0; at < 4 * count; at += 16) {
    const a = first + at;
    const b = a + Corner.size;
    const c = b + Corner.size;
    const ofA = xAt(weights + at);
    const ofB = yAt(weights + at);
    const ofC = zAt(weights + at);
    const atA = packedNormalsAt(a);
    const atB = packedNormalsAt(b);
    const atC = packedNormalsAt(c);
    put(
      position + at,
      dot(ofA, ofB, ofC, xAt(a), xAt(b), xAt(c)),
      dot(ofA, ofB, ofC, yAt(a), yAt(b), yAt(c)),
      dot(ofA, ofB, ofC, zAt(a), zAt(b), zAt(c)),
    );
    settleNormals(
      normal + at,
      facets + at,
      dot(ofA, ofB, ofC, unpackAxis(atA, 0), unpackAxis(atB, 0), unpackAxis(atC, 0)),
      dot(ofA, ofB, ofC, unpackAxis(atA, 1), unpackAxis(atB, 1), unpackAxis(atC, 1)),
      dot(ofA, ofB, ofC, unpackAxis(atA, 2), unpackAxis(atB, 2), unpackAxis(atC, 2)),
    );
  }
  if (!load<bool>(instance, Instance.unmoved)) {
    transformVectors(instance + Instance.toRender, 1, position, position, count);
    transformVectors(instance + Instance.normalToRender, 0, normal, normal, count);
  }
  normalizeVectors(normal, count);
}

/** Turns smooth normals to their facet's side. Where one is zero or all but the same, the facet takes its place. */
function settleNormals(normal: usize, facet: usize, x: v128, y: v128, z: v128): void {
  const facetX = xAt(facet);
  const facetY = yAt(facet);
  const facetZ = zAt(facet);
  const agreement = dot(x, y, z, facetX, facetY, facetZ);
  const size = dot(x, y, z, x, y, z);
  const whenSame = mul(
    mul(size, dot(facetX, facetY, facetZ, facetX, facetY, facetZ)),
    splat(SAME_DIRECTION * SAME_DIRECTION),
  );
  const isFlat = v128.or(f32x4.gt(mul(agreement, agreement), whenSame), f32x4.eq(size, splat(0)));
  const side = v128.and(agreement, i32x4.splat(1 << 31));
  put(
    normal,
    choose(isFlat, facetX, v128.xor(x, side)),
    choose(isFlat, facetY, v128.xor(y, side)),
    choose(isFlat, facetZ, v128.xor(z, side)),
  );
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
