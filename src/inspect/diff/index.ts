// What changed between two versions of a model.

import { toDegrees } from "../../math/angle.js";
import { type Box, centerOf, sizeOf } from "../../math/bounds.js";
import type { Mat4 } from "../../math/mat4.js";
import * as mat4 from "../../math/mat4.js";
import type { Vec3 } from "../../math/vec3.js";
import * as vec3 from "../../math/vec3.js";
import { type Triangles, unitNormal } from "../../mesh/measure.js";
import { rounded, toDigits } from "../../scene/digits.js";
import { knownDigits } from "../info/measures.js";
import { labelOfPart, type PartName } from "../shapes.js";
import { limitedRows, measured, placeText, type Row } from "../wording.js";
import { angleOf } from "./align.js";
import { Containment } from "./changes.js";
import { findCounterparts } from "./counterparts.js";
import { byImportance, type ListedChange, listChanges } from "./list.js";
import { findPairs } from "./moved.js";
import type { DiffSide, GroupSide } from "./side.js";

/** What a triangle of either version shows. */
export enum Change {
  same,
  /** Of the new version, the surface that is outside the old; of the old, that which the new has buried. */
  added,
  /** Of the old version, the surface that is outside the new; of the new, that which has been cut into the old. */
  removed,
  moved,
  mirrored,
}

/** A version's surface, divided where what it shows changes. */
export interface MarkedSurface extends Triangles {
  readonly marks: Uint32Array;
  /** The part that each triangle is in, among those of both versions. */
  readonly parts: Uint32Array;
}

export interface ChangeFacts extends Omit<ListedChange, "part"> {
  readonly part: string;
}

/** What was done to the new version to lay it on the old. */
export interface Alignment {
  /** Column by column. */
  readonly matrix: Mat4;
  /** How far that moved its middle, and how far it turned it. */
  readonly shift: Vec3;
  readonly degrees: number;
}

/** Plain data, fit for JSON. Lengths are in `unit`. */
export interface DiffFacts {
  readonly changed: boolean;
  /** Null if a version is missing. */
  readonly maxDistance: number | null;
  /** The mean of the two one-way means. */
  readonly meanDistance: number | null;
  readonly farthestPoint?: Vec3;
  /** New less old. Null if either is unknown. */
  readonly volumeChange: number | null;
  readonly oldVolume?: number;
  readonly newVolume?: number;
  readonly whyNoVolume?: string;
  /** The surface that bounds new material, and that which bounded material that has gone. */
  readonly addedArea: number;
  readonly removedArea: number;
  readonly movedParts: number;
  /** Bodies that have become their mirror image, which no turn gives. They are not among `movedParts`. */
  readonly mirroredParts: number;
  readonly tolerance: number;
  /** What it may rise to on curved faces, where their facets are coarse. */
  readonly curveTolerance: number;
  readonly unit?: string;
  readonly alignment?: Alignment;
  readonly changes: readonly ChangeFacts[];
}

export interface Diff {
  readonly facts: DiffFacts;
  readonly parts: readonly PartName[];
  readonly before: readonly MarkedSurface[];
  readonly after: readonly MarkedSurface[];
  /** In the same order as those among the facts. */
  readonly changes: readonly ListedChange[];
  readonly span: number;
}

