// The geometry of some of a scene's parts, to be measured here or on another thread.
import { boxOfPoints, reachOfPoints } from "../math/bounds.js";
import type { Mat4 } from "../math/mat4.js";
import * as mat4 from "../math/mat4.js";
import { type Geometry, geometryOf, type MeshGeometry } from "../mesh/geometry.js";
import { CORNERS } from "../mesh/mesh.js";
import type { Instances } from "../scene/instances.js";
import { type Measures, measureInstances } from "../scene/measures.js";
import type { SceneObject } from "../scene/object.js";
import type { Part } from "../scene/parts.js";

/** A mesh of which only some parts count. They are picked out by whoever measures, since that takes time too. */
interface PartlyChosen extends MeshGeometry {
  /** For each primitive, the part that it is in. */
  readonly partIndices?: Uint32Array;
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
    mesh: { ...geometryOf(mesh), partIndices: mesh.proxy.attributes.parts?.indices, chosen },
    places: [world.matrix],
  }));
  return [...[...placesOf].map(([mesh, places]) => ({ mesh: geometryOf(mesh), places })), ...partly];
}

export const measureParts = (instances: readonly Instances[]): Measures =>
  measureInstances(instances.map(({ mesh, places }) => ({ mesh: chosenOf(mesh), places })));

function chosenOf(mesh: PartlyChosen): MeshGeometry {
  const { primitive, origin, partIndices, chosen } = mesh;
  if (!partIndices || !chosen) return mesh;
  const corners = CORNERS[primitive];
  /** One more than a vertex's new number, or 0 until it has one. */
  const numbers = new Uint32Array(mesh.used.length);
  const [indices, coordinates]: number[][] = [[], []];
  let isChosen = false;
  for (let at = 0; at < partIndices.length; at++) {
    if (partIndices[at] !== partIndices[at - 1]) isChosen = chosen.has(partIndices[at]);
    for (let corner = 0; isChosen && corner < corners; corner++) {
      const vertex = mesh.indices[corners * at + corner];
      numbers[vertex] ||= coordinates.push(...mesh.positions.subarray(3 * vertex, 3 * vertex + 3)) / 3;
      indices.push(numbers[vertex] - 1);
    }
  }
  const positions =
    mesh.positions instanceof Float64Array ? Float64Array.from(coordinates) : Float32Array.from(coordinates);
  return {
    primitive,
    origin,
    positions,
    indices: Uint32Array.from(indices),
    used: new Uint8Array(positions.length / 3).fill(1),
    bounds: boxOfPoints(positions, undefined, mat4.translation(origin)),
    radius: reachOfPoints(positions),
  };
}
