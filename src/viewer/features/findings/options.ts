import { fromHex } from "../../../image/color.js";
import type { Vec3 } from "../../../math/vec3.js";
import * as vec3 from "../../../math/vec3.js";
import { option } from "../../options/option.js";
import type { Feature, Shot } from "../../view/feature.js";
import { layoutOf } from "../../view/looks.js";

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

export function shownOutline(shot: Shot, { outline, part = -1 }: ChosenFinding): Vec3[] {
  const offset = layoutOf(shot)?.get(part)?.offset ?? vec3.ZERO;
  return outline.map((point) => vec3.add(point, offset));
}

export const findings: Feature<typeof options> = {
  options,
  guides(shot) {
    const { finding } = shot.view;
    return finding ? [{ points: shownOutline(shot, finding), color: fromHex(FINDING_COLOR), onTop: true }] : [];
  },
};
