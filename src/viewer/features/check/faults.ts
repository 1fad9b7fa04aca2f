// The print check: what `rastty check` finds, as guides in the picture and a legend.

import { fromHex } from "../../../image/color.js";
import { gapText } from "../../../inspect/assembly/report.js";
import type { CheckSettings } from "../../../inspect/check/findings.js";
import { checkInstances } from "../../../inspect/check/index.js";
import { fitPathsOnBed, isToolpath, pathFitText } from "../../../inspect/check/toolpath.js";
import { bedText, COUNTED, type Counted, countedIn, hasPassed, isDefect } from "../../../inspect/check/verdict.js";
import { boxOutline } from "../../../inspect/outlines.js";
import { instancesOfShapes, shownModelOf } from "../../../inspect/shapes.js";
import { measured } from "../../../inspect/wording.js";
import type { Vec3 } from "../../../math/vec3.js";
import { Memo } from "../../../memo/memo.js";
import { type Guide, TINTS } from "../../../render/options.js";
import type { KeyLine } from "../../../scene/color-key.js";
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
  islands: 0x4ade80,
};
const CLASH_COLOR = 0xd946ef;

/** By their settings, of which commands can give any number. The result is the findings, or why there are none. */
const analyses = new Memo<Analysis<typeof checkInstances>>(16);
const job = new Job("checkInstances", { here: checkInstances });

function analysisFor({ view: { orbit, minWall, minGap, bed } }: Shot): Analysis<typeof checkInstances> {
  const settings: CheckSettings = { up: orbit.up, minWall, minGap, bed };
  return analyses.of(
    [JSON.stringify(settings)],
    () =>
      new Analysis({
        job,
        *argumentsFor(scene, _, pose, layout) {
          const model = shownModelOf(scene, pose, layout);
          yield 0.5;
          const instances = instancesOfShapes(model);
          yield 1;
          return [instances, settings, model];
        },
        followsPose: true,
      }),
  );
}

/** A diff lays two models over each other and cuts their faces up, so it has faults that neither of them has. */
const isDiff = ({ scene }: Shot): boolean => scene.versions.length > 0;

/** Drawn on top, since a hole that is out of sight spoils a print as surely as one in view. */
export function faultGuides(shot: Shot): Guide[] {
  if (isDiff(shot) || isToolpath(shot.scene)) return [];
  const found = analysisFor(shot).of(shot);
  if (typeof found !== "object") return [];
  const present = countedIn(found).filter(([, { count }]) => count > 0);
  const tooClose = (found.clearance?.clashes ?? []).flatMap(({ box }) => boxOutline(box));
  if (found.isTooClose) tooClose.push(...(found.clearance?.closest?.ends ?? []));
  const guideOf = (points: readonly Vec3[], color: number): Guide => ({ points, color: fromHex(color), onTop: true });
  const guides = present.reverse().map(([kind, { lines }]) => guideOf(lines, COLORS[kind]));
  return tooClose.length > 0 ? [guideOf(tooClose, CLASH_COLOR), ...guides] : guides;
}

function toolpathKey({ scene, view: { bed } }: Shot): KeyLine {
  if (!bed) return { text: "not checked: G-code needs --bed" };
  const fit = fitPathsOnBed(scene, bed);
  return { text: pathFitText(fit), isFault: !fit.fits };
}

/** Only what the model has. */
export function faultKey(shot: Shot): KeyLine[] {
  if (isDiff(shot)) return [{ text: "not checked: run rastty check on a version" }];
  if (isToolpath(shot.scene)) return [toolpathKey(shot)];
  const analysis = analysisFor(shot);
  const found = analysis.of(shot);
  if (found === undefined) return [{ text: analysis.awaitsPause(shot) ? "pause to check" : "checking…" }];
  if (typeof found === "string") return [{ text: `not checked: ${found}` }];
  const unit = shot.scene.provenance?.unit;
  const { openEdges, thinWalls, overhang, bed, clearance, isTooClose } = found;
  const lines: KeyLine[] = hasPassed(found) ? [{ text: "no faults" }] : [];
  for (const [kind, { count }] of countedIn(found)) {
    const thinnest =
      kind === "thinWalls" && thinWalls?.thinnest ? `, down to ${measured(thinWalls.thinnest, unit)}` : "";
    const text = counted(count, COUNTED[kind]) + thinnest;
    if (count > 0) lines.push({ color: COLORS[kind], text, isFault: isDefect(kind) });
  }
  const { clashes = [], closest, whyIncomplete } = clearance ?? {};
  if (clashes.length > 0)
    lines.push({ color: CLASH_COLOR, text: counted(clashes.length, "overlap"), isFault: isTooClose });
  if (closest && shot.view.minGap !== undefined) {
    lines.push({
      color: isTooClose ? CLASH_COLOR : undefined,
      text: `gap of ${gapText(closest, unit)}`,
      isFault: isTooClose,
    });
  }
  if (whyIncomplete) lines.push({ text: "not all overlaps are known", isFault: isTooClose });
  if (bed) lines.push({ text: bedText(bed), isFault: !bed.fits });
  if (openEdges.count > 0 && !lines.some(({ color }) => color === TINTS.backFace)) {
    lines.push({ color: TINTS.backFace, text: "the inside" });
  }
  if (overhang.area > 0) lines.push({ color: TINTS.overhang, text: `overhang, ${measured(overhang.area, unit, "²")}` });
  return lines;
}
