import type { Framebuffer } from "../../image/framebuffer.js";
import { type CellGrid, EMPTY } from "../cells.js";
import type { CellEncoder } from "../encoder.js";
import { clearCells, type PixelPatch, pixelPatchOf } from "./patch.js";
import { type ImageStyle, isRemovable, opaquePixel, removeAlpha, removeImage, showImage } from "./protocols.js";
import { changedRegion, wholeCells } from "./region.js";

export interface PixelFrame {
  readonly picture: Framebuffer;
  /** The text that goes over the picture. */
  readonly text: CellGrid;
  readonly style: ImageStyle;
  /** With 0 the frame is exact, whatever its budget. */
  readonly tolerance: number;
  /** In bytes. */
  readonly budget: number;
}

/** The sides of the squares that moving pictures may be made of. Most divide a sixel's six rows. */
const BLOCKS = [1, 2, 3, 4, 6, 12];
/** Smaller blocks must promise this fraction of the budget, so that the picture does not flicker between two sizes. */
const MARGIN = 0.8;
/** For the first moving image. */
const USUAL_BYTES_A_PIXEL = 0.2;
/** Colours take much of a sixel image, and large blocks need few. */
const SIXEL_COLORS_BY_BLOCK = 192;

/** Keeps a picture of real pixels up to date under a screen's text. In motion it is as fine as the budget allows. */
export class PixelLayer {
  #style: ImageStyle;
  #shown: Uint32Array | undefined;
  #shownBlock = 1;
  #placed: PixelPatch | undefined;
  #slot = 0;
  #lastMoving: { readonly block: number; readonly bytes: number } | undefined;

  constructor(style: ImageStyle) {
    this.#style = style;
  }

  /** What takes the picture away, besides clearing the screen. */
  get removal(): string {
    return removeImage(this.#style, 0) + removeImage(this.#style, 1);
  }

  draw(frame: PixelFrame, encoder: CellEncoder): void {
    const { text, style, tolerance } = frame;
    this.#style = style;
    // First, since blanking the cells of a panel that has closed wipes the pixels there.
    encoder.encode(text);
    const isExact = tolerance === 0 || style.writeFile !== undefined;
    const start = encoder.out.length;
    const block = isExact ? 1 : this.#blockFor(frame);
    if (isRemovable(style)) this.#replace(frame, isExact ? 0 : tolerance, block, encoder);
    else this.#paintChanges(frame, block, encoder);
    this.#shownBlock = block;
    if (!isExact && encoder.out.length > start) this.#lastMoving = { block, bytes: encoder.out.length - start };
    encoder.encode(text);
  }

  /** The smallest that fits the budget, going by the last image. Sizes fall a little slower than the number of blocks. */
  #blockFor({ picture, budget }: PixelFrame): number {
    const last = this.#lastMoving ?? { block: 1, bytes: USUAL_BYTES_A_PIXEL * picture.pixels.length };
    const fits = (block: number): boolean =>
      last.bytes * (last.block / block) ** 1.7 <= budget * (block < last.block ? MARGIN : 1);
    return BLOCKS.find(fits) ?? BLOCKS[BLOCKS.length - 1];
  }

