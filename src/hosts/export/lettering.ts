import { isLight } from "../../image/color.js";
import { fromHex } from "../../image/color-from.js";
import { CHARACTER, DotCanvas } from "../../image/font.js";
import type { Framebuffer } from "../../image/framebuffer.js";
import {
  type CellColor,
  CellGrid,
  CODE_POINT,
  DEFAULT_COLOR,
  EMPTY,
  INVERSE,
  PALETTE,
  WIDE_TAIL,
} from "../../terminal/cells.js";
import { PALETTE_RGB } from "../../terminal/palette.js";
import { CONTROLS } from "../../viewer/controls.js";
import { marksOf, writeLettering } from "../../viewer/overlay/lettering.js";
import type { Shot } from "../../viewer/view/feature.js";
import { hasPanes } from "../../viewer/view/panes.js";
import { THEME } from "./theme.js";

/** Letters are as large as leaves room for this many on a line. */
const LEAST_COLUMNS = 80;

/** Draws a shot's text into its picture, for formats that hold only pixels. `lacking` is as a `DotCanvas`'s. */
export function drawLettering(shot: Shot, picture: Framebuffer, lacking: Set<string>): void {
  // Only a caption needs a grid.
  if (shot.view.caption) {
    const scale = Math.max(1, Math.floor(picture.width / (LEAST_COLUMNS * CHARACTER.width)));
    const [columns, rows] = [picture.width / CHARACTER.width, picture.height / CHARACTER.height];
    const cells = new CellGrid(Math.floor(columns / scale), Math.floor(rows / scale));
    writeLettering(cells, cells.rows, shot, picture, CONTROLS);
    drawCells(cells, new DotCanvas(picture, scale, lacking));
  } else if (hasPanes(shot)) drawMarks(shot, picture, lacking);
}

/** Each mark is centred on its own pixel, in letters as large as the legend's. */
export function drawMarks(shot: Shot, picture: Framebuffer, lacking?: Set<string>): void {
  const scale = Math.max(1, Math.floor(Math.min(picture.width / 400, picture.height / 300)));
  const canvas = new DotCanvas(picture, scale, lacking);
  for (const { at, text, style, isCentered } of marksOf(shot, picture, CONTROLS)) {
    const width = [...text].length * CHARACTER.width;
    const left = Math.round(at[0] / scale - (isCentered ? width / 2 : 0));
    const top = Math.round(at[1] / scale - CHARACTER.height / 2 + 0.5);
    canvas.fill(
      left - 2,
      top,
      width + 3,
      CHARACTER.height - 1,
      rgbOf(style.background ?? DEFAULT_COLOR, THEME.background),
    );
    canvas.write(left, top, text, rgbOf(style.foreground ?? DEFAULT_COLOR, THEME.foreground));
  }
}

/** The grid stands on the bottom edge, and its last column is stretched to the right one. */
export function drawCells(
  { columns, rows, glyphs, foregrounds, backgrounds }: CellGrid,
  canvas: DotCanvas,
  paper: number = THEME.background,
) {
  const ink = isLight(fromHex(paper)) ? THEME.background : THEME.foreground;
  const { picture, scale } = canvas;
  for (const [index, glyph] of glyphs.entries()) {
    if (glyph === EMPTY) continue;
    const [column, row] = [index % columns, Math.floor(index / columns)];
    const [left, top] = [column * CHARACTER.width, picture.height / scale - (rows - row) * CHARACTER.height];
    const width = CHARACTER.width * (column === columns - 1 ? 2 : 1);
    const colors = [rgbOf(backgrounds[index], paper), rgbOf(foregrounds[index], ink)];
    const [behind, before] = glyph & INVERSE ? colors.reverse() : colors;
    canvas.fill(left, top, width, CHARACTER.height, behind);
    if (glyph !== WIDE_TAIL) canvas.write(left, top, String.fromCodePoint(glyph & CODE_POINT), before);
  }
}

function rgbOf(color: CellColor, byDefault: number): number {
  if (color === DEFAULT_COLOR) return byDefault;
  return color & PALETTE ? PALETTE_RGB[color & 255] : color;
}
