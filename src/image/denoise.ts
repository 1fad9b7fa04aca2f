// Calms the grain of a picture that is still gathering light, for showing it meanwhile.
import type { Framebuffer } from "./framebuffer.js";

const REACH = 2;
/** In bytes. A neighbour that differs from a pixel by this much in the guide is across an edge. */
const GUIDE_EDGE = 14;
/** Neighbours are averaged while they differ by less than about this many times the grain. */
const GRAIN_REACH = 5;

/** The sum of the three channels' differences. */
function gap(a: Uint8Array, at: number, b: Uint8Array, other: number): number {
  return Math.abs(a[at] - b[other]) + Math.abs(a[at + 1] - b[other + 1]) + Math.abs(a[at + 2] - b[other + 2]);
}

const falloff = (width: number): Float32Array =>
  new Float32Array(766).map((_, sum) => Math.exp(-((sum / 3 / width) ** 2)));
const BY_GUIDE = falloff(GUIDE_EDGE);

/**
 * A joint bilateral filter. `guide` is the same view without grain, whose edges and textures are kept. `grain` is the
 * typical error of a byte, and the less there is, the less is changed.
 */
export function denoise(grainy: Framebuffer, guide: Framebuffer, grain: number, calm: Framebuffer): void {
  const { width, height } = grainy;
  const data = withoutSpecks(grainy, guide, GRAIN_REACH * grain);
  const byGrain = falloff(GRAIN_REACH * grain + 1e-3);
  calm.data.set(data);
  for (let y = 0; y < height; y++) {
    for (let x = 0, at = 4 * y * width; x < width; x++, at += 4) {
      if (data[at + 3] === 0) continue;
      let red = 0;
      let green = 0;
      let blue = 0;
      let total = 0;
      for (let row = Math.max(0, y - REACH); row <= Math.min(height - 1, y + REACH); row++) {
        const last = 4 * (row * width + Math.min(width - 1, x + REACH));
        for (let other = 4 * (row * width + Math.max(0, x - REACH)); other <= last; other += 4) {
          const weight =
            data[other + 3] * BY_GUIDE[gap(guide.data, at, guide.data, other)] * byGrain[gap(data, at, data, other)];
          red += weight * data[other];
          green += weight * data[other + 1];
          blue += weight * data[other + 2];
          total += weight;
        }
      }
      calm.data[at] = red / total + 0.5;
      calm.data[at + 1] = green / total + 0.5;
      calm.data[at + 2] = blue / total + 0.5;
    }
  }
}

/** A lone bright pixel that the guide does not have is one lucky path, which averaging by likeness would leave. */
function withoutSpecks({ width, height, data }: Framebuffer, guide: Framebuffer, least: number): Uint8Array {
  const result = data.slice();
  const row = 4 * width;
  const overNeighbors = (bytes: Uint8Array, at: number): number =>
    bytes[at] - Math.max(bytes[at - 4], bytes[at + 4], bytes[at - row], bytes[at + row]);
  for (let at = row; at < row * (height - 1); at++) {
    if (at % 4 === 3) continue;
    const excess = overNeighbors(data, at);
    if (excess > least / 2 && overNeighbors(guide.data, at) < GUIDE_EDGE) result[at] -= excess;
  }
  return result;
}
