// Each part's triangles, by way of plain data that can be sent to another thread.
import type { Mat4 } from "../../math/mat4.js";
import * as mat4 from "../../math/mat4.js";
import type { Vec3 } from "../../math/vec3.js";
import { Memos } from "../../memo/memo.js";
import { Compactor, primitivesByPart } from "../../mesh/compact.js";
import { type Geometry, geometryOf, type MeshGeometry, selectGeometry, surfacesOf } from "../../mesh/geometry.js";
import type { Instances } from "../../scene/instances.js";
import { partsOf } from "../../scene/parts.js";
import type { Scene } from "../../scene/scene.js";

export interface PartShape {
  readonly index: number;
  /** One without a name goes by its number. */
  readonly name: string;
  readonly triangles: number;
  /** Each is a mesh, or one part within it. */
  readonly pieces: readonly { readonly mesh: MeshGeometry; readonly within?: number; readonly place: Mat4 }[];
}

/** Of the parts that have triangles, as the scene is posed now. */
export function shapesOf(scene: Scene): PartShape[] {
  const geometries = new Map<Geometry, MeshGeometry>();
  return partsOf(scene)
    .filter(({ triangles }) => triangles > 0)
    .map(({ index, name, triangles, pieces }) => ({
      index,
      triangles,
      name: name || `part ${index + 1}`,
      pieces: surfacesOf(
        pieces.map(({ object: { mesh, world }, within }) => {
          const geometry = geometries.get(mesh) ?? geometryOf(mesh);
          geometries.set(mesh, geometry);
          return { mesh: geometry, within, place: world.matrix };
        }),
      ),
    }));
}

/** A point near the model, for its parts' surfaces to share. */
export const originOf = ([{ pieces }]: readonly PartShape[]): Vec3 =>
  mat4.transformPoint(pieces[0].place, pieces[0].mesh.origin);

/** By the array of parts, since on another thread each piece may have a copy of the mesh round the same arrays. */
const splits = new Memos<Uint32Array, MeshGeometry[]>();

export const instancesOfShape = ({ pieces }: PartShape): Instances[] =>
  pieces.map(({ mesh, within, place }) => ({
    mesh:
      within === undefined || !mesh.parts
        ? mesh
        : splits.of(mesh.parts, [mesh.positions], () => splitByPart(mesh))[within],
    places: [place],
  }));

function splitByPart(mesh: MeshGeometry): MeshGeometry[] {
  const { parts } = mesh;
  const count = 1 + (parts?.reduce((most, part) => Math.max(most, part), 0) ?? 0);
  if (!parts || count === 1) return [mesh];
  const compactor = new Compactor();
  return primitivesByPart(parts, count).map((triangles) => selectGeometry(mesh, triangles, compactor));
}
