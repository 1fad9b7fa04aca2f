import type { Scene } from "../../scene/scene.js";
import * as parse from "../../viewer/options/parsers.js";
import { defineCommand, requireInputs } from "../command.js";
import { define, flag, root, valued } from "../options.js";

export const command = defineCommand({
  usage: "INPUT... [--json] [--density N]",
  summary: "List each part's mass and holes, and the clashes and gaps between parts",
  options: {
    json: flag("Print one line of JSON for each model"),
    density: valued("The mass of one cubic unit of the file's lengths", {
      ...parse.length,
      expected: "a number above 0",
    }),
    root,
    define,
  },
  examples: [
    ["$0 measure bracket.step --density 0.00785", "Its holes, and its mass in grams if it is steel"],
    ["$0 measure gearbox.step --json | jq .clashes", "Which parts overlap?"],
  ],
  async run(inputs, { json, density, root: roots, define }) {
    requireInputs(inputs, "measure");
    const { measureInParallel } = await import("../../inspect/assembly/measure.js");
    const { rowsOf, summaryOf } = await import("../../inspect/assembly/report.js");
    const { shapesOf } = await import("../../inspect/assembly/shapes.js");
    const { reportOnEach } = await import("../report.js");
    const measure = async (scene: Scene, name: string): Promise<Parameters<typeof rowsOf>> => {
      const measures = await measureInParallel(shapesOf(scene));
      if (typeof measures === "string") throw new Error(`${name}: ${measures}`);
      return [measures, scene.provenance?.unit, density];
    };
    const summarize = async (scene: Scene, name: string) => summaryOf(...(await measure(scene, name)));
    if (json) await reportOnEach(inputs, { roots, define }, { examine: summarize, skipsPixels: true, rows: undefined });
    else
      await reportOnEach(
        inputs,
        { roots, define },
        { examine: measure, skipsPixels: true, rows: (all) => rowsOf(...all) },
      );
  },
});
