import type { Scene } from "../../scene/scene.js";
import { defineCommand, requireInputs } from "../command.js";
import { define, flag, root } from "../options.js";
import type { Row } from "../part-rows.js";

export const command = defineCommand({
  usage: "INPUT... [--json]",
  summary: "Describe a model: counts, size, area, volume and parts",
  options: { json: flag("Print one line of JSON for each model"), root, define },
  examples: [
    ["$0 info part.stl", "Is it watertight, and how big?"],
    ["$0 info models/ --json | jq .triangles", "The triangles in each model of a folder"],
  ],
  async run(inputs, { json, root: roots, define }) {
    requireInputs(inputs, "info");
    const { describeRows, describeScene } = await import("../../inspect/info/describe.js");
    const { reportOnEach } = await import("../report.js");
    const { partRows } = await import("../part-rows.js");
    const rowsOf = (scene: Scene): Row[] => [
      ...describeRows(describeScene(scene)).filter(([label]) => label !== "parts"),
      ...partRows(scene),
    ];
    if (json)
      await reportOnEach(inputs, { roots, define }, { examine: describeScene, skipsPixels: true, rows: undefined });
    else await reportOnEach(inputs, { roots, define }, { examine: rowsOf, skipsPixels: true, rows: (rows) => rows });
  },
});
