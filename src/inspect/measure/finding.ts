// What a click was aimed at. The picture only says where to look; every length comes from the mesh's vertices.
import { distanceFromAxis, heightAlong } from "../../math/axis.js";
import type { Vec3 } from "../../math/vec3.js";
import * as vec3 from "../../math/vec3.js";
import * as vec4 from "../../math/vec4.js";
import { TOLERANCE } from "./arc.js";
import { FLAT } from "./contour.js";
import type { PartPoint, Probe } from "./probe.js";
import {
  type Contact,
  clippedEdges,
  crossings,
  type EdgesOf,
  nearMisses,
  planeBefore,
  pointAlong,
  rayBefore,
  type ShownPart,
} from "./ray.js";
import { type Rim, type Round, roundAt } from "./round.js";
import { edgeAmong, isFlat, type Straight, sharpEdgesWithin } from "./straight.js";

/** In the assembled model, wherever the view has moved its parts. */
export interface Finding {
  /** The corner or the point of a surface that was clicked. */
  readonly point?: PartPoint;
  /** The flat face that was clicked, with its normal. */
  readonly face?: Straight;
  /** A straight edge next to the click. `isAtCorner` says that `point` is a corner at its end. */
  readonly edge?: Straight & { readonly part: number; readonly isAtCorner: boolean };
  readonly round?: Round;
  /** The index of the part that `round` is on. */
  readonly part?: number;
  /** The end of `round` that is in view. */
  readonly rim?: Rim;
  /** A distance is taken from the rim's centre rather than from `point`. */
  readonly snapsToCenter?: boolean;
  /** Where a line square to the wall enters it and leaves it. */
  readonly wall?: readonly PartPoint[];
}

/** Within this many rows of a circle's axis, a click means the whole circle. */
const SMALL_ROWS = 3;
/** Within this many rows, a click means an edge. */
const EDGE_ROWS = 1.5;
/** Rounding errors, as a fraction of a click's reach. */
const SLACK = 1e-4;
/** The cosine of 6°. */
const SQUARE = 0.9945;

/** A click's ray, with the point that it lands on and the section through it. */
interface Sight extends Pick<Probe, "ray" | "reach" | "section"> {
  readonly point?: Vec3;
}

/** From the picture, in which parts may have moved, to the model as one part has it. */
const sightFor = ({ offset }: ShownPart, { ray, reach, section, point }: Sight): Sight => ({
  ray: rayBefore(offset, ray),
  reach,
  section: section && planeBefore(offset, section),
  point: point && vec3.subtract(point, offset),
});

const assembled = (parts: readonly ShownPart[]): ShownPart[] => parts.map((part) => ({ ...part, offset: vec3.ZERO }));

export function findingOf(parts: readonly ShownPart[], probe: Probe): Finding {
  const { ray, reach, corner, section, isOnCap } = probe;
  const picked = probe.point && vec3.add(probe.point.position, probe.offset);
  const depth = picked ? heightAlong(ray.direction, ray.origin, picked) : Infinity;
  const [hit] = (picked && !isOnCap ? crossings(parts, ray) : [])
    .filter(({ distance }) => Math.abs(distance - depth) < reach)
    .sort((a, b) => Math.abs(a.distance - depth) - Math.abs(b.distance - depth));
  const point = corner ?? (hit ? { position: hit.point, part: hit.part.index } : probe.point);
  // A line or a point.
  if (picked && !hit && !isOnCap) return { point };
  const sight = { ray, reach, section, point: hit ? pointAlong(ray, hit.distance) : picked };
  const normal = hit?.surface.normalOf(hit.triangle) ?? (isOnCap && section ? vec3.at(section, 0) : undefined);

  const own = hit && roundSeen(parts, hit, sight);
  // The point that a drill leaves is the floor of its hole.
  const isPointed = own?.isHollow && own.rims.some(({ radius }) => radius < 0.01 * reach);
  const upright = own?.axis ?? normal;
  const edgesOf: EdgesOf = (face, { offset }) => {
    const { kept, made } = clippedEdges(face, section && planeBefore(offset, section));
    if (isOnCap) return made;
    // The surface that was hit, and those level with it, would crowd out the walls.
    const facing = face.surface.normalOf(face.triangle);
    const isLevel = upright && vec3.length(vec3.cross(upright, facing)) < FLAT;
    const isSameCone = own && normal && Math.abs(heightAlong(own.axis, normal, facing)) < FLAT;
    return isLevel || isSameCone ? [] : [...kept, ...made];
  };
  const near = own && !isPointed ? [] : nearMisses(parts, ray, depth, edgesOf);
  const nearest = roundNear(parts, near, sight, upright);
  const aimed = (hit && !own && recessOf(parts, hit, edgesOf, sight, nearest)) || nearest;
  const round = aimed?.round ?? own;
  const wall = hit
    ? wallAt(parts, hit, ray.direction, own, reach)
    : isOnCap
      ? wallOfCap(parts, near, sight)
      : undefined;
  const contact = aimed?.contact ?? hit;
  const face =
    hit && !own && isFlat(hit) ? { point: hit.point, direction: hit.surface.normalOf(hit.triangle) } : undefined;
  const sharp = isOnCap ? [] : nearMisses(parts, ray, depth, sharpEdgesWithin(section), undefined, EDGE_ROWS * reach);
  const edge = edgeAmong(sharp, corner?.position);
  if (!round || !contact) return { point, face, edge, wall };

  const local = sightFor(contact.part, sight);
  const rim = rimInView(round, local, local.point ?? contact.point);
  const fromAxis = (place: Vec3): number => distanceFromAxis(round.axis, rim.center, place);
  const isSmall = !local.point || fromAxis(local.point) < SMALL_ROWS * reach;
  const gap = aimed?.isThrough ? 0 : (aimed?.contact.distance ?? 0);
  const cornerPart = parts.find(({ index }) => index === corner?.part) ?? contact.part;
  const isCornerNearer =
    corner !== undefined &&
    fromAxis(corner.position) > (1 + 10 * TOLERANCE) * Math.max(...round.rims.map(({ radius }) => radius)) &&
    distanceFromAxis(ray.direction, ray.origin, vec3.add(corner.position, cornerPart.offset)) < gap;
  const isOnWall = !aimed || aimed.contact.distance < reach;
  const snapsToCenter = round.sweep > 2.4 && !isCornerNearer && (isSmall || (round.isHollow && isOnWall));
  return { point, face, edge, round, part: contact.part.index, rim, snapsToCenter, wall };
}

