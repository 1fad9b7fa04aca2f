// Every wall that is a cylinder or a cone, with all of its triangles.
import { coordinatesAbout, heightAlong } from "../../math/axis.js";
import type { Vec3 } from "../../math/vec3.js";
import * as vec3 from "../../math/vec3.js";
import { mateOf, NO_MATE, triangleOf } from "../../mesh/edges.js";
import { isNear, TOLERANCE } from "../measure/arc.js";
import { fitCone, MAX_LEAN } from "../measure/cone.js";
import { FLAT } from "../measure/contour.js";
import { MOST_OF_A_CIRCLE, type Round, roundAt } from "../measure/round.js";
import type { Surface } from "../surface/surface.js";
import { Bands } from "./bands.js";

export interface Wall {
  readonly round: Round;
  readonly triangles: readonly number[];
  /** Its half-edges that have no other of its triangles beside them. */
  readonly border: readonly number[];
}

/** The sines of the least and the most that a countersink leans to its axis. */
const COUNTERSINK_LEANS = [0.02, 0.99];
/** Twice the unknowns of a cylinder. */
const FEWEST_CORNERS = 10;

export function findWalls(surface: Surface, seeds: Iterable<number> = surface.shellOf.keys()): Wall[] {
  const bands = new Bands(surface);
  const wallOf = new Int32Array(surface.shellOf.length).fill(-1);
  const walls: Wall[] = [];
  const tryAt = (triangle: number, axis: Vec3): Wall | undefined => {
    const round = wallOf[triangle] < 0 ? roundAt({ surface, triangle }, [axis]) : undefined;
    if (!round) return undefined;
    const wall = wallFrom(bands, triangle, round, wallOf, walls.length);
    for (const each of wall.triangles) bands.isTried[each] = 1;
    walls.push(wall);
    return wall;
  };
  // A countersink in a face that is not square to it has only its bore to tell its axis.
  const tryBeside = ({ round: { axis, rims }, border }: Wall): void => {
    const tried = [0, 0];
    for (const edge of border) {
      const next = triangleOf(surface.around[edge]);
      const lean = Math.abs(vec3.dot(vec3.at(bands.normals, next), axis));
      if (wallOf[next] >= 0 || lean < COUNTERSINK_LEANS[0] || lean > COUNTERSINK_LEANS[1]) continue;
      const middle = vec3.lerp(rims[0].center, rims[1].center, 0.5);
      if (tried[Number(heightAlong(axis, middle, surface.middleOf(next)) > 0)]++ < 2) tryAt(next, axis);
    }
  };
  const tryBand = (seed: number, axis: Vec3): void => {
    const picks = bands.picksAround(seed, axis);
    for (const triangle of picks?.triangles ?? []) {
      const wall = tryAt(triangle, picks?.axis ?? axis);
      if (wall?.round.isHollow) tryBeside(wall);
    }
  };
  const isSettled = (triangle: number): boolean =>
    wallOf[triangle] >= 0 && walls[wallOf[triangle]].round.sweep >= MOST_OF_A_CIRCLE;
  const atFillets: [number, Vec3][] = [];
  for (const seed of seeds) {
    const shortAxis = !isSettled(seed) && bands.axisAtFillet(seed);
    if (shortAxis) atFillets.push([seed, shortAxis]);
    if (bands.isTried[seed]) continue;
    for (const axis of bands.axesAt(seed)) {
      if (wallOf[seed] >= 0) break;
      tryBand(seed, axis);
    }
  }
  // So far these were passed over as smooth, or taken for a part of a curve that runs across the fillets.
  for (const [seed, axis] of atFillets) {
    if (isSettled(seed) || (wallOf[seed] >= 0 && Math.abs(vec3.dot(walls[wallOf[seed]].round.axis, axis)) > MAX_LEAN))
      continue;
    wallOf[seed] = -1;
    bands.reopen(seed);
  }
  for (const [seed, axis] of atFillets) {
    if (bands.isTried[seed]) continue;
    tryBand(seed, axis);
    // The band's largest triangles may all be on the fillets' first steps.
    if (bands.isTried[seed]) tryAt(seed, axis);
  }
  return walls;
}

