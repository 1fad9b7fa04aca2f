// From triangles' ids to their vertices, as columns.
import { Frame, NO_TRIANGLE, Node, TRIANGLE_BITS, VERTEX_BYTES } from "../../layout";
import { nodeOf, triangleOf } from "../frame";
import { firsts, fourths, seconds, thirds, toFloats } from "../lanes";
import { COLUMN } from "../scratch";
import { put, Queue, Surface, surface, xAt, yAt } from "./columns";

export const NEXT_CORNER = 4 * COLUMN;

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
