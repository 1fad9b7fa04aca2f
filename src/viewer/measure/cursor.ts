// The pointer that the arrow keys move while measuring. It is held as fractions of the picture, to suit any window.
import type { Vec2 } from "../../math/vec2.js";
import type { CellViewport } from "../frames/cell-viewport.js";

/** Columns and rows. */
export const CURSOR_STEPS: ReadonlyMap<string, Vec2> = new Map([
  ["left", [-1, 0]],
  ["right", [1, 0]],
  ["up", [0, -1]],
  ["down", [0, 1]],
  ["S-left", [-8, 0]],
  ["S-right", [8, 0]],
  ["S-up", [0, -4]],
  ["S-down", [0, 4]],
]);

/** To the middle of a cell, inside the picture. */
export function movedCursor(cursor: Vec2, step: Vec2, { columns, rows }: CellViewport): Vec2 {
  const [x, y] = [columns, rows].map((cells, axis) => {
    const cell = Math.floor(cursor[axis] * cells) + step[axis];
    return (Math.max(0, Math.min(cells - 1, cell)) + 0.5) / cells;
  });
  return [x, y];
}
