// What the clicks in a view have measured, and how that is drawn in the picture.

import { fromHex } from "../../../image/color.js";
import { dimensionOf } from "../../../inspect/measure/dimension.js";
import type { Finding } from "../../../inspect/measure/finding.js";
import type { PartPoint, Probe } from "../../../inspect/measure/probe.js";
import type { Aim } from "../../../inspect/measure/survey.js";
import { findingsOf, gatherNear, partsNear } from "../../../inspect/measure/survey.js";
import { circleOutline } from "../../../inspect/outlines.js";
import type { Vec3 } from "../../../math/vec3.js";
import * as vec3 from "../../../math/vec3.js";
import { Memos } from "../../../memo/memo.js";
import type { Guide } from "../../../render/options.js";
import { Job } from "../../../threads/job.js";
import { Analysis } from "../../analysis/analysis.js";
import type { Shot } from "../../view/feature.js";
import { layoutOf } from "../../view/looks.js";

export const MEASURE_COLOR = 0x00a8e8;
/** On a curved surface many contours are tried, which is about this many times the work of one look at each triangle. */
const EFFORT = 10;

const analysis = new Analysis({
  job: new Job("findingsOf", { here: findingsOf }),
  argumentsFor: gatherNear,
  primitivesIn: (...given) => partsNear(...given).reduce((sum, { triangles }) => sum + EFFORT * triangles, 0),
  followsPose: true,
});

/** The analysis is given every part in its own place, since each click has a layout of its own. */
const ALL_IN_PLACE = {
  hide: undefined,
  only: undefined,
  switched: undefined,
  isolated: undefined,
  explode: 0,
  member: undefined,
};
const knownAims = new Memos<readonly Probe[], Aim[]>();

/** One for each click. Undefined while they are being worked out. */
export function findingsIn(shot: Shot): Finding[] | undefined {
  const { view } = shot;
  const { measured } = view;
  if (!measured?.length) return [];
  const layoutAt = (explode: number, member?: number) => layoutOf({ ...shot, view: { ...view, explode, member } });
  const aims = knownAims.of(measured, [layoutAt(0)], () =>
    measured.map((probe) => ({ probe, layout: layoutAt(probe.explode, probe.member) })),
  );
  return analysis.of({ ...shot, view: { ...view, ...ALL_IN_PLACE } }, aims);
}

/** Where a point of the assembled model is in the picture. */
export function drawnAt(shot: Shot, { position, part }: PartPoint): Vec3 {
  return vec3.add(position, layoutOf(shot)?.get(part ?? -1)?.offset ?? vec3.ZERO);
}

/** The places between which a distance is taken. */
export const endsOf = (findings: readonly Finding[]): readonly PartPoint[] => dimensionOf(findings).ends;

export function measureGuides(shot: Shot): Guide[] {
  const findings = findingsIn(shot) ?? [];
  const ends = endsOf(findings);
  const circles = findings.flatMap(({ round, part, rim }) =>
    round?.sides && rim ? circleOutline(drawnAt(shot, { position: rim.center, part }), round.axis, rim.radius) : [],
  );
  const line = (ends.length === 2 ? ends : (findings[0]?.wall ?? [])).map((end) => drawnAt(shot, end));
  return [{ points: [...circles, ...line], color: fromHex(MEASURE_COLOR), onTop: true }];
}
