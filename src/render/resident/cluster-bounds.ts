import type { Vec3 } from "../../math/vec3.js";
import * as vec3 from "../../math/vec3.js";
import type { Vec4 } from "../../math/vec4.js";
import * as vec4 from "../../math/vec4.js";
import { CLUSTER_SIZE } from "../../mesh/clusters.js";
import { faceNormal } from "../../mesh/face-normal.js";
import { unpackAxis } from "../../mesh/packed-normal.js";
import type { Heap } from "../heap.js";
import type { StoredClusters } from "../stored-clusters.js";

/** The sine of a cone too wide to face away from any eye. */
const NO_CONE = 2;
const FLATNESS = 2e-6;
/** Scratch space. */
const NORMALS = new Float64Array(3 * CLUSTER_SIZE);

/** A typed array takes 200 bytes before its first number, which adds up over many small meshes. */
const doubles = (length: number): number[] => new Array(length).fill(0.5);

/** Where each cluster of a mesh is, and which way it faces. All but the boxes and spheres is found when first asked for. */
export class ClusterBounds {
  /** For each cluster: the centre of its box, and the radius about that. */
  readonly spheres: number[];
  /** For each cluster: half the size of its box. */
  readonly reaches: number[];
  /** Whether they have been marked for this pose. In another, a face that was flat may be bent. */
  hasFlatEdges = false;
  #reach: Vec3 | undefined;
  #cones: number[] | undefined;
  #planes: Map<number, Vec4> | undefined;
  readonly #heap: Heap;
  readonly #stored: StoredClusters;
  readonly #count: number;

  /** What is drawn reaches up to `margin` beyond the vertices. */
  constructor(heap: Heap, stored: StoredClusters, margin = 0) {
    this.#heap = heap;
    this.#stored = stored;
    this.#count = stored.firstVertices.length - 1;
    this.spheres = doubles(4 * this.#count);
    this.reaches = doubles(3 * this.#count);
    for (let cluster = 0; cluster < this.#count; cluster++) this.#measure(cluster, margin);
  }

  /** How far from the origin the clusters' boxes reach along each axis. */
  get reach(): Vec3 {
    if (this.#reach) return this.#reach;
    const reach: [number, number, number] = [0, 0, 0];
    for (let cluster = 0; cluster < this.#count; cluster++) {
      for (let axis = 0; axis < 3; axis++) {
        reach[axis] = Math.max(
          reach[axis],
          Math.abs(this.spheres[4 * cluster + axis]) + this.reaches[3 * cluster + axis],
        );
      }
    }
    this.#reach = reach;
    return reach;
  }

  /** For each cluster: the axis of a cone that holds its triangles' normals, and the sine of the cone's half angle. */
  get cones(): readonly number[] {
    if (this.#cones) return this.#cones;
    this.#cones = doubles(4 * this.#count);
    for (let cluster = 0; cluster < this.#count; cluster++) {
      const cone = coneAround(NORMALS, this.#findNormals(cluster, NORMALS));
      for (let at = 0; at < 4; at++) this.#cones[4 * cluster + at] = cone[at];
    }
    return this.#cones;
  }

  /** The planes of the clusters that are flat and shaded flat, and so could be part of a flat mirror. */
  get planes(): ReadonlyMap<number, Vec4> {
    if (this.#planes) return this.#planes;
    this.#planes = new Map();
    for (let cluster = 0; cluster < this.#count; cluster++) {
      if (this.cones[4 * cluster + 3] > 0.01) continue;
      const normal: Vec3 = [this.cones[4 * cluster], this.cones[4 * cluster + 1], this.cones[4 * cluster + 2]];
      const plane = vec4.plane(normal, this.#position(this.#stored.firstVertices[cluster]));
      if (this.#liesIn(cluster, plane)) this.#planes.set(cluster, plane);
    }
    return this.#planes;
  }

  #position(vertex: number): Vec3 {
    const [{ floats }, at] = [this.#heap, this.#indexOf(vertex)];
    return [floats[at], floats[at + 1], floats[at + 2]];
  }

  /** Where a vertex's four numbers are among the heap's. Arrays of its own would take more memory than a small mesh does. */
  #indexOf(vertex: number): number {
    return (this.#stored.vertices >>> 2) + 4 * vertex;
  }

  #liesIn(cluster: number, plane: Vec4): boolean {
    const { firstVertices } = this.#stored;
    for (let vertex = firstVertices[cluster]; vertex < firstVertices[cluster + 1]; vertex++) {
      if (Math.abs(vec4.dot(plane, vec4.fromPoint(this.#position(vertex)))) > FLATNESS) return false;
      const along = (axis: number): number => unpackAxis(this.#heap.ints[this.#indexOf(vertex) + 3], axis);
      const normal: Vec3 = [along(0), along(1), along(2)];
      if (vec3.length(vec3.cross(normal, [plane[0], plane[1], plane[2]])) > 2e-3) return false;
    }
    return true;
  }

  #measure(cluster: number, margin: number): void {
    const vertices = this.#heap.floats;
    const start = this.#indexOf(this.#stored.firstVertices[cluster]);
    const end = this.#indexOf(this.#stored.firstVertices[cluster + 1]);
    let diagonal = 0;
    for (let axis = 0; axis < 3; axis++) {
      let low = vertices[start + axis];
      let high = low;
      for (let at = start + axis; at < end; at += 4) {
        low = Math.min(low, vertices[at]);
        high = Math.max(high, vertices[at]);
      }
      // Padded for the rounding of the centre.
      const reach = (high - low) / 2 + 2e-7 + margin;
      this.spheres[4 * cluster + axis] = (low + high) / 2;
      this.reaches[3 * cluster + axis] = reach;
      diagonal += reach * reach;
    }
    this.spheres[4 * cluster + 3] = Math.sqrt(diagonal);
  }

  /** Fills in the unit normals of the triangles that have an area, and returns how many numbers that took. */
  #findNormals(cluster: number, normals: Float64Array): number {
    const { firstPrimitives, firstVertices, triangles } = this.#stored;
    const vertices = this.#heap.floats;
    const first = this.#indexOf(firstVertices[cluster]);
    let length = 0;
    for (let index = firstPrimitives[cluster]; index < firstPrimitives[cluster + 1]; index++) {
      const triangle = this.#heap.ints[(triangles >>> 2) + index];
      const a = first + 4 * (triangle & 255);
      const b = first + 4 * ((triangle >> 8) & 255);
      const c = first + 4 * ((triangle >> 16) & 255);
      const area = faceNormal(vertices, a, b, c, normals, length);
      if (area > 0) length += 3;
    }
    return length;
  }
}

function coneAround(normals: Float64Array, length: number): Vec4 {
  const sum: [number, number, number] = [0, 0, 0];
  for (let at = 0; at < length; at += 3) {
    sum[0] += normals[at];
    sum[1] += normals[at + 1];
    sum[2] += normals[at + 2];
  }
  const [x, y, z] = vec3.normalize(sum);
  let cosine = length > 0 ? 1 : 0;
  for (let at = 0; at < length; at += 3)
    cosine = Math.min(cosine, x * normals[at] + y * normals[at + 1] + z * normals[at + 2]);
  return [x, y, z, cosine > 0 ? Math.sqrt(1 - cosine * cosine) : NO_CONE];
}
