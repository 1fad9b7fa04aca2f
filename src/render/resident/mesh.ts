import { VERTEX_BYTES } from "../../kernel/layout.js";
import { boxOfPoints, centerOf, reachOfPoints, type Sphere } from "../../math/bounds.js";
import * as mat4 from "../../math/mat4.js";
import type { Vec3 } from "../../math/vec3.js";
import * as vec3 from "../../math/vec3.js";
import { buildClusters, type Clusters, divideClusters, groupsByPart } from "../../mesh/clusters.js";
import { primitivesInParts } from "../../mesh/compact.js";
import type { Attribute, Mesh, Primitive } from "../../mesh/mesh.js";
import { type Normals, normalsOf } from "../../mesh/normals.js";
import { packNormal } from "../../mesh/packed-normal.js";
import { spatialOrder } from "../../mesh/spatial-order.js";
import type { Legend } from "../../scene/color-by.js";
import type { Steps } from "../../threads/steps.js";
import type { Heap } from "../heap.js";
import type { StoredClusters } from "../stored-clusters.js";
import type { MeshBvh } from "./bvh/mesh-bvh.js";
import { ClusterBounds } from "./cluster-bounds.js";

/** Of those that are one cluster each. */
const PARTS_A_STEP = 64;
const VALUES_A_STEP = 2 ** 18;
/** An infinite value is stored as this, so that it can be blended. */
const FARTHEST_VALUE = 1e20;

/** One view may show a property as classes while another shows it as amounts. */
const valuesKey = ({ label, classes }: Legend): string => `${classes ? "classes" : "amounts"} ${label}`;

/** A pose is cut into clusters as it is at rest, so that its picture does not depend on which pose came first. */
export function* uploadMesh(heap: Heap, mesh: Mesh): Steps<ResidentMesh> {
  const rest = mesh.rest ?? mesh;
  const normals = normalsOf(rest);
  yield 0.35;
  const sorted = spatialOrder(rest);
  yield 0.6;
  const clusters = buildClusters(rest, sorted, normals);
  yield 0.8;
  return new ResidentMesh(heap, mesh, clusters, rest === mesh ? normals : normalsOf(mesh));
}

/** Stores each of a mesh's parts by itself, in the order of their names. They are all cut into clusters at once. */
export function* uploadParts(heap: Heap, mesh: Mesh, onStored: (part: ResidentMesh) => void): Steps<void> {
  const rest = mesh.rest ?? mesh;
  const normals = normalsOf(rest);
  yield 0.2;
  const byPart = primitivesInParts(rest);
  const sorted = spatialOrder(rest, groupsByPart(rest, byPart));
  yield 0.4;
  const all = buildClusters(rest, sorted, normals);
  const posedNormals = rest === mesh ? normals : normalsOf(mesh);
  let within = 0;
  for (const clusters of divideClusters(
    all,
    byPart.map(({ length }) => length),
  )) {
    if (within % PARTS_A_STEP === 0 || clusters.materials.length > 1) yield 0.6 + (0.4 * within) / byPart.length;
    onStored(new ResidentMesh(heap, mesh, clusters, posedNormals, within++));
  }
}

/** The clusters of a mesh, or of one of its parts, in the kernel's memory. They are scaled to fit the unit sphere. */
export class ResidentMesh {
  readonly stored: StoredClusters;
  /** These are the same in every pose. */
  readonly primitive: Primitive;
  readonly count: number;
  mesh: Mesh;
  /** The sphere in the mesh's own space that becomes the unit sphere. */
  origin: Vec3 = vec3.ZERO;
  radius = 1;
  bounds: ClusterBounds;
  isFreed = false;
  /** Begun when a ray first needs it. */
  bvh: MeshBvh | undefined;
  /** For each property that it has been coloured by: the address of its values, and how they were encoded. */
  #values: Map<string, { address: number; encode: Legend["encode"] }> | undefined;
  /** Kept only for a mesh that deforms or has properties. */
  readonly #corners: Uint32Array | undefined;
  readonly #heap: Heap;

  /** `within` is given for one of the mesh's parts. */
  constructor(
    heap: Heap,
    mesh: Mesh,
    clusters: Clusters,
    normals: Normals,
    readonly within?: number,
  ) {
    const { corners, primitives, firstPrimitives, firstVertices, materials } = clusters;
    const { uvs, secondUvs, tangents, colors } = mesh.attributes;
    this.#heap = heap;
    this.mesh = mesh;
    this.primitive = mesh.primitive;
    this.count = primitives.length;
    this.#corners = mesh.rest || mesh.attributes.properties ? corners : undefined;
    this.stored = {
      firstPrimitives,
      firstVertices,
      materials,
      triangles: heap.store(primitives),
      vertices: heap.allocate(VERTEX_BYTES * corners.length),
      uvs: uvs ? this.#storeAttribute(uvs, 2, corners) : 0,
      secondUvs: secondUvs ? this.#storeAttribute(secondUvs, 2, corners) : 0,
      tangents: tangents ? this.#storeTangents(tangents, corners) : 0,
      colors: colors ? this.#storeAttribute(colors, 4, corners) : 0,
    };
    this.bounds = this.#storeVertices(corners, normals);
  }

  get clusterCount(): number {
    return this.stored.materials.length;
  }

  /** Whether no back face of it shows from outside. A part of a solid mesh need not be closed. */
  get isSolid(): boolean {
    return this.within === undefined && Boolean(this.mesh.attributes.solid);
  }

