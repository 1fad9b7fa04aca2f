// Arithmetic on sRGB packed as 0xrrggbb, the form in which terminals take colours.

export const redOf = (color: number): number => (color >> 16) & 255;
export const greenOf = (color: number): number => (color >> 8) & 255;
export const blueOf = (color: number): number => color & 255;
export const pack = (red: number, green: number, blue: number): number => (red << 16) | (green << 8) | blue;

/** From 0 to 255. */
export const lumaOf = (color: number): number => (54 * redOf(color) + 183 * greenOf(color) + 19 * blueOf(color)) >> 8;

/** The colour of a framebuffer's pixel, which is 0xaabbggrr. */
export const colorOfPixel = (pixel: number): number => pack(pixel & 255, (pixel >> 8) & 255, (pixel >> 16) & 255);

/** The largest difference in any channel. */
export function difference(a: number, b: number): number {
  return Math.max(Math.abs(redOf(a) - redOf(b)), Math.abs(greenOf(a) - greenOf(b)), Math.abs(blueOf(a) - blueOf(b)));
}

/** `weight` of 255 parts of `a`, and the rest of `b`. */
export function mix(a: number, b: number, weight: number): number {
  const rest = 255 - weight;
  return pack(
    (redOf(a) * weight + redOf(b) * rest + 127) / 255,
    (greenOf(a) * weight + greenOf(b) * rest + 127) / 255,
    (blueOf(a) * weight + blueOf(b) * rest + 127) / 255,
  );
}
