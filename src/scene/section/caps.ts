// The flat faces that close the bodies which a section cuts. They are plain meshes, so every mode, shadow and ray sees them.
import type { Color } from "../../image/color.js";
import type { Mat4 } from "../../math/mat4.js";
import * as mat4 from "../../math/mat4.js";
import type { Vec3 } from "../../math/vec3.js";
import * as vec3 from "../../math/vec3.js";
import type { Vec4 } from "../../math/vec4.js";
import * as vec4 from "../../math/vec4.js";
import { triangleOf } from "../../mesh/edges.js";
import { Mesh } from "../../mesh/mesh.js";
import { SceneObject } from "../object.js";
import { type Part, partAt } from "../parts.js";
import type { Pose } from "../pose.js";
import type { Scene } from "../scene.js";
import { shownExtent } from "../shown-extent.js";
import { type Body, bodiesOf } from "./bodies.js";
import { capMaterial, type Spot } from "./cap-material.js";
import { cutShell } from "./loops.js";
import { fillRegions, type Ring, regionsOf } from "./regions.js";

/** By the index of a part. */
export type PartLooks = ReadonlyMap<
  number,
  { readonly hidden?: boolean; readonly tint?: Color; readonly offset?: Vec3 }
>;

/** It is in no scene. */
export class Cap extends SceneObject<Mesh> {
  part: Part | undefined;
}

interface Rim extends Ring {
  readonly spots: readonly Spot[];
}

/** In a radius of the scene. */
const STRIPES = 7;
/** Rounding can put a vertex just outside its mesh's box. */
const BOX_MARGIN = 1.001;

/** The surfaces of a scene, in groups that are one part or one file's worth of parts. */
function surfaceGroups(scene: Scene): SceneObject<Mesh>[][] {
  const groups = new Map<unknown, SceneObject<Mesh>[]>();
  for (const object of scene.surfaces) {
    if (object.mesh.count === 0) continue;
    if (!groups.get(object.partOf)?.push(object)) groups.set(object.partOf, [object]);
  }
  return [...groups.values()];
}

export const restMeshes = (group: readonly SceneObject<Mesh>[], pose: Pose): Mesh[] =>
  group.map((object) => pose.meshOf(object).rest ?? pose.meshOf(object));

/** The groups that a plane may cut, going by their boxes. Its normal is 1 long. */
export function cutGroups(scene: Scene, pose: Pose, plane: Vec4, looks: PartLooks = new Map()): SceneObject<Mesh>[][] {
  const liftOf = (part: Part | undefined): number =>
    vec3.dot(vec3.at(plane, 0), looks.get(part?.index ?? -1)?.offset ?? vec3.ZERO);
  return surfaceGroups(scene).filter((group) => {
    let [lowest, highest] = [Infinity, -Infinity];
    for (const object of group) {
      const { origin, bounds, attributes } = pose.meshOf(object);
      // Each of its parts may have been moved elsewhere.
      if (looks.size > 0 && attributes.parts) return true;
      const own = mat4.pullBackPlane(pose.worldOf(object).matrix, plane);
      let [height, reach] = [own[3] + (looks.size > 0 ? liftOf(partAt(scene, object)) : 0), 0];
      for (let axis = 0; axis < 3; axis++) {
        height += own[axis] * origin[axis];
        reach += Math.abs(own[axis]) * (bounds.max[axis] - origin[axis]) * BOX_MARGIN;
      }
      lowest = Math.min(lowest, height - reach);
      highest = Math.max(highest, height + reach);
    }
    return lowest <= 0 && highest >= 0;
  });
}

/** What lies behind `plane`, whose normal is 1 long, is cut away. */
export function capsOf(scene: Scene, pose: Pose, plane: Vec4, looks: PartLooks = new Map()): Cap[] {
  const { center, radius } = shownExtent(scene, looks).sphere;
  const normal = vec3.at(plane, 0);
  const x = vec3.perpendicular(normal);
  const axes = mat4.fromColumns(x, vec3.cross(normal, x), normal);
  const origin = vec3.addScaled(center, normal, -vec4.dot(plane, vec4.fromPoint(center)));
  const toPlane = mat4.multiply(mat4.transpose(axes), mat4.translation(vec3.scale(origin, -1)));
  const regions = cutGroups(scene, pose, plane, looks).flatMap((group) =>
    bodiesOf(restMeshes(group, pose)).flatMap((body) => regionsOf(rimsOf(scene, pose, group, body, toPlane, looks))),
  );

  const byPart = new Map<Part | undefined, Map<unknown, { spots: readonly Spot[]; corners: number[][] }>>();
  fillRegions(regions).forEach((corners, index) => {
    const { spots, shell } = regions[index].outline.ring;
    const part = partOf(scene, spots[0]);
    const shells = byPart.get(part) ?? new Map();
    byPart.set(part, shells);
    // Shells of one part share a cap, unless their colours may differ.
    const { materials, mesh } = spots[0].object;
    const key = materials.length > 1 || mesh.attributes.colors ? shell : spots[0].object;
    if (!shells.get(key)?.corners.push(corners)) shells.set(key, { spots, corners: [corners] });
  });
  return [...byPart].flatMap(([part, shells]) =>
    [...shells.values()].flatMap(({ spots, corners }) => {
      // Neighbours are mostly hatched in opposite directions, so that parts of one colour can be told apart.
      const slant = (part?.index ?? 0) % 2 === 0 ? 1 : -1;
      const mesh = flatMesh(corners.flat(), mat4.multiply(mat4.translation(origin), axes), slant, STRIPES / radius);
      if (mesh.count === 0) return [];
      return [Object.assign(new Cap(mesh, capMaterial(spots, looks.get(part?.index ?? -1)?.tint)), { part })];
    }),
  );
}

