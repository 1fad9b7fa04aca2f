import { IN_PLACE, type Pose } from "../../scene/pose.js";
import type { Animation } from "../../scene/scene.js";
import { asNumber, rateOf } from "./layer.js";
import type { Prim } from "./prim.js";

export type UsdMotion = (time: number, pose: Pose) => void;

/** All that moves in an asset, which USD has on one timeline. Times are in the file's own units. */
export class Timeline {
  readonly #motions: UsdMotion[] = [];
  #first = Infinity;
  #last = -Infinity;

  /**
   * Applies a motion once or, if any of the attributes that it reads change, whenever the scene is posed. One that
   * `followsOthers`, as a skin follows its joints, is also applied whenever those before it are.
   */
  add(prim: Prim, attributes: readonly string[], motion: UsdMotion, followsOthers = false): void {
    const changing = attributes.map((name) => prim.times(name)).filter(({ length }) => length > 1);
    for (const times of changing) {
      this.#first = Math.min(this.#first, times[0]);
      this.#last = Math.max(this.#last, times[times.length - 1]);
    }
    if (changing.length > 0 || (followsOthers && this.#motions.length > 0)) this.#motions.push(motion);
    else motion(-Infinity, IN_PLACE);
  }

  /** Puts the scene at its first moment. Returns the animation, if there is one. */
  finish(root: Prim): Animation[] {
    // Only the first layer's settings count.
    const [{ spec }] = root.opinions;
    const [rate, stated] = [rateOf(spec), (name: string) => asNumber(spec.fields.get(name))];
    const [from = 0, to = 0] = [stated("startTimeCode"), stated("endTimeCode")];
    const [start, end] = to > from ? [from, to] : [this.#first, this.#last];
    const apply = (seconds: number, pose: Pose): void => {
      for (const motion of this.#motions) motion(start + seconds * rate, pose);
    };
    apply(0, IN_PLACE);
    const duration = (end - start) / rate;
    return this.#motions.length > 0 && duration > 0 && duration < Infinity
      ? [{ name: "animation 1", duration, apply }]
      : [];
  }
}
