// The old model, the new one and their changes, of which a diff shows one at a time.

import { fromHex } from "../../../image/color.js";
import { type Box, grown, sizeOf } from "../../../math/bounds.js";
import * as vec3 from "../../../math/vec3.js";
import { option } from "../../options/option.js";
import type { Feature, Shot } from "../../view/feature.js";
import { layoutOf } from "../../view/looks.js";

const CHOSEN_COLOR = 0xff8a1f;

const options = {
  /** Which of the scene's versions is on show. */
  version: option({ initial: (): number => 0 }),
  /** The index of the change that has been stepped to. */
  change: option({ initial: (): number | undefined => undefined }),
};

/** The box round the chosen change, where its part has been moved to. It stands off by a fraction of its size. */
export function chosenBox(shot: Shot, clearance = 0.06): Box | undefined {
  const version = shot.scene.versions.find(({ scene }) => scene === shot.scene);
  const change = version?.changes[shot.view.change ?? -1];
  if (!version || !change) return undefined;
  const { offset = vec3.ZERO } = layoutOf(shot)?.get(version.parts.indexOf(change.part)) ?? {};
  const { min, max } = grown(change, clearance * vec3.length(sizeOf(change)));
  return { min: vec3.add(min, offset), max: vec3.add(max, offset) };
}

export const versions: Feature<typeof options> = {
  options,
  scene: (scene, { version }) => scene.versions.at(version)?.scene,
  guides(shot) {
    const box = chosenBox(shot);
    if (!box) return [];
    return import("../../../inspect/outlines.js").then(({ boxOutline }) => [
      { points: boxOutline(box), color: fromHex(CHOSEN_COLOR), onTop: true },
    ]);
  },
};
