// The geometry of some of a scene's parts, to be measured here or on another thread.
import { groupBy } from "../list/group-by.js";
import { geometryOf, type MeshGeometry, selectGeometry } from "../mesh/geometry.js";
import { sequence } from "../mesh/mesh.js";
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
  const { parts, chosen } = mesh;
  if (!parts || !chosen) return mesh;
  const primitives = sequence(parts.length).filter((at) => chosen.has(parts[at]));
  return selectGeometry(mesh, primitives);
}
