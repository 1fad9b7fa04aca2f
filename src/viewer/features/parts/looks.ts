// From a person's choices to how the renderer draws each part.

import { fromHex } from "../../../image/color.js";
import { DISTINCT_COLORS } from "../../../image/distinct-colors.js";
import * as vec3 from "../../../math/vec3.js";
import { Memos } from "../../../memo/memo.js";
import { partDirections } from "../../../scene/part-directions.js";
import { type PartTree, partTreeOf } from "../../../scene/part-tree.js";
import type { PartLook, PartLooks } from "../../../scene/parts.js";
import type { Scene } from "../../../scene/scene.js";
import type { View } from "../../view/view.js";
import { hiddenParts, holds } from "./choices.js";

export const SELECTED_COLOR = 0xff8a1f;

const TINTS = DISTINCT_COLORS.map(fromHex);
const SELECTED_TINT = fromHex(SELECTED_COLOR);
const HIDDEN: PartLook = { hidden: true };

export const colorOfPart = (index: number): number => DISTINCT_COLORS[index % DISTINCT_COLORS.length];

/** Looks are asked for several times a frame, by everyone who views the scene, so the last few are kept. */
const kept = new Memos<PartTree, PartLooks>(16);

/** Undefined where every part is drawn as the file has it. */
export function partLooks(scene: Scene, view: View): PartLooks | undefined {
  const { hide, only, switched, isolated, selected, explode, partColors } = view;
  const inputs = [hide, only, switched, isolated, selected, explode, partColors];
  if (!inputs.some(Boolean)) return undefined;
  const tree = partTreeOf(scene);
  const looks = kept.of(tree, inputs, () => looksFor(scene, tree, view));
  return looks.size > 0 ? looks : undefined;
}

/** Only what is hidden or moved, which stays the same object while the selection and the colours change. */
export const partLayout = (scene: Scene, view: View): PartLooks | undefined =>
  partLooks(scene, { ...view, selected: undefined, partColors: false });

function looksFor(scene: Scene, tree: PartTree, view: View): PartLooks {
  const { explode, partColors } = view;
  const hidden = hiddenParts(tree, view);
  const selected = tree.at(view.selected);
  // What is shown alone needs no pointing out, and keeps its own colours.
  const standsOut = selected && tree.leaves.some((leaf, index) => !hidden[index] && !holds(selected, leaf));
  const directions = explode ? partDirections(scene) : undefined;
  const looks = new Map<number, PartLook>();
  tree.leaves.forEach((leaf, index) => {
    const ownTint = partColors ? TINTS[index % TINTS.length] : undefined;
    const tint = standsOut && holds(selected, leaf) ? SELECTED_TINT : ownTint;
    const offset = directions && vec3.scale(directions[index], explode);
    if (hidden[index]) looks.set(index, HIDDEN);
    else if (tint || offset) looks.set(index, { tint, offset });
  });
  return looks;
}
