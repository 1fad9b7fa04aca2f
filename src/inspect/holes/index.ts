// The holes and bosses of a surface, as a drawing would call them out.
import { toDegrees } from "../../math/angle.js";
import { distanceFromAxis, heightAlong } from "../../math/axis.js";
import type { Box } from "../../math/bounds.js";
import { boxOfPoints, grown } from "../../math/bounds.js";
import type { Vec3 } from "../../math/vec3.js";
import * as vec3 from "../../math/vec3.js";
import { Bvh } from "../../mesh/bvh/bvh.js";
import { DisjointSets } from "../../mesh/topology/disjoint-sets.js";
import { TOLERANCE } from "../measure/arc.js";
import { MAX_LEAN } from "../measure/cone.js";
import { MOST_OF_A_CIRCLE } from "../measure/round.js";
import type { Surface } from "../surface/surface.js";
import { type BoreEnds, boreEndsOf, type End } from "./extent.js";
import { findWalls, type Wall } from "./walls.js";

/** A wider mouth of a hole. */
export interface Recess {
  readonly diameter: number;
  readonly depth: number;
}

export interface Countersink extends Recess {
  /** Degrees, from side to side. */
  readonly angle: number;
}

/** A hole or a boss, in the world. Its sizes are those of its own wall, without any recess. */
export interface RoundFeature extends Recess {
  readonly isHole: boolean;
  /** Of the wide end, if it tapers. */
  readonly wideDiameter?: number;
  /** On its axis, halfway along. */
  readonly center: Vec3;
  /** 1 long. It points out of a blind hole, and to the top of a boss. */
  readonly axis: Vec3;
  /** It is open at both ends. */
  readonly through: boolean;
  /** How many facets make its circle. */
  readonly sides: number;
  readonly countersinks: readonly Countersink[];
  /** Each is also a hole of its own, which `isCounterbore`. */
  readonly counterbores: readonly Recess[];
  readonly isCounterbore: boolean;
  /** Those of its wall, in the surface. */
  readonly triangles: readonly number[];
}

interface Bore extends Wall, BoreEnds {
  readonly isHole: boolean;
  readonly isCone: boolean;
  readonly shell: number;
  /** Sizes that differ by less than this are equal. */
  readonly slack: number;
}

/**
 * In the order of their triangles. A wall counts if it goes well over halfway round, so a slot's ends do not.
 * With `seeds`, the search starts only from those triangles.
 */
export function findRoundFeatures(surface: Surface, seeds?: Iterable<number>): RoundFeature[] {
  const walls = joinedBores(surface, findWalls(surface, seeds));
  const bores = walls.filter(({ sweep }) => sweep >= MOST_OF_A_CIRCLE);
  const beside = neighborsOf(bores).map((others, at) => others.filter((other) => areCoaxial(bores[at], bores[other])));
  /** The holes that start at the middle of an end, each with its near end and its far one. */
  const beyond = (at: number, end: End) =>
    beside[at].flatMap((other) => {
      const { ends, isHole, slack } = bores[other];
      const near = ends.findIndex(({ center }) => vec3.distance(center, end.center) < slack + bores[at].slack);
      return isHole && near >= 0 ? [{ other, near: ends[near], far: ends[1 - near] }] : [];
    });
  const isMouth = new Uint8Array(bores.length);
  const isCounterbore = new Uint8Array(bores.length);
  const recesses = bores.map((bore, at) => {
    const [countersinks, counterbores] = [[] as Countersink[], [] as Recess[]];
    const follow = (from: number, end: End, isDirect: boolean): void => {
      for (const { other, near, far } of beyond(from, end)) {
        if (far.radius < end.radius + bore.slack) {
          // A chamfer round a floor.
          if (bores[other].isCone && isDirect) isMouth[other] = 1;
          continue;
        }
        const [diameter, depth] = [2 * far.radius, depthOf(bores[other])];
        if (bores[other].isCone) {
          isMouth[other] = 1;
          const angle = toDegrees(2 * Math.atan2(far.radius - near.radius, depth));
          if (isDirect && far.radius > near.radius) countersinks.push({ diameter, depth, angle });
        } else if (near.isClosed && !far.isClosed && bores[other].round.sides !== 6) {
          isCounterbore[other] = 1;
          counterbores.push({ diameter, depth });
        }
        follow(other, far, false);
      }
    };
    if (bore.isHole && !bore.isCone) for (const end of bore.ends) follow(at, end, true);
    return { countersinks, counterbores };
  });
  const isChamfer = (at: number): boolean => beside[at].some((other) => leadsOnto(bores[at], bores[other]));
  return bores.flatMap((bore, at) =>
    isMouth[at] || !standsAlone(bore) || isChamfer(at)
      ? []
      : [{ ...sizesOf(bore), ...recesses[at], isCounterbore: isCounterbore[at] === 1 }],
  );
}

const depthOf = ({ ends }: BoreEnds): number => vec3.distance(ends[0].center, ends[1].center);

/** Whether a short cone is the chamfer on the end of a boss, or the first step of its fillet. */
function leadsOnto(cone: Bore, boss: Bore): boolean {
  if (!cone.isCone || cone.isHole || boss.isCone || boss.isHole) return false;
  const meets = ({ center, radius }: End): boolean =>
    boss.ends.some(
      (end) => vec3.distance(end.center, center) + Math.abs(end.radius - radius) < cone.slack + boss.slack,
    );
  return depthOf(cone) < Math.min(depthOf(boss), boss.ends[0].radius) && cone.ends.some(meets);
}