/** An open shell has no certain inside. It is taken for inside out if it both curves inwards and shows its back. */
function roundSeen(parts: readonly ShownPart[], contact: Contact, sight: Sight): Round | undefined {
  const { surface, triangle, part } = contact;
  const [round, { isClosed, volume }] = [roundAt(contact), surface.shells[surface.shellOf[triangle]]];
  if (!round || isClosed || volume >= 0) return round;
  const { origin } = sightFor(part, sight).ray;
  const direction = vec3.normalize(vec3.subtract(surface.middleOf(triangle), origin));
  const first = crossings(assembled(parts), { origin, direction }).at(0);
  const showsBack = first?.surface === surface && vec3.dot(surface.normalOf(first.triangle), direction) > 0;
  return showsBack ? { ...round, isHollow: !round.isHollow } : round;
}

/** A round wall, and the place where it is nearest to a click. */
interface RoundContact {
  readonly round: Round;
  readonly contact: Contact;
  /** It is a hole, and the click's ray goes into it. */
  readonly isThrough: boolean;
}

/** The hole whose floor was hit. It wins over a `nearest` hole in that floor only if it is that one's narrow counterbore. */
function recessOf(parts: readonly ShownPart[], hit: Contact, edgesOf: EdgesOf, sight: Sight, nearest?: RoundContact) {
  const { ray, reach } = sight;
  if (nearest && !nearest.round.isHollow) return undefined;
  const normal = hit.surface.normalOf(hit.triangle);
  const up = vec3.dot(normal, ray.direction) < 0 ? normal : vec3.scale(normal, -1);
  const floor = vec4.plane(up, vec3.addScaled(pointAlong(ray, hit.distance), up, FLAT * reach));
  const found = roundNear(parts, nearMisses(parts, ray, hit.distance, edgesOf, floor), sight, normal);
  if (!found?.isThrough) return undefined;
  const { axis, rims } = found.round;
  if (rims.every(({ center }) => Math.abs(heightAlong(axis, center, hit.point)) > reach)) return undefined;
  if (!nearest) return found;
  const isCoaxial = distanceFromAxis(axis, rims[0].center, nearest.round.rims[0].center) < TOLERANCE * rims[0].radius;
  return isCoaxial && found.contact.distance < SMALL_ROWS * reach ? found : undefined;
}

