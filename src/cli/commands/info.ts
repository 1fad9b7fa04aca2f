import { describeRows, describeScene } from "../../inspect/info/describe.js";
import { defineCommand, requireInputs } from "../command.js";
import { partTreeRows } from "../part-rows.js";
import { reportOnEach, reportOptions } from "../report.js";

export const command = defineCommand({
  usage: "INPUT... [--json]",
  summary: "Describe a model: counts, size, area, volume and parts",
  options: reportOptions,
  examples: [
    ["$0 info part.stl", "Is it watertight, and how big?"],
    ["$0 info models/ --json | jq .triangles", "The triangles in each model of a folder"],
  ],
  async run(inputs, options) {
    requireInputs(inputs, "info");
    await reportOnEach(inputs, options, (scene) => {
      const description = describeScene(scene);
      return {
        facts: () => description,
        rows: () => [...describeRows(description).filter(([label]) => label !== "parts"), ...partTreeRows(scene)],
      };
    });
  },
});
