// Most meshes have only float32 about their centre, in which a small part far from that centre loses some of its shape.
import { nextCorner } from "../edges.js";
import { areaVector, distanceBetween } from "../measure.js";
import type { WeightedFaces } from "./faces.js";
import type { MeshTopology } from "./index.js";

/** An edge that is shorter than this many steps of float32 may have been bent out of shape. */
const FEW_STEPS = 64;

/** The most that narrowing can have changed the volume. */
export function volumeInDoubt(faces: WeightedFaces): number {
  const { points, corners, rounding } = faces;
  if (rounding === 0) return 0;
  const area = new Float64Array(3);
  let sum = 0;
  for (let at = 0; at < corners.length; at += 3) {
    areaVector(faces, at / 3, area);
    for (let axis = 0; axis < 3; axis++) sum += Math.abs(area[axis] * points[3 * corners[at] + axis]);
  }
  return sum * 2 ** -24;
}

/** True if narrowing may have made all the holes, or left nothing, by crushing faces of the `given` number. */
export function mayBeCrushed({ patches: { faces }, rims }: MeshTopology, given: number): boolean {
  const { points, corners, rounding } = faces;
  const isTiny = (edge: number): boolean =>
    distanceBetween(points, corners[edge], corners[nextCorner(edge)]) < FEW_STEPS * rounding;
  const count = faces.weights.length;
  return rounding > 0 && given >= 4 && count < given && (count === 0 || (rims.length > 0 && rims.every(isTiny)));
}
