import { EMPTY_BOX, sizeOf, union } from "../../math/bounds.js";
import * as vec3 from "../../math/vec3.js";
import { Nearest } from "../../mesh/bvh/nearest.js";
import { meanDistanceOf } from "../distance/sampling.js";
import { Surface } from "../surface/surface.js";
import { measureEnclosure } from "../volume/enclosure.js";
import { type Changes, Containment, findChanges, type Tolerance } from "./changes.js";
import { PartFinder, pairGroups } from "./groups.js";
import type { Model, PartName } from "./model.js";
import { type ChangedShells, findChangedShells } from "./moved.js";
import { findRegions, type Regions } from "./regions.js";
import { findRounding } from "./rounding.js";
import { featuresOf, type SideFeature } from "./words.js";

/** Some parts of one version, as seen against their counterparts in the other. */
export interface GroupSide extends Changes, ChangedShells, Regions {
  /** For each triangle. */
  readonly partOf: Uint32Array;
  readonly features: readonly SideFeature[];
}

/** One version, as seen against the other. The two sides are found apart, so each can have a thread. */
export interface DiffSide {
  readonly parts: readonly PartName[];
  /** In the same order on both sides. */
  readonly groups: readonly GroupSide[];
  readonly tolerance: Tolerance;
  readonly meanDistance: number;
  readonly volume?: number;
  readonly whyNoVolume?: string;
}

/** As a fraction of the span, what a few steps of arithmetic in float32 lose. */
const LEAST_ROUNDING = 1e-6;

/** A tolerance that is `given` holds on curved faces too. */
export function findSide(own: Model, other: Model, given?: number): DiffSide {
  const { pairs, volume, whyNoVolume } = examine(own, other);
  const box = pairs.reduce((whole, { surface, against }) => union(whole, union(surface.box, against.box)), EMPTY_BOX);
  const span = vec3.length(sizeOf(box));
  const rounding = LEAST_ROUNDING * span + (findRounding(own.meshes) + findRounding(other.meshes));
  const tolerance = { span, rounding, distance: given ?? rounding, allowsSag: given === undefined };
  const finder = new PartFinder(own);
  const groups = pairs.map(({ parts, surface, against, isAlone }): GroupSide => {
    const found = findChanges(surface, against, tolerance);
    const changes = isAlone
      ? { ...found, containment: found.containment.fill(Containment.outside), pieces: [] }
      : found;
    const partOf = finder.partsOf(parts, surface);
    const regions = findRegions(surface, against, changes, partOf);
    return {
      partOf,
      features: !isAlone && regions.regions.length > 0 ? featuresOf(surface, changes, regions) : [],
      ...changes,
      ...findChangedShells(surface, changes.containment),
      ...regions,
    };
  });
  const measurable = pairs.filter(({ against }) => against.corners.length > 0);
  const meanDistance = meanDistanceOf(
    measurable.map(({ surface, against }) => [surface, new Nearest(against.bvh, against.around)]),
  );
  return { parts: own.parts, groups, tolerance, meanDistance, volume, whyNoVolume };
}

/** Apart, so that the bodies' memory is free during the comparison. */
function examine(own: Model, other: Model) {
  const groups = pairGroups(own, other);
  const bodiesIn = (side: 0 | 1) =>
    groups.length === 1 ? groups[0][side].bodies : groups.flatMap((pair) => pair[side].bodies);
  const { volume, whyNoVolume } =
    own.meshes.length > 0 ? measureEnclosure(bodiesIn(0)) : { volume: 0, whyNoVolume: undefined };
  const pairs = groups.map(([{ parts, bodies }, counterpart]) => {
    // Parts that the other version lacks have changed as a whole. Their distance is from all that it does have.
    const isAlone = bodies.length > 0 && counterpart.bodies.length === 0;
    const against = new Surface(isAlone ? bodiesIn(1) : counterpart.bodies, vec3.ZERO);
    return { parts, surface: new Surface(bodies, vec3.ZERO), against, isAlone };
  });
  return { pairs, volume, whyNoVolume };
}
