import { wrongArgument } from "../arguments/check.js";
import { type Box, boxOfPoints, centerOf, reachOfPoints } from "../math/bounds.js";
import type { Mat4 } from "../math/mat4.js";
import * as mat4 from "../math/mat4.js";
import type { Vec3 } from "../math/vec3.js";
import * as vec3 from "../math/vec3.js";
import { areGaps, findGaps, withoutGaps } from "./gaps.js";
import type { PropertyValues } from "./mesh-data.js";
import { CORNERS, type IndexedData, type MeshData, type Primitive } from "./mesh-data.js";
import { checkRange, type MeshInput, meshDataFrom, type Numbers, posedData } from "./mesh-input.js";

export { type Attribute, CORNERS, type MeshData, type Primitive, sequence } from "./mesh-data.js";

/** Immutable indexed triangles, lines or points. */
export class Mesh {
  readonly primitive: Primitive;
  /** Relative to `origin`, so that float32 keeps the detail of a model far from zero. */
  readonly positions: Float32Array;
  /** The same in doubles, for measuring. Kept only for triangles that are tiny beside the spaces between them. */
  readonly exactPositions: Float64Array | undefined;
  /** The centre of `bounds`. */
  readonly origin: Vec3;
  readonly indices: Uint32Array;
  /** How many triangles, lines or points it has. */
  readonly count: number;
  readonly attributes: Omit<MeshData, "primitive" | "positions" | "indices">;
  /** Around the vertices that are in use. */
  readonly bounds: Box;
  /** The distance from `origin` to the farthest vertex in use. */
  readonly radius: number;
  /** 1 for each vertex that some primitive uses. */
  readonly used: Uint8Array;
  /** The mesh that this one is a pose of, where the two have the same primitives; see `deformed`. */
  readonly rest: Mesh | undefined;
  /** The vertices that are not finite, and the data as it was before the primitives that use them were left out. */
  readonly #gaps: { vertices: Uint32Array; whole: IndexedData } | undefined;
  /** For a pose, the mesh that was not made by `deformed`. */
  #original: Mesh | undefined;

