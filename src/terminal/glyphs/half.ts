import type { Framebuffer } from "../../image/framebuffer.js";
import { type CellColor, type CellGrid, DEFAULT_COLOR, TWO_TONE } from "../cells.js";
import { UPPER_HALF } from "./blocks.js";
import { visibleColor } from "./visible-color.js";

/** Two pixels a cell, each in its own colour. */
export function halfCells({ pixels, width, height }: Framebuffer, cells: CellGrid, background: CellColor): void {
  cells.clear();
  for (let row = 0; row < height / 2; row++) {
    for (let column = 0, at = 2 * row * width; column < width; column++, at++) {
      if ((pixels[at] | pixels[at + width]) >>> 24 === 0) continue;
      const top = visibleColor(pixels[at], background);
      const bottom = visibleColor(pixels[at + width], background);
      if (top !== DEFAULT_COLOR || bottom !== DEFAULT_COLOR)
        cells.set(row * cells.columns + column, TWO_TONE | UPPER_HALF, top, bottom);
    }
  }
}
