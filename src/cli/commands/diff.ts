import { type Compared, compareInputs, isMissing } from "../../hosts/compare.js";
import { listInputs } from "../../hosts/inputs.js";
import type { InputOptions, ListedInput } from "../../hosts/listed-input.js";
import { filesOfAll } from "../../hosts/listed-input.js";
import { runSources } from "../../hosts/local.js";
import { writeOutput } from "../../hosts/standard-output.js";
import { diffRows } from "../../inspect/diff/index.js";
import { sceneOfDiff } from "../../inspect/diff/picture.js";
import { distanceRows } from "../../inspect/distance/index.js";
import { DISTANCE, sceneOfDistances } from "../../inspect/distance/picture.js";
import type { LoadObserver } from "../../scene/source.js";
import { Input } from "../../viewer/view/input.js";
import { defineCommand, UsageError } from "../command.js";
import { exportInput } from "../export.js";
import { define, flag, number, root, size, text, viewOptions } from "../options.js";
import { withProgress } from "../progress.js";
import { json, table } from "../report.js";

export const command = defineCommand({
  usage: "OLD NEW [--json] [-o PICTURE] [OPTIONS]",
  summary: "Show what was added, removed and moved between two versions",
  options: {
    json: flag("Print the measures as one line of JSON"),
    output: { ...text("Write the picture to a file, as render does, or to - for standard output"), alias: "o" },
    size: size("WIDTHxHEIGHT of that: pixels for pictures (800x600), cells for text (80x24)"),
    tolerance: number("Surfaces this close are the same; by default 0.01% of the size, more on coarse curves", 0, 1e30),
    align: flag("First lay the new version on the old, so that a move of the whole is no change"),
    exitCode: flag("Exit with status 1 if the versions differ, and open no viewer"),
    root,
    define,
    ...viewOptions,
  },
  examples: [
    ["$0 diff old.stl new.stl", "What changed? z flips between the versions"],
    ["$0 diff old.stl new.stl -o changes.png --json", "A picture for a review, and the measures"],
    ["$0 diff truth.ply guess.ply --color-by distance", "A heat map of how far off it is"],
    ["git difftool -y -x 'rastty diff' part.stl", "What changed since the last commit?"],
  ],
  /** Opens the viewer, unless a picture, JSON or an exit status is asked for. Without a screen, it prints the measures. */
  async run(args, options) {
    if (args.length !== 2) throw new UsageError("diff needs two models: the old and the new");
    const { json: wantsJson, tolerance, align, exitCode, root: roots, define, output, size, ...settings } = options;
    if (args.every(isMissing)) throw new UsageError("diff needs a model on at least one side");
    if (wantsJson && output === "-") throw new UsageError("--json and -o - would both write to standard output");
    if (size && !output) throw new UsageError("--size is for a picture, as in -o changes.png");
    const opensViewer = !wantsJson && !output && !exitCode && process.stdout.isTTY && process.env.TERM !== "dumb";
    const versions = await Promise.all(args.map((arg) => versionOf(arg, { roots, define, unconfined: opensViewer })));
    const given = versions.filter((input) => input !== undefined);
    const name = nameOf(versions);

    let compared: Compared | undefined;
    const open = async (observer: LoadObserver) => {
      const picture = settings.colorBy === DISTANCE ? "heat map" : "changes";
      compared = await compareInputs(versions, { tolerance, align, picture, mapsOld: opensViewer }, observer);
      const { diff, distances, up } = compared;
      if (!diff) return sceneOfDistances(distances, up, observer);
      // The legend gives the same measures as the report.
      const { meanDistance, maxDistance } = diff.facts;
      if (!distances || meanDistance === null || maxDistance === null) return sceneOfDiff(diff, up, observer);
      return sceneOfDistances({ ...distances, facts: { ...distances.facts, meanDistance, maxDistance } }, up, observer);
    };
    if (opensViewer) {
      process.exitCode = await runSources({
        sources: [{ name, open: async (observer) => Input.of(await open(observer)) }],
        settings: { ...settings, spin: settings.spin ?? 0 },
      });
      return;
    }

    if (output) {
      await exportInput({ ...filesOfAll(given), name, path: name, open }, { ...settings, output, size });
    }
    compared ??= await withProgress(`comparing ${name}`, (observer) =>
      compareInputs(versions, { tolerance, align }, observer),
    );
    const { diff, distances } = compared;
    const [facts, rows] = diff ? [diff.facts, diffRows(diff)] : [distances.facts, distanceRows(distances)];
    if (wantsJson) await writeOutput(`${json({ old: args[0], new: args[1], ...facts })}\n`);
    else if (!output || output === "-") await writeOutput(`${table(name, rows)}\n`);
    if (exitCode && facts.changed) process.exitCode = 1;
  },
});

async function versionOf(arg: string, options: InputOptions): Promise<ListedInput | undefined> {
  if (isMissing(arg)) return undefined;
  const inputs = await listInputs([arg], options);
  if (inputs.length > 1) throw new UsageError(`diff takes one model for each version, and ${arg} has ${inputs.length}`);
  return inputs[0];
}

/** Git gives both versions the file's own name, in folders that mean nothing. */
function nameOf([old, current]: readonly (ListedInput | undefined)[]): string {
  if (!old || !current) return old ? `${old.name} (deleted)` : `${current?.name} (added)`;
  return old.name === current.name ? old.name : `${old.name} → ${current.name}`;
}