  /** Primitives with a vertex that is NaN or infinite are left out. The other arguments are for this class alone. */
  constructor(input: MeshInput, rest?: Mesh, sameShapeAs?: Mesh) {
    let data = rest instanceof Mesh ? (input as IndexedData) : meshDataFrom(input);
    if (rest && !(rest instanceof Mesh)) throw wrongArgument("a Mesh's second argument", "left out", rest);
    let shape = sameShapeAs ?? measure(data, rest?.used);
    // One such vertex spoils the radius, so a clean mesh needs no search for them.
    if (!Number.isFinite(shape.radius)) {
      this.#gaps = { vertices: findGaps(data.positions, shape.used), whole: { ...data, positions: [] } };
      data = withoutGaps(data, this.#gaps.vertices);
      shape = measure(data);
      if (!Number.isFinite(shape.radius)) throw new RangeError("positions must lie within 1e38 of each other");
    }
    const { primitive, indices, positions: _, ...attributes } = data;
    this.primitive = primitive;
    this.indices = indices;
    this.count = indices.length / CORNERS[primitive];
    this.attributes = attributes;
    this.rest = this.#gaps ? undefined : rest;
    this.used = shape.used;
    this.bounds = shape.bounds;
    this.origin = shape.origin;
    this.positions = shape.positions;
    this.radius = shape.radius;
    if (!rest && primitive === "triangles" && isScattered(this)) {
      this.exactPositions = Float64Array.from(data.positions, (value, at) =>
        shape.used[Math.floor(at / 3)] ? value - shape.origin[at % 3] : 0,
      );
    }
  }

  get kind(): Primitive {
    return this.primitive;
  }

  /** A mesh stands in for itself: see `Geometry`. */
  get proxy(): Mesh {
    return this;
  }

  get subject(): Mesh {
    return this;
  }

  get asMesh(): Mesh {
    return this;
  }

  get vertexCount(): number {
    return this.used.length;
  }

  vertex(index: number): Vec3 {
    return vec3.add(this.origin, vec3.at(this.positions, index));
  }

  /** Visits those that are in use, or about a fraction of them. */
  forEachVertex(visit: (place: Vec3) => void, fraction = 1): void {
    for (let at = 0; at < this.used.length; at += 1 / fraction)
      if (this.used[Math.floor(at)]) visit(this.vertex(Math.floor(at)));
  }

  /** A grid's values are those of its inside too. */
  valuesOf(property: string): PropertyValues[] {
    const inside = this.attributes.interior?.valuesOf(property);
    return [inside ? [inside] : [this.attributes.properties?.get(property) ?? [], this.used]];
  }

  /** The same mesh with its vertices moved. The renderer reuses its clusters, so this is cheap enough for each frame. */
  deformed(positions: Numbers, normals?: Numbers): Mesh {
    const original = this.#original ?? this;
    const moved = posedData(positions, normals, this.vertexCount, this.attributes.normals?.values);
    const gaps = original.#gaps;
    // Where the pose gives a place to a vertex that had none, the primitives that were left out come back.
    const regained = gaps && !areGaps(moved.positions, gaps.vertices) ? gaps.whole : undefined;
    const data = regained ?? { ...original.attributes, primitive: original.primitive, indices: original.indices };
    const posedNormals = moved.normals && { values: moved.normals, indices: data.normals?.indices };
    const colors = this.attributes.colors?.indices ? data.colors : this.attributes.colors;
    const pose = new Mesh(
      {
        ...data,
        colors,
        positions: moved.positions,
        normals: posedNormals,
        solid: false,
        bulges: undefined,
        interior: undefined,
      },
      regained ? undefined : original,
    );
    pose.#original = original;
    return pose;
  }

  /** The same mesh with a new colour for each vertex. It too is cheap enough for each frame. */
  recolored(colors: NonNullable<MeshInput["colors"]>): Mesh {
    const { primitive, indices, positions } = this;
    const checked = meshDataFrom({ primitive, indices, positions, colors });
    const pose = new Mesh({ ...this.attributes, ...checked }, this.rest ?? this, this);
    pose.#original = this.#original ?? this;
    return pose;
  }

  /** The exact box of the vertices after a transform. */
  boundsAfter(matrix: Mat4): Box {
    if (matrix === mat4.IDENTITY) return this.bounds;
    return boxOfPoints(this.positions, this.used, mat4.firstMoved(matrix, this.origin));
  }

  /** How far from `center` the farthest vertex lies after a transform. */
  reachAfter(matrix: Mat4, center: Vec3): number {
    if (matrix === mat4.IDENTITY && vec3.equals(center, this.origin)) return this.radius;
    return reachOfPoints(this.positions, this.used, mat4.firstMoved(matrix, this.origin, vec3.scale(center, -1)));
  }
}

function measure({ positions, indices }: IndexedData, used = markUsed(indices, positions.length / 3)) {
  const bounds = boxOfPoints(positions, used);
  const origin = centerOf(bounds);
  const narrowed = new Float32Array(positions.length);
  return { used, bounds, origin, positions: narrowed, radius: recenter(positions, origin, used, narrowed) };
}

const SAMPLED_TRIANGLES = 64;

/** True if a quarter of the triangles are some fifty times smaller than those of one compact body would be. */
function isScattered({ positions, indices, count, radius }: Mesh): boolean {
  const [samples, tiny] = [Math.min(count, SAMPLED_TRIANGLES), (0.05 * radius) / Math.sqrt(count)];
  let found = 0;
  for (let sample = 0; sample < samples; sample++) {
    const at = 3 * Math.floor((sample * count) / samples);
    let size = 0;
    for (let axis = 0; axis < 3; axis++) {
      const start = positions[3 * indices[at] + axis];
      size = Math.max(
        size,
        Math.abs(positions[3 * indices[at + 1] + axis] - start),
        Math.abs(positions[3 * indices[at + 2] + axis] - start),
      );
    }
    if (size < tiny) found++;
  }
  return 4 * found > samples;
}

function markUsed(indices: Uint32Array, vertexCount: number): Uint8Array {
  const used = new Uint8Array(vertexCount);
  const last = indices.length - 1;
  // Three at a time takes half as long.
  for (let corner = 0; corner <= last; corner += 3) {
    const a = indices[corner];
    const b = indices[Math.min(last, corner + 1)];
    const c = indices[Math.min(last, corner + 2)];
    if (a >= vertexCount || b >= vertexCount || c >= vertexCount) checkRange(indices, "indices", vertexCount);
    used[a] = used[b] = used[c] = 1;
  }
  return used;
}

/** Fills `narrowed`, and returns how far from the origin its farthest vertex in use is. */
function recenter(positions: ArrayLike<number>, origin: Vec3, used: Uint8Array, narrowed: Float32Array): number {
  const center = Float64Array.from(origin);
  let farthest = 0;
  for (let vertex = 0, at = 0; vertex < used.length; vertex++, at += 3) {
    const x = Math.fround(positions[at] - center[0]);
    const y = Math.fround(positions[at + 1] - center[1]);
    const z = Math.fround(positions[at + 2] - center[2]);
    narrowed[at] = x;
    narrowed[at + 1] = y;
    narrowed[at + 2] = z;
    if (used[vertex] !== 0) farthest = Math.max(farthest, x * x + y * y + z * z);
    // Later passes go over every vertex, in use or not, and take each to have a place.
    else if (!Number.isFinite(x + y + z)) narrowed.fill(0, at, at + 3);
  }
  return Math.sqrt(farthest);
}
