import { countPrimitives } from "../../../scene/count.js";
import type { Controls } from "../../commands/command.js";
import { faultKey } from "./faults.js";

export const checkControls: Controls = {
  commands: [
    {
      name: "toggle-print-check",
      help: "show what would spoil a print",
      isSuggested: ({ live }) => live.scene.up === "z" && countPrimitives(live.scene).triangles > 0,
      keys: ["S-p"],
      run: ({ live }) => live.set({ printCheck: !live.view.printCheck }),
    },
  ],
  legend: (shot) => (shot.view.printCheck ? faultKey(shot) : []),
  printed: ({ view }) => ({ bed: view.bed?.join("x") }),
};
