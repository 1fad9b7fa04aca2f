import type { Mat4 } from "../math/mat4.js";
import * as mat4 from "../math/mat4.js";
import type { Vec3 } from "../math/vec3.js";
import * as vec3 from "../math/vec3.js";
import { type Edges, findEdges, nextCorner, SEAM_TOLERANCE } from "../mesh/edges.js";
import { enclosedVolume } from "../mesh/measure.js";
import { Mesh } from "../mesh/mesh.js";
import { weldPoints } from "../mesh/weld.js";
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

/** No real solid is split among meshes along more edges than this, so past it they are taken to be open. */
const MOST_SEAM_EDGES = 2_000_000;

/** Undefined unless the scene's triangles are watertight. Parts that overlap each count in full. */
export function volumeOf(scene: Scene): number | undefined {
  const surfaces = findSurfaces(scene);
  const open = surfaces.filter(({ edges }) => edges.open.length > 0);
  if (surfaces.length === 0 || findHoles(open, 1).length > 0) return undefined;
  const solids = surfaces.filter(({ edges }) => edges.open.length === 0);
  if (open.length > 0) {
    const mesh = join(open);
    solids.push({ mesh, edges: findEdges(mesh), places: [mat4.IDENTITY] });
  }
  return solids.reduce((sum, { mesh, edges, places }) => {
    const growth = places.reduce((total, matrix) => total + Math.abs(mat4.determinant(matrix)), 0);
    return sum + growth * enclosedVolume(mesh, edges);
  }, 0);
}

/** As the scene is posed now. Past `most` edges of a kind, the rest are left out. */
export function findFaultyEdges(scene: Scene, most = 200_000): FaultyEdges {
  const surfaces = findSurfaces(scene);
  return { open: findHoles(surfaces, most), nonManifold: toPoints(placeEdges(surfaces, "crowded", most)) };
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

function findSurfaces(scene: Scene): Surface[] {
  return [...placesByMesh(scene)]
    .filter(([mesh]) => mesh.primitive === "triangles" && mesh.count > 0)
    .map(([mesh, places]) => ({ mesh, places, edges: findEdges(mesh) }));
}

/** Open edges, less those where two meshes meet, since a solid is often split by material. */
function findHoles(surfaces: readonly Surface[], most: number): Vec3[] {
  const open = surfaces.filter(({ edges }) => edges.open.length > 0);
  const instances = open.reduce((sum, { places }) => sum + places.length, 0);
  if (instances < 2 || countEdges(open, "open") > MOST_SEAM_EDGES) return toPoints(placeEdges(open, "open", most));
  const ends = placeEdges(open, "open", MOST_SEAM_EDGES);
  const radii = open.flatMap(({ mesh, places }) => places.map((matrix) => mesh.radius * mat4.maxStretch(matrix)));
  const twins = weldPoints(ends, SEAM_TOLERANCE * radii.reduce((a, b) => Math.max(a, b)));
  const unpaired = new Set<number>();
  for (let end = 0; end < twins.length; end += 2) {
    const key = Math.min(twins[end], twins[end + 1]) * twins.length + Math.max(twins[end], twins[end + 1]);
    if (twins[end] !== twins[end + 1] && !unpaired.delete(key)) unpaired.add(key);
  }
  const endsOf = (key: number): Vec3[] => [
    vec3.at(ends, Math.floor(key / twins.length)),
    vec3.at(ends, key % twins.length),
  ];
  return [...unpaired].slice(0, most).flatMap(endsOf);
}

const countEdges = (surfaces: readonly Surface[], kind: "open" | "crowded"): number =>
  surfaces.reduce((sum, { edges, places }) => sum + edges[kind].length * places.length, 0);

/** The ends of up to `most` edges, in world space. */
function placeEdges(surfaces: readonly Surface[], kind: "open" | "crowded", most: number): Float64Array {
  const ends = new Float64Array(6 * Math.min(most, countEdges(surfaces, kind)));
  let at = 0;
  for (const { mesh, edges, places } of surfaces) {
    for (const matrix of places) {
      for (const edge of edges[kind]) {
        if (at === ends.length) return ends;
        ends.set(mat4.transformPoint(matrix, mesh.vertex(edges.corners[edge])), at);
        ends.set(mat4.transformPoint(matrix, mesh.vertex(edges.corners[nextCorner(edge)])), at + 3);
        at += 6;
      }
    }
  }
  return ends;
}

const toPoints = (values: Float64Array): Vec3[] =>
  Array.from({ length: values.length / 3 }, (_, at) => vec3.at(values, at));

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
