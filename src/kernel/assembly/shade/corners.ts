// From triangles' ids to their vertices, as columns.
import { nodeOf, triangleOf } from "../frame";
import { firsts, fourths, seconds, thirds, toFloats } from "../lanes";
import { Corner, Frame, Hit, NO_TRIANGLE, Node, Queue, TRIANGLE_BITS, VERTEX_BYTES } from "../layout";
import { hits, put } from "./columns";

function cornerAddresses(vertices: v128, triangles: v128, corner: i32): v128 {
  return i32x4.add(
    vertices,
    i32x4.shl(v128.and(i32x4.shr_u(triangles, 8 * corner), i32x4.splat(255)), ctz(VERTEX_BYTES)),
  );
}

/**
 * Looks up the triangles of the rays, from the first, for as long as they share its instance and material.
 * Returns the length of that run.
 */
export function findRun(rays: usize, most: usize): usize {
  const first = nodeOf(load<i32>(rays, Queue.id));
  const instance = load<usize>(first, Node.instance);
  const material = load<usize>(first, Node.material);
  const nodes = load<usize>(Frame.nodes);
  const stamp = load<i32>(Frame.stamp);
  const run = hits(0);
  let vertices: usize = 0;
  let triangle: u32 = 0;
  let at: usize = 0;
  for (; at < 4 * most; at += 4) {
    const id = load<i32>(rays + at, Queue.id);
    if (id === NO_TRIANGLE) break;
    const node = nodes + (id >>> TRIANGLE_BITS) * Node.size;
    if ((load<usize>(node, Node.material) ^ material) | (load<usize>(node, Node.instance) ^ instance)) break;
    vertices = load<usize>(node, Node.vertices);
    triangle = triangleOf(node, id);
    store<u32>(run + at, triangle, Hit.triangle);
    store<usize>(run + at, vertices, Hit.clusterVertices);
    store<i32>(node, stamp, Node.seen);
  }
  // The lanes after the last sample repeat it.
  v128.store(run + at, i32x4.splat(triangle), Hit.triangle);
  v128.store(run + at, i32x4.splat(i32(vertices)), Hit.clusterVertices);
  return at / 4;
}

function gatherCorner(addresses: v128, to: usize): void {
  const a = v128.load(i32x4.extract_lane(addresses, 0));
  const b = v128.load(i32x4.extract_lane(addresses, 1));
  const c = v128.load(i32x4.extract_lane(addresses, 2));
  const d = v128.load(i32x4.extract_lane(addresses, 3));
  v128.store(to, fourths(a, b, c, d), Corner.packedNormal);
  put(to + Corner.position, firsts(a, b, c, d), seconds(a, b, c, d), thirds(a, b, c, d));
}

/** Turns the run's vertices into columns: x, y, z and the packed normal of each corner. */
export function gatherCorners(count: usize): void {
  const first = hits(0);
  for (let at = first; at < first + 4 * count; at += 16) {
    const vertices = v128.load(at, Hit.clusterVertices);
    const triangles = v128.load(at, Hit.triangle);
    const a = cornerAddresses(vertices, triangles, 0);
    const b = cornerAddresses(vertices, triangles, 1);
    const c = cornerAddresses(vertices, triangles, 2);
    put(at + Hit.vertices, a, b, c);
    gatherCorner(a, at + Hit.corners);
    gatherCorner(b, at + Hit.corners + Corner.size);
    gatherCorner(c, at + Hit.corners + 2 * Corner.size);
  }
}

export function cornerColumns(corner: i32): usize {
  return hits(Hit.corners + corner * Corner.size);
}

export function packedNormalsAt(corner: usize): v128 {
  return v128.load(corner, Corner.packedNormal);
}

export function unpackAxis(packed: v128, axis: i32): v128 {
  return toFloats(i32x4.shr_s(i32x4.shl(packed, 22 - 10 * axis), 22));
}
