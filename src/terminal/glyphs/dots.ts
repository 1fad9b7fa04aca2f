import type { Framebuffer } from "../../image/framebuffer.js";
import { type CellGrid, DEFAULT_COLOR, EMPTY, SPACE } from "../cells.js";
import { ditherThreshold } from "../dither.js";
import { blueOf, colorOfPixel, greenOf, pack, redOf } from "../rgb.js";
import type { Paper } from "./paper.js";

/** Unicode numbers the dots down the left, down the right, and then along the bottom row. */
const BRAILLE_BITS = [0, 3, 1, 4, 2, 5, 6, 7];
export const BRAILLE: readonly number[] = Array.from({ length: 256 }, (_, mask) =>
  BRAILLE_BITS.reduce((codePoint, bit, n) => codePoint | (((mask >> n) & 1) << bit), 0x2800),
);

/**
 * Cells whose pixels are each on or off: braille, and blocks when there is no colour. The outline of what is covered
 * is always on, which keeps lines and points whole; in `monochrome`, the inside is dithered to show its shading.
 */
export function dotCells(
  picture: Framebuffer,
  cells: CellGrid,
  paper: Paper,
  monochrome: boolean,
  characters: readonly number[],
): void {
  const { pixels, width, height } = picture;
  const across = width / cells.columns;
  const down = Math.round(Math.log2(characters.length)) / across;
  for (let row = 0; row < height / down; row++) {
    for (let column = 0; column < cells.columns; column++) {
      let mask = 0;
      let count = 0;
      let red = 0;
      let green = 0;
      let blue = 0;
      for (let y = row * down, bit = 1; y < (row + 1) * down; y++) {
        for (let x = column * across; x < (column + 1) * across; x++, bit <<= 1) {
          if (!paper.isCovered(pixels[y * width + x])) continue;
          const color = colorOfPixel(pixels[y * width + x]);
          if (monochrome && paper.inkFor(color) <= 16 * ditherThreshold(x, y) + 8 && isInside(picture, paper, x, y))
            continue;
          mask |= bit;
          count++;
          red += redOf(color);
          green += greenOf(color);
          blue += blueOf(color);
        }
      }
      const index = row * cells.columns + column;
      if (mask === 0) cells.set(index, paper.color === DEFAULT_COLOR ? EMPTY : SPACE, DEFAULT_COLOR, paper.color);
      else if (monochrome) cells.set(index, characters[mask], DEFAULT_COLOR, DEFAULT_COLOR);
      else cells.set(index, characters[mask], pack(red / count, green / count, blue / count), paper.color);
    }
  }
}

function isInside({ pixels, width, height }: Framebuffer, paper: Paper, x: number, y: number): boolean {
  const index = y * width + x;
  return (
    (x === 0 || paper.isCovered(pixels[index - 1])) &&
    (x === width - 1 || paper.isCovered(pixels[index + 1])) &&
    (y === 0 || paper.isCovered(pixels[index - width])) &&
    (y === height - 1 || paper.isCovered(pixels[index + width]))
  );
}
