// The sharp bottoms of hollows: a point, such as a drill leaves, or an edge.
import type { Vec3 } from "../../math/vec3.js";
import * as vec3 from "../../math/vec3.js";
import { mateOf, nextCorner, triangleOf } from "../../mesh/edges.js";
import { unitNormal } from "../../mesh/measure.js";
import type { Surface } from "../surface/surface.js";

export interface Hollow {
  readonly start: Vec3;
  /** To its other end. Zero for a point. */
  readonly along: Vec3;
  /** Out of the hollow. */
  readonly normal: Vec3;
  /** One of those round it. */
  readonly triangle: number;
}

/** Faces that spread by less than this sine to each side, about 14 degrees in all, make a wall: no corner or hollow. */
export const LEAST_SPREAD = 0.12;

export function findGrooves(surface: Surface): Hollow[] {
  const { points, corners, around } = surface;
  const [one, other] = [new Float64Array(3), new Float64Array(3)];
  const grooves: Hollow[] = [];
  for (let edge = 0; edge < corners.length; edge++) {
    if (edge % 3 === 0) unitNormal(surface, edge / 3, one);
    const mate = mateOf(around, edge);
    if (mate < edge) continue;
    unitNormal(surface, triangleOf(mate), other);
    if (one[0] * other[0] + one[1] * other[1] + one[2] * other[2] > 1 - 2 * LEAST_SPREAD ** 2) continue;
    const [start, first, second] = [vec3.at(points, corners[edge]), vec3.at(one, 0), vec3.at(other, 0)];
    const along = surface.stepOf(edge);
    if (vec3.dot(vec3.cross(first, second), along) < 0)
      grooves.push({ start, along, normal: vec3.normalize(vec3.add(first, second)), triangle: triangleOf(edge) });
  }
  return grooves;
}

export function findPits(surface: Surface): Hollow[] {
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
    if (surface.around[edge] === edge || !(rise > LEAST_SPREAD * Math.sqrt(length * size))) isRuledOut[vertex] = 1;
  }
  const pits: Hollow[] = [];
  for (let corner = 0; corner < corners.length; corner++) {
    const vertex = corners[corner];
    if (isRuledOut[vertex]) continue;
    isRuledOut[vertex] = 1;
    const [start, sum] = [vec3.at(points, vertex), vec3.at(normals, vertex)];
    pits.push({ start, along: vec3.ZERO, normal: vec3.normalize(sum), triangle: triangleOf(corner) });
  }
  return pits;
}
