import type { Box } from "../../math/bounds.js";
import type { SignedAxis, Vec3 } from "../../math/vec3.js";
import * as vec3 from "../../math/vec3.js";
import type { Clearance } from "../assembly/clearance.js";
import { boxOutline } from "../outlines.js";

export interface CheckSettings {
  readonly up: SignedAxis;
  readonly minWall?: number;
  /** Between parts. With 0 they may touch, but not overlap. */
  readonly minGap?: number;
  /** The printer's width, depth and height. */
  readonly bed?: Vec3;
}

/** Past this many lines of a kind, the rest are counted but not drawn. */
const MOST_LINES = 100_000;

/** All the faults of one kind. It is plain data, so it can be sent to another thread. */
export interface Tally {
  count: number;
  /** A point of one of them, in the world. */
  place?: Vec3;
  /** Marks them in a picture. Each two points are the ends of a line. */
  readonly lines: Vec3[];
}

export const nothingFound = (): Tally => ({ count: 0, lines: [] });

/** Counts an edge or a triangle. Its corners are worked out only if it will be drawn. */
export function addOutline(tally: Tally, cornersOf: () => Vec3[]): void {
  tally.count++;
  if (tally.lines.length >= 2 * MOST_LINES) return;
  const corners = cornersOf();
  const [a, b, c] = corners;
  tally.place ??= vec3.scale(corners.reduce(vec3.add), 1 / corners.length);
  tally.lines.push(...(c ? [a, b, b, c, c, a] : [a, b]));
}

/** Counts a shell, and marks it by its box. */
export function addBox(tally: Tally, box: Box, place: Vec3): void {
  tally.count++;
  tally.place ??= place;
  if (tally.lines.length < 2 * MOST_LINES) tally.lines.push(...boxOutline(box));
}

export interface Overhang {
  readonly area: number;
  /** On the largest triangle that overhangs. */
  readonly place?: Vec3;
}

/** Each wall that is counted is a connected stretch of thin material. The place is where the thinnest is. */
export interface ThinWalls extends Tally {
  readonly thinnest?: number;
}

export interface BedFit {
  readonly fits: boolean;
  /** Degrees about the vertical that make it fit, counter-clockwise from above. */
  readonly turn: number;
  /** The width, depth and height that it takes, so turned. */
  readonly size: Vec3;
}

export interface Findings {
  readonly openEdges: Tally;
  readonly nonManifoldEdges: Tally;
  readonly flippedTriangles: Tally;
  readonly duplicateTriangles: Tally;
  readonly insideOutShells: Tally;
  readonly floatingShells: Tally;
  readonly islands: Tally;
  /** Given for two parts or more. */
  readonly clearance?: Clearance;
  /** Some parts break `minGap`, or are not known to keep it. */
  readonly isTooClose: boolean;
  readonly shells: number;
  readonly cavities: number;
  readonly overhang: Overhang;
  readonly thinWalls?: ThinWalls;
  readonly bed?: BedFit;
  /** The diagonal of the model's box. */
  readonly span: number;
  /** Given for curved surfaces, whose lengths are right to this fraction. */
  readonly accuracy?: number;
}
