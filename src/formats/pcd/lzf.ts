// LZF, as PCD has it: runs of literal bytes, and copies of earlier output.
import type { Steps } from "../../threads/steps.js";

/** A copy of 264 bytes takes three. */
export const LZF_MOST_RATIO = 88;
const LONG_COPY = 7;
const BYTES_A_STEP = 2 ** 22;

/** Fills `output`, yielding the fraction done now and then. Returns false unless the input comes to just that many bytes. */
export function* unpackLzf(input: Uint8Array, output: Uint8Array): Steps<boolean> {
  const place = { from: 0, to: 0 };
  while (place.from < input.length) {
    if (!unpackSome(input, output, place)) return false;
    yield place.to / output.length;
  }
  return place.to === output.length;
}

function unpackSome(input: Uint8Array, output: Uint8Array, place: { from: number; to: number }): boolean {
  let { from, to } = place;
  for (const stop = to + BYTES_A_STEP; from < input.length && to < stop; ) {
    const control = input[from++];
    let length = control >> 5;
    if (length === 0) {
      const end = from + control + 1;
      if (end > input.length || to + control >= output.length) return false;
      while (from < end) output[to++] = input[from++];
      continue;
    }
    if (length === LONG_COPY) length += input[from++];
    let earlier = to - ((control & 31) << 8) - input[from++] - 1;
    const end = to + length + 2;
    if (from > input.length || earlier < 0 || end > output.length) return false;
    while (to < end) output[to++] = output[earlier++];
  }
  Object.assign(place, { from, to });
  return true;
}
