import { Framebuffer, stretchInto } from "../../image/framebuffer.js";
import { type CellGrid, EMPTY } from "../cells.js";
import type { CellSize } from "../glyph-sets.js";
import { crop, type PixelRegion } from "./region.js";

/** A rectangle of whole cells, and their pixels. */
export interface PixelPatch {
  readonly left: number;
  readonly top: number;
  readonly columns: number;
  readonly rows: number;
  /** Transparent under text, since terminals differ in whether an image goes over or under it. */
  readonly pixels: Uint32Array;
  /** Counted from the patch's own corner. */
  isText(column: number, row: number): boolean;
}

/** Copies a region of whole cells out of a picture. */
export function pixelPatchOf(
  picture: Uint32Array,
  width: number,
  region: PixelRegion,
  text: CellGrid,
  cell: CellSize,
): PixelPatch {
  const [left, top] = [region.left / cell.width, region.top / cell.height];
  const [columns, rows] = [region.right / cell.width - left, region.bottom / cell.height - top];
  const isText = (column: number, row: number): boolean =>
    text.glyphs[(top + row) * text.columns + left + column] !== EMPTY;
  const pixels = crop(picture, width, region);
  clearCells(pixels, columns, cell, isText);
  return { left, top, columns, rows, pixels, isText };
}

/** Makes some cells of a picture transparent. */
export function clearCells(
  pixels: Uint32Array,
  columns: number,
  cell: CellSize,
  isCleared: PixelPatch["isText"],
): void {
  const width = columns * cell.width;
  for (let row = 0; row * cell.height * width < pixels.length; row++) {
    for (let column = 0; column < columns; column++) {
      if (!isCleared(column, row)) continue;
      const corner = row * cell.height * width + column * cell.width;
      for (let y = 0; y < cell.height; y++) pixels.fill(0, corner + y * width, corner + y * width + cell.width);
    }
  }
}

/** A patch's pixels at a fraction of their size, one from each block. */
export function shrink({ pixels, columns, rows }: PixelPatch, cell: CellSize, block: number): Pixels {
  const [width, height] = [columns * cell.width, rows * cell.height];
  if (block === 1) return { pixels, width };
  const small = new Framebuffer(Math.ceil(width / block), Math.ceil(height / block));
  stretchInto({ pixels, width, height }, small);
  return small;
}

export interface Pixels {
  readonly pixels: Uint32Array;
  readonly width: number;
}
