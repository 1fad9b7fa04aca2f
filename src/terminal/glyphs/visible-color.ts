import { type CellColor, DEFAULT_COLOR } from "../cells.js";
import { colorOfPixel, mix } from "../rgb.js";

/**
 * A pixel as it looks over the terminal's background: `DEFAULT_COLOR` where nothing covers it. Where that
 * background is itself only known as `DEFAULT_COLOR`, a pixel is either shown whole or left out.
 */
export function visibleColor(pixel: number, background: CellColor): CellColor {
  const alpha = pixel >>> 24;
  if (alpha === 255) return colorOfPixel(pixel);
  if (background === DEFAULT_COLOR) return alpha < 128 ? DEFAULT_COLOR : colorOfPixel(pixel);
  return alpha === 0 ? DEFAULT_COLOR : mix(colorOfPixel(pixel), background, alpha);
}
