import type { CheckSettings } from "../inspect/check/findings.js";
import { checkInstances } from "../inspect/check/index.js";
import { hasPassed, rowsOf, summaryOf } from "../inspect/check/verdict.js";
import { instancesOf } from "../scene/instances.js";
import type { Scene } from "../scene/scene.js";
import { reportOnEach } from "./report.js";

interface CheckOptions extends Partial<CheckSettings> {
  readonly json?: boolean;
  readonly root?: readonly string[];
}

export function checkInputs(args: readonly string[], { json, root: roots, ...given }: CheckOptions): Promise<void> {
  const examine = (scene: Scene, name: string) => {
    const settings = { ...given, up: given.up ?? scene.up };
    const findings = checkInstances(instancesOf(scene), settings);
    if (typeof findings === "string") throw new Error(`${name}: ${findings}`);
    if (!hasPassed(findings)) process.exitCode = 1;
    return { findings, settings, unit: scene.provenance?.unit };
  };
  if (!json) {
    return reportOnEach(
      args,
      { roots },
      { examine, skipsPixels: true, rows: (facts) => rowsOf(facts.findings, facts.unit) },
    );
  }
  const summarize = (scene: Scene, name: string) => {
    const { findings, settings, unit } = examine(scene, name);
    return summaryOf(findings, settings, unit);
  };
  return reportOnEach(args, { roots }, { examine: summarize, skipsPixels: true, rows: undefined });
}
