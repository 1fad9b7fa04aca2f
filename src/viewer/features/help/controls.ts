import type { Controls } from "../../commands/command.js";
import { helpPanel } from "./panel.js";

export const helpControls: Controls = {
  title: "Viewer",
  commands: [
    {
      name: "help",
      help: "list the keys",
      keys: ["?"],
      needsNoModel: true,
      run: (context) => context.panel.toggle("help", () => helpPanel(context)),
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
