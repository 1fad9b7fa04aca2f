import type { Framebuffer } from "../../image/framebuffer.js";
import { type CellGrid, DEFAULT_COLOR, EMPTY, SPACE } from "../cells.js";
import { blueOf, colorOfPixel, greenOf, pack, redOf } from "../rgb.js";
import type { Paper } from "./paper.js";

/** From the least ink to the most. It has none of the strokes, so that edges stand out from shading. */
export const RAMP = ".:;=+*x#%@";

/** A step in ink across one pixel, out of 255, from which a crease counts as an edge. */
const EDGE_STEP = 34;
/** A step in one channel across a cell from which it may hold an edge between colours. */
const COLOR_STEP = 96;
/** What being covered adds to a pixel's level, so that even the outline of a dark model is an edge. */
const COVERED = 160;

const code = (character: string): number => character.charCodeAt(0);

/** A cell's 2x4 pixels and a border of one pixel round them, and the levels in which an edge is looked for. */
const around = new Uint32Array(4 * 6);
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
      const stroke = count > 1 ? strokeAt(picture, paper, 2 * column, 4 * row) : 0;
      const shade = RAMP.charCodeAt((paper.inkFor(color) * count * RAMP.length) >> 11);
      cells.set(index, stroke || shade, monochrome ? DEFAULT_COLOR : color, paper.color);
    }
  }
}

/** The stroke for an edge in brightness or, failing that, between colours that are equally bright; else 0. */
function strokeAt({ pixels, width, height }: Framebuffer, paper: Paper, left: number, top: number): number {
  for (let n = 0; n < levels.length; n++) {
    const x = Math.min(width - 1, Math.max(0, left + (n & 3) - 1));
    const y = Math.min(height - 1, Math.max(0, top + (n >> 2) - 1));
    const pixel = pixels[y * width + x];
    around[n] = pixel;
    levels[n] = paper.isCovered(pixel) ? COVERED + paper.inkFor(colorOfPixel(pixel)) : 0;
  }
  let stroke = strokeAlongEdge();
  // An edge through the cell parts two opposite corners, so most cells need no second look.
  for (let shift = 0; stroke === 0 && shift < 24; shift += 8) {
    if (stepBetween(0, 23, shift) < COLOR_STEP && stepBetween(3, 20, shift) < COLOR_STEP) continue;
    for (let n = 0; n < levels.length; n++) levels[n] = (around[n] >> shift) & 255;
    stroke = strokeAlongEdge();
  }
  return stroke;
}

const stepBetween = (a: number, b: number, shift: number): number =>
  Math.abs(((around[a] >> shift) & 255) - ((around[b] >> shift) & 255));

/**
 * The stroke that follows the cell's edge, or 0 if it has no clear one. Gradients are summed as their products
 * (the structure tensor), so that the two sides of a thin line agree instead of cancelling.
 */
function strokeAlongEdge(): number {
  let xx = 0;
  let yy = 0;
  let xy = 0;
  // Over `yy`, how many rows down the cell a level edge lies.
  let rowMoment = 0;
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
    rowMoment += (n >> 1) * dy * dy;
  }
  const strength = Math.sqrt((xx - yy) ** 2 + 4 * xy * xy);
  if (strength < 8 * (4 * EDGE_STEP) ** 2 || strength < 0.4 * (xx + yy)) return 0;
  // A slash in a 1:2 cell leans only 27 degrees, so it stands for edges from about 15 to 60 degrees off upright.
  if (xx - yy > 0.85 * strength) return code("|");
  if (yy - xx > 0.5 * strength) return code(rowMoment > 1.5 * yy ? "_" : "-");
  return code(xy > 0 ? "/" : "\\");
}
