import { colorChoices, legendOf } from "../../../scene/color-by.js";
import { classKey } from "../../../scene/color-key.js";
import { countPrimitives } from "../../../scene/count.js";
import { rounded } from "../../../scene/digits.js";
import type { Controls } from "../../commands/command.js";
import { neighbor } from "../../commands/option-commands.js";
import { unitOf } from "../../text/numbers.js";

export const colorByControls: Controls = {
  commands: [
    {
      name: "next-color-by",
      help: "colour by height, or by the next value",
      isSuggested: ({ live }) => colorChoices(live.scene).length > 1 || countPrimitives(live.scene).points > 0,
      keys: ["v"],
      run: ({ live }) =>
        live.set({
          colorBy: neighbor([undefined, ...colorChoices(live.scene)], live.view.colorBy),
          colorRange: undefined,
        }),
    },
  ],
  legend({ scene, view: { colorBy, colorRange, orbit } }) {
    if (colorBy === undefined) return [];
    const { classes, min, max, whole, axis, colorAt } = legendOf(scene, colorBy, orbit.up, colorRange);
    if (classes) return classKey(classes);
    const unit = axis ? unitOf(scene) : "";
    const text = (value: number): string =>
      String(rounded(value, Math.max(max - min, Math.abs(value - min)) || value, 4));
    const [isCutBelow, isCutAbove] = [whole[0] < min, whole[1] > max];
    const [low, high] = [(isCutBelow ? "<" : "") + text(min), (isCutAbove ? ">" : "") + text(max) + unit];
    const scale = { label: colorBy, low, high, colorAt };
    return isCutBelow || isCutAbove
      ? [scale, { text: `cut (in full ${whole.map(text).join(" to ")}${unit})` }]
      : [scale];
  },
  printed: ({ view }) => ({ colorRange: view.colorRange?.join() }),
};
