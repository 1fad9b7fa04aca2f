import { checkSettings } from "../arguments/check.js";
import type { Framebuffer } from "../image/framebuffer.js";
import { ByteWriter } from "./byte-writer.js";
import { CellGrid, CODE_POINT, DEFAULT_COLOR, EMPTY, SPACE } from "./cells.js";
import { pixelsPerCell, USUAL_CELL } from "./glyph-sets.js";
import { pictureToCells } from "./glyphs/index.js";
import { MAX_CELL_BYTES, Pen } from "./pen.js";
import { itermImage } from "./pixels/iterm.js";
import { kittyImage } from "./pixels/kitty.js";
import { sixelImage } from "./pixels/protocols.js";
import { cover } from "./screen.js";
import { styleFrom, type TextStyleOptions } from "./style-from.js";

export type PrintOptions = TextStyleOptions;

/** A picture of `pictureSize` as lines to print at the cursor, each ended by a newline and in the default style. */
export function printPicture(picture: Framebuffer, options: PrintOptions = {}): string {
  checkSettings(options, "printPicture", ["glyphs", "depth", "background"]);
  return printWithText(picture, options);
}

/** `writeText` fills a grid that goes over the picture. Real pixels have none. */
export function printWithText(
  picture: Framebuffer,
  options: PrintOptions,
  writeText?: (overlay: CellGrid) => void,
): string {
  const { depth, glyphs, background } = styleFrom(options);
  // Naming only the rows lets the terminal keep the picture's shape, whatever its cells measure.
  const rows = Math.ceil(picture.height / USUAL_CELL.height);
  if (glyphs === "kitty") return `${kittyImage(picture, `r=${rows}`).join("")}\n`;
  if (glyphs === "iterm") return `${itermImage(picture, `height=${rows}`)}\n`;
  if (glyphs === "sixel")
    return `${sixelImage({ pixels: picture.pixels.slice(), width: picture.width }, background)}\n`;
  const { width, height } = pixelsPerCell(glyphs);
  const cells = new CellGrid(Math.ceil(picture.width / width), Math.ceil(picture.height / height));
  pictureToCells(picture, cells, { glyphs, depth, background });
  const overlay = new CellGrid(cells.columns, cells.rows);
  writeText?.(overlay);
  // With no colour there is no bold either, so that the result is plain text.
  if (depth === "none") overlay.glyphs.set(overlay.glyphs.map((glyph) => glyph & CODE_POINT));
  cover(cells, overlay, depth);
  return linesOf(cells);
}

function linesOf(cells: CellGrid): string {
  const out = new ByteWriter();
  const pen = new Pen(out);
  for (let start = 0; start < cells.glyphs.length; start += cells.columns) {
    let end = start + cells.columns;
    while (end > start && isBlank(cells, end - 1)) end--;
    out.reserve((cells.columns + 1) * MAX_CELL_BYTES);
    for (let index = start; index < end; index++) pen.draw(cells, index, 0);
    pen.reset();
    out.ascii("\n");
  }
  return new TextDecoder().decode(out.take());
}

const isBlank = ({ glyphs, backgrounds }: CellGrid, index: number): boolean =>
  glyphs[index] === EMPTY || (glyphs[index] === SPACE && backgrounds[index] === DEFAULT_COLOR);
