// From a ray and a triangle's id to a point and its normals. Weights come from where the ray meets the triangle
// in space, so they are perspective-correct and know nothing of clipping.
import { Instance } from "../../layout";
import { add, choose, clampTo, crossTerm, div, dot, mul, negateWhere, saturate, splat, sub } from "../lanes";
import {
  dotAt,
  normalizeVectors,
  put,
  putScaled,
  Queue,
  Surface,
  surface,
  transformVectors,
  xAt,
  yAt,
  zAt,
} from "./columns";
import { cornerColumns, NEXT_CORNER, packedNormalsAt, unpackAxis } from "./corners";

/** Within the rounding of a packed normal of each other, a smooth normal gives way to the triangle's exact one. */
const SAME_DIRECTION: f32 = 0.999997;
/** Keeps the square of a speck's area from underflowing. */
export const FACET_SCALE: f32 = 1e6;

export function directionsInObject(rays: usize, instance: usize): usize {
  return load<bool>(instance, Instance.unmoved) ? rays + Queue.direction : surface(Surface.objectDirection);
}

/** Finds the weights. Snapping may give a triangle a sample just outside it, so they are held within it. */
export function weighCorners(rays: usize, instance: usize, bytes: usize): void {
  const isUnmoved = load<bool>(instance, Instance.unmoved);
  const origin = isUnmoved ? rays + Queue.origin : surface(Surface.objectOrigin);
  const direction = directionsInObject(rays, instance);
  if (!isUnmoved) {
    transformVectors(instance + Instance.toObject, 1, rays + Queue.origin, origin, bytes);
    transformVectors(instance + Instance.toObject, 0, rays + Queue.direction, direction, bytes);
  }
  const first = cornerColumns(0);
  for (let at: usize = 0; at < bytes; at += 16) {
    const a = first + at;
    const aX = xAt(a);
    const aY = yAt(a);
    const aZ = zAt(a);
    const firstX = sub(xAt(a + NEXT_CORNER), aX);
    const firstY = sub(yAt(a + NEXT_CORNER), aY);
    const firstZ = sub(zAt(a + NEXT_CORNER), aZ);
    const secondX = sub(xAt(a + 2 * NEXT_CORNER), aX);
    const secondY = sub(yAt(a + 2 * NEXT_CORNER), aY);
    const secondZ = sub(zAt(a + 2 * NEXT_CORNER), aZ);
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
    put(surface(Surface.weights) + at, sub(splat(1), add(weightB, weightC)), weightB, weightC);
    v128.store(surface(Surface.isBack) + at, isBack);
    putScaled(surface(Surface.objectFacet) + at, facetX, facetY, facetZ, negateWhere(isBack, splat(FACET_SCALE)));
  }
}

/** Fills in the position and the normals, in render space, at the given weights. */
export function locate(instance: usize, weights: usize, bytes: usize): void {
  const position = surface(Surface.position);
  const normal = surface(Surface.normal);
  const facets = surface(Surface.objectFacet);
  const first = cornerColumns(0);
  for (let at: usize = 0; at < bytes; at += 16) {
    const a = first + at;
    const b = a + NEXT_CORNER;
    const c = b + NEXT_CORNER;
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
    transformVectors(instance + Instance.toRender, 1, position, position, bytes);
    transformVectors(instance + Instance.normalToRender, 0, normal, normal, bytes);
  }
  normalizeVectors(normal, bytes);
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
export function findFacets(instance: usize, bytes: usize): void {
  transformVectors(instance + Instance.normalToRender, 0, surface(Surface.objectFacet), surface(Surface.facet), bytes);
  normalizeVectors(surface(Surface.facet), bytes);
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
