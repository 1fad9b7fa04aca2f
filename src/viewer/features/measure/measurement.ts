// What the clicks in a view have measured, and how that is drawn in the picture.

import { fromHex } from "../../../image/color.js";
import type { Vec3 } from "../../../math/vec3.js";
import * as vec3 from "../../../math/vec3.js";
import type { Guide } from "../../../render/options.js";
import { Analysis } from "../../analysis/analysis.js";
import { ask } from "../../analysis/examine.js";
import { TOLERANCE } from "../../measure/arc.js";
import type { Finding } from "../../measure/finding.js";
import type { Probe } from "../../measure/probe.js";
import { distanceFromAxis, type Rim } from "../../measure/round.js";
import { findingsOf, objectsNear, surveyOf } from "../../measure/survey.js";
import type { Shot } from "../../view/feature.js";

export const MEASURE_COLOR = 0x00a8e8;
const CIRCLE_SEGMENTS = 48;
/** On a curved surface many contours are tried, which is about this many times the work of one look at each triangle. */
const EFFORT = 10;

const analysis = new Analysis<Finding[], readonly Probe[]>({
  here(scene, probes) {
    const { instances, survey } = surveyOf(scene, probes);
    return findingsOf(instances, survey);
  },
  onThread(scene, probes) {
    const { instances, survey } = surveyOf(scene, probes);
    return ask("findings", [instances], survey);
  },
  primitivesIn: (scene, probes) => objectsNear(scene, probes).reduce((sum, { mesh }) => sum + EFFORT * mesh.count, 0),
  followsPose: true,
});

/** One for each click. Undefined while they are being worked out. */
export function findingsIn(shot: Shot): Finding[] | undefined {
  const { measured } = shot.view;
  return measured?.length ? analysis.of(shot, measured) : [];
}

/** The places between which a distance is taken. */
export function endsOf(findings: readonly Finding[]): Vec3[] {
  const [first, second] = findings;
  // Two clicks about one centre, as across a tube's wall, are not asking for the distance from it to itself.
  const haveOneCenter =
    first?.rim &&
    second?.rim &&
    vec3.distance(first.rim.center, second.rim.center) < TOLERANCE * first.rim.radius &&
    findings.every(({ snapsToCenter }) => snapsToCenter);
  return findings.flatMap(({ point, round, rim, snapsToCenter }) => {
    if (!round || !rim || !snapsToCenter) return point ? [point] : [];
    if (!haveOneCenter || !point || distanceFromAxis(round.axis, rim.center, point) === 0) return [rim.center];
    const offset = vec3.subtract(point, rim.center);
    const outwards = vec3.normalize(vec3.addScaled(offset, round.axis, -vec3.dot(offset, round.axis)));
    return [vec3.addScaled(rim.center, outwards, rim.radius)];
  });
}

export function measureGuides(shot: Shot): Guide[] {
  const findings = findingsIn(shot) ?? [];
  const ends = endsOf(findings);
  const circles = findings.flatMap(({ round, rim }) => (round?.sides && rim ? circle(rim, round.axis) : []));
  const line = ends.length === 2 ? ends : (findings[0]?.wall ?? []);
  return [{ points: [...circles, ...line], color: fromHex(MEASURE_COLOR), onTop: true }];
}

function circle({ center, radius }: Rim, axis: Vec3): Vec3[] {
  const start = vec3.addScaled(center, vec3.perpendicular(axis), radius);
  return Array.from({ length: 2 * CIRCLE_SEGMENTS }, (_, end) =>
    vec3.rotate(start, axis, (2 * Math.PI * Math.ceil(end / 2)) / CIRCLE_SEGMENTS, center),
  );
}
