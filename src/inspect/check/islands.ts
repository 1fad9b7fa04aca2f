// Places where a printer would have to start in mid-air, though the body that they belong to reaches the bed elsewhere.
import { boxOfPoints, grown } from "../../math/bounds.js";
import * as mat4 from "../../math/mat4.js";
import type { Vec3 } from "../../math/vec3.js";
import * as vec3 from "../../math/vec3.js";
import { areWithin } from "../../mesh/bvh/triangle-distance.js";
import { gather } from "../../mesh/compact.js";
import { nextCorner, triangleOf } from "../../mesh/edges.js";
import { areaVector } from "../../mesh/measure.js";
import type { Surface } from "../surface/surface.js";
import { addBox, nothingFound, type Tally } from "./findings.js";
import { firstLayerOf, isCovered, restingHeight } from "./support.js";

/**
 * An island is a dip in the underside: a set of joined vertices, all within a layer of the lowest, from which no edge leads
 * lower. `isFloating` has 1 for each shell that is counted as floating already.
 */
export function findIslands(surface: Surface, up: Vec3, isFloating: Uint8Array): Tally {
  const { points, corners, shellOf, origin } = surface;
  const heights = new Float64Array(points.length / 3);
  for (let at = 0; at < heights.length; at++) {
    heights[at] = points[3 * at] * up[0] + points[3 * at + 1] * up[1] + points[3 * at + 2] * up[2];
  }
  const resting = restingHeight(surface, up);
  const hasWayDown = new Uint8Array(heights.length);
  for (let edge = 0; edge < corners.length; edge++) {
    const rise = heights[corners[nextCorner(edge)]] - heights[corners[edge]];
    if (rise !== 0) hasWayDown[corners[rise > 0 ? nextCorner(edge) : edge]] = 1;
  }
  const lowest: number[] = [];
  for (let at = 0; at < heights.length; at++) if (!hasWayDown[at] && heights[at] > resting) lowest.push(at);
  const islands = nothingFound();
  if (lowest.length === 0) return islands;

  // The corners at each vertex, as a linked list.
  const [lastAt, before] = [new Int32Array(heights.length).fill(-1), new Int32Array(corners.length)];
  for (let corner = 0; corner < corners.length; corner++) {
    before[corner] = lastAt[corners[corner]];
    lastAt[corners[corner]] = corner;
  }
  const reachedFrom = new Int32Array(heights.length).fill(-1);
  const vector = new Float64Array(3);
  for (const start of lowest.sort((a, b) => heights[a] - heights[b])) {
    if (reachedFrom[start] >= 0) continue;
    const top = heights[start] + firstLayerOf(surface);
    const [vertices, triangles] = [[start], new Set<number>()];
    let isDip = true;
    reachedFrom[start] = start;
    for (let at = 0; isDip && at < vertices.length; at++) {
      for (let corner = lastAt[vertices[at]]; corner >= 0; corner = before[corner]) {
        triangles.add(triangleOf(corner));
        for (const next of [corners[nextCorner(corner)], corners[nextCorner(nextCorner(corner))]]) {
          if (reachedFrom[next] === start || heights[next] > top) continue;
          if (reachedFrom[next] >= 0 || heights[next] < heights[start]) isDip = false;
          else reachedFrom[vertices[vertices.push(next) - 1]] = start;
        }
      }
    }
    const shell = shellOf[triangleOf(lastAt[start])];
    if (!isDip || isFloating[surface.holderOfCavity(shell) ?? shell]) continue;
    // The floor of a pocket is a dip too, but it looks up.
    let facing = 0;
    for (const triangle of triangles) {
      areaVector(surface, triangle, vector);
      facing += layerOf(surface, triangle, heights, top).fraction * vec3.dot(vec3.at(vector, 0), up);
    }
    if (facing >= 0) continue;
    if (surface.nests[shell].hasNeighbors) {
      if (isCovered(surface, points.subarray(3 * start), Float64Array.from(vec3.scale(up, -1)))) continue;
      if ([...triangles].some((triangle) => restsOnAnother(surface, triangle, heights, top, up))) continue;
    }
    const box = boxOfPoints(gather(points, 3, Uint32Array.from(vertices)), undefined, mat4.translation(origin));
    addBox(islands, grown(box, MARK * surface.span), vec3.add(origin, vec3.at(points, start)));
  }
  return islands;
}

/** An island may be one point, so its mark is wider by this fraction of the model's size. */
const MARK = 0.01;

/** A triangle with each corner that is above `top` drawn down to there, towards the lowest; and how much of it is left. */
function layerOf({ points, corners }: Surface, triangle: number, heights: Float64Array, top: number) {
  const vertices = Array.from(corners.subarray(3 * triangle, 3 * triangle + 3));
  const foot = vertices.reduce((a, b) => (heights[a] <= heights[b] ? a : b));
  const reaches = vertices.map((at) => (heights[at] > top ? (top - heights[foot]) / (heights[at] - heights[foot]) : 1));
  const outline = vertices.map((vertex, at) => vec3.lerp(vec3.at(points, foot), vec3.at(points, vertex), reaches[at]));
  return { outline, bottom: heights[foot], fraction: reaches[0] * reaches[1] * reaches[2] };
}

/** Whether the first layer of a triangle touches another shell that comes from below. */
function restsOnAnother(surface: Surface, triangle: number, heights: Float64Array, top: number, up: Vec3): boolean {
  const { points, corners, shellOf, gap } = surface;
  const { outline, bottom } = layerOf(surface, triangle, heights, top);
  const layer = Float64Array.from(outline.flat());
  const { min, max } = grown(boxOfPoints(layer), gap);
  let rests = false;
  surface.bvh.search(Float64Array.of(...min, ...max), (other) => {
    if (rests || shellOf[other] === shellOf[triangle]) return;
    const vertices = corners.subarray(3 * other, 3 * other + 3);
    if (vertices.every((at) => heights[at] >= bottom - gap) && vec3.dot(surface.normalOf(other), up) < 0.5) return;
    rests = areWithin(layer, gather(points, 3, vertices), gap);
  });
  return rests;
}
