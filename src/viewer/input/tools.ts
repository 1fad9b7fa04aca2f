import { partsOf } from "../../scene/parts.js";
import { measureAt } from "../measure/clicks.js";
import { selectPart } from "../parts/actions.js";
import type { LiveView } from "../state/live-view.js";
import { isWalking, stopWalking } from "../walk/actions.js";
import type { Click } from "./click.js";

/** A way of working that gives clicks or keys another meaning until the user leaves it. */
export interface Tool {
  isActive(live: LiveView): boolean;
  /** May return a line to tell the user. */
  onClick?(live: LiveView, click: Click): string | undefined;
  /** The arrows move a cursor, and Enter clicks there. */
  readonly hasCursor?: boolean;
  /** What Esc does. */
  leave?(live: LiveView): void;
}

const measuring: Tool = {
  isActive: ({ view }) => view.measured !== undefined,
  hasCursor: true,
  onClick(live, click) {
    measureAt(live, click);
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
