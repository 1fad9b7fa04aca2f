// From a scene and some clicks to findings, by way of plain data that can be sent to another thread.
import * as mat4 from "../../math/mat4.js";
import { geometryOf } from "../../mesh/geometry.js";
import type { Mesh } from "../../mesh/mesh.js";
import type { Instances } from "../../scene/instances.js";
import type { SceneObject } from "../../scene/object.js";
import type { Scene } from "../../scene/scene.js";
import { type Finding, findingOf } from "./finding.js";
import type { Probe } from "./probe.js";
import { distanceFromAxis } from "./round.js";
import { Sheet } from "./sheet.js";

export interface Survey {
  readonly probes: readonly Probe[];
  /** For each of the instances whose mesh has several parts, the part that each triangle is in. */
  readonly divisions: readonly (ArrayLike<number> | undefined)[];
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
  const divisions = [...byMesh.keys()].map(({ attributes }) => attributes.parts?.indices);
  return { instances, survey: { probes, divisions } };
}

export function objectsNear(scene: Scene, probes: readonly Probe[]): SceneObject<Mesh>[] {
  const isNear = ({ mesh, world: { matrix } }: SceneObject<Mesh>): boolean => {
    const [center, radius] = [mat4.transformPoint(matrix, mesh.origin), mesh.radius * mat4.maxStretch(matrix)];
    return probes.some(({ ray, reach }) => distanceFromAxis(ray.direction, ray.origin, center) < radius + reach);
  };
  // The far side of a wall may be in another of its part's objects.
  const { surfaces } = scene;
  const parts = new Set(surfaces.filter(isNear).map(({ partOf }) => partOf));
  return surfaces.filter(({ partOf }) => parts.has(partOf));
}

export function findingsOf(instances: readonly Instances[], { probes, divisions }: Survey): Finding[] {
  const sheets = instances.flatMap(({ mesh, places }, at) =>
    splitIndices(mesh.indices, divisions[at]).flatMap((indices) =>
      places.map((place) => new Sheet(mesh.positions, indices, mat4.multiply(place, mat4.translation(mesh.origin)))),
    ),
  );
  return probes.map((probe) => findingOf(sheets, probe));
}

/** Parts that touch must not be followed from one into the other. */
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
