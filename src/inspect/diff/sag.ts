// Flat facets stand for a curved surface, and lie off it by a little: their sag. A facet of width w, at an angle θ to
// the next, sags by about wθ / 8. Two tessellations of one shape differ by up to the sag of the coarser.
import { findEdges, mateOf, NO_MATE, nextCorner, previousCorner, triangleOf } from "../../mesh/edges.js";
import { distanceBetween, type Triangles, unitNormal } from "../../mesh/measure.js";

/** In radians. Faces at less than the first are flat; past the second, which a 12-sided cylinder has, they make an edge. */
const [FLAT, SHARP] = [1e-3, 0.54];
/** Facets are seldom even, so the formula gets this much to spare. */
const MARGIN = 1.25;

export interface Sag {
  readonly ofTriangle: Float32Array;
  /** The most of any triangle at each vertex. A flat face's outline is that far off where a curved face bounds it. */
  readonly ofVertex: Float32Array;
  readonly hasRims: boolean;
}

/** None is taken to be over `most`. */
export function findSag(surface: Triangles, most: number): Sag {
  const { points, corners } = surface;
  const [count, vertexCount] = [corners.length / 3, points.length / 3];
  const { around, open } = findEdges(corners, vertexCount);
  const [normals, areas, normal] = [new Float32Array(3 * count), new Float32Array(count), new Float64Array(3)];
  for (let triangle = 0; triangle < count; triangle++) {
    areas[triangle] = unitNormal(surface, triangle, normal);
    for (let axis = 0; axis < 3; axis++) normals[3 * triangle + axis] = normal[axis];
  }

  const bends = new Float32Array(corners.length);
  const isBent = new Uint8Array(vertexCount);
  for (let edge = 0; edge < corners.length; edge++) {
    const mate = mateOf(around, edge);
    if (mate === NO_MATE || mate < edge) continue;
    const one = 3 * triangleOf(edge);
    const other = 3 * triangleOf(mate);
    const sign = corners[edge] === corners[mate] ? -1 : 1;
    // The chord between two unit normals is nearly their angle.
    let squared = 0;
    for (let axis = 0; axis < 3; axis++) squared += (normals[one + axis] - sign * normals[other + axis]) ** 2;
    if (squared < FLAT * FLAT || squared > SHARP * SHARP) continue;
    bends[edge] = Math.sqrt(squared);
    isBent[corners[edge]] = isBent[corners[nextCorner(edge)]] = 1;
  }

  const [ofTriangle, ofVertex] = [new Float32Array(count), new Float32Array(vertexCount)];
  for (let edge = 0; edge < corners.length; edge++) {
    const mate = around[edge];
    // A lone shallow bend, such as the ridge of a roof, is no curve.
    if (bends[edge] === 0 || !(isBent[corners[previousCorner(edge)]] || isBent[corners[previousCorner(mate)]]))
      continue;
    const length = distanceBetween(points, corners[edge], corners[nextCorner(edge)]);
    const width = (2 * Math.min(areas[triangleOf(edge)], areas[triangleOf(mate)])) / length;
    ofTriangle[triangleOf(edge)] += (MARGIN * width * bends[edge]) / 8;
    ofTriangle[triangleOf(mate)] += (MARGIN * width * bends[edge]) / 8;
  }
  for (let corner = 0; corner < corners.length; corner++) {
    const sag = Math.min(most, ofTriangle[triangleOf(corner)]);
    ofTriangle[triangleOf(corner)] = sag;
    if (sag > ofVertex[corners[corner]]) ofVertex[corners[corner]] = sag;
  }
  return { ofTriangle, ofVertex, hasRims: open.length > 0 };
}
