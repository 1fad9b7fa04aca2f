// The line along which a plane cuts a surface, followed from one triangle to the next.
import type { Vec3 } from "../../math/vec3.js";
import * as vec3 from "../../math/vec3.js";
import { nextCorner } from "../../mesh/edges.js";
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
/** In a file with few digits, or far from zero, a bend of up to this much may be. */
const ROUNDED_BEND = 0.05;
const CLEAR_BEND = 0.1;
/** Triangles that are followed each way. */
const MAX_STEPS = 4096;

export const MOST_IN_FACET = 48;

/** The flat facet that a triangle is part of, up to `MOST_IN_FACET` triangles; and the half-edges at which others meet it. */
export function facetAt({ surface, triangle: first }: Face) {
  const [own, facet] = [surface.normalOf(first), new Set([first])];
  const borders: { edge: number; next: number; normal: Vec3 }[] = [];
  for (const triangle of facet) {
    for (let edge = 3 * triangle; edge < 3 * triangle + 3; edge++) {
      const next = surface.neighborAt(edge) ?? triangle;
      const normal = surface.normalOf(next);
      if (vec3.distance(normal, own) >= FLAT) borders.push({ edge, next, normal });
      else if (facet.size < MOST_IN_FACET) facet.add(next);
    }
  }
  return { triangles: [...facet], borders };
}

const spanOf = ({ from, to }: Chord): Vec3 => vec3.subtract(to, from);
export const lengthOf = (side: Chord): number => vec3.length(spanOf(side));
export const turnBetween = (a: Chord, b: Chord): number =>
  Math.acos(Math.max(-1, Math.min(1, vec3.cosine(spanOf(a), spanOf(b)))));

/** The side that is so many steps on from the starting one, if the contour goes that far. */
export function sideAt({ sides, start, isClosed }: Contour, steps: number): Chord | undefined {
  return isClosed ? sides.at((start + steps) % sides.length) : sides[start + steps];
}

/** Each way, it ends after `mostBends` bends that are sharper than `CLEAR_BEND`. */
export function contourFrom(face: Face, through: Vec3, planeNormal: Vec3, mostBends = Infinity): Contour | undefined {
  const { surface, triangle: first } = face;
  const { points, corners, origin: offset } = surface;
  const level = vec3.dot(vec3.subtract(through, offset), planeNormal);
  const [x, y, z] = planeNormal;
  const heightAt = (corner: number): number => {
    const at = 3 * corners[corner];
    return points[at] * x + points[at + 1] * y + points[at + 2] * z - level;
  };
  const crossingOf = (edge: number): Vec3 => {
    const next = nextCorner(edge);
    const along = heightAt(edge) / (heightAt(edge) - heightAt(next));
    const from = 3 * corners[edge];
    const to = 3 * corners[next];
    return [
      offset[0] + points[from] + along * (points[to] - points[from]),
      offset[1] + points[from + 1] + along * (points[to + 1] - points[from + 1]),
      offset[2] + points[from + 2] + along * (points[to + 2] - points[from + 2]),
    ];
  };
  /** Where a triangle's edges go down through the plane, and up. */
  const cut = (triangle: number) => {
    const edges = [-1, -1];
    for (let edge = 3 * triangle; edge < 3 * triangle + 3; edge++) {
      const isAbove = heightAt(edge) > 0;
      if (isAbove !== heightAt(nextCorner(edge)) > 0) edges[isAbove ? 0 : 1] = edge;
    }
    if (edges[0] < 0) return undefined;
    const normal = surface.normalOf(triangle);
    return {
      triangle,
      edges,
      side: { from: crossingOf(edges[0]), to: crossingOf(edges[1]), normal, triangles: [triangle] },
    };
  };
  const origin = cut(first);
  if (!origin) return undefined;
  const follow = (way: 0 | 1): { sides: Chord[]; isClosed: boolean } => {
    const sides: Chord[] = [];
    for (let last = origin, bends = 0; sides.length < MAX_STEPS && bends <= mostBends; ) {
      const neighbor = surface.neighborAt(last.edges[way]);
      const next = neighbor === undefined ? undefined : cut(neighbor);
      if (!next || next.triangle === first) return { sides, isClosed: next !== undefined };
      if (vec3.dot(last.side.normal, next.side.normal) < Math.cos(CLEAR_BEND)) bends++;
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
  return straightened({ sides, start: behind.length, isClosed }, face.surface.rounding);
}

function areOneSide(a: Chord, b: Chord, rounding: number): boolean {
  if (vec3.distance(a.normal, b.normal) < FLAT) return true;
  const one = lengthOf(a);
  const other = lengthOf(b);
  const isSpeck = Math.min(one, other) <= 0.003 * Math.max(one, other);
  const bend = Math.max(FLAT, Math.min(ROUNDED_BEND, (4 * rounding) / (one + other)));
  return (
    isSpeck || vec3.distance(a.normal, b.normal) < bend || vec3.dot(spanOf(a), spanOf(b)) > one * other * Math.cos(FLAT)
  );
}

const joined = (a: Chord, b: Chord): Chord => ({
  from: a.from,
  to: b.to,
  normal: lengthOf(a) >= lengthOf(b) ? a.normal : b.normal,
  triangles: a.triangles.concat(b.triangles),
});

/** With one side for each flat facet, however many triangles make it up. */
function straightened({ sides: pieces, start: startPiece, isClosed }: Contour, rounding: number): Contour {
  const sides: Chord[] = [];
  let start = 0;
  for (const [at, piece] of pieces.entries()) {
    let side = piece;
    while (sides.length > 0 && areOneSide(sides[sides.length - 1], side, rounding))
      side = joined(sides.pop() as Chord, side);
    start = at <= startPiece ? sides.length : Math.min(start, sides.length);
    sides.push(side);
  }
  while (isClosed && sides.length > 2 && areOneSide(sides[sides.length - 1], sides[0], rounding)) {
    sides[0] = joined(sides.pop() as Chord, sides[0]);
  }
  return { sides, start: start % sides.length, isClosed };
}
