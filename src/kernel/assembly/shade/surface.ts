// From a ray and a triangle's id to a point and its normals. Weights come from where the ray meets the triangle
// in space, so they are perspective-correct and know nothing of clipping.
import { Frame, Instance, NO_TRIANGLE, Node, TRIANGLE_BITS, VERTEX_BYTES } from "../../layout";
import { nodeOf, triangleOf } from "../frame";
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

/**
 * Looks up the triangles of the rays, from the first, for as long as they share its instance and material.
 * Returns the bytes of that run.
 */
export function findRun(rays: usize, most: usize): usize {
  const corners = surface(Surface.corners);
  const nodes = load<usize>(Frame.nodes);
  const stamp = load<i32>(Frame.stamp);
  // The two addresses lie side by side.
  const owner = load<u64>(nodeOf(load<i32>(rays, Queue.id)), Node.instance);
  let vertices: usize = 0;
  let triangle: u32 = 0;
  let bytes: usize = 0;
  for (; bytes < most; bytes += 4) {
    const id = load<i32>(rays + bytes, Queue.id);
    if (id === NO_TRIANGLE) break;
    const node = nodes + (id >>> TRIANGLE_BITS) * Node.size;
    if (load<u64>(node, Node.instance) !== owner) break;
    vertices = load<usize>(node, Node.vertices);
    triangle = triangleOf(node, id);
    store<u32>(corners + bytes, triangle, COLUMN);
    store<usize>(corners + bytes, vertices);
    store<i32>(node, stamp, Node.seen);
  }
  // The lanes after the last sample repeat it.
  v128.store(corners + bytes, i32x4.splat(triangle), COLUMN);
  v128.store(corners + bytes, i32x4.splat(i32(vertices)));
  return bytes;
}

function gatherCorner(addresses: v128, to: usize): void {
  const a = v128.load(i32x4.extract_lane(addresses, 0));
  const b = v128.load(i32x4.extract_lane(addresses, 1));
  const c = v128.load(i32x4.extract_lane(addresses, 2));
  const d = v128.load(i32x4.extract_lane(addresses, 3));
  v128.store(to, fourths(a, b, c, d), 3 * COLUMN);
  put(to, firsts(a, b, c, d), seconds(a, b, c, d), thirds(a, b, c, d));
}

/** Turns the run's vertices into columns: x, y, z and the packed normal of each corner. */
export function gatherCorners(bytes: usize): void {
  const first = surface(0);
  for (let at = first; at < first + bytes; at += 16) {
    const vertices = xAt(at + Surface.corners);
    const triangles = yAt(at + Surface.corners);
    const a = cornerAddresses(vertices, triangles, 0);
    const b = cornerAddresses(vertices, triangles, 1);
    const c = cornerAddresses(vertices, triangles, 2);
    put(at + Surface.corners, a, b, c);
    gatherCorner(a, at + Surface.vertices);
    gatherCorner(b, at + Surface.vertices + NEXT_CORNER);
    gatherCorner(c, at + Surface.vertices + 2 * NEXT_CORNER);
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
    const size = dot(x, y, z, x, y, z);
    const whenSame = mul(
      mul(size, dot(facetX, facetY, facetZ, facetX, facetY, facetZ)),
      splat(SAME_DIRECTION * SAME_DIRECTION),
    );
    const isFlat = v128.or(f32x4.gt(mul(agreement, agreement), whenSame), f32x4.eq(size, splat(0)));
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
