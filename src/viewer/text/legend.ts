// What a picture's colours mean, as text.

import type { Color } from "../../image/color.js";
import { toHex } from "../../image/color.js";
import type { Axis } from "../../math/vec3.js";
import type { KeyLine } from "../../scene/color-key.js";
import type { Line } from "./spans.js";
import { muted, plain, shortened, toned } from "./spans.js";

/** A range of values, and the colour at each fraction of the way along it. */
export interface ColorScale {
  readonly label: string;
  readonly low: string;
  readonly high: string;
  colorAt(fraction: number): Color;
}

export type LegendLine = KeyLine | ColorScale;

export const AXIS_COLORS: Readonly<Record<Axis, number>> = { x: 0xe5484d, y: 0x30a46c, z: 0x3e8bff };

const RAMP_CELLS = 16;
const MAX_LABEL = 20;

/** In sRGB, from one end to the other. */
export const scaleColorsOf = ({ colorAt }: ColorScale, length: number): number[] =>
  Array.from({ length }, (_, at) => toHex(colorAt(at / (length - 1))));

export function legendText(line: LegendLine): Line {
  if ("colorAt" in line) {
    const ramp = scaleColorsOf(line, RAMP_CELLS).map((foreground) => ({ text: "█", foreground }));
    return [muted(`${shortened(line.label, MAX_LABEL)} `), plain(`${line.low} `), ...ramp, plain(` ${line.high}`)];
  }
  const words = line.isFault ? { ...toned("warning", line.text), bold: true } : plain(line.text);
  return line.color === undefined ? [words] : [{ text: "██ ", foreground: line.color }, words];
}
