// Reads pieces from all through a file: as many as its disk can deliver in a moment.
import type { LoadObserver } from "../../scene/source.js";
import { rangesOf } from "../ranges.js";
import type { InputFile } from "../reader.js";

const SAMPLE_MS = 400;
/** Each round reads from between the places of the last, so the sample is even whenever it stops. */
const READS_A_ROUND = 256;
const ROUND_BITS = 7;

/** One for each place that was read, in the file's order. `startOf` says where each of `places` begins. */
export async function readSample(
  file: InputFile,
  observer: LoadObserver,
  places: number,
  startOf: (place: number) => number,
  length: number,
): Promise<Uint8Array[]> {
  const { read } = rangesOf(file);
  const pieces = new Map<number, Uint8Array>();
  const end = performance.now() + SAMPLE_MS;
  for (let round = 0; round < 2 ** ROUND_BITS && pieces.size < places && performance.now() < end; round++) {
    const shift =
      Number.parseInt([...round.toString(2).padStart(ROUND_BITS, "0")].reverse().join(""), 2) / 2 ** ROUND_BITS;
    const chosen = Array.from({ length: READS_A_ROUND }, (_, step) => {
      // Scanners sweep back and forth, and evenly spaced places could all fall on one side.
      const jitter = ((step * 0.618034) % 1) + shift;
      return Math.floor(((step + (jitter % 1)) * places) / READS_A_ROUND);
    });
    const fresh = new Set(chosen.filter((place) => !pieces.has(place)));
    await Promise.all([...fresh].map(async (place) => pieces.set(place, await read(startOf(place), length))));
    await observer.progress(0);
  }
  return Array.from(Float64Array.from(pieces.keys()).sort(), (place) => pieces.get(place) as Uint8Array);
}
