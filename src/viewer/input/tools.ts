import type { Picked } from "../../render/pick.js";
import type { LiveView } from "../state/live-view.js";

export interface Click {
  readonly isDouble: boolean;
  /** What is under the pointer or, with `snapRows`, a vertex within that many rows of it. */
  pick(snapRows?: number): Picked | undefined;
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

const recentering: Tool = {
  isActive: () => true,
  onClick(live, click) {
    const target = click.isDouble && click.pick()?.point;
    if (target) live.steer({ ...live.view.orbit, target });
  },
};

/** A click, or Esc, goes to the first that is active and takes it. */
export const TOOLS: readonly Tool[] = [measuring, steeringLight, recentering];
