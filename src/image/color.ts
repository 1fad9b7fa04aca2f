/** Linear RGB, where 1 is full brightness. */
export type Color = readonly [red: number, green: number, blue: number];

export const BLACK: Color = [0, 0, 0];
export const WHITE: Color = [1, 1, 1];

/** Clamps to the range from 0 to 1. */
export const saturate = (value: number): number => Math.min(1, Math.max(0, value));

export function srgbToLinear(value: number): number {
  return value <= 0.04045 ? value / 12.92 : ((value + 0.055) / 1.055) ** 2.4;
}

export function linearToSrgb(value: number): number {
  return value <= 0.0031308 ? 12.92 * value : 1.055 * value ** (1 / 2.4) - 0.055;
}

export const linearToByte = (value: number): number => Math.round(255 * linearToSrgb(saturate(value)));

/** The linear value of each sRGB byte. */
export const BYTE_TO_LINEAR: Float32Array = Float32Array.from({ length: 256 }, (_, byte) => srgbToLinear(byte / 255));

export const gray = (level: number): Color => [level, level, level];

/** From sRGB components between 0 and 1. */
export function fromSrgb(red: number, green: number, blue: number): Color {
  return [srgbToLinear(red), srgbToLinear(green), srgbToLinear(blue)];
}

/** From sRGB packed as 0xrrggbb. */
export function fromHex(hex: number): Color {
  return fromSrgb((hex >> 16) / 255, ((hex >> 8) & 255) / 255, (hex & 255) / 255);
}

export function toHex([red, green, blue]: Color): number {
  return (linearToByte(red) << 16) | (linearToByte(green) << 8) | linearToByte(blue);
}

/** From `#rrggbb` or `#rgb`; undefined for any other text. */
export function parseColor(text: string): Color | undefined {
  const digits = /^#([\da-f]{3}|[\da-f]{6})$/i.exec(text)?.[1];
  if (!digits) return undefined;
  return fromHex(Number.parseInt(digits.length === 3 ? digits.replace(/./g, "$&$&") : digits, 16));
}

/** `a * weight + b * (1 - weight)`, clamped. */
export function blendColors(a: Color, b: Color, weight: number): Color {
  const mix = (channel: number): number => saturate(a[channel] * weight + b[channel] * (1 - weight));
  return [mix(0), mix(1), mix(2)];
}

/** `color * factor`, clamped. */
export function scaleColor(color: Color, factor: number): Color {
  return blendColors(color, BLACK, factor);
}

export const luminance = (color: Color): number => 0.2126 * color[0] + 0.7152 * color[1] + 0.0722 * color[2];

/** Whether it is lighter than mid-grey, so that dark marks show best on it. */
export const isLight = (color: Color): boolean => luminance(color) > 0.2;
