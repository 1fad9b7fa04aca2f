import { measureInParallel } from "../../inspect/assembly/measure.js";
import { measureRows, measureSummary } from "../../inspect/assembly/report.js";
import { modelOf } from "../../inspect/shapes.js";
import { valued } from "../../viewer/options/option.js";
import * as parse from "../../viewer/options/parsers.js";
import { defineCommand, requireInputs } from "../command.js";
import { reportOnEach, reportOptions } from "../report.js";

export const command = defineCommand({
  usage: "INPUT... [--json] [--density N]",
  summary: "List each part's mass and holes, and the clashes and gaps between parts",
  options: {
    ...reportOptions,
    density: valued("The mass of one cubic unit of the file's lengths", {
      ...parse.length,
      expected: "a number above 0",
    }),
  },
  examples: [
    ["$0 measure bracket.step --density 0.00785", "Its holes, and its mass in grams if it is steel"],
    ["$0 measure gearbox.step --json | jq .clashes", "Which parts overlap?"],
  ],
  async run(inputs, options) {
    requireInputs(inputs, "measure");
    await reportOnEach(inputs, options, async (scene, name) => {
      const measures = await measureInParallel(modelOf(scene));
      if (typeof measures === "string") throw new Error(`${name}: ${measures}`);
      const all = [measures, scene.provenance?.unit, options.density] as const;
      return { facts: () => measureSummary(...all), rows: () => measureRows(...all) };
    });
  },
});
