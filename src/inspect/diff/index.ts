// What changed between two versions of a model.
import type { Vec3 } from "../../math/vec3.js";
import { type Triangles, unitNormal } from "../../mesh/measure.js";
import { toDigits } from "../../scene/digits.js";
import { measured, placeText } from "../wording.js";
import { Containment } from "./changes.js";
import { findPairs } from "./moved.js";
import type { DiffSide } from "./side.js";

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
}

/** Plain data, fit for JSON. Lengths are in `unit`. */
export interface DiffFacts {
  readonly changed: boolean;
  /** Null if a version is missing. */
  readonly maxDistance: number | null;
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
}

export interface Diff {
  readonly facts: DiffFacts;
  readonly before: MarkedSurface;
  readonly after: MarkedSurface;
  readonly span: number;
}

export function joinSides(old: DiffSide, current: DiffSide, unit: string | undefined): Diff {
  const { distance: tolerance, rounding, span } = current.tolerance;
  const pairs = findPairs(old, current, rounding);
  const movedParts = pairs.filter(({ likeness }) => likeness === "moved").length;
  const kindsIn = (side: "old" | "current") => new Map(pairs.map((pair) => [pair[side], Change[pair.likeness]]));
  const before = mark(old, kindsIn("old"), Change.removed, Change.added);
  const after = mark(current, kindsIn("current"), Change.added, Change.removed);
  const [addedArea, removedArea] = [Change.added, Change.removed].map(
    (kind) => areaOf(before, kind) + areaOf(after, kind),
  );
  const farther = old.distance > current.distance ? old : current;
  const hasBoth = old.corners.length > 0 && current.corners.length > 0;
  const lacking = old.volume === undefined ? "old" : current.volume === undefined ? "new" : undefined;
  const facts: DiffFacts = {
    changed: addedArea + removedArea + pairs.length > 0,
    maxDistance: hasBoth ? toDigits(farther.distance, 7) : null,
    farthestPoint: farther.place,
    volumeChange: lacking ? null : volumeChange(old.volume ?? 0, current.volume ?? 0),
    oldVolume: old.volume,
    newVolume: current.volume,
    whyNoVolume: lacking && `in the ${lacking} version, ${old.whyNoVolume ?? current.whyNoVolume}`,
    addedArea,
    removedArea,
    movedParts,
    mirroredParts: pairs.length - movedParts,
    tolerance,
    curveTolerance: tolerance + current.mostSag,
    unit,
  };
  return { facts, before, after, span };
}

/** A volume has seven digits at best, so a smaller change is none. */
const volumeChange = (old: number, current: number): number =>
  Math.abs(current - old) < 2e-7 * old ? 0 : toDigits(current - old, 7);

/** The bodies in `paired` are marked as a whole. */
function mark(side: DiffSide, paired: ReadonlyMap<number, Change>, outside: Change, inside: Change): MarkedSurface {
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
  let count = 0;
  const add = (a: number, b: number, c: number, kind: Change): void => {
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
    );
  }
  let first = side.points.length / 3;
  for (const piece of kept) {
    const end = first + piece.polygon.length / 3;
    points.set(piece.polygon, 3 * first);
    for (let last = first + 2; last < end; last++) add(first, last - 1, last, meanings[piece.containment]);
    first = end;
  }
  return { points, corners: corners.subarray(0, 3 * count), marks: marks.subarray(0, count) };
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

/** What `diff` prints where there is no screen. */
export function diffRows({ facts, span }: Diff): [label: string, text: string][] {
  const { changed, maxDistance, farthestPoint, addedArea, removedArea, tolerance, curveTolerance, unit } = facts;
  const place = farthestPoint ? `, at ${placeText(farthestPoint, span)}` : "";
  const onCurves = curveTolerance > tolerance ? `, and up to ${measured(curveTolerance, unit)} on coarse curves` : "";
  return [
    ["changed", changed ? "yes" : "no"],
    ["largest distance", maxDistance === null ? "none: there is one version" : measured(maxDistance, unit) + place],
    ["volume change", volumeText(facts)],
    ["added area", measured(addedArea, unit, "²")],
    ["removed area", measured(removedArea, unit, "²")],
    ["moved parts", String(facts.movedParts)],
    ["mirrored parts", String(facts.mirroredParts)],
    ["tolerance", measured(tolerance, unit) + onCurves],
  ];
}