function partOf(scene: Scene, { object, corner }: Spot): Part | undefined {
  return partAt(scene, object, object.mesh.attributes.parts?.indices[triangleOf(corner)]);
}

function rimsOf(
  scene: Scene,
  pose: Pose,
  group: readonly SceneObject<Mesh>[],
  body: Body,
  toPlane: Mat4,
  looks: PartLooks,
): Rim[] {
  const spotOf = (vertex: number): Spot => ({ object: group[body.meshes[vertex]], corner: body.corners[vertex] });
  const lookOf = (spot: Spot) => looks.get(partOf(scene, spot)?.index ?? -1);
  const meshes = group.map((object) => pose.meshOf(object));
  const toPlaneWhenMovedBy = (offset: Vec3): Mat4[] =>
    group.map((object, at) =>
      mat4.multiply(
        mat4.multiply(toPlane, mat4.translation(offset)),
        pose.worldOf(object).matrix,
        mat4.translation(meshes[at].origin),
      ),
    );
  return body.shells.flatMap((shell, index) => {
    const { offset = vec3.ZERO } = lookOf(spotOf(shell[0])) ?? {};
    const matrices = toPlaneWhenMovedBy(offset);
    const along = (axis: number, vertex: number): number => coordinateOf(meshes, matrices, body, vertex, axis);
    const staysWithShell = (spot: Spot): boolean =>
      !lookOf(spot)?.hidden && vec3.equals(lookOf(spot)?.offset ?? vec3.ZERO, offset);
    return cutShell(shell, heightsOf(meshes, matrices, body, shell), (vertex) => [along(0, vertex), along(1, vertex)])
      .map(({ points, vertices }) => ({ points, spots: vertices.map(spotOf), shell: body.shells[index] }))
      .filter(({ spots }) => looks.size === 0 || spots.every(staysWithShell));
  });
}

/** In the plane's space, to which `matrices` take each of the meshes. */
function coordinateOf(meshes: readonly Mesh[], matrices: readonly Mat4[], body: Body, vertex: number, axis: number) {
  const { positions, indices } = meshes[body.meshes[vertex]];
  const matrix = matrices[body.meshes[vertex]];
  const at = 3 * indices[body.corners[vertex]];
  return (
    matrix[axis] * positions[at] +
    matrix[4 + axis] * positions[at + 1] +
    matrix[8 + axis] * positions[at + 2] +
    matrix[12 + axis]
  );
}

const knownHeights = new WeakMap<Body, Float64Array>();

/** Of one shell's vertices above the plane, in an array that all of a body's shells take turns at. */
function heightsOf(meshes: readonly Mesh[], matrices: readonly Mat4[], body: Body, shell: Uint32Array): Float64Array {
  const heights = knownHeights.get(body) ?? new Float64Array(body.corners.length);
  knownHeights.set(body, heights);
  const isOnlyShell = body.shells.length === 1;
  const count = isOnlyShell ? heights.length : shell.length;
  for (let step = 0; step < count; step++) {
    const vertex = isOnlyShell ? step : shell[step];
    heights[vertex] = coordinateOf(meshes, matrices, body, vertex, 2);
  }
  return heights;
}

/** It faces what was cut away, so the corners are taken in reverse. */
function flatMesh(corners: readonly number[], toWorld: Mat4, slant: number, stripesPerUnit: number): Mesh {
  const count = corners.length / 2;
  const [positions, uvs] = [new Float64Array(3 * count), new Float32Array(2 * count)];
  const scale = stripesPerUnit * Math.SQRT1_2;
  for (let corner = 0; corner < count; corner++) {
    const [x, y] = corners.slice(2 * (count - 1 - corner), 2 * (count - corner));
    positions.set(mat4.transformPoint(toWorld, [x, y, 0]), 3 * corner);
    uvs.set([(x + slant * y) * scale, (y - slant * x) * scale], 2 * corner);
  }
  return new Mesh({ positions, uvs: { values: uvs }, creaseAngle: 0 });
}
