// The print check: what `rastty check` finds, as guides in the picture and a legend.

import { fromHex } from "../../../image/color.js";
import type { CheckSettings } from "../../../inspect/check/findings.js";
import { checkInstances } from "../../../inspect/check/index.js";
import { bedText, COUNTED, type Counted, countedIn, hasPassed, isDefect } from "../../../inspect/check/verdict.js";
import { measured } from "../../../inspect/wording.js";
import { type Guide, TINTS } from "../../../render/options.js";
import type { KeyLine } from "../../../scene/color-key.js";
import { instancesOf } from "../../../scene/instances.js";
import { Job } from "../../../threads/job.js";
import { Analysis } from "../../analysis/analysis.js";
import { counted } from "../../text/numbers.js";
import type { Shot } from "../../view/feature.js";

/** Defects are warm and advice is cool. What faces the wrong way has the colour in which the renderer tints back faces. */
const COLORS: Readonly<Record<Counted, number>> = {
  openEdges: 0xffe100,
  nonManifoldEdges: 0xff2d2d,
  flippedTriangles: TINTS.backFace,
  duplicateTriangles: 0xff7a00,
  insideOutShells: TINTS.backFace,
  thinWalls: 0xff4f8b,
  floatingShells: 0x22d3ee,
};

/** By their settings. The result is the findings, or why there are none. */
const analyses = new Map<string, Analysis<typeof checkInstances>>();

function analysisFor({ view: { orbit, minWall, bed } }: Shot): Analysis<typeof checkInstances> {
  const settings: CheckSettings = { up: orbit.up, minWall, bed };
  const key = JSON.stringify(settings);
  const analysis =
    analyses.get(key) ??
    new Analysis({
      job: new Job("checkInstances", { here: checkInstances }),
      argumentsFor: (scene) => [instancesOf(scene), settings],
      followsPose: true,
    });
  analyses.set(key, analysis);
  return analysis;
}

/** A diff lays two models over each other and cuts their faces up, so it has faults that neither of them has. */
const isDiff = ({ scene }: Shot): boolean => scene.versions.length > 0;

/** Drawn on top, since a hole that is out of sight spoils a print as surely as one in view. */
export function faultGuides(shot: Shot): Guide[] {
  if (isDiff(shot)) return [];
  const found = analysisFor(shot).of(shot);
  if (typeof found !== "object") return [];
  const present = countedIn(found).filter(([, { count }]) => count > 0);
  return present.reverse().map(([kind, { lines }]) => ({ points: lines, color: fromHex(COLORS[kind]), onTop: true }));
}

/** Only what the model has. */
export function faultKey(shot: Shot): KeyLine[] {
  if (isDiff(shot)) return [{ text: "not checked: run rastty check on a version" }];
  const analysis = analysisFor(shot);
  const found = analysis.of(shot);
  if (found === undefined) return [{ text: analysis.awaitsPause(shot) ? "pause to check" : "checking…" }];
  if (typeof found === "string") return [{ text: `not checked: ${found}` }];
  const unit = shot.scene.provenance?.unit;
  const { openEdges, thinWalls, overhang, bed } = found;
  const lines: KeyLine[] = hasPassed(found) ? [{ text: "no faults" }] : [];
  for (const [kind, { count }] of countedIn(found)) {
    const thinnest =
      kind === "thinWalls" && thinWalls?.thinnest ? `, down to ${measured(thinWalls.thinnest, unit)}` : "";
    const text = counted(count, COUNTED[kind]) + thinnest;
    if (count > 0) lines.push({ color: COLORS[kind], text, isFault: isDefect(kind) });
  }
  if (bed) lines.push({ text: bedText(bed), isFault: !bed.fits });
  if (openEdges.count > 0 && !lines.some(({ color }) => color === TINTS.backFace)) {
    lines.push({ color: TINTS.backFace, text: "the inside" });
  }
  if (overhang.area > 0) lines.push({ color: TINTS.overhang, text: `overhang, ${measured(overhang.area, unit, "²")}` });
  return lines;
}
