// The renderer has one colour texture for a surface, so layers are blended into pictures here.
import { BYTE_TO_LINEAR, linearToByte, srgbToLinear } from "../../image/color.js";
import type { Bitmap } from "../../image/framebuffer.js";
import type { Vec2 } from "../../math/vec2.js";
import type { Texture, Wrap } from "../../mesh/material.js";
import type { Attributes } from "../xml/reader.js";
import { blendLayers } from "./blend.js";
import type { Property, Stack } from "./properties.js";

/** The tile style `none` clamps too, and is clear outside the picture. */
export const wrapsOf = ({ tilestyleu, tilestylev }: Attributes): [Wrap, Wrap] => [
  wrapOf(tilestyleu),
  wrapOf(tilestylev),
];

const wrapOf = (style = "wrap"): Wrap => (style === "wrap" ? "repeat" : style === "mirror" ? "mirror" : "clamp");

const channelOf = (color: number, channel: number): number => (color >> (16 - 8 * channel)) & 255;

/** A smaller decal is enlarged to about this many pixels, so that its edge stays sharp. */
const SMALLEST_DECAL = 64;

/** Where the tile style is `none`, a picture gets a margin of what lies beneath, half as wide as itself on each side. */
export class Margins {
  readonly #has: [boolean, boolean];

  constructor({ tilestyleu, tilestylev }: Attributes) {
    this.#has = [tilestyleu === "none", tilestylev === "none"];
  }

  /** Wide, because the coarse mipmap levels would smear the picture across a narrow one, and clamping across the part. */
  get transform(): Texture["transform"] {
    const [u, v] = this.#has;
    return u || v ? [u ? 0.5 : 1, 0, u ? 0.25 : 0, 0, v ? 0.5 : 1, v ? 0.25 : 0] : undefined;
  }

  /** How many times as many pixels a picture has with them. */
  get growth(): number {
    return (this.#has[0] ? 2 : 1) * (this.#has[1] ? 2 : 1);
  }

  #lengthOf(axis: number, length: number): number {
    return this.#has[axis] ? 4 * Math.ceil((length * Math.ceil(SMALLEST_DECAL / length)) / 2) : length;
  }

  /** For each pixel along an axis, the picture's own; outside the picture, the complement of its nearest. */
  sourcesOf(axis: number, length: number): Int32Array {
    const total = this.#lengthOf(axis, length);
    return new Int32Array(total).map((_, at) => {
      const source = this.#has[axis] ? Math.floor(((2 * (at + 0.5)) / total - 0.5) * length) : at;
      return source < 0 ? ~0 : source >= length ? ~(length - 1) : source;
    });
  }
}

/** One texture among plain colours: each pixel's result follows from that pixel alone. */
export function bakeStack(stack: Stack, { width, height, data }: Bitmap, margins: Margins): Bitmap {
  const textured = stack.layers.findIndex(({ texture }) => texture);
  const alphas = stack.layers.map(({ alpha = 1 }) => alpha);
  // By alpha, and then by channel and value.
  const tables: Uint8Array[] = [];
  const tableFor = (alpha: number): Uint8Array => {
    const table = new Uint8Array(3 * 256);
    alphas[textured] = alpha / 255;
    for (let channel = 0; channel < 3; channel++) {
      const values = stack.layers.map(({ color = 0 }) => BYTE_TO_LINEAR[channelOf(color, channel)]);
      for (let byte = 0; byte < 256; byte++) {
        values[textured] = BYTE_TO_LINEAR[byte];
        table[256 * channel + byte] = linearToByte(blendLayers(stack, values, alphas));
      }
    }
    tables[alpha] = table;
    return table;
  };
  const [columns, rows] = [margins.sourcesOf(0, width), margins.sourcesOf(1, height)];
  const baked = new Uint8Array(4 * columns.length * rows.length).fill(255);
  for (let y = 0, at = 0; y < rows.length; y++) {
    for (let x = 0; x < columns.length; x++, at += 4) {
      const source = 4 * (width * Math.max(rows[y], ~rows[y]) + Math.max(columns[x], ~columns[x]));
      const alpha = rows[y] < 0 || columns[x] < 0 ? 0 : data[source + 3];
      const table = tables[alpha] ?? tableFor(alpha);
      for (let channel = 0; channel < 3; channel++) baked[at + channel] = table[256 * channel + data[source + channel]];
    }
  }
  return { width: columns.length, height: rows.length, data: baked };
}

/** The pixels that a model's atlases have between them, unless that leaves a triangle too few. */
const ATLAS_PIXELS = 2 ** 21;
const [SMALLEST_CELL, LARGEST_CELL] = [4, 512];

/** A picture with a square cell for each triangle whose layers vary in more ways than one texture can. */
export class Atlas {
  readonly #cell: number;
  readonly #columns: number;
  readonly width: number;
  readonly height: number;

