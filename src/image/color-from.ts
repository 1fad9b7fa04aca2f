import { isList, numberFrom, wrongArgument } from "../arguments/check.js";
import * as linear from "./color.js";
import { type Color, fromSrgb, parseColor } from "./color.js";

/** A colour as a program may give it: `"#rrggbb"`, `"#rgb"` or `0xrrggbb` in sRGB, or a linear `Color`. */
export type ColorLike = Color | string | number;

/** A light or a highlight may be brighter than white, but nobody means it to be this much brighter. */
export const BRIGHTEST_LIGHT = 16;

/**
 * Throws an error that names the argument if `value` is no colour. Three whole numbers of which one is over `brightest`,
 * such as [255, 128, 0], can only be sRGB bytes.
 */
export function colorFrom(value: unknown, name: string, brightest = 1): Color {
  const color = typeof value === "string" ? parseColor(value) : isList(value) ? ofList(value, brightest) : ofHex(value);
  if (color) return color;
  throw wrongArgument(name, 'a colour such as "#ff8800", 0xff8800 or [1, 0.25, 0]', value);
}

function ofHex(value: unknown): Color | undefined {
  // A fraction is more likely a grey level than a blue too dark to see.
  const isHex = typeof value === "number" && value <= 0xffffff && (value === 0 || value >= 1);
  return isHex ? linear.fromHex(value) : undefined;
}

function ofList(list: ArrayLike<unknown>, brightest: number): Color | undefined {
  const channels = Array.isArray(list) ? list : Array.from(list);
  if (channels.length !== 3 || !channels.every((channel) => Number.isFinite(channel) && channel >= 0)) return undefined;
  const [red, green, blue] = channels;
  const most = Math.max(red, green, blue);
  const isBytes = most > brightest && most <= 255 && channels.every(Number.isInteger);
  return isBytes ? fromSrgb(red / 255, green / 255, blue / 255) : (channels as unknown as Color);
}

// The library's colour functions, which take a colour in any of those forms.

/** From sRGB as `0xrrggbb` or `"#rrggbb"`. */
export const fromHex = (hex: number | string): Color => colorFrom(hex, "hex");

/** `a * weight + b * (1 - weight)`, clamped. */
export function blendColors(a: ColorLike, b: ColorLike, weight: number): Color {
  const [first, second] = [colorFrom(a, "a", BRIGHTEST_LIGHT), colorFrom(b, "b", BRIGHTEST_LIGHT)];
  return linear.blendColors(first, second, numberFrom(weight, "weight"));
}

/** `color * factor`, clamped. */
export function scaleColor(color: ColorLike, factor: number): Color {
  return linear.scaleColor(colorFrom(color, "color", BRIGHTEST_LIGHT), numberFrom(factor, "factor"));
}
