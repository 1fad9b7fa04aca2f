import { fromHex } from "../../../image/color.js";
import type { Mat4 } from "../../../math/mat4.js";
import * as mat4 from "../../../math/mat4.js";
import type { Vec3 } from "../../../math/vec3.js";
import * as vec3 from "../../../math/vec3.js";
import { partsOf } from "../../../scene/parts.js";
import { option } from "../../options/option.js";
import type { Feature, Shot } from "../../view/feature.js";
import { layoutOf, poseOf } from "../../view/looks.js";

/** One line of the list of findings. It holds all that is shown of it, so a follower need not measure the model. */
export interface ChosenFinding {
  readonly index: number;
  /** Its title, and then the rest. */
  readonly text: readonly string[];
  /** Each two points are the ends of a line, in the assembled model. */
  readonly outline: readonly Vec3[];
  /** The part that it moves with. */
  readonly part?: number;
}

export const FINDING_COLOR = 0xd946ef;

const options = {
  finding: option({ initial: (): ChosenFinding | undefined => undefined, reloaded: () => undefined }),
};

/** From where a part was measured to where the picture has it. */
export function motionOfPart(shot: Shot, part = -1): Mat4 {
  const object = partsOf(shot.scene)[part]?.pieces[0].object;
  if (!object) return mat4.IDENTITY;
  const carried = mat4.multiply(poseOf(shot).worldOf(object).matrix, object.world.inverse);
  return mat4.thenMoved(carried, layoutOf(shot)?.get(part)?.offset ?? vec3.ZERO);
}

export function shownOutline(shot: Shot, { outline, part }: ChosenFinding): Vec3[] {
  const motion = motionOfPart(shot, part);
  return outline.map((point) => mat4.transformPoint(motion, point));
}

export const findings: Feature<typeof options> = {
  options,
  guides(shot) {
    const { finding } = shot.view;
    return finding ? [{ points: shownOutline(shot, finding), color: fromHex(FINDING_COLOR), onTop: true }] : [];
  },
};
