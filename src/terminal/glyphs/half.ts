import type { Framebuffer } from "../../image/framebuffer.js";
import { type CellColor, type CellGrid, DEFAULT_COLOR, EMPTY, TWO_TONE } from "../cells.js";
import { UPPER_HALF } from "./blocks.js";
import { visibleColor } from "./visible-color.js";

/** Two pixels a cell, each in its own colour. */
export function halfCells({ pixels, width, height }: Framebuffer, cells: CellGrid, background: CellColor): void {
  for (let row = 0; row < height / 2; row++) {
    for (let column = 0; column < width; column++) {
      const top = visibleColor(pixels[2 * row * width + column], background);
      const bottom = visibleColor(pixels[(2 * row + 1) * width + column], background);
      const isEmpty = top === DEFAULT_COLOR && bottom === DEFAULT_COLOR;
      cells.set(row * cells.columns + column, isEmpty ? EMPTY : TWO_TONE | UPPER_HALF, top, bottom);
    }
  }
}
