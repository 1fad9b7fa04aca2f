import { colorChoices, legendOf } from "../../../scene/color-by.js";
import { classKey } from "../../../scene/color-key.js";
import { countPrimitives } from "../../../scene/count.js";
import { rounded } from "../../../scene/digits.js";
import type { Controls } from "../../commands/command.js";
import { neighbor } from "../../commands/option-commands.js";
import { unitOf } from "../../text/numbers.js";

export const colorByControls: Controls = {
  title: "Inspect",
  commands: [
    {
      name: "next-color-by",
      help: "colour by height, or by the next value",
      isSuggested: ({ live }) => colorChoices(live.scene).length > 1 || countPrimitives(live.scene).points > 0,
      keys: ["v"],
      run: ({ live }) => live.set({ colorBy: neighbor([undefined, ...colorChoices(live.scene)], live.view.colorBy) }),
    },
  ],
  legend({ scene, view: { colorBy, orbit } }) {
    if (colorBy === undefined) return [];
    const { classes, min, max, colorAt } = legendOf(scene, colorBy, orbit.up);
    if (classes) return classKey(classes);
    const [low, high] = [min, max].map((end) => String(rounded(end, max - min || end, 4)));
    return [{ label: colorBy, low, high: high + (colorBy === "height" ? unitOf(scene) : ""), colorAt }];
  },
};
