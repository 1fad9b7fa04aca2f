// How each part is drawn, with the hiding, moving and tints of all features added up.

import * as vec3 from "../../math/vec3.js";
import { Memos } from "../../memo/memo.js";
import { withMotions } from "../../scene/motions.js";
import type { PartLook, PartLooks } from "../../scene/parts.js";
import { IN_PLACE, type Pose, SeparatePose } from "../../scene/pose.js";
import type { Extent } from "../../scene/scene.js";
import { shownExtent } from "../../scene/shown-extent.js";
import type { Shot } from "./feature.js";

/** Enough for the looks and the layouts of 16 panes and of the whole picture, which each frame asks for in turn. */
const merged = new Memos<PartLooks, PartLooks>(34);

/** Undefined where every part is drawn as the file has it. */
export const looksOf = (shot: Shot): PartLooks | undefined =>
  merge(shot.features.all.map(({ layout, looks = layout }) => looks?.(shot)));

/** Only what is hidden or moved, which stays the same object while the selection and the colours change. */
export const layoutOf = (shot: Shot): PartLooks | undefined =>
  merge(shot.features.all.map(({ layout }) => layout?.(shot)));

/** Of the parts that are shown, where they have been moved to. */
export const extentOf = (shot: Shot): Extent => shownExtent(shot.scene, layoutOf(shot));

/** A part is hidden if any feature hides it, its offsets add up, and the first tint and motion count. */
function merge(all: readonly (PartLooks | undefined)[]): PartLooks | undefined {
  const given = all.filter((looks) => looks !== undefined);
  if (given.length < 2) return given[0];
  return merged.of(given[0], given, () => {
    const sum = new Map<number, PartLook>();
    for (const [index, look] of given.flatMap((looks) => [...looks])) {
      const { hidden, tint, motion, offset } = sum.get(index) ?? {};
      const moved = offset && look.offset ? vec3.add(offset, look.offset) : (offset ?? look.offset);
      sum.set(index, {
        hidden: hidden || look.hidden,
        tint: tint ?? look.tint,
        motion: motion ?? look.motion,
        offset: moved,
      });
    }
    return sum;
  });
}

/** Where the animation and the joints have the objects at the shot's moment. Parts get their offsets after that. */
export function poseOf(shot: Shot): Pose {
  const { scene, view } = shot;
  const pose = scene.animations[view.animation] ? new SeparatePose() : IN_PLACE;
  scene.pose(view.time, view.animation, pose);
  return withMotions(pose, scene, layoutOf(shot));
}