/** `aligned` is the matrix that the new version has been moved by, and the box that it had before. */
export function joinSides(
  old: DiffSide,
  current: DiffSide,
  unit: string | undefined,
  aligned?: { matrix: Mat4; box: Box },
): Diff {
  const { distance: tolerance, span } = current.tolerance;
  const { parts, ofOld } = findCounterparts(old.parts, current.parts);
  const groups = old.groups.map((was, at) => {
    const now = current.groups[at];
    const pairs = findPairs(was, now, current.tolerance, now.mostSag);
    const kindsIn = (side: "old" | "current") => new Map(pairs.map((pair) => [pair[side], Change[pair.likeness]]));
    const before = mark(was, kindsIn("old"), Change.removed, Change.added);
    return {
      pairs,
      before: { ...before, parts: before.parts.map((part) => ofOld[part]) },
      after: mark(now, kindsIn("current"), Change.added, Change.removed),
      changes: listChanges(was, now, pairs, ofOld, span),
    };
  });
  const pairs = groups.flatMap((group) => group.pairs);
  const changes = groups.flatMap((group) => group.changes).sort(byImportance);
  const [before, after] = [groups.map((group) => group.before), groups.map((group) => group.after)];
  const movedParts = pairs.filter(({ likeness }) => likeness === "moved").length;
  const [addedArea, removedArea] = [Change.added, Change.removed].map((kind) =>
    [...before, ...after].reduce((sum, surface) => sum + areaOf(surface, kind), 0),
  );
  const farther = [...current.groups, ...old.groups].reduce((most, each) =>
    each.distance > most.distance ? each : most,
  );
  const hasBoth = [old, current].every((side) => side.groups.some(({ corners }) => corners.length > 0));
  const facts: DiffFacts = {
    changed: addedArea + removedArea + pairs.length > 0,
    maxDistance: hasBoth ? toDigits(farther.distance, 7) : null,
    meanDistance: hasBoth ? toDigits(rounded((old.meanDistance + current.meanDistance) / 2, span, 10), 4) : null,
    farthestPoint: farther.place,
    ...volumesOf(old.filling, current.filling),
    addedArea,
    removedArea,
    movedParts,
    mirroredParts: pairs.length - movedParts,
    tolerance,
    curveTolerance: tolerance + current.groups.reduce((most, { mostSag }) => Math.max(most, mostSag), 0),
    unit,
    alignment: aligned && alignmentOf(aligned.matrix, centerOf(aligned.box), span),
    changes: changes.map(({ part, ...rest }) => ({ part: labelOfPart(parts[part], part), ...rest })),
  };
  return { facts, parts, before, after, changes, span };
}

function alignmentOf(matrix: Mat4, middle: Vec3, span: number): Alignment {
  const shift = vec3.map(mat4.transformPoint(matrix, middle), (to, axis) => rounded(to - middle[axis], span, 6) + 0);
  return { matrix, shift, degrees: rounded(toDegrees(angleOf(matrix)), 100, 6) };
}

function volumesOf(old: DiffSide["filling"], current: DiffSide["filling"]) {
  const [oldVolume, newVolume] = [old, current].map(({ volume, accuracy }) =>
    volume && accuracy ? knownDigits(volume, accuracy) : volume,
  );
  if (old.volume === undefined || current.volume === undefined) {
    const whyNoVolume = `in the ${old.volume === undefined ? "old" : "new"} version, ${old.whyNoVolume ?? current.whyNoVolume}`;
    return { volumeChange: null, oldVolume, newVolume, whyNoVolume };
  }
  // A volume has seven digits at best, so a smaller change is none. Faces that two versions share have the same error in both.
  const [change, digits] = [current.volume - old.volume, old.accuracy || current.accuracy ? 4 : 7];
  return { volumeChange: Math.abs(change) < 2e-7 * old.volume ? 0 : toDigits(change, digits), oldVolume, newVolume };
}

