import { type Color, parseColor } from "../../image/color.js";
import type { Vec3 } from "../../math/vec3.js";
import { builtInEnvironment, ENVIRONMENT_NAMES, type Environment } from "../../scene/environment.js";

/** Reads an option's value from the command line. */
export interface Parser<Value> {
  /** Completes "must be ...". */
  readonly expected: string;
  /** Every value that there is, for the help and for completion. */
  readonly choices?: readonly string[];
  /** Undefined for text that is not as expected. */
  read(text: string): Value | undefined;
}

export function oneOf<const Value extends string>(choices: readonly Value[]): Parser<Value> {
  return { expected: `one of ${choices.join(", ")}`, choices, read: (text) => choices.find((name) => name === text) };
}

export function number(min: number, max: number): Parser<number> {
  const read = (text: string): number | undefined => {
    const value = Number(text.trim() || Number.NaN);
    return value >= min && value <= max ? value : undefined;
  };
  return { expected: `a number from ${min} to ${max}`, read };
}

export function wholeNumber(min: number, max: number): Parser<number> {
  const read = (text: string): number | undefined => (/^\d+$/.test(text) ? number(min, max).read(text) : undefined);
  return { expected: `a whole number from ${min} to ${max}`, read };
}

export const length: Parser<number> = {
  expected: "a length above 0",
  read: number(Number.MIN_VALUE, Number.MAX_VALUE).read,
};

/** A fixed number of numbers, with a separator between them. */
export function several<List extends readonly number[]>(
  expected: string,
  count: List["length"],
  { read }: Parser<number>,
  separator = /,/,
): Parser<List> {
  const readAll = (text: string): List | undefined => {
    const values: readonly unknown[] = text.split(separator).map(read);
    return values.length === count && !values.includes(undefined) ? (values as List) : undefined;
  };
  return { expected, read: readAll };
}

const finite = number(-1e30, 1e30);

export const boxSize = several<Vec3>("three lengths, as in 250x210x220", 3, length, /x/i);
export const point = several<Vec3>("three coordinates, as in 0,1.5,-2", 3, finite);
export const twoAngles = several<readonly [number, number]>("two angles, as in 30,-15", 2, finite);

export const range: Parser<readonly [low: number, high: number]> = {
  expected: "a low end and a higher one, as in -1,2.5",
  read(text) {
    const ends = twoAngles.read(text);
    return ends && ends[0] < ends[1] ? ends : undefined;
  },
};

export const name: Parser<string> = { expected: "a name", read: (text) => text || undefined };

export const background: Parser<Color | "transparent"> = {
  expected: "a colour such as '#101018', or transparent",
  // A shell takes an unquoted # for the start of a comment, so it may be left out.
  read: (text) => (text === "transparent" ? text : parseColor(text.replace(/^#?/, "#"))),
};

export const isPanoramaPath = (environment: string): boolean => /[./\\]/.test(environment);

/** A panorama has to be read first, which is for the host to do. */
export const environment: Parser<Environment> = {
  expected: `${ENVIRONMENT_NAMES.join(", ")}, or a colour such as '#808080'`,
  read: (text) => builtInEnvironment(text) ?? parseColor(`#${text}`),
};
