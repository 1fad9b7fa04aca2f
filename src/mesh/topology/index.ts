import type { MeshGeometry } from "../geometry.js";
import { findEqualPoints, renumbered } from "../weld.js";
import { joinFaces, type WeightedFaces } from "./faces.js";
import { findFolds, withoutSecondLayers } from "./layers.js";
import { Patches } from "./patches.js";
import { weldRims, withoutNeedles } from "./seams.js";
import { closeTJunctions } from "./t-junctions.js";

/** The surface that a file's triangles mean: each face once, and with no gap that is only rounding. */
export interface MeshTopology {
  readonly patches: Patches;
  /** The half-edges of `patches.faces` that are on the rims of holes. With none, the surface is watertight. */
  readonly rims: readonly number[];
}

export function facesOf({ positions, indices, origin, radius }: MeshGeometry): WeightedFaces {
  const weights = new Int32Array(indices.length / 3).fill(1);
  const rounding = positions instanceof Float32Array ? radius * 2 ** -23 : 0;
  return { points: new Float64Array(positions), corners: indices, weights, origin, rounding };
}

export function findTopology(given: WeightedFaces): MeshTopology {
  let faces = joinFaces({ ...given, corners: renumbered(given.corners, findEqualPoints(given.points)) });
  for (const mend of [weldRims, withoutNeedles, closeTJunctions]) {
    const mended = faces.open.length > 0 ? mend(faces) : faces;
    if (mended !== faces) faces = joinFaces(mended);
  }
  let patches = new Patches(faces);
  const single = withoutSecondLayers(patches);
  if (single !== faces) patches = new Patches(joinFaces(single));
  return { patches, rims: patches.faces.open.concat(findFolds(patches)) };
}
