import { boxOfPoints, sizeOf } from "../../math/bounds.js";
import { findEdges, mateOf, NO_MATE, triangleOf } from "../../mesh/edges.js";
import { renumbered, weldPoints } from "../../mesh/weld.js";
import type { StepFacets } from "./bulges.js";

/** As a fraction of the body's size: how far apart the two sides of a face's seam may be. */
const SEAM = 1e-7;

/** As `diagonals` in a mesh: the edges that lie within one face. The seam of a face that wraps round is among them. */
export function findInnerEdges({ positions, indices, faces }: StepFacets): Uint8Array {
  const twins = weldPoints(positions, SEAM * Math.max(...sizeOf(boxOfPoints(positions))));
  const welded = renumbered(indices, twins);
  const inner = new Uint8Array(faces.length);
  // At a pole, as of a rounded corner, a triangle has two corners on one spot. It would come between its neighbours.
  const kept = [...faces.keys()].filter((at) => new Set(welded.subarray(3 * at, 3 * at + 3)).size === 3);
  const corners = Uint32Array.from({ length: 3 * kept.length }, (_, at) => welded[3 * kept[triangleOf(at)] + (at % 3)]);
  const { around } = findEdges(corners, positions.length / 3);
  inner.fill(0b111);
  for (let edge = 0; edge < corners.length; edge++) {
    const [mate, triangle] = [mateOf(around, edge), kept[triangleOf(edge)]];
    if (mate === NO_MATE || faces[kept[triangleOf(mate)]] !== faces[triangle]) inner[triangle] &= ~(1 << (edge % 3));
  }
  return inner;
}
