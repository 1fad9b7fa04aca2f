// What two clicks measure. As on a drawing, a distance from an axis, an edge or a face is taken at right angles to it.
import { distanceFromAxis, heightAlong } from "../../math/axis.js";
import type { Vec3 } from "../../math/vec3.js";
import * as vec3 from "../../math/vec3.js";
import { TOLERANCE } from "./arc.js";
import { FLAT } from "./contour.js";
import type { Finding } from "./finding.js";
import type { PartPoint } from "./probe.js";
import type { Straight } from "./straight.js";

export interface Dimension {
  /** One for each click that found something. */
  readonly ends: readonly PartPoint[];
  /** What they are on, unless they are only points: "axis to edge". */
  readonly between?: string;
  /** Radians through the solid, between two faces that are not parallel; or the lesser between two axes. */
  readonly angle?: number;
}

/** An axis, an edge or a face. An axis has the radius of its rim. */
interface Target extends Straight {
  readonly radius?: number;
}

const areParallel = (a: Straight, b: Straight): boolean => vec3.length(vec3.cross(a.direction, b.direction)) < FLAT;
const areSquare = (a: Straight, b: Straight): boolean => Math.abs(vec3.dot(a.direction, b.direction)) < FLAT;
const ontoLine = ({ point, direction }: Straight, from: Vec3): Vec3 =>
  vec3.addScaled(point, direction, heightAlong(direction, point, from));

/** A click on a round wall means its axis, as does one that snaps to its centre. */
const axisOf = ({ round, rim, snapsToCenter, face, edge }: Finding): Target | undefined =>
  round && rim && (snapsToCenter || (round.sweep > 2.4 && !face && !edge))
    ? { point: rim.center, direction: round.axis, radius: rim.radius }
    : undefined;

export function dimensionOf(findings: readonly Finding[]): Dimension {
  const points = pointsOf(findings);
  if (findings.length < 2) return { ends: points };
  const [first, second] = findings;
  const angle = angleOf(first, second);
  // Where both ends come to one place, as for a hole and the face that it is in, the points say more.
  const least = 1e-4 * (points.length === 2 ? vec3.distance(points[0].position, points[1].position) : 0);
  for (const rule of RULES) {
    for (const isSwapped of [false, true]) {
      const ends = isSwapped ? endsBy(rule, second, first)?.reverse() : endsBy(rule, first, second);
      if (!ends || vec3.distance(ends[0], ends[1]) <= least) continue;
      const parts = findings.map(({ point, part, edge }) => part ?? point?.part ?? edge?.part);
      return { ends: ends.map((position, at) => ({ position, part: parts[at] })), between: rule.between, angle };
    }
  }
  return { ends: points, angle };
}

function angleOf(first: Finding, second: Finding): number | undefined {
  const axes = [first, second].map(axisOf);
  const [one, other] = axes.some(Boolean) ? axes : [first.face, second.face];
  if (!one || !other || areParallel(one, other)) return undefined;
  const cosine = vec3.dot(one.direction, other.direction);
  return Math.acos(axes[0] ? Math.abs(cosine) : -cosine);
}

/** What a click means if it is on no axis and at no corner. */
const edgeOf = (finding: Finding) => (axisOf(finding) || finding.edge?.isAtCorner ? undefined : finding.edge);
const faceOf = (finding: Finding) => (axisOf(finding) || finding.edge?.isAtCorner ? undefined : finding.face);

const areSideBySide = (one: Target, other: Target): boolean =>
  areParallel(one, other) && distanceFromAxis(other.direction, other.point, one.point) >= TOLERANCE * (one.radius ?? 0);

const toLine = ({ point }: Straight, line: Straight): Vec3[] => [point, ontoLine(line, point)];

function toPlane({ point }: Straight, plane: Straight): Vec3[] {
  return [point, vec3.addScaled(point, plane.direction, heightAlong(plane.direction, point, plane.point))];
}

function axisToEdge(axis: Straight, edge: Straight): Vec3[] {
  const foot = ontoLine(edge, axis.point);
  // An edge that is square to the axis may be at another height along it.
  return [areSquare(axis, edge) ? ontoLine(axis, foot) : axis.point, foot];
}

/** The first that applies, either way round, gives the two ends. */
const RULES = [
  { between: "axis to axis", from: axisOf, to: axisOf, when: areSideBySide, ends: toLine },
  { between: "axis to face", from: axisOf, to: faceOf, when: areSquare, ends: toPlane },
  { between: "axis to edge", from: axisOf, to: edgeOf, when: () => true, ends: axisToEdge },
  { between: "centre to face", from: axisOf, to: faceOf, when: areParallel, ends: toPlane },
  { between: "face to face", from: faceOf, to: faceOf, when: areParallel, ends: toPlane },
  { between: "edge to edge", from: edgeOf, to: edgeOf, when: areParallel, ends: toLine },
];

function endsBy(rule: (typeof RULES)[number], one: Finding, other: Finding): Vec3[] | undefined {
  const [from, to] = [rule.from(one), rule.to(other)];
  return from && to && rule.when(from, to) ? rule.ends(from, to) : undefined;
}

/** The centre, the corner or the point that each click stands for. */
function pointsOf(findings: readonly Finding[]): PartPoint[] {
  const [first, second] = findings;
  // Two clicks about one centre, as across a tube's wall, are not asking for the distance from it to itself.
  const haveOneCenter =
    first?.rim &&
    second?.rim &&
    vec3.distance(first.rim.center, second.rim.center) < TOLERANCE * first.rim.radius &&
    findings.every(({ snapsToCenter }) => snapsToCenter);
  return findings.flatMap(({ point, round, part, rim, snapsToCenter, edge }) => {
    if (!round || !rim || !snapsToCenter)
      return point ? [point] : edge ? [{ position: edge.point, part: edge.part }] : [];
    if (!haveOneCenter || !point || distanceFromAxis(round.axis, rim.center, point.position) === 0) {
      return [{ position: rim.center, part }];
    }
    const offset = vec3.subtract(point.position, rim.center);
    const outwards = vec3.normalize(vec3.addScaled(offset, round.axis, -vec3.dot(offset, round.axis)));
    return [{ position: vec3.addScaled(rim.center, outwards, rim.radius), part }];
  });
}
