// How far a wall reaches along its axis and round it, from lines down the wall at even angles.
import { coordinatesAbout } from "../../math/axis.js";
import * as vec3 from "../../math/vec3.js";
import { nextCorner, triangleOf } from "../../mesh/edges.js";
import { FLAT } from "../measure/contour.js";
import type { Rim } from "../measure/round.js";
import type { Surface } from "../surface/surface.js";
import { radiusAlong, type Wall } from "./walls.js";

export interface End extends Rim {
  /** The face beyond it looks back along the wall: the floor of a hole, or what a boss stands on. */
  readonly isClosed: boolean;
}

export interface BoreEnds {
  /** The lower along the axis comes first. A slanted rim is taken where its plane meets the axis. */
  readonly ends: readonly [End, End];
  /** Radians. */
  readonly sweep: number;
}

const LINES = 72;
const STEP = (2 * Math.PI) / LINES;
/** In steps. It keeps the lines off the vertices. */
const PHASE = 0.382;
const [COSINES, SINES] = [Math.cos, Math.sin].map((of) =>
  Float64Array.from({ length: LINES }, (_, at) => of((at + PHASE) * STEP)),
);

export function boreEndsOf(surface: Surface, { round, border }: Wall, isInsideOut: boolean): BoreEnds {
  const { points, corners, around, origin } = surface;
  const { axis, rims } = round;
  const coordinatesOf = coordinatesAbout(axis, vec3.subtract(rims[0].center, origin));
  const outwards = vec3.scale(axis, isInsideOut ? -1 : 1);
  const [low, high] = [new Float64Array(LINES).fill(Infinity), new Float64Array(LINES).fill(-Infinity)];
  // For each line, how far the face beyond each end looks away from the wall.
  const [lowLeans, highLeans] = [new Float64Array(LINES), new Float64Array(LINES)];
  for (const edge of border) {
    const from = coordinatesOf(vec3.at(points, corners[edge]));
    const to = coordinatesOf(vec3.at(points, corners[nextCorner(edge)]));
    const start = Math.atan2(from[1], from[0]) / STEP - PHASE + 2 * LINES;
    const turn = Math.atan2(from[0] * to[1] - from[1] * to[0], from[0] * to[0] + from[1] * to[1]) / STEP;
    const lean = around[edge] === edge ? 0 : vec3.dot(surface.normalOf(triangleOf(around[edge])), outwards);
    for (let line = Math.ceil(start + Math.min(0, turn)) | 0; line < start + Math.max(0, turn); line++) {
      const at = line % LINES;
      const before = from[1] * COSINES[at] - from[0] * SINES[at];
      const height = from[2] + ((to[2] - from[2]) * before) / (before - (to[1] * COSINES[at] - to[0] * SINES[at]));
      if (height < low[at]) {
        low[at] = height;
        lowLeans[at] = -lean;
      }
      if (height > high[at]) {
        high[at] = height;
        highLeans[at] = lean;
      }
    }
  }
  const radiusAt = radiusAlong(round);
  const lines = low.filter(Number.isFinite).length;
  const endOf = (heights: Float64Array, leans: Float64Array): End => {
    const height = middleOf(heights.filter(Number.isFinite));
    const isClosed = 2 * leans.filter((lean) => lean < -FLAT).length > lines;
    return { center: vec3.addScaled(rims[0].center, axis, height), radius: radiusAt(height), isClosed };
  };
  return { ends: [endOf(low, lowLeans), endOf(high, highLeans)], sweep: lines * STEP };
}

/** The median where most of a rim is at one height, so that a notch in it does not count; else the mean. */
function middleOf(heights: Float64Array): number {
  heights.sort();
  const [median, range] = [heights[heights.length >> 1], heights[heights.length - 1] - heights[0]];
  let [level, sum] = [0, 0];
  for (const height of heights) {
    if (Math.abs(height - median) <= 1e-3 * range) level++;
    sum += height;
  }
  return 2 * level > heights.length ? median : sum / heights.length;
}
