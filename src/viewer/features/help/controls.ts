import type { Controls } from "../../commands/command.js";
import { CommandList } from "./panel.js";

export const helpControls: Controls = {
  commands: [
    {
      name: "help",
      help: "search all keys and commands",
      keys: ["?"],
      needsNoModel: true,
      run: (context) => context.panel.toggle("help", () => new CommandList(context)),
    },
    {
      name: "close",
      help: "close the panel",
      keys: ["escape"],
      needsNoModel: true,
      when: ({ panel }) => panel.current !== undefined,
      run: ({ panel }) => panel.close(),
    },
  ],
};
