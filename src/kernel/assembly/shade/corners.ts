// From triangles' ids to their vertices, as columns.

import { cornerOf, nodeOf, triangleOf } from "../frame";
import { firsts, fourths, seconds, splatAt, thirds, toFloats } from "../lanes";
import {
  Corner,
  Frame,
  Hit,
  Instance,
  NO_TRIANGLE,
  Node,
  Queue,
  Scratch,
  TRIANGLE_BITS,
  VERTEX_BYTES,
} from "../layout";
import { scratch } from "../scratch";
import { hits } from "./columns";

const NUMBER_IN_CLUSTER = (1 << TRIANGLE_BITS) - 1;
/** In samples for each triangle. */
const SCATTERED: f32 = 0.1;

/**
 * Looks up the triangles of the rays, from the first, for as long as they share its instance and material.
 * Returns the length of that run.
 */
export function findRun(rays: usize, most: usize): usize {
  const ids = rays + Queue.id;
  const first = nodeOf(load<i32>(ids));
  const instance = load<usize>(first, Node.instance);
  const material = load<usize>(first, Node.material);
  const nodes = load<usize>(Frame.nodes);
  const stamp = load<i32>(Frame.stamp);
  const triangleColumn = hits(Hit.triangle);
  const verticesColumn = hits(Hit.clusterVertices);
  let at: usize = 0;
  while (at < 4 * most) {
    let id = load<u32>(ids + at);
    if (i32(id) === NO_TRIANGLE) break;
    const cluster = id >>> TRIANGLE_BITS;
    const node = nodes + cluster * Node.size;
    if ((load<usize>(node, Node.material) ^ material) | (load<usize>(node, Node.instance) ^ instance)) break;
    store<i32>(node, stamp, Node.seen);
    const vertices = load<usize>(node, Node.vertices);
    const triangles = load<usize>(node, Node.triangles);
    // Neighbouring samples are mostly of one cluster.
    do {
      store<u32>(triangleColumn + at, load<u32>(triangles + 4 * (id & NUMBER_IN_CLUSTER)));
      store<usize>(verticesColumn + at, vertices);
      at += 4;
      id = load<u32>(ids + at);
    } while (id >>> TRIANGLE_BITS === cluster && at < 4 * most);
  }
  // The lanes after the last sample repeat it.
  v128.store(triangleColumn + at, splatAt(triangleColumn + at - 4));
  v128.store(verticesColumn + at, splatAt(verticesColumn + at - 4));
  return at / 4;
}

/** Whether an instance is so dense that neighbouring samples seldom share a cache line of its triangles or vertices. */
export function isScattered(instance: usize): bool {
  return load<f32>(instance, Instance.samplesPerTriangle) < SCATTERED;
}

// WebAssembly has no prefetch. A short loop of reads has many cache lines fetched at once, where a stage's long one would
// wait for each in turn.

export function fetchTriangleWords(rays: usize, count: usize): void {
  let read = 0;
  for (let ray = rays; ray < rays + 4 * count; ray += 4) {
    const id = load<i32>(ray, Queue.id);
    read |= triangleOf(nodeOf(id), id);
  }
  store<i32>(scratch, read, Scratch.discard);
}

/** After `findRun`. */
export function fetchCorners(count: usize): void {
  let read = 0;
  for (let hit = hits(0); hit < hits(4 * count); hit += 4) {
    const vertices = load<usize>(hit, Hit.clusterVertices);
    const triangle = load<u32>(hit, Hit.triangle);
    read |=
      load<i32>(vertices + VERTEX_BYTES * cornerOf(triangle, 0)) |
      load<i32>(vertices + VERTEX_BYTES * cornerOf(triangle, 1)) |
      load<i32>(vertices + VERTEX_BYTES * cornerOf(triangle, 2));
  }
  store<i32>(scratch, read, Scratch.discard);
}

/** The addresses of one corner of the triangles of the four samples at `hit`. */
export function cornerAddresses(hit: usize, corner: i32): v128 {
  const triangles = v128.load(hit, Hit.triangle);
  return i32x4.add(
    v128.load(hit, Hit.clusterVertices),
    i32x4.shl(v128.and(i32x4.shr_u(triangles, 8 * corner), i32x4.splat(255)), ctz(VERTEX_BYTES)),
  );
}

/** One corner of the triangle of one of the four samples at `hit`. */
function vertexAt(hit: usize, lane: i32, corner: i32): v128 {
  const triangle = load<u32>(hit + 4 * lane, Hit.triangle);
  return v128.load(load<usize>(hit + 4 * lane, Hit.clusterVertices) + VERTEX_BYTES * cornerOf(triangle, corner));
}

// One part of the same corner of four samples' triangles. The compiler shares the loads and shuffles of the four parts.

export function gatherX(hit: usize, corner: i32): v128 {
  return firsts(vertexAt(hit, 0, corner), vertexAt(hit, 1, corner), vertexAt(hit, 2, corner), vertexAt(hit, 3, corner));
}

export function gatherY(hit: usize, corner: i32): v128 {
  return seconds(
    vertexAt(hit, 0, corner),
    vertexAt(hit, 1, corner),
    vertexAt(hit, 2, corner),
    vertexAt(hit, 3, corner),
  );
}

export function gatherZ(hit: usize, corner: i32): v128 {
  return thirds(vertexAt(hit, 0, corner), vertexAt(hit, 1, corner), vertexAt(hit, 2, corner), vertexAt(hit, 3, corner));
}

export function gatherPackedNormals(hit: usize, corner: i32): v128 {
  return fourths(
    vertexAt(hit, 0, corner),
    vertexAt(hit, 1, corner),
    vertexAt(hit, 2, corner),
    vertexAt(hit, 3, corner),
  );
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
