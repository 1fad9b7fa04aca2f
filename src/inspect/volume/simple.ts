// Quick ways to see that a shell does not pass through itself, which spare it being cut into pieces.
import { boxOfPoints, centerOf, sizeOf } from "../../math/bounds.js";
import * as mat4 from "../../math/mat4.js";
import * as vec3 from "../../math/vec3.js";
import { Bvh } from "../../mesh/bvh/bvh.js";
import { findEdges, floodFill, triangleOf } from "../../mesh/edges.js";
import { type Triangles, writeOut } from "../../mesh/measure.js";
import type { Shell } from "../../mesh/topology/shells.js";
import { dotInLists, normalsAndAreasOf } from "../surface/normals.js";
import type { Budget } from "./budget.js";
import { findCuts, nudge } from "./cuts.js";
import { mainFrameOf } from "./frame.js";

/** True if the shell winds once round the space inside it. False leaves the question open. */
export function isSimple(shell: Shell, budget: Budget): boolean {
  if (shell.weights) return false;
  if (isStarShaped(shell)) return true;
  const box = boxOfPoints(shell.points);
  const matrix = mat4.multiply(mat4.transpose(mainFrameOf(shell)), mat4.translation(vec3.scale(centerOf(box), -1)));
  const nudged = writeOut([{ triangles: shell, matrix }], vec3.ZERO);
  nudge(nudged.points, vec3.length(sizeOf(box)), 0);
  return findCuts(new Bvh(nudged), findSlopes(nudged), budget, nudged, 1).size === 0;
}

/** The least cosine between the normals of a slope's first triangle and any other. */
const STEEPEST = 0.1;

/**
 * Numbers each triangle by its slope: a connected region that all faces one way, as a landscape faces the sky. Space that
 * is enclosed twice has a floor as well as a roof, so the line where a shell crosses itself does not keep to one slope.
 * Only triangles of different slopes need comparing, which on a smooth shell are few.
 */
function findSlopes(shell: Triangles): Int32Array {
  const { around } = findEdges(shell.corners, shell.points.length / 3);
  const { normals } = normalsAndAreasOf(shell);
  return floodFill(around, (_, mate, seed) => dotInLists(normals, seed, normals, triangleOf(mate)) >= STEEPEST)
    .regionOf;
}

/** Every triangle faces away from the shell's middle, and between them they cover the view from there just once. */
function isStarShaped({ points, corners }: Triangles): boolean {
  let [x, y, z] = [0, 0, 0];
  for (let at = 0; at < points.length; at += 3) {
    x += (3 * points[at]) / points.length;
    y += (3 * points[at + 1]) / points.length;
    z += (3 * points[at + 2]) / points.length;
  }
  let solidAngle = 0;
  for (let at = 0; at < corners.length; at += 3) {
    const ax = points[3 * corners[at]] - x;
    const ay = points[3 * corners[at] + 1] - y;
    const az = points[3 * corners[at] + 2] - z;
    const bx = points[3 * corners[at + 1]] - x;
    const by = points[3 * corners[at + 1] + 1] - y;
    const bz = points[3 * corners[at + 1] + 2] - z;
    const cx = points[3 * corners[at + 2]] - x;
    const cy = points[3 * corners[at + 2] + 1] - y;
    const cz = points[3 * corners[at + 2] + 2] - z;
    const determinant = ax * (by * cz - bz * cy) + ay * (bz * cx - bx * cz) + az * (bx * cy - by * cx);
    if (determinant <= 0) return false;
    const a = Math.sqrt(ax * ax + ay * ay + az * az);
    const b = Math.sqrt(bx * bx + by * by + bz * bz);
    const c = Math.sqrt(cx * cx + cy * cy + cz * cz);
    const dots =
      (ax * bx + ay * by + az * bz) * c + (bx * cx + by * cy + bz * cz) * a + (cx * ax + cy * ay + cz * az) * b;
    // Van Oosterom and Strackee's formula.
    solidAngle += 2 * Math.atan2(determinant, a * b * c + dots);
  }
  return solidAngle < 6 * Math.PI;
}
