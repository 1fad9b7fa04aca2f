import type { Color } from "../image/color.js";
import type { Vec4 } from "../math/vec4.js";

export type Primitive = "triangles" | "lines" | "points";

export const CORNERS: Readonly<Record<Primitive, number>> = { triangles: 3, lines: 2, points: 1 };

/** Values at corners. With `indices`, one a corner, it is indexed apart from the positions, as in OBJ. */
export interface Attribute<Values> {
  readonly values: Values;
  readonly indices?: Uint32Array;
}

/** What one value of a property stands for. */
export interface PointClass {
  readonly value: number;
  readonly name: string;
  readonly color: Color;
}

/** Triangles in a plane, wound either way. */
export interface InteriorCut {
  /** x, y and z of each corner. */
  readonly positions: Float64Array;
  readonly properties: ReadonlyMap<string, Float32Array>;
}

/** The values within a solid. */
export interface Interior {
  valuesOf(property: string): ArrayLike<number> | undefined;
  slice(plane: Vec4): InteriorCut;
}

/** What a mesh is made from. The mesh keeps these arrays, so they must not change afterwards. */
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
  /** For facets of a curved surface: x, y, z from the middle of the edge that each corner starts, to that surface. */
  readonly bulges?: Float32Array;
  /** For each triangle, a bit mask. Computed normals blend between triangles that share a bit, at any angle. */
  readonly smoothingGroups?: Uint32Array;
  /** Without smoothing groups, computed normals blend across edges that bend less than this, in radians. 0 is flat. */
  readonly creaseAngle?: number;
  /** Known to be closed and to face outwards, so that no back face shows from outside. */
  readonly solid?: boolean;
  /** The colours stand in for lighting, which lines lack, and so stay under a tint or a colour scale. */
  readonly colorsAreShades?: boolean;
  /**
   * For a print's lines: the width of the widest bead. Each colour is then a shade, a bead's width and its height, as
   * `BEAD_STEPS` describes.
   */
  readonly widestBead?: number;
  /** Its `diagonals` are the edges within the faces of an exact shape, some of which are curved. */
  readonly hasCurvedFaces?: boolean;
  /** Further numbers, one a vertex, that a model can be coloured by. */
  readonly properties?: ReadonlyMap<string, ArrayLike<number>>;
  /** For each property whose values are classes from 0 to 255 and not amounts, the classes that occur. */
  readonly classes?: ReadonlyMap<string, readonly PointClass[]>;
  /** For the outside of a simulation's grid. A section shows its values. */
  readonly interior?: Interior;
}

/** Some of a property's values, and perhaps a 1 for each that is in use. */
export type PropertyValues = readonly [values: ArrayLike<number>, used?: Uint8Array];

/** Mesh data with its defaults filled in. */
export interface IndexedData extends MeshData {
  readonly primitive: Primitive;
  readonly indices: Uint32Array;
}

/** 0, 1, 2 and so on. */
export function sequence(length: number): Uint32Array {
  const indices = new Uint32Array(length);
  for (let index = 0; index < length; index++) indices[index] = index;
  return indices;
}
