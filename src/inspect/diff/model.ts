// One version of a model as plain data, which says what part each triangle is in.
import type { Mat4 } from "../../math/mat4.js";
import * as mat4 from "../../math/mat4.js";
import { type Geometry, geometryOf, type MeshGeometry } from "../../mesh/geometry.js";
import type { Instances } from "../../scene/instances.js";
import { partAt, partsOf } from "../../scene/parts.js";
import type { Scene } from "../../scene/scene.js";

export interface PartName {
  /** Empty if the file gives none. */
  readonly name: string;
  /** The names of the groups that it lies in, outermost first. */
  readonly assemblies: readonly string[];
}

export interface ModelMesh extends Instances {
  /** For each place: the model's part for each of the mesh's own, or the one part that all of it is in. */
  readonly owners: readonly (readonly number[])[];
}

export interface Model {
  readonly parts: readonly PartName[];
  readonly meshes: readonly ModelMesh[];
}

export const NO_MODEL: Model = { parts: [], meshes: [] };

/** Only triangles are compared. */
export function modelOf(scene: Scene): Model {
  const meshes = new Map<Geometry, { mesh: MeshGeometry; places: Mat4[]; owners: number[][] }>();
  for (const object of scene.surfaces) {
    const entry = meshes.get(object.mesh) ?? { mesh: geometryOf(object.mesh), places: [], owners: [] };
    meshes.set(object.mesh, entry);
    const names = object.mesh.attributes.parts?.names ?? [""];
    entry.places.push(object.world.matrix);
    entry.owners.push(names.map((_, within) => partAt(scene, object, within)?.index ?? 0));
  }
  const parts = partsOf(scene).map(({ name, assemblies }) => ({
    name,
    assemblies: assemblies.map((assembly) => assembly.name),
  }));
  return { parts, meshes: [...meshes.values()] };
}

export const transformed = ({ parts, meshes }: Model, matrix: Mat4): Model => ({
  parts,
  meshes: meshes.map((each) => ({ ...each, places: each.places.map((place) => mat4.multiply(matrix, place)) })),
});
