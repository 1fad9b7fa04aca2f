import type { Controls } from "../../commands/command.js";
import { argumentsFor, quoted } from "./command-line.js";

export const shareControls: Controls = {
  commands: [
    {
      name: "print-options",
      help: "print the options that draw this view",
      keys: ["S-y"],
      run({ state, live, controls }) {
        // So that the picture stays the one that the options draw.
        live.pause();
        state.print(argumentsFor(live.wantedShot, state.settings, controls).map(quoted).join(" "));
      },
    },
  ],
};
