import { countPrimitives } from "../../../scene/count.js";
import type { Controls } from "../../commands/command.js";
import { panesOf } from "../../view/panes.js";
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
  legend(shot) {
    if (!shot.view.printCheck) return [];
    const panes = shot.view.sideBySide ? panesOf(shot)?.filter(({ changes }) => changes?.member !== undefined) : [];
    if (!panes?.length) return faultKey(shot);
    // Models in separate panes share their coordinates, but do not overlap.
    return panes.flatMap(({ name, changes }) => {
      const key = faultKey({ ...shot, view: { ...shot.view, ...changes } });
      return key.map((line) => ({ ...line, text: `${name}: ${line.text}` }));
    });
  },
  printed: ({ view }) => ({ bed: view.bed?.join("x") }),
};
