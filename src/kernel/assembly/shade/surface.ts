// From a ray and a triangle's id to a point and its normals. Weights come from where the ray meets the triangle
// in space, so they are perspective-correct and know nothing of clipping.
import { Frame, Instance, Node, TRIANGLE_BITS, VERTEX_BYTES } from "../../layout";
import { triangleOf } from "../frame";
import {
  add,
  choose,
  crossTerm,
  div,
  dot,
  firsts,
  fourths,
  greater,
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

/** Within the rounding of a packed normal of each other, a smooth normal gives way to the triangle's exact one. */
const SAME_DIRECTION: f32 = 0.999997;
/** Keeps the square of a speck's area from underflowing. */
export const FACET_SCALE: f32 = 1e6;
const NEXT_CORNER = 4 * COLUMN;

function cornerAddresses(vertices: v128, triangles: v128, corner: i32): v128 {
  return i32x4.add(
    vertices,
    i32x4.shl(v128.and(i32x4.shr_u(triangles, 8 * corner), i32x4.splat(255)), ctz(VERTEX_BYTES)),
  );
}

/** Looks up each sample's vertices. The lanes after the last sample repeat it. */
export function findCorners(rays: usize, bytes: usize): void {
  const corners = surface(Surface.corners);
  const nodes = load<usize>(Frame.nodes);
  const stamp = load<i32>(Frame.stamp);
  for (let at: usize = 0; at < ((bytes + 15) & -16); at += 4) {
    const id = load<i32>(rays + min(at, bytes - 4), Queue.id);
    const node = nodes + (id >>> TRIANGLE_BITS) * Node.size;
    store<u32>(corners + at, triangleOf(node, id), COLUMN);
    store<usize>(corners + at, load<usize>(node, Node.vertices));
    store<i32>(node, stamp, Node.seen);
  }
  for (let at = corners; at < corners + bytes; at += 16) {
    put(
      at,
      cornerAddresses(xAt(at), yAt(at), 0),
      cornerAddresses(xAt(at), yAt(at), 1),
      cornerAddresses(xAt(at), yAt(at), 2),
    );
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
  return surface(Surface.vertices + corner * NEXT_CORNER);
}

export function packedNormalsAt(corner: usize): v128 {
  return v128.load(corner, 3 * COLUMN);
}

export function unpackAxis(packed: v128, axis: i32): v128 {
  return toFloats(i32x4.shr_s(i32x4.shl(packed, 22 - 10 * axis), 22));
}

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
    put(
      normal + at,
      dot(ofA, ofB, ofC, unpackAxis(atA, 0), unpackAxis(atB, 0), unpackAxis(atC, 0)),
      dot(ofA, ofB, ofC, unpackAxis(atA, 1), unpackAxis(atB, 1), unpackAxis(atC, 1)),
      dot(ofA, ofB, ofC, unpackAxis(atA, 2), unpackAxis(atB, 2), unpackAxis(atC, 2)),
    );
  }
  settleNormals(normal, surface(Surface.objectFacet), bytes);
  if (!load<bool>(instance, Instance.unmoved)) {
    transformVectors(instance + Instance.toRender, 1, position, position, bytes);
    transformVectors(instance + Instance.normalToRender, 0, normal, normal, bytes);
  }
  normalizeVectors(normal, bytes);
}

/** Turns smooth normals to their facet's side. Where one is zero or all but the same, the facet takes its place. */
function settleNormals(normals: usize, facets: usize, bytes: usize): void {
  for (let at: usize = 0; at < bytes; at += 16) {
    const facetX = xAt(facets + at);
    const facetY = yAt(facets + at);
    const facetZ = zAt(facets + at);
    const x = xAt(normals + at);
    const y = yAt(normals + at);
    const z = zAt(normals + at);
    const agreement = dot(x, y, z, facetX, facetY, facetZ);
    const sizes = mul(dot(x, y, z, x, y, z), dot(facetX, facetY, facetZ, facetX, facetY, facetZ));
    const isFlat = f32x4.ge(mul(agreement, agreement), mul(sizes, splat(SAME_DIRECTION * SAME_DIRECTION)));
    const side = v128.and(agreement, i32x4.splat(1 << 31));
    put(
      normals + at,
      choose(isFlat, facetX, v128.xor(x, side)),
      choose(isFlat, facetY, v128.xor(y, side)),
      choose(isFlat, facetZ, v128.xor(z, side)),
    );
  }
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
