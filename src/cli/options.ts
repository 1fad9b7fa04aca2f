import type { Options } from "yargs";
import { type Color, parseColor } from "../image/color.js";
import type { Axis } from "../math/vec3.js";
import { CULLING, MAX_AA, MAX_SIDE, MAX_THREADS, MODES } from "../render/options.js";
import { COLOR_DEPTHS } from "../terminal/color-depth.js";
import { GLYPH_SETS } from "../terminal/glyph-sets.js";
import { UsageError } from "./command.js";

/** An option that takes a value. `read` gives undefined for text that is not what `expected` describes. */
export function valued<Value>(describe: string, expected: string, read: (text: string) => Value | undefined) {
  const coerce = (all: unknown): Value => {
    // Of an option that is given twice, the last counts.
    const given = [all].flat().at(-1);
    const value = typeof given === "string" ? read(given) : undefined;
    if (value === undefined) throw new UsageError(`must be ${expected}, not ${given === false ? "off" : `"${given}"`}`);
    return value;
  };
  return { type: "string", requiresArg: true, describe, coerce } satisfies Options;
}

/** Lets an option be given several times, and makes a list of its values. */
export function repeated<Value>(option: ReturnType<typeof valued<Value>>) {
  return { ...option, coerce: (all: unknown): Value[] => [all].flat().map(option.coerce) };
}

export function choice<Value extends string>(describe: string, choices: readonly Value[]) {
  const read = (text: string): Value | undefined => choices.find((name) => name === text);
  return { ...valued(`${describe}: ${choices.join(", ")}`, `one of ${choices.join(", ")}`, read), choices };
}

function numberWithin(text: string, min: number, max: number): number | undefined {
  const value = Number(text.trim() || Number.NaN);
  return value >= min && value <= max ? value : undefined;
}

export function number(describe: string, min: number, max: number) {
  return valued(describe, `a number from ${min} to ${max}`, (text) => numberWithin(text, min, max));
}

export function wholeNumber(describe: string, min: number, max: number) {
  const read = (text: string): number | undefined => (/^\d+$/.test(text) ? numberWithin(text, min, max) : undefined);
  return valued(describe, `a whole number from ${min} to ${max}`, read);
}

export const text = (describe: string) => valued(describe, "a name", (given) => given || undefined);
export const flag = (describe: string) => ({ type: "boolean", nargs: 0, describe }) satisfies Options;

export const root = repeated(text("A further folder that a model's references may reach into; may be repeated"));

export function size(describe: string) {
  return valued(describe, `WIDTHxHEIGHT, each from 1 to ${MAX_SIDE}`, (given): [number, number] | undefined => {
    const sides = /^(\d+)x(\d+)$/i.exec(given)?.slice(1) ?? [];
    const [width, height] = sides.map((side) => numberWithin(side, 1, MAX_SIDE));
    return width && height ? [width, height] : undefined;
  });
}

function readBackground(given: string): Color | "transparent" | undefined {
  // A shell takes an unquoted # for the start of a comment, so it may be left out.
  return given === "transparent" ? given : parseColor(given.replace(/^#?/, "#"));
}

function readSection(given: string): { axis: Axis; share: number } | undefined {
  const [, axis, amount = "0.5"] = /^([xyz])(?::(.+))?$/.exec(given) ?? [];
  const share = numberWithin(amount, 0, 1);
  return axis && share !== undefined ? { axis: axis as Axis, share } : undefined;
}

const MAX_DEGREES = 36_000;

/** How a scene is seen and drawn. Parsed, these are a `ViewSettings`; what is not given stays undefined. */
export const viewOptions = {
  mode: choice("How to draw", MODES),
  glyphs: choice("What makes up the picture", GLYPH_SETS),
  color: choice("The terminal's colours", ["auto", ...COLOR_DEPTHS]),
  yaw: number("Degrees that the camera orbits to its right, from the front (30)", -MAX_DEGREES, MAX_DEGREES),
  pitch: number("Degrees that the camera looks down from above (20)", -MAX_DEGREES, MAX_DEGREES),
  zoom: number("Magnification; at 1 the model just fits", 0.001, 100_000),
  fov: number("Field of view across the narrower side, in degrees (40)", 1, 179),
  ortho: flag("Orthographic projection"),
  up: choice("The axis that is up, by default z for STL, 3MF and 3DS", ["y", "z", "x"]),
  spin: number("Degrees a second; 0 starts still (45)", -MAX_DEGREES, MAX_DEGREES),
  fps: number("Frames a second at most (60 in the viewer, else 30)", 0.1, 1000),
  aa: wholeNumber("N by N samples a pixel; 1 is off (2)", 1, MAX_AA),
  background: valued("'#rrggbb' or transparent", "a colour such as '#101018', or transparent", readBackground),
  cull: choice("Which back faces to skip", CULLING),
  shadows: flag("Cast shadows, as scene files do unless given --no-shadows"),
  "color-by": text("Colour by height, or by a property of a PLY file"),
  edges: flag("Draw edges over the shading"),
  grid: flag("Draw a ground grid"),
  axes: flag("Draw an axis marker"),
  section: valued(
    "Cut across an axis: z, or z:0.25 for a quarter of the way",
    "an axis, as in z or z:0.25",
    readSection,
  ),
  "print-check": flag("Highlight open edges, flipped faces and overhangs"),
  detail: choice("Whether a huge mesh may be simplified, within half a pixel", ["full", "auto"]),
  threads: wholeNumber(
    `Threads to draw with, of which ${MAX_THREADS} at most are used; by default chosen for each frame`,
    1,
    4096,
  ),
};
