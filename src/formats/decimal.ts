import { Byte, bufferOf } from "./byte.js";

/** What a number may have besides a sign, digits and a point. The values are bits. */
export enum Decimal {
  /** Programs that print in the user's locale write a comma for the point. */
  comma = 1,
  exponent = 2,
}

/** Up to 1e22, the last that a double holds exactly. */
const POWERS_OF_TEN = Float64Array.from({ length: 23 }, (_, power) => Number(`1e${power}`));

/**
 * Reads the number at `start` into `target[index]`, and returns where it ends: at `start` if there is none. The number
 * is stored because returning a fraction from a function that is not inlined allocates. Keep this short: readers
 * are a sixth slower if V8 does not inline it.
 */
export function readDecimal(
  bytes: Uint8Array,
  start: number,
  target: Float64Array,
  index: number,
  allowed: number,
): number {
  let at = start;
  let byte = bytes[at] | 0;
  const sign = byte === Byte.minus ? -1 : 1;
  if (byte === Byte.minus || byte === Byte.plus) byte = bytes[++at] | 0;
  const first = at;
  let digits = 0;
  for (; (byte - Byte.zero) >>> 0 < 10; byte = bytes[++at] | 0) digits = 10 * digits + (byte - Byte.zero);
  const point = at;
  if (byte === Byte.dot || (byte === Byte.comma && allowed & Decimal.comma)) {
    for (byte = bytes[++at] | 0; (byte - Byte.zero) >>> 0 < 10; byte = bytes[++at] | 0)
      digits = 10 * digits + (byte - Byte.zero);
  }
  const places = at > point ? at - point - 1 : 0;
  if (point === first && places === 0) return start;
  const hasExponent = (byte | 0x20) === Byte.e && (allowed & Decimal.exponent) !== 0;
  if (hasExponent || at - first > 22) {
    target[index] = sign * digits;
    return scale(bytes, start, at, target, index, places, hasExponent);
  }
  target[index] = places > 0 ? (sign * digits) / POWERS_OF_TEN[places] : sign * digits;
  return at;
}

/** Finishes a long number, or one with an exponent at `at`. Its digits are in `target`, as a whole number. */
function scale(
  bytes: Uint8Array,
  start: number,
  at: number,
  target: Float64Array,
  index: number,
  places: number,
  hasExponent: boolean,
): number {
  let power = 0 - places;
  if (hasExponent) {
    const mark = bytes[at + 1];
    let exponent = 0;
    let next = at + (mark === Byte.minus || mark === Byte.plus ? 2 : 1);
    for (; ((bytes[next] | 0) - Byte.zero) >>> 0 < 10; at = ++next) exponent = 10 * exponent + bytes[next] - Byte.zero;
    power = mark === Byte.minus ? power - exponent : power + exponent;
  }
  if (power > 22 || power < -22 || at - start > 40)
    target[index] = Number(bufferOf(bytes).toString("latin1", start, at).replace(",", "."));
  else if (power > 0) target[index] *= POWERS_OF_TEN[power];
  else target[index] /= POWERS_OF_TEN[0 - power];
  return at;
}