/** A hole that the ray goes into, or else a round wall that it comes close to, or whose flat end it lands on. */
function roundNear(parts: readonly ShownPart[], near: readonly Contact[], sight: Sight, normal?: Vec3) {
  let beside: RoundContact | undefined;
  const tried: Vec3[] = [];
  for (const contact of near) {
    // One triangle speaks for its whole facet.
    const facing = contact.surface.normalOf(contact.triangle);
    if (tried.some((other) => vec3.distance(other, facing) < FLAT)) continue;
    tried.push(facing);
    const round = roundSeen(parts, contact, sight);
    if (!round) continue;
    const { ray, reach, point } = sightFor(contact.part, sight);
    const { axis, rims, isHollow, sweep } = round;
    const isSquare = !normal || vec3.length(vec3.cross(normal, axis)) < 10 * FLAT;
    const meetsRim = ({ center, radius }: Rim): boolean => {
      const distance = heightAlong(axis, ray.origin, center) / vec3.dot(axis, ray.direction);
      const isReached = !point || distance < vec3.distance(ray.origin, point) + reach;
      return distance > 0 && isReached && vec3.distance(pointAlong(ray, distance), center) < radius;
    };
    const isWithin = sweep > 2.4 && rims.some(meetsRim) && (isSquare || rims[0].radius < SMALL_ROWS * reach);
    // A ray that goes through a countersink may go on through its bore.
    if (isWithin && isHollow && rims[0].radius === rims[1].radius) return { round, contact, isThrough: true };
    if (isWithin && isHollow && !beside?.isThrough) beside = { round, contact, isThrough: true };
    const isOnEnd =
      isWithin && round.sides && point && rims.some(({ center }) => Math.abs(heightAlong(axis, center, point)) < reach);
    if (contact.distance < reach || (isOnEnd && contact === near[0])) beside ??= { round, contact, isThrough: false };
  }
  return beside;
}

/** The end that faces the camera or, from the side, the one nearer the click. A section may have made a new one. */
function rimInView({ axis, rims }: Round, { ray, section }: Sight, clicked: Vec3): Rim {
  const isFromSide = Math.abs(vec3.dot(axis, ray.direction)) < 0.2;
  const [first, second] = rims.map(({ center }) =>
    isFromSide ? vec3.distance(center, clicked) : heightAlong(ray.direction, ray.origin, center),
  );
  const [near, far] = first <= second ? rims : [rims[1], rims[0]];
  if (!section || Math.abs(vec3.dot(axis, vec3.at(section, 0))) < FLAT) return near;
  const [before, after] = [near, far].map(({ center }) => vec4.dot(section, vec4.fromPoint(center)));
  if (before >= 0 || after <= 0) return near;
  const fraction = before / (before - after);
  return {
    center: vec3.lerp(near.center, far.center, fraction),
    radius: near.radius + fraction * (far.radius - near.radius),
  };
}

export const lengthBetween = ([from, to]: readonly PartPoint[]): number => vec3.distance(from.position, to.position);

/** The thinnest of the walls whose cut edges are next to a point on a cap. */
function wallOfCap(parts: readonly ShownPart[], near: readonly Contact[], sight: Sight): Finding["wall"] {
  const walls = near.slice(0, 4).flatMap((contact) => {
    const { point, reach } = sightFor(contact.part, sight);
    if (!point || contact.distance > near[0].distance + reach) return [];
    // A little way in from the edges, where the line could graze the next face.
    const inside = vec3.lerp(contact.point, contact.surface.middleOf(contact.triangle), 1e-3);
    const inwards = vec3.subtract(point, contact.point);
    const wall = wallAt(parts, { ...contact, point: inside }, inwards, roundAt(contact), reach);
    return wall ? [wall] : [];
  });
  return walls.sort((a, b) => lengthBetween(a) - lengthBetween(b))[0];
}

/** `inwards` tells which side of the face is solid, since a mesh may be inside out. `round` is what the face is part of. */
function wallAt(parts: readonly ShownPart[], at: Contact, inwards: Vec3, round: Round | undefined, reach: number) {
  const normal = at.surface.normalOf(at.triangle);
  const winding = vec3.dot(normal, inwards) > 0 ? -1 : 1;
  const direction = vec3.scale(normal, -winding);
  const exits = crossings(assembled(parts), { origin: at.point, direction }).filter(
    ({ surface, triangle, distance }) =>
      distance > SLACK * reach && winding * vec3.dot(surface.normalOf(triangle), direction) > 0,
  );
  const exit = exits.find(({ surface }) => surface === at.surface) ?? exits.at(0);
  if (!exit) return undefined;
  const across = [at.point, exit.point].map((position) => ({ position, part: at.part.index }));
  // From a round face the line could set off any way, so it counts only if it meets the far side squarely.
  const ifSquare = Math.abs(vec3.dot(exit.surface.normalOf(exit.triangle), normal)) > SQUARE ? across : undefined;
  const other = round && roundAt(exit);
  if (!round) return across;
  if (!other || [round, other].some(({ rims }) => rims[0].radius !== rims[1].radius)) return ifSquare;

  // A tube's facets are closer together than the circles that they stand for.
  const { axis, rims } = round;
  const { center, radius } = rims[0];
  if (other.rims.some((rim) => distanceFromAxis(axis, center, rim.center) > TOLERANCE * radius)) return ifSquare;
  // Right through a rod is no wall.
  if (other.isHollow === round.isHollow) return undefined;
  if (round.sides === 6 || other.sides === 6) return across;
  const foot = vec3.addScaled(center, axis, heightAlong(axis, center, at.point));
  const outwards = vec3.normalize(vec3.subtract(at.point, foot));
  return [radius, other.rims[0].radius].map((each) => ({
    position: vec3.addScaled(foot, outwards, each),
    part: at.part.index,
  }));
}
