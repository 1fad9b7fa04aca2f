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
export class Cap extends SceneObject {
  part: Part | undefined;
}

interface Rim extends Ring {
  readonly spots: readonly Spot[];
}

/** In a radius of the scene. */
const STRIPES = 7;

/** The surfaces of a scene, in groups that are one part or one file's worth of parts. */
export function surfaceGroups(scene: Scene): SceneObject[][] {
  const groups = new Map<unknown, SceneObject[]>();
  for (const object of scene.objects) {
    if (object.mesh.primitive !== "triangles" || object.mesh.count === 0) continue;
    if (!groups.get(object.partOf)?.push(object)) groups.set(object.partOf, [object]);
  }
  return [...groups.values()];
}

export const restMeshes = (group: readonly SceneObject[], pose: Pose): Mesh[] =>
  group.map((object) => pose.meshOf(object).rest ?? pose.meshOf(object));

/** What lies behind `plane`, whose normal is 1 long, is cut away. */
export function capsOf(scene: Scene, pose: Pose, plane: Vec4, looks: PartLooks = new Map()): Cap[] {
  const { center, radius } = shownExtent(scene, looks).sphere;
  const normal = vec3.at(plane, 0);
  const x = vec3.perpendicular(normal);
  const axes = mat4.fromColumns(x, vec3.cross(normal, x), normal);
  const origin = vec3.addScaled(center, normal, -vec4.dot(plane, vec4.fromPoint(center)));
  const toPlane = mat4.multiply(mat4.transpose(axes), mat4.translation(vec3.scale(origin, -1)));
  const regions = surfaceGroups(scene).flatMap((group) =>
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
  group: readonly SceneObject[],
  body: Body,
  toPlane: Mat4,
  looks: PartLooks,
): Rim[] {
  const spotOf = (vertex: number): Spot => ({ object: group[body.meshes[vertex]], corner: body.corners[vertex] });
  const lookOf = (spot: Spot) => looks.get(partOf(scene, spot)?.index ?? -1);
  return body.shells.flatMap((shell, index) => {
    const { offset = vec3.ZERO } = lookOf(spotOf(shell[0])) ?? {};
    const points = placed(pose, group, body, shell, mat4.multiply(toPlane, mat4.translation(offset)));
    const staysWithShell = (spot: Spot): boolean =>
      !lookOf(spot)?.hidden && vec3.equals(lookOf(spot)?.offset ?? vec3.ZERO, offset);
    return cutShell(shell, points)
      .map(({ points, vertices }) => ({ points, spots: vertices.map(spotOf), shell: body.shells[index] }))
      .filter(({ spots }) => looks.size === 0 || spots.every(staysWithShell));
  });
}

const placedPoints = new WeakMap<Body, Float64Array>();

/** The vertices of one shell in the plane's space, in an array that all of a body's shells take turns at. */
function placed(
  pose: Pose,
  group: readonly SceneObject[],
  body: Body,
  shell: Uint32Array,
  toPlane: Mat4,
): Float64Array {
  const points = placedPoints.get(body) ?? new Float64Array(3 * body.corners.length);
  placedPoints.set(body, points);
  const meshes = group.map((object) => pose.meshOf(object));
  const matrices = group.map((object, at) =>
    mat4.multiply(toPlane, pose.worldOf(object).matrix, mat4.translation(meshes[at].origin)),
  );
  const isOnlyShell = body.shells.length === 1;
  for (let step = 0; step < (isOnlyShell ? body.corners.length : shell.length); step++) {
    const vertex = isOnlyShell ? step : shell[step];
    const { positions, indices } = meshes[body.meshes[vertex]];
    const matrix = matrices[body.meshes[vertex]];
    const at = 3 * indices[body.corners[vertex]];
    for (let axis = 0; axis < 3; axis++) {
      points[3 * vertex + axis] =
        matrix[axis] * positions[at] +
        matrix[4 + axis] * positions[at + 1] +
        matrix[8 + axis] * positions[at + 2] +
        matrix[12 + axis];
    }
  }
  return points;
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