  /** Moves the vertices to another pose of the same mesh. */
  pose(mesh: Mesh): void {
    if (mesh === this.mesh || !this.#corners) return;
    const { colors, tangents } = mesh.attributes;
    const before = this.mesh;
    this.mesh = mesh;
    if (colors && colors !== before.attributes.colors)
      this.#storeAttribute(colors, 4, this.#corners, this.stored.colors);
    if (tangents && this.stored.tangents) this.#storeTangents(tangents, this.#corners, this.stored.tangents);
    if (mesh.positions === before.positions) return;
    this.bounds = this.#storeVertices(this.#corners, normalsOf(mesh));
  }

  /** The address of a property's values, as the legend encodes them, once `storeValues` has been through. */
  valuesFor(legend: Legend): number {
    const stored = this.#values?.get(valuesKey(legend));
    return stored?.encode === legend.encode ? stored.address : 0;
  }

  *storeValues(legend: Legend): Steps<void> {
    const { label, encode } = legend;
    const { indices, attributes } = this.mesh;
    const [given, corners] = [attributes.properties?.get(label), this.#corners];
    if (!given || !corners || this.valuesFor(legend)) return;
    yield 0;
    const values = new Float32Array(corners.length);
    for (let first = 0; first < values.length; first += VALUES_A_STEP) {
      for (let at = first; at < Math.min(values.length, first + VALUES_A_STEP); at++) {
        values[at] = Math.min(FARTHEST_VALUE, Math.max(-FARTHEST_VALUE, encode(given[indices[corners[at]]])));
      }
      yield first / values.length;
    }
    if (this.isFreed || this.valuesFor(legend)) return;
    this.#values ??= new Map();
    this.#heap.free(this.#values.get(valuesKey(legend))?.address ?? 0);
    this.#values.set(valuesKey(legend), { address: this.#heap.store(new Uint32Array(values.buffer)), encode });
  }

  free(): void {
    this.isFreed = true;
    this.bvh?.free();
    this.bvh = undefined;
    const { vertices, triangles, uvs, secondUvs, tangents, colors } = this.stored;
    this.#heap.free(
      vertices,
      triangles,
      uvs,
      secondUvs,
      tangents,
      colors,
      ...Array.from(this.#values?.values() ?? [], ({ address }) => address),
    );
  }

  #storeVertices(corners: Uint32Array, { values, perCorner }: Normals): ClusterBounds {
    const { positions, indices, origin } = this.mesh;
    const { center, radius } =
      this.within === undefined ? { center: vec3.ZERO, radius: this.mesh.radius } : sphereAround(this.mesh, corners);
    this.origin = this.within === undefined ? origin : vec3.add(origin, center);
    this.radius = radius || 1;
    const { 0: x, 1: y, 2: z } = center;
    const scale = 1 / this.radius;
    const { buffer } = this.#heap.memory;
    const floats = new Float32Array(buffer, this.stored.vertices, 4 * corners.length);
    const ints = new Int32Array(buffer, this.stored.vertices, 4 * corners.length);
    for (let index = 0; index < corners.length; index++) {
      const vertex = indices[corners[index]];
      floats[4 * index] = (positions[3 * vertex] - x) * scale;
      floats[4 * index + 1] = (positions[3 * vertex + 1] - y) * scale;
      floats[4 * index + 2] = (positions[3 * vertex + 2] - z) * scale;
      ints[4 * index + 3] = values[perCorner ? corners[index] : vertex];
    }
    return new ClusterBounds(this.#heap, this.stored, (this.mesh.attributes.widestBead ?? 0) * scale);
  }

  /** Each is packed as a normal is, with the bitangent's sign in the top bit. */
  #storeTangents(
    { values, indices = this.mesh.indices }: Attribute<Float32Array>,
    corners: Uint32Array,
    reused = 0,
  ): number {
    const packed = corners.map((corner) => {
      const at = 4 * indices[corner];
      return packNormal(values[at], values[at + 1], values[at + 2]) | (values[at + 3] < 0 ? 1 << 31 : 0);
    });
    const address = reused || this.#heap.allocate(packed.byteLength);
    this.#heap.ints.set(packed, address / 4);
    return address;
  }

  #storeAttribute(
    attribute: Attribute<Float32Array | Uint8Array>,
    width: number,
    corners: Uint32Array,
    reused = 0,
  ): number {
    const { values, indices = this.mesh.indices } = attribute;
    const length = width * corners.length;
    const address = reused || this.#heap.allocate(length * values.BYTES_PER_ELEMENT);
    const stored = new (values instanceof Float32Array ? Float32Array : Uint8Array)(
      this.#heap.memory.buffer,
      address,
      length,
    );
    for (let index = 0; index < corners.length; index++) {
      const from = width * indices[corners[index]];
      for (let part = 0; part < width; part++) stored[width * index + part] = values[from + part];
    }
    return address;
  }
}

/** Around some of a mesh's corners, in the terms of its `positions`. */
function sphereAround({ positions, indices }: Mesh, corners: Uint32Array): Sphere {
  const points = new Float32Array(3 * corners.length);
  for (let at = 0; at < corners.length; at++) {
    for (let axis = 0; axis < 3; axis++) points[3 * at + axis] = positions[3 * indices[corners[at]] + axis];
  }
  const center = centerOf(boxOfPoints(points));
  return { center, radius: reachOfPoints(points, undefined, mat4.translation(vec3.scale(center, -1))) };
}
