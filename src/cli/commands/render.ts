import { NAME } from "../../hosts/export/naming.js";
import { isNumbered, MAX_FRAMES } from "../../hosts/export/numbering.js";
import { isComparing, joinInputs } from "../../hosts/sequences.js";
import { listWithTalks } from "../../hosts/shown-inputs.js";
import { valued } from "../../viewer/options/option.js";
import { defineCommand, requireInputs, UsageError } from "../command.js";
import { exportInput } from "../export.js";
import { exportEach, exportSheet } from "../export-many.js";
import { define, root, size, text, viewOptions, wholeNumber } from "../options.js";

function readPart(given: string): [index: number, of: number] | undefined {
  const [, index, of] = /^(\d+)\/(\d+)$/.exec(given)?.map(Number) ?? [];
  return index >= 1 && index <= of ? [index, of] : undefined;
}

export const command = defineCommand({
  usage: "INPUT... -o OUTPUT [OPTIONS]",
  summary: "Write a picture, an animation or numbered frames",
  options: {
    output: {
      ...text(
        "A .png, .ppm, .svg, .gif, .cast, .ans or .txt file, or - for standard output; %03d numbers the frames, and {name} is each model's name",
      ),
      alias: "o",
    },
    size: size("WIDTHxHEIGHT: pixels for pictures (800x600), cells for text (80x24)"),
    frames: wholeNumber("How many frames make one turn of a model, or how many of an animation", 1, MAX_FRAMES),
    part: valued("K/N writes only every Nth frame, starting with the Kth", {
      expected: "K/N with K from 1 to N, as in 2/3",
      read: readPart,
    }),
    root,
    define,
    ...viewOptions,
  },
  examples: [
    ["$0 render part.stl -o part.png --background transparent", "A picture for a web page"],
    ["$0 render duck.glb -o duck.gif --size 400x300 --frames 90", "One turn in three seconds"],
    ["$0 render teapot.obj -o - --size 80x24", "One frame, here in the terminal"],
    ["$0 render parts/ -o 'thumbs/{name}.png'", "A picture of each model in a folder"],
    ["$0 render parts/ -o sheet.png", "All of them on one sheet, with their names"],
    ["$0 render glass -o frames/%03d.png --part 2/3", "The frames for the second of three machines"],
  ],
  async run(args, { output, root: roots, define, ...options }) {
    requireInputs(args, "render");
    if (!output) throw new UsageError("render needs an output, as in -o picture.png, or -o - for the terminal");
    const listed = await listWithTalks(args, { roots, define });
    // A still picture of a folder shows its files apart, unless a moment is asked for.
    const moves = /\.(gif|cast)$/i.test(output) || isNumbered(output) || (options.frames ?? options.time) !== undefined;
    const plays = options.sequence || (moves && !output.includes(NAME));
    const compares = isComparing(options);
    const inputs = plays || compares ? await joinInputs(listed, compares ? args : [], options) : listed;
    const given = { ...options, output };
    if (output.includes(NAME)) return exportEach(inputs, given);
    if (inputs.length === 1) return exportInput(inputs[0], given);
    if (args.length === 1) return exportSheet(inputs, given);
    throw new UsageError(
      `render takes one model or one folder; for a picture of each input, put ${NAME} in the output, or add --side-by-side`,
    );
  },
});
