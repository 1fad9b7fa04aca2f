import { setTimeout as sleep } from "node:timers/promises";
import type { PtySession } from "../support/pty.js";

export const KEYS = { left: "\x1b[D", right: "\x1b[C", up: "\x1b[A", down: "\x1b[B", backTab: "\x1b[Z" };

/** An SGR mouse report at a cell, counted from 0. Buttons: 0 left, 2 right; 32 more for a drag; 64 and 65 the wheel. */
export const mouse = (button: number, [x, y]: number[], ending = "M") => `\x1b[<${button};${x + 1};${y + 1}${ending}`;
export const click = (at: number[]) => mouse(0, at) + mouse(0, at, "m");
export const drag = (button: number, from: number[], to: number[]) =>
  mouse(button, from) + mouse(button + 32, to) + mouse(button, to, "m");

/** The colours of each cell's upper and lower half, above the status line. Text counts as empty. */
export function pixels(session: PtySession): (number | undefined)[][] {
  const { cols, rows } = session.terminal;
  return Array.from({ length: 2 * (rows - 1) }, (_, y) =>
    Array.from({ length: cols }, (_, x) => {
      const { character, foreground, background } = session.cell(x, y >> 1);
      return character === (y % 2 ? "▄" : "▀") ? foreground : background;
    }),
  );
}

/** The cells around all that is drawn; `right` and `bottom` are inclusive. */
export function outline(session: PtySession) {
  const covered = pixels(session).flatMap((row, y) =>
    row.flatMap((color, x) => (color === undefined ? [] : [[x, y >> 1]])),
  );
  const [xs, ys] = [0, 1].map((axis) => covered.map((at) => at[axis]));
  const [left, right, top, bottom] = [Math.min(...xs), Math.max(...xs), Math.min(...ys), Math.max(...ys)];
  return { left, right, top, bottom, width: right - left + 1, height: bottom - top + 1, area: covered.length };
}

/**
 * Types keys and waits until the viewer has acted on them and come to rest. The help is opened and closed after them,
 * as a mark that they have been read.
 */
export async function settle(session: PtySession, keys = ""): Promise<void> {
  await session.waitFor("? help");
  session.type(`${keys}?`);
  await session.waitFor("Keys");
  session.type("\x1b");
  await session.waitFor(() => !session.text.includes("Keys"));
  for (let before = -1; before !== session.bytes.length || /\d fps/.test(session.text); await sleep(300)) {
    before = session.bytes.length;
  }
}

/** Whether the main screen, the cursor, wrapping and the mouse are as a shell expects them. */
export function isRestored({ terminal, bytes }: PtySession): boolean {
  const { mouseTrackingMode, wraparoundMode } = terminal.modes;
  const cursorShows = bytes.lastIndexOf("\x1b[?25h") >= bytes.lastIndexOf("\x1b[?25l");
  return terminal.buffer.active.type === "normal" && mouseTrackingMode === "none" && wraparoundMode && cursorShows;
}
