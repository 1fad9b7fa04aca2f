import { shapesOf } from "../inspect/assembly/shapes.js";
import type { CheckSettings } from "../inspect/check/findings.js";
import { checkInstances } from "../inspect/check/index.js";
import { fitPathsOnBed, isToolpath, pathFitText } from "../inspect/check/toolpath.js";
import { resultRow, rowsOf, summaryOf } from "../inspect/check/verdict.js";
import type { Row } from "../inspect/wording.js";
import { instancesOf } from "../scene/instances.js";
import type { Scene } from "../scene/scene.js";
import { reportOnEach } from "./report.js";

interface CheckOptions extends Partial<CheckSettings> {
  readonly json?: boolean;
  readonly root?: readonly string[];
  readonly define?: readonly string[];
}

interface Verdict {
  readonly summary: { readonly passed: boolean };
  readonly rows: Row[];
}

export function checkInputs(
  args: readonly string[],
  { json, root: roots, define, ...given }: CheckOptions,
): Promise<void> {
  const examine = (scene: Scene, name: string): Verdict => {
    const verdict = (isToolpath(scene) ? checkToolpath : checkModel)(scene, { ...given, up: given.up ?? scene.up });
    if (typeof verdict === "string") throw new Error(`${name}: ${verdict}`);
    if (!verdict.summary.passed) process.exitCode = 1;
    return verdict;
  };
  if (!json) return reportOnEach(args, { roots, define }, { examine, skipsPixels: true, rows: ({ rows }) => rows });
  const summarize = (scene: Scene, name: string) => examine(scene, name).summary;
  return reportOnEach(args, { roots, define }, { examine: summarize, skipsPixels: true, rows: undefined });
}

function checkModel(scene: Scene, settings: CheckSettings): Verdict | string {
  const [findings, unit] = [checkInstances(instancesOf(scene), settings, shapesOf(scene)), scene.provenance?.unit];
  if (typeof findings === "string") return findings;
  return { summary: summaryOf(findings, settings, unit), rows: rowsOf(findings, unit) };
}

function checkToolpath(scene: Scene, settings: CheckSettings): Verdict | string {
  if (!settings.bed) return "G-code has no surface to check, but --bed tells whether it fits a printer";
  const bed = fitPathsOnBed(scene, settings.bed);
  const summary = { passed: bed.fits, bed, up: scene.up, unit: scene.provenance?.unit };
  return { summary, rows: [["size", pathFitText(bed), bed.fits ? undefined : "fault"], resultRow(bed.fits)] };
}
