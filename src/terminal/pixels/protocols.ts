// The ways of putting a patch of pixels on a screen.

import { ByteWriter } from "../byte-writer.js";
import type { CellSize, PixelProtocol } from "../glyph-sets.js";
import { colorOfPixel, mix } from "../rgb.js";
import { itermImage } from "./iterm.js";
import { deleteKittyImage, kittyFile, kittyImage } from "./kitty.js";
import { type PixelPatch, type Pixels, shrink } from "./patch.js";
import { placeholders, throughTmux } from "./placeholders.js";
import { crop, tiles } from "./region.js";
import { writeSixel } from "./sixel.js";
import { indexColors } from "./sixel-palette.js";

/** All that the bytes of an image depend on, besides its pixels. */
export interface ImageStyle {
  readonly protocol: PixelProtocol;
  readonly cell: CellSize;
  /** As 0xrrggbb, if it is known. */
  readonly background?: number;
  readonly sixelColors?: number;
  /** zlib's, by default the quickest. */
  readonly level?: number;
  /** kitty's images go through tmux. */
  readonly usesPlaceholders?: boolean;
  /** Writes a temporary file that the terminal can read, and returns its path; or nothing if it could not. */
  readonly writeFile?: (bytes: Uint8Array) => string | undefined;
}

/** Ids are shared by all the panes of a tmux, so each process takes its own. */
const FIRST_ID = (1 + Math.floor(127 * Math.random())) * 2 ** 24 + 16 + 24 * Math.floor(10 * Math.random());
/** With this depth, kitty draws an image behind text and its colours. */
const BEHIND_TEXT = -(2 ** 30) - 1;
/** As it comes, xterm drops an image that is more than 1000 pixels a side, in whole bands. */
const MAX_SIXEL_SIDE = 996;

/** Whether an image stays until it is removed. Otherwise it stays until its cells are written over. */
export const isRemovable = ({ protocol }: ImageStyle): boolean => protocol === "kitty";

/**
 * The sequences that show a patch. `slot`, from 0 to 23, names it for `removeImage`. With a `block` above 1, only one
 * pixel is sent for each square of that side.
 */
export function showImage(patch: PixelPatch, style: ImageStyle, slot: number, block = 1): string {
  const { protocol, cell, level, usesPlaceholders, writeFile } = style;
  const { left, top, columns, rows } = patch;
  if (protocol === "sixel") return sixels(patch, style);
  const image = shrink(patch, cell, block);
  if (protocol === "iterm") {
    return moveTo(left, top) + itermImage(image, `width=${columns};height=${rows};preserveAspectRatio=0`, level);
  }
  const id = FIRST_ID + slot;
  const keys = `i=${id},c=${columns},r=${rows},${usesPlaceholders ? "U=1" : `C=1,z=${BEHIND_TEXT}`}`;
  const path = writeFile?.(new Uint8Array(image.pixels.buffer));
  const commands = path ? [kittyFile(path, image, `a=T,${keys},q=2`)] : kittyImage(image, keys, level);
  if (!usesPlaceholders) return moveTo(left, top) + commands.join("");
  return commands.map(throughTmux).join("") + placeholders(patch, id, cell);
}

export function removeImage(style: ImageStyle, slot: number): string {
  if (!isRemovable(style)) return "";
  const command = deleteKittyImage(FIRST_ID + slot);
  return style.usesPlaceholders ? throughTmux(command) : command;
}

/** Swapping red and blue goes either way between 0xrrggbb and a pixel. */
export const opaquePixel = (color: number): number => (0xff000000 | colorOfPixel(color)) >>> 0;

/** Sixels have no alpha. A partly covered pixel is blended into the background or, where that is unknown, cut hard. */
export function removeAlpha(pixels: Uint32Array, background: number | undefined, uncovered = 0): Uint32Array {
  const behind = opaquePixel(background ?? 0);
  for (let at = 0; at < pixels.length; at++) {
    const alpha = pixels[at] >>> 24;
    if (alpha === 255) continue;
    if (alpha < (background === undefined ? 128 : 1)) pixels[at] = uncovered;
    else pixels[at] = 0xff000000 | (background === undefined ? pixels[at] : mix(pixels[at], behind, alpha));
  }
  return pixels;
}

/** A sixel image, for the cursor's place. It overwrites the pixels that it is given. */
export function sixelImage({ pixels, width }: Pixels, background: number | undefined, colors?: number): string {
  const out = new ByteWriter();
  writeSixel(out, indexColors(removeAlpha(pixels, background), opaquePixel(background ?? 0), colors), width);
  return new TextDecoder().decode(out.take());
}

function sixels({ left, top, columns, rows, pixels }: PixelPatch, style: ImageStyle): string {
  const { cell, background, sixelColors } = style;
  const whole = { left: 0, top: 0, right: columns * cell.width, bottom: rows * cell.height };
  const images = tiles(whole, cell, MAX_SIXEL_SIDE).map((tile) => {
    const piece = { pixels: crop(pixels, whole.right, tile), width: tile.right - tile.left };
    const place = moveTo(left + tile.left / cell.width, top + tile.top / cell.height);
    return place + sixelImage(piece, background, sixelColors);
  });
  return images.join("");
}

const moveTo = (column: number, row: number): string => `\x1b[${row + 1};${column + 1}H`;
