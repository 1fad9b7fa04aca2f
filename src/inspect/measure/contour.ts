// The line along which a plane cuts a surface, followed from one triangle to the next.
import type { Vec3 } from "../../math/vec3.js";
import * as vec3 from "../../math/vec3.js";
import type { Face } from "./ray.js";

/** A straight stretch of a contour. */
export interface Chord {
  readonly from: Vec3;
  readonly to: Vec3;
  /** Of the surface there. */
  readonly normal: Vec3;
  readonly triangles: readonly number[];
}

export interface Contour {
  readonly sides: readonly Chord[];
  /** The side on the face that it was started from. */
  readonly start: number;
  readonly isClosed: boolean;
}

/** Radians. Less of a bend than this is put down to rounded coordinates. */
export const FLAT = 0.005;
/** Triangles that are followed each way. */
const MAX_STEPS = 4096;

const spanOf = ({ from, to }: Chord): Vec3 => vec3.subtract(to, from);
export const lengthOf = (side: Chord): number => vec3.length(spanOf(side));
export const turnBetween = (a: Chord, b: Chord): number =>
  Math.acos(Math.max(-1, Math.min(1, vec3.cosine(spanOf(a), spanOf(b)))));

/** The side that is so many steps on from the starting one, if the contour goes that far. */
export function sideAt({ sides, start, isClosed }: Contour, steps: number): Chord | undefined {
  return isClosed ? sides.at((start + steps) % sides.length) : sides[start + steps];
}

export function contourFrom({ surface, triangle: first }: Face, through: Vec3, planeNormal: Vec3): Contour | undefined {
  /** Where a triangle's edges go down through the plane, and up. */
  const cut = (triangle: number) => {
    const corners = surface.cornersOf(triangle);
    const heights = corners.map((corner) => vec3.dot(vec3.subtract(corner, through), planeNormal));
    const edges = [true, false].map((isAbove) =>
      heights.findIndex((height, at) => height > 0 === isAbove && heights[(at + 1) % 3] > 0 !== isAbove),
    );
    if (edges[0] < 0) return undefined;
    const [from, to] = edges.map((at) =>
      vec3.lerp(corners[at], corners[(at + 1) % 3], heights[at] / (heights[at] - heights[(at + 1) % 3])),
    );
    return { triangle, edges, side: { from, to, normal: surface.normalOf(triangle), triangles: [triangle] } };
  };
  const origin = cut(first);
  if (!origin) return undefined;
  const follow = (way: 0 | 1): { sides: Chord[]; isClosed: boolean } => {
    const sides: Chord[] = [];
    for (let last = origin; sides.length < MAX_STEPS; ) {
      const neighbor = surface.neighborAt(3 * last.triangle + last.edges[way]);
      const next = neighbor === undefined ? undefined : cut(neighbor);
      if (!next || next.triangle === first) return { sides, isClosed: next !== undefined };
      sides.push(next.side);
      last = next;
    }
    return { sides, isClosed: false };
  };
  const ahead = follow(1);
  const behind = ahead.isClosed ? [] : follow(0).sides.reverse();
  const sides = [...behind, origin.side, ...ahead.sides];
  // The seam of a turned shape may be open by a rounding error.
  const gap = vec3.distance(sides[0].from, sides[sides.length - 1].to);
  const isClosed = ahead.isClosed || gap < 1e-5 * sides.reduce((sum, side) => sum + lengthOf(side), 0);
  return straightened({ sides, start: behind.length, isClosed });
}

function areOneSide(a: Chord, b: Chord): boolean {
  const lengths = [lengthOf(a), lengthOf(b)];
  const isSpeck = Math.min(...lengths) <= 0.003 * Math.max(...lengths);
  return isSpeck || vec3.distance(a.normal, b.normal) < FLAT || turnBetween(a, b) < FLAT;
}

const joined = (a: Chord, b: Chord): Chord => ({
  from: a.from,
  to: b.to,
  normal: lengthOf(a) >= lengthOf(b) ? a.normal : b.normal,
  triangles: a.triangles.concat(b.triangles),
});

/** With one side for each flat facet, however many triangles make it up. */
function straightened({ sides: pieces, start: startPiece, isClosed }: Contour): Contour {
  const sides: Chord[] = [];
  let start = 0;
  for (const [at, piece] of pieces.entries()) {
    let side = piece;
    while (sides.length > 0 && areOneSide(sides[sides.length - 1], side)) side = joined(sides.pop() as Chord, side);
    start = at <= startPiece ? sides.length : Math.min(start, sides.length);
    sides.push(side);
  }
  while (isClosed && sides.length > 2 && areOneSide(sides[sides.length - 1], sides[0])) {
    sides[0] = joined(sides.pop() as Chord, sides[0]);
  }
  return { sides, start: start % sides.length, isClosed };
}
