// How far a wall reaches along its axis and round it, from lines down the wall at even angles.
import * as vec3 from "../../math/vec3.js";
import { nextCorner, triangleOf } from "../../mesh/edges.js";
import { coordinatesAbout } from "../measure/cylinder.js";
import type { Rim } from "../measure/round.js";
import type { Surface } from "../surface/surface.js";
import { radiusAlong, type Wall } from "./walls.js";

export interface End extends Rim {
  /** The face beyond it looks back along the wall: the floor of a hole, or what a boss stands on. */
  readonly isClosed: boolean;
}

export interface Extent {
  /** The lower along the axis comes first. A slanted rim is taken where its plane meets the axis. */
  readonly ends: readonly [End, End];
  /** Radians. */
  readonly sweep: number;
}

const LINES = 120;
const STEP = (2 * Math.PI) / LINES;
/** In steps. It keeps the lines off the vertices. */
const PHASE = 0.382;

export function extentOf(surface: Surface, { round, border }: Wall, isInsideOut: boolean): Extent {
  const { points, corners, around, origin } = surface;
  const { axis, rims } = round;
  const coordinatesOf = coordinatesAbout({ center: vec3.subtract(rims[0].center, origin), axis });
  // For each line: the least and the greatest height, and how the face beyond each leans.
  const heights = [new Float64Array(LINES).fill(Infinity), new Float64Array(LINES).fill(-Infinity)];
  const leans = [new Float64Array(LINES), new Float64Array(LINES)];
  for (const edge of border) {
    const from = coordinatesOf(vec3.at(points, corners[edge]));
    const to = coordinatesOf(vec3.at(points, corners[nextCorner(edge)]));
    const start = Math.atan2(from[1], from[0]);
    const turn = Math.atan2(from[0] * to[1] - from[1] * to[0], from[0] * to[0] + from[1] * to[1]);
    const lean = vec3.dot(surface.normalOf(triangleOf(around[edge])), axis) * Number(around[edge] !== edge);
    const last = (start + Math.max(0, turn)) / STEP - PHASE;
    for (let line = Math.ceil((start + Math.min(0, turn)) / STEP - PHASE); line < last; line++) {
      const cos = Math.cos((line + PHASE) * STEP);
      const sin = Math.sin((line + PHASE) * STEP);
      const before = from[1] * cos - from[0] * sin;
      const height = from[2] + ((to[2] - from[2]) * before) / (before - (to[1] * cos - to[0] * sin));
      const at = (line + 2 * LINES) % LINES;
      for (let end = 0; end < 2; end++) {
        if (!(end === 0 ? height < heights[0][at] : height > heights[1][at])) continue;
        heights[end][at] = height;
        leans[end][at] = (end === 0) !== isInsideOut ? -lean : lean;
      }
    }
  }
  const lines = [...heights[0].keys()].filter((line) => heights[0][line] <= heights[1][line]);
  const radiusAt = radiusAlong(round);
  const [low, high] = [0, 1].map((end): End => {
    const height = middleOf(lines.map((line) => heights[end][line]));
    const isClosed = 2 * lines.filter((line) => leans[end][line] < -1e-3).length > lines.length;
    return { center: vec3.addScaled(rims[0].center, axis, height), radius: radiusAt(height), isClosed };
  });
  return { ends: [low, high], sweep: lines.length * STEP };
}

/** The median where most of a rim is at one height, so that a notch in it does not count; else the mean. */
function middleOf(heights: number[]): number {
  const sorted = Float64Array.from(heights).sort();
  const [median, range] = [sorted[sorted.length >> 1], sorted[sorted.length - 1] - sorted[0]];
  const isLevel = 2 * heights.filter((height) => Math.abs(height - median) <= 1e-3 * range).length > heights.length;
  return isLevel ? median : heights.reduce((sum, height) => sum + height, 0) / heights.length;
}
