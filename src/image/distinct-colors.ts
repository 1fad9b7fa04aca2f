import { type Color, fromHex, fromSrgb } from "./color.js";

/**
 * Neighbours in the list are far apart in hue, and none is near the orange of a selected part. There is a prime number
 * of them, so that a repeated assembly is not coloured alike each time.
 */
export const DISTINCT_COLORS = [
  0x4f8fe0, 0x62bd5c, 0xd9597c, 0xe0d25a, 0x9470db, 0x45c4c0, 0xa8785a, 0xe79ad6, 0x2f7d62, 0xa9c8f0, 0x8f3f8f,
  0xb7dd8f, 0x4a4fb0,
];

const GOLDEN_ANGLE = Math.PI * (3 - Math.sqrt(5));

/** The palette, and then hues that each fall in the widest gap left, at three levels of lightness. */
export function distinctColor(index: number): Color {
  if (index < DISTINCT_COLORS.length) return fromHex(DISTINCT_COLORS[index]);
  const level = [0.62, 0.42, 0.76][index % 3];
  const reach = 0.95 * Math.min(level, 1 - level);
  const [red, green, blue] = [0, 1, 2].map(
    (at) => level + reach * Math.cos(index * GOLDEN_ANGLE - (2 * Math.PI * at) / 3),
  );
  return fromSrgb(red, green, blue);
}
