// The flat faces that close the bodies which a section cuts. They are plain meshes, so every mode, shadow and ray sees them.

import type { Mat4 } from "../../math/mat4.js";
import * as mat4 from "../../math/mat4.js";
import type { Vec2 } from "../../math/vec2.js";
import * as vec3 from "../../math/vec3.js";
import type { Vec4 } from "../../math/vec4.js";
import * as vec4 from "../../math/vec4.js";
import { triangleOf } from "../../mesh/edges.js";
import type { Material } from "../../mesh/material.js";
import { Mesh } from "../../mesh/mesh.js";
import type { Interior, MeshData } from "../../mesh/mesh-data.js";
import { SceneObject } from "../../scene/object.js";
import type { PartLooks } from "../../scene/parts.js";
import { type Part, partAt } from "../../scene/parts.js";
import type { Pose } from "../../scene/pose.js";
import type { Scene } from "../../scene/scene.js";
import { shownExtent } from "../../scene/shown-extent.js";
import { finishSteps, type Steps } from "../../threads/steps.js";
import { CapMaterials, type MeshCorner } from "./cap-material.js";
import { closedShellsOf } from "./closed-shells.js";
import { GroupBoxes, surfaceGroupsOf } from "./groups.js";
import { cutShell } from "./loops.js";
import { type FlatContour, fillCuts } from "./regions.js";

/** The cut faces of some parts that have one material. It is in no scene. */
export class Cap extends SceneObject<Mesh> {
  /** `parts` has the part that each triangle closes. */
  constructor(
    mesh: Mesh,
    material: Material,
    readonly parts: readonly (Part | undefined)[],
  ) {
    super(mesh, material);
  }
}

/** Where the plane cuts one solid and its cavities. */
interface SolidCut {
  /** In the plane's own x and y. */
  readonly contours: FlatContour[];
  readonly part: Part | undefined;
  readonly material: Material;
}

/** Triangles, by the plane's own x and y of their corners. */
interface CutFaces {
  readonly points: number[];
  readonly parts: (Part | undefined)[];
  readonly properties?: MeshData["properties"];
}

/** In a radius of the scene. */
const STRIPES = 7;
/** A cap takes no more parts once it has this many triangles, so that the lists that it is made from stay short-lived. */
const CAP_TRIANGLES = 4096;
/** A few milliseconds of work, if they are small. */
const CUTS_A_STEP = 256;

export const restMeshes = (group: readonly SceneObject<Mesh>[], pose: Pose): Mesh[] =>
  group.map((object) => pose.meshOf(object).rest ?? pose.meshOf(object));

/** What lies behind `plane`, whose normal is 1 long, is cut away. */
export const capsOf = (...given: Parameters<typeof capsInSteps>): Cap[] => finishSteps(capsInSteps(...given));

export function* capsInSteps(
  scene: Scene,
  pose: Pose,
  plane: Vec4,
  looks: PartLooks = new Map(),
  groups = new GroupBoxes(scene, pose).cutBy(plane, looks),
): Steps<Cap[]> {
  const { center, radius } = shownExtent(scene, looks).sphere;
  const normal = vec3.at(plane, 0);
  const x = vec3.perpendicular(normal);
  const axes = mat4.fromColumns(x, vec3.cross(normal, x), normal);
  const origin = vec3.addScaled(center, normal, -vec4.dot(plane, vec4.fromPoint(center)));
  const toPlane = mat4.multiply(mat4.transpose(axes), mat4.translation(vec3.scale(origin, -1)));
  const materials = new CapMaterials();
  const cuts: SolidCut[] = [];
  for (const group of groups) {
    for (const cut of cutsOf(scene, pose, group, toPlane, looks, materials)) {
      if (cuts.push(cut) % CUTS_A_STEP === 0) yield 1;
    }
  }

  const toWorld = mat4.multiply(mat4.translation(origin), axes);
  const capOf = (material: Material, faces: CutFaces): Cap =>
    new Cap(new Mesh(flatMesh(faces, toWorld, STRIPES / radius)), material, faces.parts);
  const caps: Cap[] = [];
  // Thousands of small parts may be cut, and a mesh for each would take far more memory than their triangles.
  const batches = new Map<Material, CutFaces>();
  let index = 0;
  for (const corners of fillCuts(cuts.map(({ contours }) => contours))) {
    const { part, material } = cuts[index++];
    if (index % CUTS_A_STEP === 0) yield 1;
    const batch = batches.get(material) ?? { points: [], parts: [] };
    if (corners.length > 0) batches.set(material, batch);
    for (const coordinate of corners) batch.points.push(coordinate);
    for (let at = 0; at < corners.length; at += 6) batch.parts.push(part);
    if (batch.parts.length >= CAP_TRIANGLES && batches.delete(material)) caps.push(capOf(material, batch));
  }
  const grids = surfaceGroupsOf(scene).grids;
  const ofGrids = grids.flatMap((object) => {
    const [{ interior }, part] = [pose.meshOf(object).attributes, partAt(scene, object)];
    const { hidden, tint, offset = vec3.ZERO } = looks.get(part?.index ?? -1) ?? {};
    if (!interior || hidden || !object.isShown) return [];
    const faces = cutInterior(
      interior,
      mat4.multiply(toPlane, mat4.translation(offset), pose.worldOf(object).matrix),
      part,
    );
    return faces.parts.length > 0 ? capOf(materials.of([{ object, corner: 0 }], tint), faces) : [];
  });
  return [...caps, ...Array.from(batches, ([material, faces]) => capOf(material, faces)), ...ofGrids];
}

