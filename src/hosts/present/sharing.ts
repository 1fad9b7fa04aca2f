// What followers have in common, whatever their screens.
import type { Window } from "../ssh/messages.js";

/** In the status line of one who has gone their own way. A web page shows its button while this is there. */
export const HOW_TO_FOLLOW = "F to follow";

const STEP = { columns: 10, rows: 3 };

/** A window's size, rounded down so that many are alike and share their frames. A small one has no room to spare. */
export function sharedSize({ columns, rows }: Window): Window {
  const roundedDown = (cells: number, step: number): number => (cells < 6 * step ? cells : cells - (cells % step));
  return { columns: roundedDown(columns, STEP.columns), rows: roundedDown(rows, STEP.rows) };
}
