// A comparison by distances alone, as a cloud needs: it has no area or volume to add or remove.

import { type Box, sizeOf } from "../../math/bounds.js";
import * as mat4 from "../../math/mat4.js";
import type { Vec3 } from "../../math/vec3.js";
import * as vec3 from "../../math/vec3.js";
import { pointSetsOf } from "../../mesh/geometry.js";
import { toDigits } from "../../scene/digits.js";
import type { Scene } from "../../scene/scene.js";
import { sharedNumbers } from "../shared-memory.js";
import { measured, placeText } from "../wording.js";
import type { DistanceMap, OneWay } from "./one-way.js";

/** Plain data, fit for JSON. Lengths are in `unit`. */
export interface DistanceFacts {
  readonly changed: boolean;
  /** The mean of the next two. */
  readonly meanDistance: number;
  readonly meanFromOld: number;
  readonly meanFromNew: number;
  readonly maxDistance: number;
  readonly farthestPoint: Vec3;
  readonly tolerance: number;
  readonly unit?: string;
}

export interface Distances {
  readonly facts: DistanceFacts;
  readonly span: number;
  /** Those that were asked for: the new version's, and then the old one's. */
  readonly maps: readonly DistanceMap[];
}

/** As fractions of the span, and of the distance from zero: what a cloud's packing loses, and what float32 does. */
const ROUNDING = { packing: 2e-6, float32: 2 ** -24 };

/** `box` holds both versions. */
export function joinWays(old: OneWay, current: OneWay, box: Box, unit: string | undefined, given?: number): Distances {
  const span = vec3.length(sizeOf(box));
  const fromZero = Math.max(vec3.length(box.min), vec3.length(box.max));
  // Survey coordinates are far from zero, but are never kept as float32.
  const rounding = ROUNDING.packing * span + Math.min(1e-4 * span, ROUNDING.float32 * fromZero);
  const tolerance = given ?? toDigits(rounding, 2);
  const { max, farthest } = old.max > current.max ? old : current;
  const facts = {
    changed: max > tolerance,
    meanDistance: toDigits((old.mean + current.mean) / 2, 6),
    meanFromOld: toDigits(old.mean, 6),
    meanFromNew: toDigits(current.mean, 6),
    maxDistance: toDigits(max, 6),
    farthestPoint: farthest,
    tolerance,
    unit,
  };
  return { facts, span, maps: [current.map, old.map].filter((map) => map !== undefined) };
}

export function distanceRows({ facts, span }: Distances): [label: string, text: string][] {
  const length = (value: number): string => measured(value, facts.unit);
  return [
    ["changed", facts.changed ? "yes" : "no"],
    ["mean distance", length(facts.meanDistance)],
    ["from old to new", length(facts.meanFromOld)],
    ["from new to old", length(facts.meanFromNew)],
    ["largest distance", `${length(facts.maxDistance)}, at ${placeText(facts.farthestPoint, span)}`],
    ["tolerance", length(facts.tolerance)],
  ];
}

/** x, y and z in the world of all a scene's points, and of the centres of its splats. */
export function pointsOf({ objects }: Scene): Float64Array {
  const clouds = pointSetsOf(objects);
  const points = sharedNumbers(3 * clouds.reduce((sum, { mesh }) => sum + mesh.count, 0));
  let filled = 0;
  for (const { mesh, world } of clouds) {
    const add = (point: Vec3): void => {
      const placed = world.matrix === mat4.IDENTITY ? point : mat4.transformPoint(world.matrix, point);
      for (let axis = 0; axis < 3; axis++) points[filled++] = placed[axis];
    };
    mesh.forEachVertex(add);
  }
  return points.subarray(0, filled);
}
