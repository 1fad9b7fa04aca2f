import { type Color, fromHex, linearToByte } from "../../image/color.js";
import type { Framebuffer } from "../../image/framebuffer.js";
import type { Legend } from "../../scene/color-by.js";
import { endsOf } from "../../viewer/panels/numbers.js";
import type { Clip } from "./clip.js";

/** What a number can hold, in seven rows of five dots. Each character is a row, in base 32, with the left dot highest. */
const FONT: Readonly<Record<string, string>> = {
  0: "ehjlphe",
  1: "4c4444e",
  2: "eh1248v",
  3: "v2421he",
  4: "26aiv22",
  5: "vgu11he",
  6: "68guhhe",
  7: "v124888",
  8: "ehhehhe",
  9: "ehhf12c",
  ".": "00000cc",
  "-": "000v000",
  "+": "044v440",
  e: "00ehvge",
};

// In dots.
const GLYPH = { width: 5, height: 7, advance: 6 };
const BAR = 64;
const MARGIN = 4;

/** A dot is one more pixel wide for each this many in the picture's shorter side. */
const PIXELS_PER_SCALE = 300;
const PLATE = fromHex(0x16161e);
const INK = fromHex(0xdcdce4);

export function withLegend(clip: Clip, legend: Legend): Clip {
  const add = (picture: Framebuffer): Framebuffer => {
    drawLegend(picture, legend);
    return picture;
  };
  return { ...clip, draw: (frame) => clip.draw(frame).then(add), preview: (frame) => clip.preview(frame).then(add) };
}

/** Draws a colour scale between its two values at the top left, unless the picture is too small to spare the room. */
function drawLegend({ data, width, height }: Framebuffer, legend: Legend): void {
  const [low, high] = endsOf(legend).map(String);
  const scale = Math.max(1, Math.floor(Math.min(width, height) / PIXELS_PER_SCALE));
  const barLeft = 2 * MARGIN + low.length * GLYPH.advance;
  const highLeft = barLeft + BAR + MARGIN;
  const [plateWidth, plateHeight] = [highLeft + high.length * GLYPH.advance + MARGIN, GLYPH.height + 2 * MARGIN];
  if (scale * plateWidth > width || 8 * scale * plateHeight > height) return;

  const fill = (left: number, top: number, across: number, down: number, color: Color): void => {
    const pixel = [...color.map(linearToByte), 255];
    for (let y = scale * top; y < scale * (top + down); y++) {
      for (let x = scale * left; x < scale * (left + across); x++) data.set(pixel, 4 * (y * width + x));
    }
  };
  const write = (left: number, text: string): void => {
    for (const [at, character] of [...text].entries()) {
      for (const [row, digit] of [...FONT[character]].entries()) {
        for (let dot = 0; dot < GLYPH.width; dot++) {
          const isSet = (Number.parseInt(digit, 32) >> (GLYPH.width - 1 - dot)) & 1;
          if (isSet) fill(left + at * GLYPH.advance + dot, MARGIN + row, 1, 1, INK);
        }
      }
    }
  };
  fill(0, 0, plateWidth, plateHeight, PLATE);
  write(MARGIN, low);
  for (let dot = 0; dot < BAR; dot++) fill(barLeft + dot, MARGIN, 1, GLYPH.height, legend.colorAt(dot / (BAR - 1)));
  write(highLeft, high);
}
