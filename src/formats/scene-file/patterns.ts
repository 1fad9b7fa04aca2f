// Textures that are computed, so that a scene file needs no other file. Each tiles without a seam.
import { type Color, fromHex, linearToByte, scaleColor } from "../../image/color.js";
import type { Bitmap } from "../../image/framebuffer.js";
import { gradient } from "../../image/gradient.js";
import { smoothStep } from "../../math/smooth-step.js";

const SIZE = 256;

type Pattern = (u: number, v: number) => Color;

const fraction = (value: number): number => value - Math.floor(value);

/** A fixed number from 0 to 1 for each point of a grid. */
function hash(x: number, y: number): number {
  const mixed = Math.imul(x + 17, 0x27d4eb2d) ^ Math.imul(y + 59, 0x165667b1);
  return (Math.imul(mixed ^ (mixed >>> 15), 0x85ebca6b) >>> 8) / 2 ** 24;
}

/** Value noise from 0 to 1 on a grid that wraps round, with four octaves. */
function noise(u: number, v: number, columns: number, rows: number): number {
  let sum = 0;
  for (let octave = 1; octave <= 8; octave *= 2) {
    const [width, height] = [columns * octave, rows * octave];
    const [x, y] = [Math.floor(u * width), Math.floor(v * height)];
    const [across, down] = [smoothStep(x, x + 1, u * width), smoothStep(y, y + 1, v * height)];
    const row = (at: number): number => hash(x, at) + across * (hash((x + 1) % width, at) - hash(x, at));
    sum += (row(y) + down * (row((y + 1) % height) - row(y))) / octave;
  }
  return sum / 1.875;
}

const squares = gradient(0x55586a, 0xffffff);
const clay = gradient(0x96382a, 0xc4553a, 0xe08452);
const mortar = gradient(0xb5a893, 0xe6dcc8);
const timber = gradient(0x6b3d1e, 0xa9692f, 0xdba260);
const stone = gradient(0x1c5f63, 0x6fb5ad, 0xdcebe4, 0xf7f5ee, 0xffffff);
const sea = gradient(0x38b6d8, 0x1668c4, 0x0f479e);
const land = gradient(0xe5d391, 0x4fae4a, 0x26803c, 0x8f7c4e, 0xf2efe6);
const ice = fromHex(0xf4f8ff);

const PATTERNS = new Map<string, Pattern>(
  Object.entries({
    checker: (u, v) => squares((Math.floor(2 * u) + Math.floor(2 * v)) % 2),
    bricks(u, v) {
      const row = Math.floor(4 * v);
      const along = 2 * u + (row % 2) / 2;
      const grain = noise(u, v, 16, 16);
      if (fraction(4 * v) < 0.14 || fraction(along) < 0.07) return mortar(grain);
      return clay(0.7 * hash(Math.floor(along) % 2, row) + 0.5 * grain - 0.1);
    },
    wood(u, v) {
      const plank = Math.floor(4 * u);
      const along = fraction(v + hash(plank, 0));
      const rings = Math.sin(40 * noise(u, along, 12, 1));
      const color = timber(0.3 + 0.5 * hash(plank, 7) + 0.14 * rings);
      return fraction(4 * u) < 0.05 || along < 0.01 ? scaleColor(color, 0.3) : color;
    },
    marble: (u, v) => stone(Math.abs(Math.sin(Math.PI * (2 * u + v + 2.2 * noise(u, v, 4, 4)))) ** 0.8),
    planet(u, v) {
      const height = noise(u, v, 8, 5) - 0.57;
      if (Math.abs(v - 0.5) + 0.2 * height > 0.39) return ice;
      return height < 0 ? sea(-7 * height) : land(3.2 * height + 0.08);
    },
  } satisfies Record<string, Pattern>),
);

export const PATTERN_NAMES: string[] = [...PATTERNS.keys()];

/** Undefined if no pattern has the name. */
export function drawPattern(name: string): Bitmap | undefined {
  const pattern = PATTERNS.get(name);
  if (!pattern) return undefined;
  const data = new Uint8Array(4 * SIZE * SIZE).fill(255);
  for (let pixel = 0; pixel < SIZE * SIZE; pixel++) {
    const color = pattern(((pixel % SIZE) + 0.5) / SIZE, (Math.floor(pixel / SIZE) + 0.5) / SIZE);
    for (let channel = 0; channel < 3; channel++) data[4 * pixel + channel] = linearToByte(color[channel]);
  }
  return { width: SIZE, height: SIZE, data };
}
