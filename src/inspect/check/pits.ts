// The bottoms of pointed hollows, such as a drill leaves. A wall is thinnest at just one point there, which samples miss.
import type { Vec3 } from "../../math/vec3.js";
import * as vec3 from "../../math/vec3.js";
import { nextCorner, triangleOf } from "../../mesh/edges.js";
import { unitNormal } from "../../mesh/measure.js";
import type { Surface } from "../surface/surface.js";

export interface Pit {
  readonly point: Vec3;
  /** Out of the hollow. */
  readonly normal: Vec3;
  /** One of those round it. */
  readonly triangle: number;
}

/** The sine of the least slope at which every edge must rise from a pit. */
const LEAST_RISE = 0.12;

export function findPits(surface: Surface): Pit[] {
  const { points, corners } = surface;
  const [normals, normal] = [new Float32Array(points.length), new Float64Array(3)];
  for (let corner = 0; corner < corners.length; corner++) {
    if (corner % 3 === 0) unitNormal(surface, corner / 3, normal);
    for (let axis = 0; axis < 3; axis++) normals[3 * corners[corner] + axis] += normal[axis];
  }
  const isRuledOut = new Uint8Array(points.length / 3);
  for (let edge = 0; edge < corners.length; edge++) {
    const vertex = corners[edge];
    if (isRuledOut[vertex]) continue;
    const to = corners[nextCorner(edge)];
    let [rise, length, size] = [0, 0, 0];
    for (let axis = 0; axis < 3; axis++) {
      const step = points[3 * to + axis] - points[3 * vertex + axis];
      rise += step * normals[3 * vertex + axis];
      length += step * step;
      size += normals[3 * vertex + axis] ** 2;
    }
    if (surface.around[edge] === edge || !(rise > LEAST_RISE * Math.sqrt(length * size))) isRuledOut[vertex] = 1;
  }
  const pits: Pit[] = [];
  for (let corner = 0; corner < corners.length; corner++) {
    const vertex = corners[corner];
    if (isRuledOut[vertex]) continue;
    isRuledOut[vertex] = 1;
    const [point, sum] = [vec3.at(points, vertex), vec3.at(normals, vertex)];
    pits.push({ point, normal: vec3.normalize(sum), triangle: triangleOf(corner) });
  }
  return pits;
}
