import type { Vec3 } from "../../math/vec3.js";
import type { Picked } from "../../render/pick.js";
import { partsOf } from "../../scene/parts.js";
import { selectPart } from "../parts/actions.js";
import type { LiveView } from "../state/live-view.js";
import { isWalking, stopWalking } from "../walk/actions.js";

export interface Click {
  readonly isDouble: boolean;
  /** What is under the pointer or, with `snapRows`, a vertex within that many rows of it. */
  pick(snapRows?: number): Picked | undefined;
  /** The point under the pointer: on a surface, or else as far away as the camera's target. */
  place(): Vec3;
}

/** A way of working that gives clicks or keys another meaning until the user leaves it. */
export interface Tool {
  isActive(live: LiveView): boolean;
  /** May return a line to tell the user. */
  onClick?(live: LiveView, click: Click): string | undefined;
  /** What Esc does. */
  leave?(live: LiveView): void;
}

const SNAP_ROWS = 1.5;

const measuring: Tool = {
  isActive: ({ view }) => view.measured !== undefined,
  onClick(live, click) {
    const point = click.pick(SNAP_ROWS)?.point;
    if (!point) return "nothing there to measure";
    const { measured } = live.view;
    live.set({ measured: measured?.length === 1 ? [...measured, point] : [point] });
  },
  leave: (live) => live.set({ measured: undefined }),
};

const steeringLight: Tool = {
  isActive: ({ steersLight }) => steersLight,
  leave(live) {
    live.steersLight = false;
  },
};

export const recentering: Tool = {
  isActive: () => true,
  onClick(live, click) {
    const target = click.isDouble && click.pick()?.point;
    if (target) live.steer({ ...live.view.orbit, target });
  },
};

/** It is never left, so that one Esc too many does not end a presentation. */
const pointing: Tool = {
  isActive: ({ canPoint }) => canPoint,
  onClick(live, click) {
    live.pointedAt = click.isDouble ? undefined : click.place();
    return recentering.onClick?.(live, click);
  },
  leave(live) {
    live.pointedAt = undefined;
    live.set({});
  },
};

/** A click on the background selects nothing. */
const selecting: Tool = {
  isActive: ({ scene }) => partsOf(scene).length > 1,
  onClick(live, click) {
    if (click.isDouble) return recentering.onClick?.(live, click);
    const part = click.pick()?.part;
    if (part || live.view.selected !== undefined) selectPart(live, part);
  },
};

const selection: Tool = {
  isActive: ({ view }) => view.selected !== undefined,
  leave: (live) => live.set({ selected: undefined }),
};

const walking: Tool = { isActive: isWalking, leave: stopWalking };

/** A click, or Esc, goes to the first that is active and takes it. */
export const TOOLS: readonly Tool[] = [measuring, steeringLight, selection, walking, pointing, selecting, recentering];
