// USD takes any channel of a picture, scaled and shifted. A material takes each value from a fixed channel, as it is.

import { linearToSrgb, srgbToLinear } from "../../image/color.js";
import type { Bitmap } from "../../image/framebuffer.js";
import { getOrMake } from "../../memo/get-or-make.js";
import { TEXTURE_SLOTS, type TextureSlot } from "../../mesh/material.js";

export interface Lookup {
  readonly image: Bitmap;
  /** From 0 for red to 3 for alpha, or -1 for red, green and blue together. */
  readonly channel: number;
  readonly scale: readonly number[];
  readonly bias: readonly number[];
  readonly isSrgb: boolean;
}

/** One channel of a new picture: where it comes from, and what each byte there becomes. */
interface Plane {
  readonly image: Bitmap;
  readonly from: number;
  readonly to: number;
  readonly bytes: Uint8ClampedArray;
}

const [RED, GREEN, BLUE, ALPHA] = [0, 1, 2, 3];
/** Where a slot with one value keeps it. */
const CHANNELS: Partial<Record<TextureSlot, number>> = {
  occlusionTexture: RED,
  clearcoatTexture: RED,
  roughnessTexture: GREEN,
  clearcoatRoughnessTexture: GREEN,
  metallicTexture: BLUE,
};

export class Repacker {
  readonly #numbers = new Map<Bitmap, number>();
  readonly #made = new Map<string, Bitmap>();

  /** The same for the same picture. */
  numberOf(image: Bitmap): number {
    return getOrMake(this.#numbers, image, () => this.#numbers.size);
  }

  /** One of the two must be given. The result is the file's own picture wherever that will do. */
  imageFor(slot: TextureSlot, map: Lookup | undefined, alpha: Lookup | undefined): Bitmap {
    const only = CHANNELS[slot];
    const planes = [
      ...(map ? (only === undefined ? [RED, GREEN, BLUE] : [only]).map((to) => planeOf(map, to, slot)) : []),
      ...(alpha ? [planeOf(alpha, ALPHA, slot)] : []),
    ];
    const key = planes.map(({ image, from, to, bytes }) => [this.numberOf(image), from, to, bytes]).join();
    return getOrMake(this.#made, key, () => (map && planes.every(isIn(map.image)) ? map.image : combine(planes)));
  }
}

function planeOf({ image, channel, scale, bias, isSrgb }: Lookup, to: number, slot: TextureSlot): Plane {
  const from = channel >= 0 ? channel : CHANNELS[slot] === undefined ? to : RED;
  const bytes = new Uint8ClampedArray(256).map((_, byte) => {
    // Many exporters leave out the scale and bias that a normal map needs, and mark it as sRGB besides.
    if (slot === "normalTexture") return bias[from] === 0 ? byte : (scale[from] * byte + 255 * (bias[from] + 1)) / 2;
    const value = scale[from] * (isSrgb && from !== ALPHA ? srgbToLinear(byte / 255) : byte / 255) + bias[from];
    return 255 * (TEXTURE_SLOTS[slot] === "color" && to !== ALPHA ? linearToSrgb(value) : value);
  });
  return { image, from, to, bytes };
}

/** Whether a picture has the plane already, as a grey one has in each of its colours. */
const isIn =
  (picture: Bitmap) =>
  ({ image, from, to, bytes }: Plane): boolean => {
    if (image !== picture || bytes.some((byte, at) => byte !== at)) return false;
    const { data } = image;
    for (let at = 0; from !== to && at < data.length; at += 4) if (data[at + from] !== data[at + to]) return false;
    return true;
  };

/** As large as the largest plane, and white in the channels that none fills. */
function combine(planes: readonly Plane[]): Bitmap {
  const [{ width, height }] = planes.map(({ image }) => image).sort((a, b) => b.data.length - a.data.length);
  const data = new Uint8Array(4 * width * height).fill(255);
  for (const { image, from, to, bytes } of planes) {
    const columns = new Uint32Array(width).map((_, x) => 4 * Math.floor(((x + 0.5) * image.width) / width) + from);
    for (let y = 0, at = to; y < height; y++) {
      const row = 4 * image.width * Math.floor(((y + 0.5) * image.height) / height);
      for (let x = 0; x < width; x++, at += 4) data[at] = bytes[image.data[row + columns[x]]];
    }
  }
  return { width, height, data };
}
