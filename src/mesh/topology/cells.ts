// Patches that meet at junctions divide space into cells, as walls divide a house into rooms.
import { coordinatesAbout } from "../../math/axis.js";
import * as vec3 from "../../math/vec3.js";
import { nextCorner, previousCorner } from "../edges.js";
import { measureClosed, type Triangles } from "../measure.js";
import type { DisjointSets } from "./disjoint-sets.js";
import { frontOf, type Patches, reverseOf, type Side } from "./patches.js";

/** Two faces at less than this angle, in radians, lie against each other, so neither can be said to come first. */
const LEAST_ANGLE = 1e-5;

/** Patches that close only together, and the half-edges that they have at each of their junctions. */
export interface Complex {
  readonly members: readonly number[];
  readonly rings: readonly (readonly number[])[];
}

export interface SolidCell {
  /** They face out of it. */
  readonly walls: Triangles;
  readonly volume: number;
  /** Whether the file has the outermost walls facing outwards. */
  readonly facesOut: boolean;
}

/** Undefined if the walls pass through each other at a junction. `rooms` gathers the sides that look into one cell. */
export function findSolidCells(
  patches: Patches,
  { members, rings }: Complex,
  rooms: DisjointSets,
): SolidCell[] | undefined {
  for (const ring of rings) {
    const sides = sortByAngle(patches, ring)?.map((edge) => patches.risingSide(edge));
    if (!sides) return undefined;
    // A rising side looks towards greater angles.
    for (const [at, side] of sides.entries()) rooms.unite(side, reverseOf(sides[(at + 1) % sides.length]));
  }
  const fronts = members.map(frontOf);
  if (fronts.some((side) => rooms.find(side) === rooms.find(reverseOf(side)))) return undefined;

  const cells = rooms.group(fronts.concat(fronts.map(reverseOf))).map((sides) => {
    const walls = patches.trianglesOf(sides.map(reverseOf));
    return { sides, walls, volume: measureClosed(walls).volume };
  });
  const [outside, another] = cells.filter(({ volume }) => volume < 0);
  if (!outside || another) return undefined;

  const average = (sides: Side[], measure: (side: Side) => number): number =>
    sides.reduce((sum, side) => sum + measure(side), 0) / sides.length;
  // Where the file has both sides of every face, only the order of the copies says which is the front.
  const isTwoSided = average(outside.sides, (side) => Math.abs(patches.weightOf(side))) < 0.5;
  const looksTo = (side: Side): number => Math.sign(isTwoSided ? patches.facingOf(side) : patches.weightOf(side));
  const facing = average(outside.sides, looksTo) < 0 ? -1 : 1;
  const open = rooms.find(outside.sides[0]);
  const isCavity = (sides: Side[]): boolean =>
    sides.every((side) => rooms.find(reverseOf(side)) !== open) && facing * average(sides, looksTo) > 0.9;
  const solid = cells.filter((cell) => cell !== outside && !isCavity(cell.sides));
  return solid.map(({ walls, volume }) => ({ walls, volume, facesOut: facing > 0 }));
}

/** Counter-clockwise about the direction from the edge's lower vertex to its higher. */
function sortByAngle({ faces: { points, corners } }: Patches, ring: readonly number[]): number[] | undefined {
  const [from, to] = [corners[ring[0]], corners[nextCorner(ring[0])]];
  const start = vec3.at(points, Math.min(from, to));
  const axis = vec3.normalize(vec3.subtract(vec3.at(points, Math.max(from, to)), start));
  const coordinatesOf = coordinatesAbout(axis, start);
  const spokes = ring.map((edge) => {
    const [x, y] = coordinatesOf(vec3.at(points, corners[previousCorner(edge)]));
    return { edge, angle: Math.atan2(y, x) };
  });
  spokes.sort((a, b) => a.angle - b.angle);
  const gapAfter = (at: number): number => (spokes[at + 1]?.angle ?? spokes[0].angle + 2 * Math.PI) - spokes[at].angle;
  return spokes.every((_, at) => gapAfter(at) > LEAST_ANGLE) ? spokes.map(({ edge }) => edge) : undefined;
}
