import { type Box, boxOfPoints, centerOf, reachOfPoints } from "../math/bounds.js";
import type { Mat4 } from "../math/mat4.js";
import * as mat4 from "../math/mat4.js";
import type { Vec3 } from "../math/vec3.js";
import * as vec3 from "../math/vec3.js";

export type Primitive = "triangles" | "lines" | "points";

export const CORNERS: Readonly<Record<Primitive, number>> = { triangles: 3, lines: 2, points: 1 };

/** Values at corners. With `indices`, one a corner, it is indexed apart from the positions, as in OBJ. */
export interface Attribute<Values> {
  readonly values: Values;
  readonly indices?: Uint32Array;
}

/** What a mesh is made from. The mesh keeps these arrays, and trusts that indices are in range and numbers finite. */
export interface MeshData {
  /** Triangles by default. */
  readonly primitive?: Primitive;
  /** x, y, z of each vertex. */
  readonly positions: ArrayLike<number>;
  /** The vertex at each corner; without them, the vertices in order. */
  readonly indices?: Uint32Array;
  /** x, y, z, of any length. Where a normal is zero or there are none, one is computed. */
  readonly normals?: Attribute<Float32Array>;
  readonly uvs?: Attribute<Float32Array>;
  /** For textures whose `uvSet` is 1. */
  readonly secondUvs?: Attribute<Float32Array>;
  /** For normal maps, as glTF has them: x, y, z along u, and the sign of the bitangent. Without them, each triangle's own. */
  readonly tangents?: Attribute<Float32Array>;
  /** sRGB bytes: red, green, blue, alpha. */
  readonly colors?: Attribute<Uint8Array>;
  /** For each primitive, which of its object's materials it has; the first by default. */
  readonly materialIndices?: Uint32Array;
  /** Where a file keeps several named parts in one mesh: their names, and for each primitive which of them it is in. */
  readonly parts?: { readonly names: readonly string[]; readonly indices: Uint32Array };
  /** For each triangle, bit n is set if the edge from corner n to the next lies inside a polygon. */
  readonly diagonals?: Uint8Array;
  /** For each triangle, a bit mask. Computed normals blend between triangles that share a bit, at any angle. */
  readonly smoothingGroups?: Uint32Array;
  /** Without smoothing groups, computed normals blend across edges that bend less than this, in radians. 0 is flat. */
  readonly creaseAngle?: number;
  /** Known to be closed and to face outwards, so that no back face shows from outside. */
  readonly solid?: boolean;
  /** Further numbers, one a vertex, that a model can be coloured by. */
  readonly properties?: ReadonlyMap<string, ArrayLike<number>>;
}

/** Immutable indexed geometry. */
export class Mesh {
  readonly primitive: Primitive;
  /** Relative to `origin`, so that float32 keeps the detail of a model far from zero. */
  readonly positions: Float32Array;
  /** The centre of `bounds`. */
  readonly origin: Vec3;
  readonly indices: Uint32Array;
  readonly attributes: Omit<MeshData, "primitive" | "positions" | "indices">;
  /** Around the vertices that are in use. */
  readonly bounds: Box;
  /** The distance from `origin` to the farthest vertex in use. */
  readonly radius: number;
  /** 1 for each vertex that some primitive uses. */
  readonly used: Uint8Array;

  /** `rest` is the mesh that this one is a pose of; see `deformed`. */
  constructor(
    { primitive = "triangles", positions, indices, ...attributes }: MeshData,
    readonly rest?: Mesh,
  ) {
    const vertexCount = Math.floor(positions.length / 3);
    this.primitive = primitive;
    this.indices = indices ?? sequence(vertexCount - (vertexCount % CORNERS[primitive]));
    this.attributes = attributes;
    this.used = rest?.used ?? markUsed(this.indices, vertexCount);
    this.bounds = boxOfPoints(positions, this.used);
    this.origin = centerOf(this.bounds);
    this.positions = new Float32Array(3 * vertexCount);
    this.radius = recenter(positions, this.origin, this.used, this.positions);
  }

  get vertexCount(): number {
    return this.used.length;
  }

  /** How many triangles, lines or points it has. */
  get count(): number {
    return this.indices.length / CORNERS[this.primitive];
  }

  vertex(index: number): Vec3 {
    return vec3.add(this.origin, vec3.at(this.positions, index));
  }

  /** The same mesh with its vertices moved. The renderer reuses its clusters, so this is cheap enough for each frame. */
  deformed(positions: ArrayLike<number>, normals?: Float32Array): Mesh {
    const { primitive, indices, attributes } = this;
    const moved = normals && { values: normals, indices: attributes.normals?.indices };
    const data = { ...attributes, primitive, indices, positions, normals: moved ?? attributes.normals, solid: false };
    return new Mesh(data, this.rest ?? this);
  }

  /** The exact box of the vertices after a transform. */
  boundsAfter(matrix: Mat4): Box {
    if (matrix === mat4.IDENTITY) return this.bounds;
    return boxOfPoints(this.positions, this.used, mat4.multiply(matrix, mat4.translation(this.origin)));
  }

  /** How far from `center` the farthest vertex lies after a transform. */
  reachAfter(matrix: Mat4, center: Vec3): number {
    if (matrix === mat4.IDENTITY && vec3.equals(center, this.origin)) return this.radius;
    const centered = mat4.multiply(mat4.translation(vec3.scale(center, -1)), matrix, mat4.translation(this.origin));
    return reachOfPoints(this.positions, this.used, centered);
  }
}

/** 0, 1, 2 and so on. */
export function sequence(length: number): Uint32Array {
  const indices = new Uint32Array(length);
  for (let index = 0; index < length; index++) indices[index] = index;
  return indices;
}

function markUsed(indices: Uint32Array, vertexCount: number): Uint8Array {
  const used = new Uint8Array(vertexCount);
  for (let corner = 0; corner < indices.length; corner++) used[indices[corner]] = 1;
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
  }
  return Math.sqrt(farthest);
}
