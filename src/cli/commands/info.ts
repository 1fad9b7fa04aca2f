import { defineCommand, requireInputs } from "../command.js";
import { flag, root } from "../options.js";

export const command = defineCommand({
  usage: "INPUT... [--json]",
  summary: "Describe a model: counts, size, area and volume",
  options: { json: flag("Print one line of JSON for each model"), root },
  examples: [
    ["$0 info part.stl", "Is it watertight, and how big?"],
    ["$0 info models/ --json | jq .triangles", "The triangles in each model of a folder"],
  ],
  async run(inputs, { json, root: roots }) {
    requireInputs(inputs, "info");
    const { describeRows, describeScene } = await import("../../scene/describe.js");
    const { reportOnEach } = await import("../report.js");
    await reportOnEach(
      inputs,
      { roots },
      { examine: (scene) => describeScene(scene), skipsPixels: true, rows: json ? undefined : describeRows },
    );
  },
});
