import { sizeOf, union } from "../../math/bounds.js";
import * as vec3 from "../../math/vec3.js";
import type { Instances } from "../../scene/instances.js";
import { bodiesOf } from "../surface/bodies.js";
import { Surface } from "../surface/surface.js";
import { type Enclosure, measureEnclosure } from "../volume/enclosure.js";
import { type Changes, findChanges, type Tolerance } from "./changes.js";
import { type ChangedShells, findChangedShells } from "./moved.js";
import { findRounding } from "./rounding.js";

/** One version, as seen against the other. The two sides are found apart, so each can have a thread. */
export interface DiffSide extends Changes, ChangedShells {
  readonly tolerance: Tolerance;
  readonly volume?: number;
  readonly whyNoVolume?: string;
}

/** As a fraction of the span, what a few steps of arithmetic in float32 lose. */
const LEAST_ROUNDING = 1e-6;

/** A tolerance that is `given` holds on curved faces too. */
export function findSide(own: readonly Instances[], other: readonly Instances[], given?: number): DiffSide {
  const { surface, volume, whyNoVolume } = examine(own);
  const otherSurface = new Surface(bodiesOf(other), vec3.ZERO);
  const span = vec3.length(sizeOf(union(surface.box, otherSurface.box)));
  const rounding = LEAST_ROUNDING * span + (findRounding(own) + findRounding(other));
  const tolerance = { span, rounding, distance: given ?? rounding, allowsSag: given === undefined };
  const changes = findChanges(surface, otherSurface, tolerance);
  return {
    ...changes,
    ...findChangedShells(surface, changes.containment),
    tolerance,
    volume,
    whyNoVolume,
  };
}

/** Apart, so that the bodies' memory is free during the comparison. */
function examine(instances: readonly Instances[]): Enclosure & { surface: Surface } {
  const bodies = bodiesOf(instances);
  return {
    ...(instances.length > 0 ? measureEnclosure(bodies) : { volume: 0 }),
    surface: new Surface(bodies, vec3.ZERO),
  };
}
