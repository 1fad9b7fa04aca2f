// Each part's geometry, as plain data that can be sent to another thread.
import { groupBy } from "../list/group-by.js";
import type { Mat4 } from "../math/mat4.js";
import * as mat4 from "../math/mat4.js";
import * as vec3 from "../math/vec3.js";
import { getOrMake } from "../memo/get-or-make.js";
import { Memos } from "../memo/memo.js";
import { Compactor, primitivesByPart } from "../mesh/compact.js";
import { type Geometry, geometryOf, type MeshGeometry, selectGeometry, surfacesOf } from "../mesh/geometry.js";
import type { Instances } from "../scene/instances.js";
import type { SceneObject } from "../scene/object.js";
import { type Part, type PartLooks, partsOf } from "../scene/parts.js";
import { IN_PLACE, isSeenIn, type Pose } from "../scene/pose.js";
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

/** The parts of a scene that have triangles, without their lines and points. */
export type Model = readonly PartShape[];

/** As the scene is posed now. */
export const modelOf = (scene: Scene): Model => surfacesAmong(shapesOf(partsOf(scene)));

/** Only the parts that a view shows, each where it shows it. */
export function shownModelOf(scene: Scene, pose: Pose, looks: PartLooks | undefined): Model {
  const isShown = ({ index, pieces }: Part): boolean =>
    !looks?.get(index)?.hidden && pieces.some(({ object }) => isSeenIn(pose, object));
  return surfacesAmong(shapesOf(partsOf(scene).filter(isShown), pose, looks));
}

const surfacesAmong = (shapes: readonly PartShape[]): Model =>
  shapes.filter(({ triangles }) => triangles > 0).map((shape) => ({ ...shape, pieces: surfacesOf(shape.pieces) }));

export function shapesOf(parts: readonly Part[], pose = IN_PLACE, looks?: PartLooks): PartShape[] {
  const geometries = new Map<Geometry | SceneObject, MeshGeometry>();
  return parts.map(({ index, name, assemblies, triangles, pieces }) => ({
    index,
    name,
    assemblies: assemblies.map((assembly) => assembly.name),
    triangles,
    pieces: pieces.map(({ object, within }) => {
      const mesh = pose.meshOf(object);
      // Parts within one geometry are put together again, which must not make one of two objects on the same spot.
      const geometry = getOrMake(geometries, within === undefined ? mesh : object, () => geometryOf(mesh));
      const offset = looks?.get(index)?.offset ?? vec3.ZERO;
      return { mesh: geometry, within, place: mat4.thenMoved(pose.worldOf(object).matrix, offset) };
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
