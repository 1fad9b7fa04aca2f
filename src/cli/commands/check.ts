import { defineCommand, requireInputs } from "../command.js";
import { define, flag, root, viewOptions } from "../options.js";

export const command = defineCommand({
  usage: "INPUT... [--json] [--min-wall N] [--min-gap N] [--bed XxYxZ]",
  summary: "Find what would spoil a print; the exit status is 1 if a model fails",
  options: {
    json: flag("Print one line of JSON for each model"),
    minWall: viewOptions.minWall,
    minGap: viewOptions.minGap,
    bed: viewOptions.bed,
    up: viewOptions.up,
    root,
    define,
  },
  examples: [
    ["$0 check parts/", "Fail a build if any part has holes or flipped faces"],
    ["$0 check part.stl --min-wall 0.8 --bed 250x210x220", "Will it print on this printer?"],
    ["$0 check hinge.3mf --min-gap 0.3", "Will its parts move after printing?"],
    ["$0 part.stl --print-check", "See where the faults are"],
  ],
  async run(inputs, options) {
    requireInputs(inputs, "check");
    await (await import("../check.js")).checkInputs(inputs, options);
  },
});
