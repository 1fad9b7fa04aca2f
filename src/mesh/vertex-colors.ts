// Vertex colours in the forms that programs have them, as the sRGB bytes with alpha that a mesh keeps.
import { isList, wrongArgument } from "../arguments/check.js";
import { linearToByte } from "../image/color.js";
import { colorFrom } from "../image/color-from.js";

/** Colours that a program works out overshoot 1 a little, whereas bytes are hardly ever all under this. */
const BRIGHTEST_FRACTION = 2;

/** `fits` says whether so many colours would be the right number, and `needed` says what that is. */
export function vertexColorsFrom(list: ArrayLike<unknown>, fits: (count: number) => boolean, needed: string) {
  if (list instanceof Uint8Array && fits(list.length / 4)) return list;
  if (isList(list[0]) && fits(list.length)) list = flatten(list as ArrayLike<ArrayLike<unknown>>);
  else if (fits(list.length) && isOneEach(list)) return bytesOfEach(list);
  const channels = [4, 3].find((each) => fits(list.length / each));
  if (!channels) throw wrongArgument("colors", `3 or 4 numbers, or one colour, for each of ${needed}`, list);

  const isBytes = list instanceof Uint8Array || list instanceof Uint8ClampedArray || looksLikeBytes(list);
  return toColorBytes(list as ArrayLike<number>, channels, isBytes);
}

/** From three or four numbers for each colour, which are linear from 0 to 1 unless they are bytes already. */
export function toColorBytes(values: ArrayLike<number>, channels: number, isBytes = false): Uint8Array {
  const bytes = new Uint8ClampedArray((4 * values.length) / channels);
  for (let from = 0, to = 0; from < values.length; from += channels, to += 4) {
    for (let channel = 0; channel < 3; channel++) {
      bytes[to + channel] = isBytes ? values[from + channel] : linearToByte(values[from + channel]);
    }
    bytes[to + 3] = channels === 3 ? 255 : values[from + 3] * (isBytes ? 1 : 255);
  }
  return new Uint8Array(bytes.buffer);
}

function flatten(rows: ArrayLike<ArrayLike<unknown>>): unknown[] {
  return Array.from(rows).flatMap((row, at) => {
    if (isList(row) && row.length === rows[0].length && (row.length === 3 || row.length === 4)) return Array.from(row);
    throw wrongArgument(`colors[${at}]`, "3 or 4 numbers, as many as the first", row);
  });
}

/** "#rrggbb" or 0xrrggbb. Numbers that are all small are more likely channels, of which there are too few. */
function isOneEach(list: ArrayLike<unknown>): boolean {
  const values = Array.from(list);
  return typeof list[0] === "string" || (values.every(Number.isInteger) && values.some((hex) => Number(hex) > 255));
}

function bytesOfEach(colors: ArrayLike<unknown>): Uint8Array {
  const bytes = new Uint8Array(4 * colors.length).fill(255);
  for (let at = 0; at < colors.length; at++)
    bytes.set(colorFrom(colors[at], `colors[${at}]`).map(linearToByte), 4 * at);
  return bytes;
}

/** NaN is allowed, and is black: a colour worked out from a missing height belongs to a vertex that is not drawn. */
function looksLikeBytes(list: ArrayLike<unknown>): boolean {
  let isBytes = false;
  for (let at = 0; at < list.length; at++) {
    const value = list[at];
    if (typeof value !== "number" || value > 255 || value < 1 - BRIGHTEST_FRACTION) {
      throw wrongArgument(`colors[${at}]`, "a number from 0 to 1, or from 0 to 255", value);
    }
    isBytes ||= value >= BRIGHTEST_FRACTION;
  }
  return isBytes;
}