  /** `corners` has the layered property of each corner. `trianglesInAll` counts those of every atlas, or more. */
  constructor(
    readonly corners: readonly Property[],
    trianglesInAll: number,
  ) {
    this.#cell = Math.max(SMALLEST_CELL, Math.min(LARGEST_CELL, Math.floor(Math.sqrt(ATLAS_PIXELS / trianglesInAll))));
    this.#columns = Math.ceil(Math.sqrt(corners.length / 3));
    this.width = this.#columns * this.#cell;
    this.height = Math.ceil(corners.length / 3 / this.#columns) * this.#cell;
  }

  /** Pixels between a triangle and the walls of its cell, so that filtering does not reach its neighbours. */
  get #inset(): number {
    return Math.max(1, this.#cell >> 4);
  }

  uvOf(corner: number): Vec2 {
    const triangle = Math.floor(corner / 3);
    const place = (cell: number, isFar: boolean): number =>
      isFar ? (cell + 1) * this.#cell - this.#inset : cell * this.#cell + this.#inset;
    const [column, row] = [triangle % this.#columns, Math.floor(triangle / this.#columns)];
    return [place(column, corner % 3 === 1) / this.width, place(row, corner % 3 === 2) / this.height];
  }

  /** A texture that could not be read is clear. */
  bake(images: ReadonlyMap<Attributes, Bitmap | undefined>): Bitmap {
    const { width, height, corners } = this;
    const data = new Uint8Array(4 * width * height).fill(255);
    const [cell, inset] = [this.#cell, this.#inset];
    const along = (pixel: number): number => (pixel + 0.5 - inset) / (cell - 2 * inset);
    const texel = new Float64Array(4);
    for (let triangle = 0; 3 * triangle < corners.length; triangle++) {
      const [a, b, c] = corners.slice(3 * triangle, 3 * triangle + 3).map(({ layers = [] }) => layers);
      const samplers = a.map((layer, at) => samplerOf(layer, b[at], c[at], images));
      const channels = [0, 1, 2, 3].map(() => new Float64Array(a.length));
      const corner = cell * (Math.floor(triangle / this.#columns) * width + (triangle % this.#columns));
      for (let pixel = 0; pixel < cell * cell; pixel++) {
        const [x, y] = [pixel % cell, Math.floor(pixel / cell)];
        for (let layer = 0; layer < samplers.length; layer++) {
          samplers[layer](along(x), along(y), texel);
          for (let channel = 0; channel < 3; channel++) channels[channel][layer] = srgbToLinear(texel[channel] / 255);
          channels[3][layer] = texel[3] / 255;
        }
        for (let channel = 0; channel < 3; channel++) {
          const value = blendLayers(corners[3 * triangle].stack as Stack, channels[channel], channels[3]);
          data[4 * (corner + y * width + x) + channel] = linearToByte(value);
        }
      }
    }
    return { width, height, data };
  }
}

/** Writes sRGB bytes and alpha, at `s` of the way from the first corner to the second and `t` to the third. */
type Sampler = (s: number, t: number, out: Float64Array) => void;

function samplerOf(
  a: Property,
  b: Property,
  c: Property,
  images: ReadonlyMap<Attributes, Bitmap | undefined>,
): Sampler {
  const valuesOf = ({ uv, color = 0, alpha = 1 }: Property): readonly number[] =>
    uv ?? [channelOf(color, 0), channelOf(color, 1), channelOf(color, 2), 255 * alpha];
  const [first, second, third] = [a, b, c].map(valuesOf);
  const at = (index: number, s: number, t: number): number =>
    first[index] + s * (second[index] - first[index]) + t * (third[index] - first[index]);
  if (!a.texture) {
    return (s, t, out) => {
      for (let channel = 0; channel < 4; channel++) out[channel] = Math.max(0, Math.min(255, at(channel, s, t)));
    };
  }
  const image = images.get(a.texture);
  if (!image) return (_s, _t, out) => void out.fill(255).fill(0, 3);
  const { tilestyleu, tilestylev, filter } = a.texture;
  const [wrapU, wrapV] = wrapsOf(a.texture);
  return (s, t, out) => {
    const [u, v] = [at(0, s, t), at(1, s, t)];
    const [x, y] =
      filter === "nearest"
        ? [Math.floor(u * image.width), Math.floor(v * image.height)]
        : [u * image.width - 0.5, v * image.height - 0.5];
    const [left, top] = [Math.floor(x), Math.floor(y)];
    out.fill(0);
    for (let tap = 0; tap < 4; tap++) {
      const weight = (tap & 1 ? x - left : 1 - x + left) * (tap & 2 ? y - top : 1 - y + top);
      const source =
        tile(top + (tap >> 1), image.height, wrapV) * image.width + tile(left + (tap & 1), image.width, wrapU);
      for (let channel = 0; channel < 4; channel++) out[channel] += weight * image.data[4 * source + channel];
    }
    if ((tilestyleu === "none" && (u < 0 || u > 1)) || (tilestylev === "none" && (v < 0 || v > 1))) out[3] = 0;
  };
}

function tile(pixel: number, length: number, wrap: Wrap): number {
  if (wrap === "clamp") return Math.max(0, Math.min(length - 1, pixel));
  const period = wrap === "mirror" ? 2 * length : length;
  const within = ((pixel % period) + period) % period;
  return within < length ? within : period - 1 - within;
}