/** Gives a round wall's radius at a height above its first rim. */
export function radiusAlong({ axis, rims: [first, second] }: Round): (height: number) => number {
  const slope = (second.radius - first.radius) / heightAlong(axis, first.center, second.center);
  return (height) => first.radius + (slope || 0) * height;
}

const rangeOf = (values: readonly number[]): number => Math.max(...values) - Math.min(...values);

/** Spreads over the triangles that lie on the round, or within it by no more than a facet's middle does. */
function wallFrom(bands: Bands, seed: number, round: Round, wallOf: Int32Array, number: number): Wall {
  const { surface, normals } = bands;
  const { around, points, corners, origin, rounding } = surface;
  const { axis, rims, isHollow, step } = round;
  const coordinatesOf = coordinatesAbout(axis, vec3.subtract(rims[0].center, origin));
  const directionOf = coordinatesAbout(axis);
  const radiusAt = radiusAlong(round);
  const slack = 2 * TOLERANCE * Math.max(rims[0].radius, rims[1].radius) + surface.gap + 2 * rounding;
  const lean = vec3.dot(vec3.at(normals, seed), axis);
  const length = vec3.distance(rims[0].center, rims[1].center);
  // However little it leans, a fillet's step moves off the wall by as much. A CAD kernel's leaning triangle does not.
  const isFineStep = (triangle: number, sine: number): boolean => {
    const own = [0, 1, 2].map((at) => coordinatesOf(vec3.at(points, corners[3 * triangle + at])));
    const height = rangeOf(own.map((point) => point[2]));
    const drift = rangeOf(own.map(([x, y]) => Math.hypot(x, y)));
    return height < length / 3 && sine * height > rounding && isNear(drift, sine * height, 1.5);
  };
  const isOn = (triangle: number): boolean => {
    const normal = directionOf(vec3.at(normals, triangle));
    if (Math.abs(normal[2] - lean) > MAX_LEAN) return false;
    for (let corner = 3 * triangle; corner < 3 * triangle + 3; corner++) {
      const point = coordinatesOf(vec3.at(points, corners[corner]));
      const distance = Math.sqrt(point[0] * point[0] + point[1] * point[1]);
      const radius = radiusAt(point[2]);
      if (distance > radius + slack || distance < radius * Math.cos(step / 2) - slack) return false;
      if (distance > slack && point[0] * normal[0] + point[1] * normal[1] < 0 !== isHollow) return false;
      // The first step of a fillet at the wall's end is close to it, but leans and leaves it.
      if (Math.abs(normal[2] - lean) > 0.02 && Math.abs(distance - radius) > slack / 20 + rounding) return false;
    }
    const sine = Math.abs(normal[2]);
    return sine < FLAT || rims[0].radius !== rims[1].radius || !isFineStep(triangle, sine);
  };
  const [triangles, border] = [[seed], [] as number[]];
  const creased = new Set<number>();
  wallOf[seed] = number;
  for (const triangle of triangles) {
    for (let edge = 3 * triangle; edge < 3 * triangle + 3; edge++) {
      const mate = mateOf(around, edge);
      const next = triangleOf(mate);
      if (mate !== NO_MATE && wallOf[next] < 0 && isOn(next)) {
        wallOf[next] = number;
        triangles.push(next);
      }
      if (mate === NO_MATE || wallOf[next] !== number) border.push(edge);
      else if (bands.cosineBetween(triangle, next) < Math.cos(step / 4)) creased.add(corners[edge]);
    }
  }
  return {
    round: refitted(
      round,
      Array.from(creased, (vertex) => vec3.add(origin, vec3.at(points, vertex))),
    ),
    triangles,
    border,
  };
}

/** One cut may see only a short arc of a slanted hole. The corners of all its facets tell its size better. */
function refitted(round: Round, corners: readonly Vec3[]): Round {
  const { axis, rims } = round;
  const isCylinder = rims[0].radius === rims[1].radius && corners.length >= FEWEST_CORNERS;
  const fit = isCylinder && fitCone({ ...rims[0], axis, slope: 0 }, corners);
  if (!fit) return round;
  const [low, high] = rims.map(({ center }) => ({
    center: vec3.addScaled(fit.center, fit.axis, heightAlong(fit.axis, fit.center, center)),
    radius: fit.radius,
  }));
  return { ...round, axis: fit.axis, rims: [low, high] };
}
