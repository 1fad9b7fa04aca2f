import type { Mat4 } from "../math/mat4.js";
import * as mat4 from "../math/mat4.js";
import type { Vec3 } from "../math/vec3.js";
import * as vec3 from "../math/vec3.js";
import { type Edges, findEdges, nextCorner } from "../mesh/edges.js";
import { enclosedVolume } from "../mesh/measure.js";
import { Mesh } from "../mesh/mesh.js";
import type { Scene } from "./scene.js";

/** Edges that would trouble a slicer, in world space. Each two points are the ends of one. */
export interface FaultyEdges {
  /** The rims of holes. */
  readonly open: Vec3[];
  /** Where more than two triangles meet but nothing leaks. */
  readonly nonManifold: Vec3[];
}

/** A mesh, how its triangles join, and everywhere that it is placed. */
interface Surface {
  readonly mesh: Mesh;
  readonly edges: Edges;
  readonly places: readonly Mat4[];
}

/** Undefined unless the scene's triangles are watertight. Parts that overlap each count in full. */
export function volumeOf(scene: Scene): number | undefined {
  const surfaces = findSurfaces(scene);
  if (surfaces.length === 0 || surfaces.some(({ edges }) => edges.open.length > 0)) return undefined;
  return surfaces.reduce((sum, { mesh, edges, places }) => {
    const growth = places.reduce((total, matrix) => total + Math.abs(mat4.determinant(matrix)), 0);
    return sum + growth * enclosedVolume(mesh, edges);
  }, 0);
}

/** As the scene is posed now. Past `most` edges of a kind, the rest are left out. */
export function findFaultyEdges(scene: Scene, most = 200_000): FaultyEdges {
  const faults: FaultyEdges = { open: [], nonManifold: [] };
  for (const { mesh, edges, places } of findSurfaces(scene)) {
    for (const matrix of places) {
      const place = (corner: number): Vec3 => mat4.transformPoint(matrix, mesh.vertex(edges.corners[corner]));
      const add = (points: Vec3[], found: readonly number[]): void => {
        for (const edge of found.slice(0, most - points.length / 2)) points.push(place(edge), place(nextCorner(edge)));
      };
      add(faults.open, edges.open);
      add(faults.nonManifold, edges.crowded);
    }
  }
  return faults;
}

/** Each distinct mesh of the scene, with the world matrix of each of its instances. */
export function placesByMesh(scene: Scene): Map<Mesh, Mat4[]> {
  const places = new Map<Mesh, Mat4[]>();
  for (const { mesh, world } of scene.objects) {
    if (!places.has(mesh)) places.set(mesh, []);
    places.get(mesh)?.push(world.matrix);
  }
  return places;
}

/** Closed meshes stand alone. Open ones are taken together, since a solid is often split by material. */
function findSurfaces(scene: Scene): Surface[] {
  const surfaces = [...placesByMesh(scene)]
    .filter(([mesh]) => mesh.primitive === "triangles" && mesh.count > 0)
    .map(([mesh, places]) => ({ mesh, places, edges: findEdges(mesh) }));
  const open = surfaces.filter(({ edges }) => edges.open.length > 0);
  if (open.reduce((count, { places }) => count + places.length, 0) < 2) return surfaces;
  const mesh = join(open);
  const closed = surfaces.filter(({ edges }) => edges.open.length === 0);
  return [...closed, { mesh, edges: findEdges(mesh), places: [mat4.IDENTITY] }];
}

/** One mesh, in world space. */
function join(surfaces: readonly Surface[]): Mesh {
  const parts = surfaces.flatMap(({ mesh, places }) => {
    const compact = withoutUnusedVertices(mesh);
    return places.map((place) => ({ ...compact, matrix: mat4.multiply(place, mat4.translation(mesh.origin)) }));
  });
  const positions = new Float64Array(parts.reduce((sum, { points }) => sum + points.length, 0));
  const indices = new Uint32Array(parts.reduce((sum, { corners }) => sum + corners.length, 0));
  let [firstVertex, firstCorner] = [0, 0];
  for (const { points, corners, matrix } of parts) {
    for (let vertex = 0; vertex < points.length / 3; vertex++) {
      positions.set(mat4.transformPoint(matrix, vec3.at(points, vertex)), 3 * (firstVertex + vertex));
    }
    const mirrored = mat4.determinant(matrix) < 0;
    for (let at = 0; at < corners.length; at++) {
      indices[firstCorner + at] = firstVertex + corners[mirrored ? corners.length - 1 - at : at];
    }
    firstVertex += points.length / 3;
    firstCorner += corners.length;
  }
  return new Mesh({ positions, indices });
}

function withoutUnusedVertices({ positions, indices, used }: Mesh): { points: Float32Array; corners: Uint32Array } {
  const points = new Float32Array(positions.length);
  const renumbered = new Uint32Array(used.length);
  let count = 0;
  for (let vertex = 0; vertex < used.length; vertex++) {
    if (!used[vertex]) continue;
    for (let axis = 0; axis < 3; axis++) points[3 * count + axis] = positions[3 * vertex + axis];
    renumbered[vertex] = count++;
  }
  return { points: points.subarray(0, 3 * count), corners: indices.map((vertex) => renumbered[vertex]) };
}
