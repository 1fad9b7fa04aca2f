// The geometry of some of a scene's parts, to be measured here or on another thread.
import { groupBy } from "../list/group-by.js";
import { boxOfPoints, reachOfPoints } from "../math/bounds.js";
import * as mat4 from "../math/mat4.js";
import { Compactor, gather } from "../mesh/compact.js";
import { geometryOf, type MeshGeometry } from "../mesh/geometry.js";
import { CORNERS, sequence } from "../mesh/mesh.js";
import { type Instances, instancesAmong } from "../scene/instances.js";
import type { Part } from "../scene/parts.js";
import { type Measures, measureInstances } from "./info/measures.js";

/** A mesh of which only some parts count. They are picked out by whoever measures, since that takes time too. */
interface PartlyChosen extends MeshGeometry {
  readonly chosen?: ReadonlySet<number>;
}

export function instancesOfParts(parts: readonly Part[]): Instances[] {
  const pieces = parts.flatMap((part) => part.pieces);
  const wholes = pieces.flatMap(({ object, within }) => (within === undefined ? object : []));
  const others = pieces.filter(({ within }) => within !== undefined);
  const partly = [...groupBy(others, ({ object }) => object)].map(([{ mesh, world }, own]) => ({
    mesh: { ...geometryOf(mesh), chosen: new Set(own.map(({ within }) => within)) },
    places: [world.matrix],
  }));
  return [...instancesAmong(wholes), ...partly];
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
