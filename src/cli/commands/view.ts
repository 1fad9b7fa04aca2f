import { MODEL_FORMAT_NAMES } from "../../formats/table.js";
import { defineCommand } from "../command.js";
import { launchViewer } from "../launch.js";
import { define, flag, listed, root, size, text, viewOptions } from "../options.js";

export const command = defineCommand({
  usage: "[INPUT...] [OPTIONS]",
  summary:
    "Shows 3D models in the terminal; press ? there for the keys. An input is a model " +
    `(${listed(MODEL_FORMAT_NAMES, "or")}), a scene file, a folder or ZIP of them, - for standard input, or a demo's name. ` +
    "When standard output is not a terminal, prints one frame.",
  options: {
    watch: flag(
      "Reload when the file, its materials or its textures change, and wait for files that are not there yet",
    ),
    listen: text("Take commands from a program, on a socket with this path"),
    size: size("COLUMNSxROWS of the frame, when standard output is not a terminal (80x24)"),
    define,
    root: {
      ...root,
      help: "A folder with a robot's packages, or that a model may read from when standard output is not a terminal",
    },
    ...viewOptions,
  },
  examples: [
    ["$0", "The spinning cube; Tab shows the other demos"],
    ["$0 part.stl --watch --print-check", "Check a part each time that it is saved"],
    ["$0 scans/ --glyphs braille --color-by height", "Step through a folder with Tab"],
    ["$0 render duck.glb -o duck.gif", "Write a looping animation"],
    ["$0 render --help", "The options of one command"],
  ],
  run: launchViewer,
});
