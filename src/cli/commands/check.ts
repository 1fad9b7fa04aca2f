import type { CheckSettings } from "../../inspect/check/findings.js";
import { checkInstances } from "../../inspect/check/index.js";
import { fitPathsOnBed, isToolpath, pathFitText } from "../../inspect/check/toolpath.js";
import { checkRows, checkSummary, resultRow } from "../../inspect/check/verdict.js";
import { modelOf } from "../../inspect/shapes.js";
import { instancesOf } from "../../scene/instances.js";
import type { Scene } from "../../scene/scene.js";
import { defineCommand, requireInputs } from "../command.js";
import { viewOptions } from "../options.js";
import type { Report } from "../report.js";
import { reportOnEach, reportOptions } from "../report.js";

export const command = defineCommand({
  usage: "INPUT... [--json] [--min-wall N] [--min-gap N] [--bed XxYxZ]",
  summary: "Find what would spoil a print; the exit status is 1 if a model fails",
  options: {
    ...reportOptions,
    minWall: viewOptions.minWall,
    minGap: viewOptions.minGap,
    bed: viewOptions.bed,
    up: viewOptions.up,
  },
  examples: [
    ["$0 check parts/", "Fail a build if any part has holes or flipped faces"],
    ["$0 check part.stl --min-wall 0.8 --bed 250x210x220", "Will it print on this printer?"],
    ["$0 check hinge.3mf --min-gap 0.3", "Will its parts move after printing?"],
    ["$0 part.stl --print-check", "See where the faults are"],
  ],
  async run(inputs, options) {
    requireInputs(inputs, "check");
    const { json, root, define, ...given } = options;
    await reportOnEach(inputs, options, (scene, name) => {
      const verdict = (isToolpath(scene) ? checkToolpath : checkModel)(scene, { ...given, up: given.up ?? scene.up });
      if (typeof verdict === "string") throw new Error(`${name}: ${verdict}`);
      if (!verdict.passed) process.exitCode = 1;
      return verdict;
    });
  },
});

type Verdict = Report & { readonly passed: boolean };

function checkModel(scene: Scene, settings: CheckSettings): Verdict | string {
  const [findings, unit] = [checkInstances(instancesOf(scene), settings, modelOf(scene)), scene.provenance?.unit];
  if (typeof findings === "string") return findings;
  const summary = checkSummary(findings, settings, unit);
  return { passed: summary.passed, facts: () => summary, rows: () => checkRows(findings, unit) };
}

function checkToolpath(scene: Scene, settings: CheckSettings): Verdict | string {
  if (!settings.bed) return "G-code has no surface to check, but --bed tells whether it fits a printer";
  const bed = fitPathsOnBed(scene, settings.bed);
  return {
    passed: bed.fits,
    facts: () => ({ passed: bed.fits, bed, up: scene.up, unit: scene.provenance?.unit }),
    rows: () => [["size", pathFitText(bed), bed.fits ? undefined : "fault"], resultRow(bed.fits)],
  };
}