/** The bodies in `paired` are marked as a whole. */
function mark(side: GroupSide, paired: ReadonlyMap<number, Change>, outside: Change, inside: Change): MarkedSurface {
  const { containment, pieces, shellOf } = side;
  const meanings = {
    [Containment.on]: Change.same,
    [Containment.outside]: outside,
    [Containment.inside]: inside,
    [Containment.mixed]: Change.same,
  };
  const markOfBody = (triangle: number): Change | undefined =>
    paired.size > 0 ? paired.get(shellOf[triangle]) : undefined;
  const kept = pieces.filter(({ triangle }) => markOfBody(triangle) === undefined);
  const numbers = kept.reduce((sum, { polygon }) => sum + polygon.length, 0);
  const points = new Float64Array(side.points.length + numbers);
  const [corners, marks] = [
    new Uint32Array(side.corners.length + numbers),
    new Uint32Array(containment.length + numbers / 3),
  ];
  const parts = new Uint32Array(marks.length);
  let count = 0;
  const add = (a: number, b: number, c: number, kind: Change, triangle: number): void => {
    parts[count] = side.partOf[triangle];
    corners[3 * count] = a;
    corners[3 * count + 1] = b;
    corners[3 * count + 2] = c;
    marks[count++] = kind;
  };
  points.set(side.points);
  for (let triangle = 0, at = 0; triangle < containment.length; triangle++, at += 3) {
    const whole = markOfBody(triangle);
    if (whole === undefined && containment[triangle] === Containment.mixed) continue;
    add(
      side.corners[at],
      side.corners[at + 1],
      side.corners[at + 2],
      whole ?? meanings[containment[triangle] as Containment],
      triangle,
    );
  }
  let first = side.points.length / 3;
  for (const piece of kept) {
    const end = first + piece.polygon.length / 3;
    points.set(piece.polygon, 3 * first);
    for (let last = first + 2; last < end; last++)
      add(first, last - 1, last, meanings[piece.containment], piece.triangle);
    first = end;
  }
  return {
    points,
    corners: corners.subarray(0, 3 * count),
    marks: marks.subarray(0, count),
    parts: parts.subarray(0, count),
  };
}

function areaOf(surface: MarkedSurface, kind: Change): number {
  const { marks } = surface;
  const normal = new Float64Array(3);
  let area = 0;
  for (let at = 0; at < marks.length; at++) if (marks[at] === kind) area += unitNormal(surface, at, normal);
  return area;
}

export function volumeText({ volumeChange: change, oldVolume, whyNoVolume, unit }: DiffFacts): string {
  if (change === null) return `unknown: ${whyNoVolume}`;
  const sign = change > 0 ? "+" : "";
  const percent = change && oldVolume ? ` (${sign}${toDigits((100 * change) / oldVolume, 3)}%)` : "";
  return sign + measured(change, unit, "³") + percent;
}

/** More than these are only counted. */
const MOST_LISTED = 40;

/** Its size and its middle. */
export function extentText(change: Box, span: number, unit: string | undefined): string {
  const size = sizeOf(change).map((side) => toDigits(rounded(side, span, 5), 3));
  const place = centerOf(change).map((value) => rounded(value, span, 4));
  return `${size.join(" x ")}${unit ? ` ${unit}` : ""} at ${place.join(", ")}`;
}

/** What `diff` prints where there is no screen. */
export function diffRows({ facts, parts, span }: Diff): Row[] {
  const aligning: Row[] = facts.alignment
    ? [["aligned", `shifted by ${placeText(facts.alignment.shift, span)} and turned by ${facts.alignment.degrees}°`]]
    : [];
  const { changed, maxDistance, farthestPoint, addedArea, removedArea, tolerance, curveTolerance, unit } = facts;
  const place = farthestPoint ? `, at ${placeText(farthestPoint, span)}` : "";
  const onCurves = curveTolerance > tolerance ? `, and up to ${measured(curveTolerance, unit)} on coarse curves` : "";
  return [
    ...aligning,
    ["changed", changed ? "yes" : "no"],
    ["largest distance", maxDistance === null ? "none: there is one version" : measured(maxDistance, unit) + place],
    ["mean distance", facts.meanDistance === null ? "none" : measured(facts.meanDistance, unit)],
    ["volume change", volumeText(facts)],
    ["added area", measured(addedArea, unit, "²")],
    ["removed area", measured(removedArea, unit, "²")],
    ["moved parts", String(facts.movedParts)],
    ["mirrored parts", String(facts.mirroredParts)],
    ["tolerance", measured(tolerance, unit) + onCurves],
    ...limitedRows(facts.changes, MOST_LISTED, (change, at) => [
      `change ${at + 1}`,
      `${parts.length > 1 ? `${change.part}: ` : ""}${change.description}; ${extentText(change, span, unit)}`,
    ]),
  ];
}
