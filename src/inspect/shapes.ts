// Each part's geometry, as plain data that can be sent to another thread.
import { groupBy } from "../list/group-by.js";
import type { Mat4 } from "../math/mat4.js";
import * as mat4 from "../math/mat4.js";
import { getOrMake } from "../memo/get-or-make.js";
import { Memos } from "../memo/memo.js";
import { Compactor, primitivesByPart } from "../mesh/compact.js";
import { type Geometry, geometryOf, type MeshGeometry, selectGeometry, surfacesOf } from "../mesh/geometry.js";
import type { Instances } from "../scene/instances.js";
import { type Part, partsOf } from "../scene/parts.js";
import type { Scene } from "../scene/scene.js";

export interface PartName {
  /** Empty if the file gives none. */
  readonly name: string;
  /** The names of the groups that it lies in, outermost first. */
  readonly assemblies: readonly string[];
}

export interface PartShape extends PartName, Pick<Part, "index" | "triangles"> {
  /** Each is a mesh, or one part within it. That is picked out by whoever measures, since it takes time too. */
  readonly pieces: readonly { readonly mesh: MeshGeometry; readonly within?: number; readonly place: Mat4 }[];
}

/** The parts of a scene that have triangles. */
export type Model = readonly PartShape[];

/** As the scene is posed now, and without its lines and points. */
export function modelOf(scene: Scene): Model {
  const shapes = shapesOf(partsOf(scene).filter(({ triangles }) => triangles > 0));
  return shapes.map((shape) => ({ ...shape, pieces: surfacesOf(shape.pieces) }));
}

export function shapesOf(parts: readonly Part[]): PartShape[] {
  const geometries = new Map<Geometry, MeshGeometry>();
  return parts.map(({ index, name, assemblies, triangles, pieces }) => ({
    index,
    name,
    assemblies: assemblies.map((assembly) => assembly.name),
    triangles,
    pieces: pieces.map(({ object: { mesh, world }, within }) => {
      const geometry = getOrMake(geometries, mesh, () => geometryOf(mesh));
      return { mesh: geometry, within, place: world.matrix };
    }),
  }));
}

/** One without a name goes by its number. */
export const labelOfPart = ({ name }: PartName, index: number): string => name || `part ${index + 1}`;

export const movedModel = (model: Model, matrix: Mat4): Model =>
  model.map((shape) => ({
    ...shape,
    pieces: shape.pieces.map((piece) => ({ ...piece, place: mat4.multiply(matrix, piece.place) })),
  }));

/** Parts that are within one mesh stay together. */
export function instancesOfShapes(shapes: readonly PartShape[]): Instances[] {
  const pieces = shapes.flatMap((shape) => shape.pieces);
  const copies = [...groupBy(pieces, ({ mesh }) => mesh)].flatMap(([mesh, own]) => {
    if (!mesh.parts) return own;
    const byPlace = [...groupBy(own, ({ place }) => place.join()).values()];
    return byPlace.map((some) => ({
      mesh: subsetOf(mesh, new Set(some.map(({ within }) => within))),
      place: some[0].place,
    }));
  });
  return [...groupBy(copies, ({ mesh }) => mesh)].map(([mesh, alike]) => ({
    mesh,
    places: alike.map(({ place }) => place),
  }));
}

const compactor = new Compactor();
const partLists = new Memos<Uint32Array, Uint32Array[]>();

function subsetOf(mesh: MeshGeometry, chosen: ReadonlySet<number | undefined>): MeshGeometry {
  const { parts = new Uint32Array() } = mesh;
  const lists = partLists.of(parts, [], () =>
    primitivesByPart(parts, 1 + parts.reduce((most, part) => Math.max(most, part), 0)),
  );
  const own = [...chosen].map((within = 0) => lists[within]);
  if (own.reduce((sum, { length }) => sum + length, 0) === parts.length) return mesh;
  const kept = own.length === 1 ? own[0] : Uint32Array.from(own.flatMap((list) => [...list])).sort();
  return selectGeometry(mesh, kept, compactor);
}
