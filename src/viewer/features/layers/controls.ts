import { toHex } from "../../../image/color.js";
import { partsOf } from "../../../scene/parts.js";
import type { Command, Controls } from "../../commands/command.js";
import { counted, unitOf } from "../../text/numbers.js";
import { keyName, muted, plain } from "../../text/spans.js";
import { looksOf } from "../../view/looks.js";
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
  // Each kind of path is a part, with a material of the same name.
  legend(shot) {
    if (shot.scene.layers.length === 0 || shot.view.colorBy !== undefined) return [];
    const looks = looksOf(shot);
    const lines = partsOf(shot.scene).flatMap(({ index, name, pieces: [{ object }] }) => {
      const { hidden, tint } = looks?.get(index) ?? {};
      const material = name ? object.materials.find((each) => each.name === name) : undefined;
      return material && !hidden ? [{ color: toHex(tint ?? material.color), text: name }] : [];
    });
    return partsOf(shot.scene).length > 1 ? lines : [];
  },
  printed: ({ view }) => ({ layer: view.layer?.number }),
};
