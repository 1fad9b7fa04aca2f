import type { Command, Controls } from "../../commands/command.js";
import { counted, unitOf } from "../../text/numbers.js";
import { keyName, muted, plain } from "../../text/spans.js";
import { layerAt } from "./options.js";

/** From the whole print, going down starts at the top and going up at the bottom. Past the top it is whole again. */
const step = (name: string, help: string, key: string, steps: number): Command => ({
  name,
  help,
  keys: [key],
  isSuggested: Math.abs(steps) === 1,
  when: ({ live }) => live.scene.layers.length > 0,
  run({ live }) {
    const [count, number] = [live.scene.layers.length, live.view.layer?.number];
    const from = number ?? (steps > 0 ? 0 : count + 1);
    live.set({ layer: number === count && steps > 0 ? undefined : layerAt(live.scene, from + steps) });
  },
});

export const layerControls: Controls = {
  title: "Inspect",
  commands: [
    step("layer-up", "show one more layer", ">", 1),
    step("layer-down", "show one layer fewer", "<", -1),
    step("layers-up", "show ten more layers", "}", 10),
    step("layers-down", "show ten layers fewer", "{", -10),
  ],
  reading({ scene, view: { layer } }) {
    const count = scene.layers.length;
    if (count === 0) return [];
    const place = layer
      ? [muted("layer "), plain(`${layer.number} of ${count}  z = ${layer.height}${unitOf(scene)}`)]
      : [muted(counted(count, "layer"))];
    return [[...place, plain("  "), keyName("< >"), muted(" step")]];
  },
  printed: ({ view }) => ({ layer: view.layer?.number }),
};
