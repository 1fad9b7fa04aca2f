import type { Framebuffer } from "../../image/framebuffer.js";
import { type CellGrid, DEFAULT_COLOR, EMPTY, SPACE } from "../cells.js";
import { blueOf, colorOfPixel, greenOf, pack, redOf } from "../rgb.js";
import type { Paper } from "./surface.js";

/** From the least ink to the most. It has none of the strokes, so that edges stand out from shading. */
export const RAMP = ".:;=+*x#%@";

/** A step in ink across one pixel, out of 255, from which a crease counts as an edge. */
const EDGE_STEP = 34;
/** What being covered adds to a pixel's level, so that even the outline of a dark model is an edge. */
const COVERED = 160;

const code = (character: string): number => character.charCodeAt(0);

/** The levels of a cell's 2x4 pixels and of a border of one pixel round them. */
const levels = new Int32Array(4 * 6);

/** Cells of 2x4 pixels, each as a stroke along the edge that crosses it, or else as a character of its brightness. */
export function asciiCells(picture: Framebuffer, cells: CellGrid, paper: Paper, monochrome: boolean): void {
  const { pixels, width, height } = picture;
  for (let row = 0; row < height / 4; row++) {
    for (let column = 0; column < cells.columns; column++) {
      let count = 0;
      let red = 0;
      let green = 0;
      let blue = 0;
      for (let n = 0; n < 8; n++) {
        const pixel = pixels[(4 * row + (n >> 1)) * width + 2 * column + (n & 1)];
        if (!paper.isCovered(pixel)) continue;
        const color = colorOfPixel(pixel);
        count++;
        red += redOf(color);
        green += greenOf(color);
        blue += blueOf(color);
      }
      const index = row * cells.columns + column;
      if (count === 0) {
        cells.set(index, paper.color === DEFAULT_COLOR ? EMPTY : SPACE, DEFAULT_COLOR, paper.color);
        continue;
      }
      const color = pack(red / count, green / count, blue / count);
      readLevels(picture, paper, 2 * column, 4 * row);
      const shade = RAMP.charCodeAt((paper.inkFor(color) * count * RAMP.length) >> 11);
      cells.set(index, (count > 1 && strokeAlongEdge()) || shade, monochrome ? DEFAULT_COLOR : color, paper.color);
    }
  }
}

function readLevels({ pixels, width, height }: Framebuffer, paper: Paper, left: number, top: number): void {
  for (let n = 0; n < levels.length; n++) {
    const x = Math.min(width - 1, Math.max(0, left + (n & 3) - 1));
    const y = Math.min(height - 1, Math.max(0, top + (n >> 2) - 1));
    const pixel = pixels[y * width + x];
    levels[n] = paper.isCovered(pixel) ? COVERED + paper.inkFor(colorOfPixel(pixel)) : 0;
  }
}

/**
 * The stroke that follows the cell's edge, or 0 if it has no clear one. Gradients are summed as their products
 * (the structure tensor), so that the two sides of a thin line agree instead of cancelling.
 */
function strokeAlongEdge(): number {
  let xx = 0;
  let yy = 0;
  let xy = 0;
  let depth = 0;
  for (let n = 0; n < 8; n++) {
    const at = 4 * (1 + (n >> 1)) + 1 + (n & 1);
    // Sobel gradients: 4 times the step across an edge.
    const falling = levels[at + 5] - levels[at - 5];
    const rising = levels[at - 3] - levels[at + 3];
    const dx = 2 * (levels[at + 1] - levels[at - 1]) + falling + rising;
    const dy = 2 * (levels[at + 4] - levels[at - 4]) + falling - rising;
    xx += dx * dx;
    yy += dy * dy;
    xy += dx * dy;
    depth += (n >> 1) * dy * dy;
  }
  const strength = Math.sqrt((xx - yy) ** 2 + 4 * xy * xy);
  if (strength < 8 * (4 * EDGE_STEP) ** 2 || strength < 0.4 * (xx + yy)) return 0;
  // A slash in a 1:2 cell leans only 27 degrees, so it stands for edges from about 15 to 60 degrees off upright.
  if (xx - yy > 0.85 * strength) return code("|");
  if (yy - xx > 0.5 * strength) return code(depth > 1.5 * yy ? "_" : "-");
  return code(xy > 0 ? "/" : "\\");
}
