import { sizeOf, union } from "../../math/bounds.js";
import * as vec3 from "../../math/vec3.js";
import type { Triangles } from "../../mesh/measure.js";
import type { Instances } from "../../scene/instances.js";
import { bodiesOf } from "../surface/bodies.js";
import { Surface } from "../surface/surface.js";
import { measureEnclosure } from "../volume/enclosure.js";
import { type Changes, findChanges, type Tolerance } from "./changes.js";
import { type ChangedBodies, findChangedBodies } from "./moved.js";
import { findRounding } from "./rounding.js";

/** One version, as seen against the other. The two sides are found apart, so each can have a thread. */
export interface DiffSide extends Triangles, Changes, ChangedBodies {
  readonly tolerance: Tolerance;
  readonly volume?: number;
  readonly whyNoVolume?: string;
}

/** As a fraction of the span, what a few steps of arithmetic in float32 lose. */
const LEAST_ROUNDING = 1e-6;

/** A tolerance that is `given` holds on curved faces too. */
export function findSide(own: readonly Instances[], other: readonly Instances[], given?: number): DiffSide {
  const bodies = bodiesOf(own);
  const { volume, whyNoVolume } = own.length > 0 ? measureEnclosure(bodies) : { volume: 0, whyNoVolume: undefined };
  const [surface, otherSurface] = [bodies, bodiesOf(other)].map((each) => new Surface(each, vec3.ZERO));
  const span = vec3.length(sizeOf(union(surface.box, otherSurface.box)));
  const rounding = LEAST_ROUNDING * span + (findRounding(own) + findRounding(other));
  const tolerance = { span, rounding, distance: given ?? rounding, allowsSag: given === undefined };
  const changes = findChanges(surface, otherSurface, tolerance);
  const { points, corners } = surface;
  return {
    points,
    corners,
    ...changes,
    ...findChangedBodies(surface, changes.containment),
    tolerance,
    volume,
    whyNoVolume,
  };
}
