import type { Framebuffer } from "../../image/framebuffer.js";
import { type CellColor, DEFAULT_COLOR } from "../cells.js";
import { colorOfPixel, lumaOf, mix } from "../rgb.js";

/**
 * A pixel as it looks over the terminal's background: `DEFAULT_COLOR` where nothing covers it. Where that
 * background is itself only known as `DEFAULT_COLOR`, edges are cut hard.
 */
export function flatten(pixel: number, background: CellColor): CellColor {
  const alpha = pixel >>> 24;
  if (alpha === 255) return colorOfPixel(pixel);
  if (background === DEFAULT_COLOR) return alpha < 128 ? DEFAULT_COLOR : colorOfPixel(pixel);
  return alpha === 0 ? DEFAULT_COLOR : mix(colorOfPixel(pixel), background, alpha);
}

/** What dots and letters are drawn on: a picture's own plain background, or else the terminal's. */
export class Paper {
  /** The colour that cells get behind their glyphs. */
  readonly color: CellColor;
  /** What is seen there, as 0xrrggbb. A terminal that has not said is taken to be black. */
  readonly looks: number;
  readonly #pixel: number;
  readonly #isLight: boolean;

  constructor({ pixels, width }: Framebuffer, background: CellColor, monochrome: boolean) {
    const corners = [0, width - 1, pixels.length - width, pixels.length - 1].map((index) => pixels[index]);
    const plain = corners.find((a) => a >>> 24 === 255 && corners.filter((b) => a === b).length >= 2);
    this.#pixel = plain ?? 0;
    this.color = plain === undefined || monochrome ? DEFAULT_COLOR : colorOfPixel(plain);
    const seen = this.color === DEFAULT_COLOR ? background : this.color;
    this.looks = seen === DEFAULT_COLOR ? 0 : seen;
    this.#isLight = lumaOf(this.looks) > 127;
  }

  isCovered(pixel: number): boolean {
    return pixel >>> 24 >= 128 && pixel !== this.#pixel;
  }

  /** How much ink shows a colour, from 0 to 255. Ink is light on dark paper and dark on light paper. */
  inkFor(color: number): number {
    return this.#isLight ? 255 - lumaOf(color) : lumaOf(color);
  }
}
