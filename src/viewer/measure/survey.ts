// From a scene and some clicks to findings, by way of plain data that can be sent to another thread.
import * as mat4 from "../../math/mat4.js";
import * as vec3 from "../../math/vec3.js";
import { geometryOf } from "../../mesh/geometry.js";
import type { Mesh } from "../../mesh/mesh.js";
import type { Instances } from "../../scene/instances.js";
import type { SceneObject } from "../../scene/object.js";
import { partAt } from "../../scene/parts.js";
import type { Scene } from "../../scene/scene.js";
import { type Finding, findingOf } from "./finding.js";
import type { Probe } from "./probe.js";
import { distanceFromAxis } from "./round.js";
import { Sheet } from "./sheet.js";

/** How one of the `Instances` is divided into parts. */
interface Division {
  /** For each triangle, which of its mesh's pieces it is in. Without this the mesh is one piece. */
  readonly pieces: ArrayLike<number> | undefined;
  /** For each place and piece, the index of the part. */
  readonly parts: readonly (readonly number[])[];
}

export interface Survey {
  readonly probes: readonly Probe[];
  readonly divisions: readonly Division[];
}

/** Only the surfaces that lie near a click's ray. */
export function surveyOf(scene: Scene, probes: readonly Probe[]): { instances: Instances[]; survey: Survey } {
  const byMesh = new Map<Mesh, SceneObject[]>();
  for (const object of objectsNear(scene, probes)) {
    if (!byMesh.get(object.mesh)?.push(object)) byMesh.set(object.mesh, [object]);
  }
  const instances = [...byMesh].map(([mesh, objects]) => {
    return { mesh: geometryOf(mesh), places: objects.map(({ world }) => world.matrix) };
  });
  const divisions = [...byMesh].map(([{ attributes }, objects]) => ({
    pieces: attributes.parts?.indices,
    parts: objects.map((object) =>
      (attributes.parts?.names ?? [""]).map((_, piece) => partAt(scene, object, piece)?.index ?? -1),
    ),
  }));
  return { instances, survey: { probes, divisions } };
}

export function objectsNear(scene: Scene, probes: readonly Probe[]): SceneObject[] {
  const margins = probes.map(({ reach, parts }) =>
    [...(parts?.values() ?? [])].reduce(
      (most, { offset = vec3.ZERO }) => Math.max(most, reach + vec3.length(offset)),
      reach,
    ),
  );
  const isNear = ({ mesh, world: { matrix } }: SceneObject): boolean => {
    const [center, radius] = [mat4.transformPoint(matrix, mesh.origin), mesh.radius * mat4.maxStretch(matrix)];
    return probes.some(({ ray }, at) => distanceFromAxis(ray.direction, ray.origin, center) < radius + margins[at]);
  };
  // The far side of a wall may be in another of its part's objects.
  const surfaces = scene.objects.filter(({ mesh }) => mesh.primitive === "triangles");
  const parts = new Set(surfaces.filter(isNear).map(({ partOf }) => partOf));
  return surfaces.filter(({ partOf }) => parts.has(partOf));
}

export function findingsOf(instances: readonly Instances[], { probes, divisions }: Survey): Finding[] {
  const split = instances.map(({ mesh }, at) => splitIndices(mesh.indices, divisions[at].pieces));
  return probes.map((probe) => {
    const sheets = instances.flatMap(({ mesh, places }, at) =>
      places.flatMap((place, placeIndex) =>
        split[at].flatMap((indices, piece) => {
          const { hidden, offset = vec3.ZERO } = probe.parts?.get(divisions[at].parts[placeIndex][piece]) ?? {};
          const toWorld = mat4.multiply(mat4.translation(offset), place, mat4.translation(mesh.origin));
          return hidden ? [] : [new Sheet(mesh.positions, indices, toWorld)];
        }),
      ),
    );
    return findingOf(sheets, probe);
  });
}

function splitIndices(indices: Uint32Array, pieces: ArrayLike<number> | undefined): Uint32Array[] {
  if (!pieces) return [indices];
  const lengths: number[] = [];
  for (let at = 0; at < pieces.length; at++) lengths[pieces[at]] = (lengths[pieces[at]] ?? 0) + 3;
  const split = lengths.map((length) => new Uint32Array(length));
  for (let corner = indices.length - 1; corner >= 0; corner--) {
    const piece = pieces[Math.floor(corner / 3)];
    split[piece][--lengths[piece]] = indices[corner];
  }
  return split;
}