  /** Shows all that the picture covers as one image, in place of the last. */
  #replace({ picture, text, style }: PixelFrame, tolerance: number, block: number, encoder: CellEncoder): void {
    // Dropping low bits, as far as the tolerance allows, makes smooth shading compress far better.
    const kept = 0xff000000 | (0x010101 * (256 - 2 ** Math.floor(Math.log2(tolerance + 1))));
    const pixels = new Uint32Array(picture.pixels.length);
    for (let at = 0; at < pixels.length; at++) if (picture.pixels[at] >>> 24) pixels[at] = picture.pixels[at] & kept;
    clearUnderText(pixels, text, style);
    if (this.#shown && block >= this.#shownBlock && !changedRegion(pixels, picture.width, this.#shown)) return;
    this.#shown = pixels;
    const covered = changedRegion(pixels, picture.width);
    const patch = covered && pixelPatchOf(pixels, picture.width, wholeCells(covered, style.cell), text, style.cell);
    if (style.usesPlaceholders && this.#placed) {
      forEachCell(this.#placed, text, (index, column, row) => holds(patch, column, row) || encoder.forget(index));
    }
    this.#placed = patch;
    // The old image goes only once the new one is up, so that there is no moment with neither.
    if (patch) encoder.out.append(showImage(patch, style, this.#slot, block));
    this.#slot = 1 - this.#slot;
    encoder.out.append(removeImage(style, this.#slot));
  }

  /** Paints over what has changed, with the background where the model has left. */
  #paintChanges({ picture, text, style }: PixelFrame, block: number, encoder: CellEncoder): void {
    const { width } = picture;
    const { protocol, cell, background = 0, sixelColors = Infinity } = style;
    // An image that reaches the last row of text would scroll the screen.
    const height = Math.max(0, Math.min(picture.height, (text.rows - 1) * cell.height));
    const pixels = picture.pixels.slice(0, width * height);
    if (protocol === "sixel") {
      // Sixels cannot be scaled, but runs of like pixels are short to write.
      if (block > 1) makeBlocks(pixels, width, block);
      const behind = opaquePixel(background);
      removeAlpha(pixels, background, behind);
      this.#shown ??= new Uint32Array(pixels.length).fill(behind);
    }
    clearUnderText(pixels, text, style);
    const changed = changedRegion(pixels, width, this.#shown);
    this.#shown = pixels;
    // Coarse images may be left anywhere, also where nothing has changed since.
    const region = block < this.#shownBlock ? { left: 0, top: 0, right: width, bottom: height } : changed;
    if (!region || height === 0) return;
    const patch = pixelPatchOf(pixels, width, wholeCells(region, cell), text, cell);
    const colors = block > 1 ? Math.min(sixelColors, SIXEL_COLORS_BY_BLOCK / block) : style.sixelColors;
    if (protocol === "iterm") {
      // Some terminals lay a transparent image over the old one.
      forEachCell(patch, text, (index) => encoder.forget(index));
      encoder.encode(text);
    }
    encoder.out.append(showImage(patch, Object.assign({}, style, { sixelColors: colors }), 0, block));
    forgetTextUnder(patch, style, text, encoder);
  }
}

/** Some terminals wipe the text under an image even where it paints nothing, as far down as its last six rows reach. */
export function forgetTextUnder(area: Area, { cell }: ImageStyle, text: CellGrid, encoder: CellEncoder): void {
  const rows = Math.ceil((6 * Math.ceil((area.rows * cell.height) / 6)) / cell.height);
  forEachCell({ ...area, rows }, text, (index) => text.glyphs[index] !== EMPTY && encoder.forget(index));
}

/** In cells. */
type Area = Pick<PixelPatch, "left" | "top" | "columns" | "rows">;

const holds = (area: Area | undefined, column: number, row: number): boolean =>
  !!area && column >= area.left && column < area.left + area.columns && row >= area.top && row < area.top + area.rows;

function forEachCell(area: Area, grid: CellGrid, visit: (index: number, column: number, row: number) => unknown): void {
  for (let row = area.top; row < Math.min(grid.rows, area.top + area.rows); row++) {
    for (let column = area.left; column < area.left + area.columns; column++)
      visit(row * grid.columns + column, column, row);
  }
}

function clearUnderText(pixels: Uint32Array, { glyphs, columns }: CellGrid, { cell }: ImageStyle): void {
  clearCells(pixels, columns, cell, (column, row) => glyphs[row * columns + column] !== EMPTY);
}

/** Gives each square of pixels the colour of its middle one. */
function makeBlocks(pixels: Uint32Array, width: number, block: number): void {
  const height = pixels.length / width;
  for (let top = 0; top < height; top += block) {
    const [first, middle] = [top * width, Math.min(top + (block >> 1), height - 1) * width];
    for (let x = 0; x < width; x += block) {
      const pixel = pixels[middle + Math.min(x + (block >> 1), width - 1)];
      for (let at = x; at < Math.min(x + block, width); at++) pixels[first + at] = pixel;
    }
    for (let y = top + 1; y < Math.min(top + block, height); y++) pixels.copyWithin(y * width, first, first + width);
  }
}
