import type { Framebuffer } from "../../image/framebuffer.js";
import type { ByteWriter } from "../byte-writer.js";
import { type CellGrid, EMPTY } from "../cells.js";
import type { CellEncoder } from "../encoder.js";
import type { CellSize } from "../glyph-sets.js";
import { colorOfPixel, mix } from "../rgb.js";
import { deleteKittyImage, kittyImage } from "./kitty.js";
import { changedRegion, crop, type Region, tiles, wholeCells } from "./region.js";
import { writeSixel } from "./sixel.js";
import { indexColors } from "./sixel-palette.js";

export interface PixelFrame {
  readonly picture: Framebuffer;
  /** The text that goes over the picture. */
  readonly text: CellGrid;
  readonly cell: CellSize;
  readonly background: number;
  readonly sixelColors: number | undefined;
  readonly tolerance: number;
}

/** Keeps a picture of real pixels up to date under a screen's text. */
export interface PixelLayer {
  draw(frame: PixelFrame, encoder: CellEncoder): void;
  /** What takes the picture away, besides clearing the screen. */
  readonly removal: string;
}

const moveTo = (out: ByteWriter, { left, top }: Region, cell: CellSize): void =>
  out.append(`\x1b[${top / cell.height + 1};${left / cell.width + 1}H`);

/** Unlikely to be in use by another program. */
const IMAGE_IDS = [0x7261_7301, 0x7261_7302];

export class KittyLayer implements PixelLayer {
  readonly removal = IMAGE_IDS.map(deleteKittyImage).join("");
  #shown: Uint32Array | undefined;
  #nextId = 0;

  draw({ picture, text, cell, tolerance }: PixelFrame, encoder: CellEncoder): void {
    encoder.encode(text);
    // Dropping low bits, as far as the tolerance allows, makes smooth shading compress far better.
    const kept = 0xff000000 | (0x010101 * (256 - 2 ** Math.floor(Math.log2(tolerance + 1))));
    const pixels = new Uint32Array(picture.pixels.length);
    for (let at = 0; at < pixels.length; at++) if (picture.pixels[at] >>> 24) pixels[at] = picture.pixels[at] & kept;
    clearUnderText(pixels, picture.width, text, cell);
    if (this.#shown && !changedRegion(pixels, picture.width, this.#shown)) return;
    this.#shown = pixels;

    // The old image goes only once the new one is up, so that there is no moment with neither.
    const [fresh, stale] = [IMAGE_IDS[this.#nextId], IMAGE_IDS[1 - this.#nextId]];
    this.#nextId = 1 - this.#nextId;
    const covered = changedRegion(pixels, picture.width);
    if (covered) {
      const region = wholeCells(covered, cell);
      const [width, height] = [region.right - region.left, region.bottom - region.top];
      const keys = `i=${fresh},c=${width / cell.width},r=${height / cell.height},C=1`;
      moveTo(encoder.out, region, cell);
      encoder.out.append(kittyImage(crop(pixels, picture.width, region), width, keys));
    }
    encoder.out.append(deleteKittyImage(stale));
  }
}

/** Swapping red and blue goes either way between 0xrrggbb and a pixel. */
export const opaquePixel = (color: number): number => (0xff000000 | colorOfPixel(color)) >>> 0;

/** Sixels have no alpha, so a partly covered pixel is blended here. */
export function overBackground(pixel: number, background: number): number {
  const alpha = pixel >>> 24;
  return alpha === 255 ? pixel : (0xff000000 | mix(pixel, background, alpha)) >>> 0;
}

/** As it comes, xterm drops an image that is more than 1000 pixels a side, in whole bands. */
const MAX_SIXEL_SIDE = 996;

export class SixelLayer implements PixelLayer {
  readonly removal = "";
  #shown: Uint32Array | undefined;

  draw({ picture, text, cell, background, sixelColors }: PixelFrame, encoder: CellEncoder): void {
    // First, since blanking the cells of a panel that has closed wipes the pixels there.
    encoder.encode(text);
    const { width } = picture;
    const backgroundPixel = opaquePixel(background);
    // Sixels come in bands of six rows, and a band that reaches the last row of text would scroll the screen.
    const height = Math.max(0, Math.min(picture.height, (text.rows - 1) * cell.height));
    const pixels = new Uint32Array(width * height).fill(backgroundPixel);
    this.#shown ??= pixels.slice();
    for (let at = 0; at < pixels.length; at++) {
      if (picture.pixels[at] >>> 24) pixels[at] = overBackground(picture.pixels[at], backgroundPixel);
    }
    clearUnderText(pixels, width, text, cell);
    const changed = changedRegion(pixels, width, this.#shown);
    this.#shown = pixels;
    if (!changed) return;

    for (const region of tiles(wholeCells(changed, cell), cell, MAX_SIXEL_SIDE)) {
      moveTo(encoder.out, region, cell);
      writeSixel(
        encoder.out,
        indexColors(crop(pixels, width, region), backgroundPixel, sixelColors),
        region.right - region.left,
      );
      // Some terminals wipe the text under an image even where it paints nothing, as far down as its last band reaches.
      const reach = { ...region, bottom: region.top + 6 * Math.ceil((region.bottom - region.top) / 6) };
      forEachTextCell(text, cell, reach, (index) => encoder.forget(index));
    }
    encoder.encode(text);
  }
}

/** Terminals differ in whether an image goes over or under text, so none is put there. */
function clearUnderText(pixels: Uint32Array, width: number, text: CellGrid, cell: CellSize): void {
  forEachTextCell(text, cell, { left: 0, top: 0, right: width, bottom: pixels.length / width }, (_, x, y) => {
    for (let line = y; line < y + cell.height; line++) pixels.fill(0, line * width + x, line * width + x + cell.width);
  });
}

function forEachTextCell(
  { glyphs, columns }: CellGrid,
  cell: CellSize,
  { left, top, right, bottom }: Region,
  visit: (index: number, x: number, y: number) => void,
): void {
  for (let y = top; y < bottom; y += cell.height) {
    for (let x = left; x < right; x += cell.width) {
      const index = (y / cell.height) * columns + x / cell.width;
      if (glyphs[index] !== EMPTY) visit(index, x, y);
    }
  }
}
