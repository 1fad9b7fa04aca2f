import { sizeOf, union } from "../../math/bounds.js";
import * as vec3 from "../../math/vec3.js";
import { Nearest } from "../../mesh/bvh/nearest.js";
import { meanDistanceOf } from "../distance/sampling.js";
import { areEqual } from "../surface/bodies.js";
import { Surface } from "../surface/surface.js";
import { type Changes, Containment, findChanges, noChanges, type Tolerance } from "./changes.js";
import { type ChangedShells, findChangedShells } from "./moved.js";
import { LEAST_ROUNDING, type PreparedVersion } from "./prepare.js";
import { type ChangedRegions, findRegions } from "./regions.js";
import { SaggingSurface } from "./sag.js";
import { featuresOf, type SideFeature } from "./words.js";

/** Some parts of one version, as seen against their counterparts in the other. */
export interface GroupSide extends Changes, ChangedShells, ChangedRegions {
  /** For each triangle. */
  readonly partOf: Uint32Array;
  readonly features: readonly SideFeature[];
}

/** One version, as seen against the other. The two sides are found apart, so each can have a thread. */
export interface DiffSide extends Pick<PreparedVersion, "parts" | "filling"> {
  /** In the same order on both sides. */
  readonly groups: readonly GroupSide[];
  readonly tolerance: Tolerance;
  readonly meanDistance: number;
}

/** A `given` tolerance takes the place of the files' rounding. */
export function findSide(own: PreparedVersion, other: PreparedVersion, given?: number): DiffSide {
  const span = vec3.length(sizeOf(union(own.box, other.box)));
  const rounding = LEAST_ROUNDING * span + own.rounding + other.rounding;
  const tolerance = { span, rounding, distance: given ?? rounding };
  const measurable: [Surface, Nearest | undefined][] = [];
  const groups = own.groups.map((group, at): GroupSide => {
    // Parts that the other version lacks have changed as a whole. Their distance is from all that it does have.
    const isAlone = other.groups[at].partOf.length === 0;
    const [mine, theirs] = [group, (isAlone && other.whole) || other.groups[at]].map(
      ({ surface, sags }) => new SaggingSurface(Surface.of(surface), sags),
    );
    const [surface, against, { partOf }] = [mine.surface, theirs.surface, group];
    // Most parts of an assembly are the same to the last digit, and need no search.
    const isSame = areEqual(surface.points, against.points) && areEqual(surface.corners, against.corners);
    if (against.corners.length > 0)
      measurable.push([surface, isSame ? undefined : new Nearest(against.bvh, against.around)]);
    const found = isSame ? noChanges(mine) : findChanges(mine, theirs, tolerance);
    const changes = isAlone
      ? { ...found, containment: found.containment.fill(Containment.outside), pieces: [] }
      : found;
    const regions = findRegions(surface, against, changes, partOf, tolerance.distance);
    return {
      partOf,
      features: !isAlone && regions.regions.length > 0 ? featuresOf(surface, changes, regions) : [],
      ...changes,
      ...findChangedShells(surface, changes.containment),
      ...regions,
    };
  });
  const { parts, filling } = own;
  return { parts, groups, tolerance, meanDistance: meanDistanceOf(measurable), filling };
}
