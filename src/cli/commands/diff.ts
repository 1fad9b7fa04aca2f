import { defineCommand, UsageError } from "../command.js";
import { define, flag, number, root, size, text, viewOptions } from "../options.js";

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
  async run(inputs, options) {
    if (inputs.length !== 2) throw new UsageError("diff needs two models: the old and the new");
    await (await import("../diff.js")).showDiff(inputs, options);
  },
});
