// A coarser level of detail. Splats much smaller than a sample matter only by their weight, the light that they stop, and
// by their colour. So one of every few neighbours, chosen at random in proportion to its weight, takes the weight of them all.
import { HarmonicGroup, Splat } from "../../../kernel/layout.js";
import type { Heap } from "../../heap.js";
import { MERGED, type StoredSplats } from "./stored.js";

/** Multiples of this, less their whole parts, are spread more evenly than random numbers. */
const GOLDEN = (Math.sqrt(5) - 1) / 2;

const weights = new Float64Array(MERGED);

/** Merges `count` splats from number `first` into a run that starts at number `to`. */
export function mergeSplats(
  { floats, ints }: Heap,
  stored: StoredSplats,
  first: number,
  count: number,
  to: number,
): void {
  const [splats, words] = [stored.splats >>> 2, Splat.size >> 2];
  const [harmonics, harmonicWords] = [stored.harmonics >>> 2, (stored.harmonicGroups * HarmonicGroup.size) >> 2];
  const [covariance, opacity] = [Splat.covariance >> 2, Splat.opacity >> 2];
  const [redAndGreen, blueAndScale] = [Splat.redAndGreen >> 2, Splat.blueAndScale >> 2];
  for (let group = first; group < first + count; group += MERGED, to++) {
    const members = Math.min(MERGED, first + count - group);
    let total = 0;
    let red = 0;
    let green = 0;
    let blue = 0;
    for (let member = 0; member < members; member++) {
      const splat = splats + (group + member) * words;
      const weight = floats[splat + opacity] * areaOf(floats, splat + covariance);
      weights[member] = weight;
      total += weight;
      red += weight * ((ints[splat + redAndGreen] << 16) >> 16);
      green += weight * (ints[splat + redAndGreen] >> 16);
      blue += weight * ((ints[splat + blueAndScale] << 16) >> 16);
    }
    let chosen = 0;
    for (let lot = total * (to * GOLDEN - Math.floor(to * GOLDEN)); chosen < members - 1 && lot >= weights[chosen]; )
      lot -= weights[chosen++];

    const [source, merged] = [splats + (group + chosen) * words, splats + to * words];
    for (let word = 0; word < words; word++) ints[merged + word] = ints[source + word];
    for (let word = 0; word < harmonicWords; word++) {
      ints[harmonics + to * harmonicWords + word] = ints[harmonics + (group + chosen) * harmonicWords + word];
    }
    if (!(weights[chosen] > 0)) continue;
    floats[merged + opacity] *= total / weights[chosen];
    ints[merged + redAndGreen] = ((red / total) & 0xffff) | ((green / total) << 16);
    ints[merged + blueAndScale] = ((blue / total) & 0xffff) | (ints[source + blueAndScale] & ~0xffff);
  }
}

/** In proportion to the area that a Gaussian shows, over all directions: the root of the sum of its principal minors. */
function areaOf(floats: Float32Array, at: number): number {
  const xx = floats[at];
  const yy = floats[at + 3];
  const zz = floats[at + 5];
  const skew = floats[at + 1] ** 2 + floats[at + 2] ** 2 + floats[at + 4] ** 2;
  return Math.sqrt(Math.max(0, xx * yy + yy * zz + zz * xx - skew));
}
