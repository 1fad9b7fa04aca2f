// Bump maps, which the renderer draws as normal maps.

import { Memos } from "../memo/memo.js";
import type { Bitmap } from "./framebuffer.js";
import { shrinkTo } from "./mipmaps.js";

/** From black to white, a surface rises by this fraction of the picture's width. Formats give heights no unit. */
const RELIEF = 1 / 128;
/** Finer detail in heights is mostly the steps between their 256 levels. */
const MOST_PIXELS = 1024 ** 2;
const SAMPLES = 4096;

const made = new Memos<Bitmap, Bitmap>();

/** A bump map is meant to hold heights, but many programs put normals there. */
export const asNormalMap = (bump: Bitmap): Bitmap =>
  made.of(bump, [], () => (holdsNormals(bump) ? bump : normalsOf(shrinkTo(bump, MOST_PIXELS, "data"))));

/** Red, green and blue from 0 to 1, as they are stored. */
export function averageOf({ data }: Bitmap): number[] {
  // An odd step does not stay in the same columns of a picture whose width is a power of two.
  const step = 4 * (Math.floor(data.length / 4 / SAMPLES) | 1);
  return [0, 1, 2].map((channel) => {
    let [sum, count] = [0, 0];
    for (let at = channel; at < data.length; at += step, count++) sum += data[at];
    return sum / count / 255;
  });
}

/** Normals in tangent space point mostly along z, which is blue, and are about one long. Heights are grey. */
function holdsNormals(image: Bitmap): boolean {
  const [x, y, z] = averageOf(image).map((value) => 2 * value - 1);
  const isGrey = Math.max(x, y, z) - Math.min(x, y, z) < 0.1;
  return !isGrey && z > 0.5 && Math.hypot(x, y, z) < 1.1;
}

/** Brightness is height, and the picture repeats. */
function normalsOf({ width, height, data }: Bitmap): Bitmap {
  const normals = new Uint8Array(data.length).fill(255);
  const heightAt = (x: number, y: number): number => {
    const at = 4 * (y * width + x);
    return data[at] + data[at + 1] + data[at + 2];
  };
  // A slope is measured between the neighbours on either side, which are two pixels apart.
  const scale = (RELIEF * width) / (3 * 255) / 2;
  for (let y = 0, at = 0; y < height; y++) {
    const [above, below] = [(y || height) - 1, (y + 1) % height];
    for (let x = 0; x < width; x++, at += 4) {
      const right = scale * (heightAt((x || width) - 1, y) - heightAt(x + 1 < width ? x + 1 : 0, y));
      const up = scale * (heightAt(x, below) - heightAt(x, above));
      const toByte = 127.5 / Math.sqrt(right * right + up * up + 1);
      normals[at] = 128 + right * toByte;
      normals[at + 1] = 128 + up * toByte;
      normals[at + 2] = 128 + toByte;
    }
  }
  return { width, height, data: normals };
}
