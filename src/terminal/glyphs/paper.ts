import type { Framebuffer } from "../../image/framebuffer.js";
import { type CellColor, DEFAULT_COLOR } from "../cells.js";
import { colorOfPixel, lumaOf } from "../rgb.js";

/** What dots and letters are drawn on: a picture's own plain background, or else the terminal's. */
export class Paper {
  /** The colour that cells get behind their glyphs. */
  readonly color: CellColor;
  /** What is seen there, as 0xrrggbb. A terminal that has not said is taken to be black. */
  readonly visibleColor: number;
  readonly #backgroundPixel: number;
  readonly #isLight: boolean;

  constructor({ pixels, width }: Framebuffer, background: CellColor, monochrome: boolean) {
    const corners = [0, width - 1, pixels.length - width, pixels.length - 1].map((index) => pixels[index]);
    const plain = corners.find((a) => a >>> 24 === 255 && corners.filter((b) => a === b).length >= 2);
    this.#backgroundPixel = plain ?? 0;
    this.color = plain === undefined || monochrome ? DEFAULT_COLOR : colorOfPixel(plain);
    const seen = this.color === DEFAULT_COLOR ? background : this.color;
    this.visibleColor = seen === DEFAULT_COLOR ? 0 : seen;
    this.#isLight = lumaOf(this.visibleColor) > 127;
  }

  isCovered(pixel: number): boolean {
    return pixel >>> 24 >= 128 && pixel !== this.#backgroundPixel;
  }

  /** How much ink shows a colour, from 0 to 255. Ink is light on dark paper and dark on light paper. */
  inkFor(color: number): number {
    return this.#isLight ? 255 - lumaOf(color) : lumaOf(color);
  }
}