/** A groove in a bore is no hole, nor is a drill's point. A cone is a boss only if it is nearly straight. */
function standsAlone(bore: Bore): boolean {
  const { ends, isHole, isCone, slack } = bore;
  const [narrow, wide] = ends.map(({ radius }) => radius).sort((a, b) => a - b);
  if (isHole && ends.every(({ isClosed }) => isClosed)) return false;
  if (!isCone || wide - narrow < MAX_LEAN * depthOf(bore)) return narrow > slack && depthOf(bore) > 0;
  return isHole && narrow > 10 * slack && !ends.some(({ isClosed }) => isClosed);
}

function sizesOf(bore: Bore) {
  const { round, ends, isHole, isCone, triangles } = bore;
  const [narrow, wide] = ends.map(({ radius }) => 2 * radius).sort((a, b) => a - b);
  const leading = round.axis.find((value) => Math.abs(value) > 0.5) ?? 1;
  const way = Number(ends[0].isClosed) - Number(ends[1].isClosed) || Math.sign(leading);
  return {
    isHole,
    diameter: narrow,
    wideDiameter: isCone ? wide : undefined,
    center: vec3.lerp(ends[0].center, ends[1].center, 0.5),
    axis: vec3.scale(round.axis, way),
    depth: depthOf(bore),
    through: !ends[0].isClosed && !ends[1].isClosed,
    sides: round.sides ?? Math.round((2 * Math.PI) / round.step),
    triangles,
  };
}

function boreOf(surface: Surface, wall: Wall): Bore {
  const { rims, isHollow } = wall.round;
  const shell = surface.shellOf[wall.triangles[0]];
  // An open shell has no certain inside, so it goes by which way most of it faces.
  const { isClosed, volume } = surface.shells[shell];
  const slack = TOLERANCE * Math.max(rims[0].radius, rims[1].radius) + surface.gap + surface.rounding;
  const isInsideOut = !isClosed && volume < 0;
  const extent = boreEndsOf(surface, wall, isInsideOut);
  return {
    ...wall,
    ...extent,
    isHole: isHollow !== isInsideOut,
    isCone: rims[0].radius !== rims[1].radius,
    shell,
    slack,
  };
}

/** A slit or another hole cuts a wall into pieces on one cylinder. They lie beside each other, or face each other across a wider hole. */
function joinedBores(surface: Surface, walls: readonly Wall[]): Bore[] {
  const pieces = walls.map((wall) => boreOf(surface, wall)).filter(({ sweep }) => sweep > 0);
  const spans = pieces.map(({ round: { axis, rims }, border }) => {
    const base = vec3.subtract(rims[0].center, surface.origin);
    const heights = border.map((edge) => heightAlong(axis, base, vec3.at(surface.points, surface.corners[edge])));
    const [low, high] = [heights.reduce((a, b) => Math.min(a, b)), heights.reduce((a, b) => Math.max(a, b))];
    return { middle: vec3.addScaled(rims[0].center, axis, (low + high) / 2), length: high - low };
  });
  const areAlike = (one: Bore, other: Bore): boolean =>
    !one.isCone &&
    !other.isCone &&
    one.isHole === other.isHole &&
    Math.abs(one.ends[0].radius - other.ends[0].radius) < one.slack &&
    areCoaxial(one, other);
  const sets = new DisjointSets(pieces.length);
  for (const [at, others] of neighborsOf(pieces).entries()) {
    const piece = pieces[at];
    for (const other of others.filter((each) => areAlike(piece, pieces[each]))) {
      const apart = Math.abs(heightAlong(piece.round.axis, spans[at].middle, spans[other].middle));
      if (apart < (spans[at].length + spans[other].length) / 2 + piece.slack) sets.unite(at, other);
    }
    const entering = others.filter((other) => opensInto(pieces[other], piece));
    for (const one of entering) {
      for (const other of entering) if (areAlike(pieces[one], pieces[other])) sets.unite(one, other);
    }
  }
  return sets.group(pieces.keys()).map((members) => {
    const group = members.map((at) => pieces[at]);
    if (group.length === 1) return group[0];
    const [triangles, border] = [group.flatMap((each) => each.triangles), group.flatMap((each) => each.border)];
    return boreOf(surface, { round: group[0].round, triangles, border });
  });
}

const areCoaxial = ({ round: { axis }, ends, slack }: Bore, other: Bore): boolean =>
  other.ends.every(({ center }) => distanceFromAxis(axis, ends[0].center, center) < slack + other.slack);

/** Whether a hole comes in through the side of a wider one. */
function opensInto(narrow: Bore, wide: Bore): boolean {
  const [{ axis }, [low, high]] = [wide.round, wide.ends];
  if (!narrow.isHole || !wide.isHole || wide.sweep < MOST_OF_A_CIRCLE) return false;
  if (vec3.length(vec3.cross(axis, narrow.round.axis)) < MAX_LEAN) return false;
  const radius = Math.max(low.radius, high.radius) + wide.slack;
  return narrow.ends.some(({ center }) => {
    const height = heightAlong(axis, low.center, center);
    return height > 0 && height < depthOf(wide) && distanceFromAxis(axis, low.center, center) < radius;
  });
}

/** For each, those near it on its shell. */
function neighborsOf(bores: readonly Bore[]): number[][] {
  if (bores.length < 2) return bores.map(() => []);
  const bvh = Bvh.ofBoxes(bores, boxOfBore);
  return bores.map(({ shell }, at) => bvh.neighborsOf(at).filter((other) => bores[other].shell === shell));
}

const boxOfBore = ({ ends: [low, high] }: BoreEnds): Box =>
  grown(boxOfPoints([...low.center, ...high.center]), Math.max(low.radius, high.radius));
