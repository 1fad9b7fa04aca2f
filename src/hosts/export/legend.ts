import { CHARACTER, DotCanvas } from "../../image/font.js";
import type { Framebuffer } from "../../image/framebuffer.js";
import type { KeyLine } from "../../scene/color-key.js";
import type { ColorScale, LegendLine } from "../../viewer/text/legend.js";
import { scaleColorsOf } from "../../viewer/text/legend.js";
import { THEME } from "./theme.js";

// In dots.
const [BAR, SWATCH, MARGIN] = [64, 7, 4];
const PADDING = MARGIN - CHARACTER.top;

/** A dot is one more pixel wide for each this many in the picture's shorter side. */
const PIXELS_PER_SCALE = 300;
const [PLATE, INK, WARNING_INK] = [THEME.background, 0xdcdce4, 0xffa23e];

/** Text, or a strip with a colour for each dot of its width. */
type Item = { readonly text: string; readonly ink: number } | { readonly strip: readonly number[] };

function scaleLine(scale: ColorScale): Item[] {
  return [{ text: scale.low, ink: INK }, { strip: scaleColorsOf(scale, BAR) }, { text: scale.high, ink: INK }];
}

function keyLine({ color, text, isFault }: KeyLine): Item[] {
  const words = { text, ink: isFault ? WARNING_INK : INK };
  return color === undefined ? [words] : [{ strip: Array(SWATCH).fill(color) }, words];
}

/** With the margin after it. */
const widthOf = (item: Item): number =>
  MARGIN + ("text" in item ? item.text.length * CHARACTER.width : item.strip.length);

/** Draws what the colours mean on a plate at the top left, unless the picture is too small to spare the room. */
export function drawLegend(picture: Framebuffer, legend: readonly LegendLine[], lacking: Set<string>): void {
  const lines = legend.map((line) => ("colorAt" in line ? scaleLine(line) : keyLine(line)));
  const { width, height } = picture;
  const widths = lines.map((items) => items.reduce((sum, item) => sum + widthOf(item), MARGIN));
  const plateWidth = Math.max(...widths);
  const plateHeight = 2 * PADDING - 1 + lines.length * CHARACTER.height;
  const wanted = Math.max(1, Math.min(width, height) / PIXELS_PER_SCALE);
  const scale = Math.floor(Math.min(wanted, width / plateWidth, height / Math.max(2 * plateHeight, 120)));
  if (scale === 0) return;

  const canvas = new DotCanvas(picture, scale, lacking);
  for (const [line, across] of widths.entries()) {
    canvas.fill(0, line * CHARACTER.height, across, 2 * PADDING - 1 + CHARACTER.height, PLATE);
  }
  for (const [line, items] of lines.entries()) {
    const top = PADDING + line * CHARACTER.height;
    let left = MARGIN;
    for (const item of items) {
      if ("text" in item) canvas.write(left, top, item.text, item.ink);
      else
        for (const [dot, color] of item.strip.entries()) canvas.fill(left + dot, top + CHARACTER.top, 1, SWATCH, color);
      left += widthOf(item);
    }
  }
}
