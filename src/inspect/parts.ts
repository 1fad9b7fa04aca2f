// The geometry of some of a scene's parts, to be measured here or on another thread.
import { boxOfPoints, reachOfPoints } from "../math/bounds.js";
import type { Mat4 } from "../math/mat4.js";
import * as mat4 from "../math/mat4.js";
import { Compactor, gather } from "../mesh/compact.js";
import { type Geometry, geometryOf, type MeshGeometry } from "../mesh/geometry.js";
import { CORNERS, sequence } from "../mesh/mesh.js";
import type { Instances } from "../scene/instances.js";
import type { SceneObject } from "../scene/object.js";
import type { Part } from "../scene/parts.js";
import { type Measures, measureInstances } from "./info/measures.js";

/** A mesh of which only some parts count. They are picked out by whoever measures, since that takes time too. */
interface PartlyChosen extends MeshGeometry {
  readonly chosen?: ReadonlySet<number>;
}

export function instancesOfParts(parts: readonly Part[]): Instances[] {
  const placesOf = new Map<Geometry, Mat4[]>();
  const chosenIn = new Map<SceneObject, Set<number>>();
  for (const { object, within } of parts.flatMap(({ pieces }) => pieces)) {
    const { mesh, world } = object;
    if (within !== undefined) chosenIn.set(object, (chosenIn.get(object) ?? new Set<number>()).add(within));
    else if (!placesOf.get(mesh)?.push(world.matrix)) placesOf.set(mesh, [world.matrix]);
  }
  const partly = [...chosenIn].map(([{ mesh, world }, chosen]) => ({
    mesh: { ...geometryOf(mesh), chosen },
    places: [world.matrix],
  }));
  return [...[...placesOf].map(([mesh, places]) => ({ mesh: geometryOf(mesh), places })), ...partly];
}

export const measureParts = (instances: readonly Instances[]): Measures =>
  measureInstances(instances.map(({ mesh, places }) => ({ mesh: chosenOf(mesh), places })));

function chosenOf(mesh: PartlyChosen): MeshGeometry {
  const { primitive, origin, parts, chosen } = mesh;
  if (!parts || !chosen) return mesh;
  const indices = gather(
    mesh.indices,
    CORNERS[primitive],
    sequence(parts.length).filter((at) => chosen.has(parts[at])),
  );
  const positions = gather(mesh.positions, 3, new Compactor().renumber(indices, mesh.used.length));
  return {
    primitive,
    origin,
    positions,
    indices,
    used: new Uint8Array(positions.length / 3).fill(1),
    bounds: boxOfPoints(positions, undefined, mat4.translation(origin)),
    radius: reachOfPoints(positions),
  };
}