/** A simulation's cells are cut one by one, so that the cap has the values inside them. */
function cutInterior(interior: Interior, toPlane: Mat4, part: Part | undefined): CutFaces {
  const { positions, properties } = interior.slice(mat4.pullBackPlane(toPlane, [0, 0, 1, 0]));
  const points: number[] = [];
  for (let first = 0; first < positions.length / 3; first += 3) {
    const [a, b, c] = [0, 1, 2].map((corner) => mat4.transformPoint(toPlane, vec3.at(positions, first + corner)));
    const isCounterclockwise = vec3.cross(vec3.subtract(b, a), vec3.subtract(c, a))[2] > 0;
    for (const [x, y] of isCounterclockwise ? [a, b, c] : [c, b, a]) points.push(x, y);
    // `flatMesh` will reverse the corners.
    if (isCounterclockwise) for (const values of properties.values()) values.subarray(first, first + 3).reverse();
  }
  return { points, properties, parts: Array(points.length / 6).fill(part) };
}

function partOf(scene: Scene, { object, corner }: MeshCorner): Part | undefined {
  return partAt(scene, object, object.mesh.attributes.parts?.indices[triangleOf(corner)]);
}

function cutsOf(
  scene: Scene,
  pose: Pose,
  group: readonly SceneObject<Mesh>[],
  toPlane: Mat4,
  looks: PartLooks,
  materials: CapMaterials,
): SolidCut[] {
  const { corners, shells, sourceMeshes, sourceCorners } = closedShellsOf(restMeshes(group, pose));
  const spotOf = (vertex: number): MeshCorner => ({
    object: group[sourceMeshes[vertex]],
    corner: sourceCorners[vertex],
  });
  const lookOf = (spot: MeshCorner) => looks.get(partOf(scene, spot)?.index ?? -1);
  const meshes = group.map((object) => pose.meshOf(object));
  const matrices = group.map((object, at) =>
    mat4.firstMoved(mat4.multiply(toPlane, pose.worldOf(object).matrix), meshes[at].origin),
  );
  const along = (axis: number, vertex: number): number => {
    const { positions, indices } = meshes[sourceMeshes[vertex]];
    const m = matrices[sourceMeshes[vertex]];
    const at = 3 * indices[sourceCorners[vertex]];
    return m[axis] * positions[at] + m[4 + axis] * positions[at + 1] + m[8 + axis] * positions[at + 2] + m[12 + axis];
  };
  const heights = new Float64Array(sourceCorners.length);
  for (let vertex = 0; vertex < heights.length; vertex++) heights[vertex] = along(2, vertex);
  const bySolid = new Map<number, SolidCut>();
  for (let at = 0; at < shells.length; at += 3) {
    const [own, solid] = [corners.subarray(3 * shells[at], 3 * shells[at + 1]), shells[at + 2]];
    const { offset = vec3.ZERO } = lookOf(spotOf(own[0])) ?? {};
    const [x, y, z] = mat4.transformDirection(toPlane, offset);
    const placeOf = (vertex: number): Vec2 => [along(0, vertex) + x, along(1, vertex) + y];
    const staysWithShell = (spot: MeshCorner): boolean =>
      !lookOf(spot)?.hidden && vec3.equals(lookOf(spot)?.offset ?? vec3.ZERO, offset);
    for (const { points, vertices } of cutShell(own, heights, -z, placeOf)) {
      const spots = vertices.map(spotOf);
      if (looks.size > 0 && !spots.every(staysWithShell)) continue;
      if (bySolid.get(solid)?.contours.push(points)) continue;
      const material = materials.of(spots, lookOf(spots[0])?.tint);
      bySolid.set(solid, { contours: [points], part: partOf(scene, spots[0]), material });
    }
  }
  return [...bySolid.values()];
}

/** A corner is looked for among this many of the latest vertices, which is enough for the cut of a small part. */
const RECENT_VERTICES = 16;

/** It faces what was cut away, so each triangle's corners are taken in reverse. */
function flatMesh({ points, parts, properties }: CutFaces, toWorld: Mat4, stripesPerUnit: number): MeshData {
  const indices = new Uint32Array(points.length / 2);
  // For each vertex, the first of the given corners that has it. With properties, each corner has values of its own.
  const firsts: number[] = [];
  for (let corner = 0; corner < indices.length; corner++) {
    const given = corner + 2 - 2 * (corner % 3);
    const isSame = (other: number): boolean =>
      points[2 * other] === points[2 * given] &&
      points[2 * other + 1] === points[2 * given + 1] &&
      parts[triangleOf(other)] === parts[triangleOf(given)];
    let vertex = properties ? firsts.length : Math.max(0, firsts.length - RECENT_VERTICES);
    while (vertex < firsts.length && !isSame(firsts[vertex])) vertex++;
    firsts[vertex] ??= given;
    indices[corner] = vertex;
  }
  const [positions, uvs] = [new Float64Array(3 * firsts.length), new Float32Array(2 * firsts.length)];
  const scale = stripesPerUnit * Math.SQRT1_2;
  firsts.forEach((given, vertex) => {
    const [x, y] = [points[2 * given], points[2 * given + 1]];
    // Neighbours are mostly hatched in opposite directions, so that parts of one colour can be told apart.
    const slant = (parts[triangleOf(given)]?.index ?? 0) % 2 === 0 ? 1 : -1;
    for (let axis = 0; axis < 3; axis++) {
      positions[3 * vertex + axis] = toWorld[axis] * x + toWorld[4 + axis] * y + toWorld[12 + axis];
    }
    uvs[2 * vertex] = (x + slant * y) * scale;
    uvs[2 * vertex + 1] = (y - slant * x) * scale;
  });
  return { positions, indices, uvs: { values: uvs }, properties, creaseAngle: 0 };
}
