// Puts splats in an order in which each run of them is small on screen: by size, and then along a Morton curve.

import type { Sphere } from "../../../math/bounds.js";
import { SPREAD } from "../../../mesh/morton.js";
import type { Splats } from "../../../mesh/splats.js";
import type { Steps } from "../../../threads/steps.js";

/** An enum, so that the hot loops get literals. */
enum Code {
  axisBits = 9,
  cells = 1 << 9,
  largestClass = 7,
  digitBits = 10,
  digits = 1 << 10,
  bits = 30,
}

/** Splats up to this fraction of the subject's radius are of the first class of size, and each class is four times the last. */
const SMALL = 1 / 100;
const SPLATS_A_STEP = 2 ** 17;

/** Sorts the splats with these indices, and returns each one's place, by its index. The grid is finest within `subject`. */
export function* placeSplats(splats: Splats, indices: Uint32Array, subject: Sphere): Steps<Uint32Array> {
  const { length } = indices;
  // Each entry is a code and an index.
  let [entries, spare] = [new Uint32Array(2 * length), new Uint32Array(2 * length)];
  for (let first = 0; first < length; first += SPLATS_A_STEP) {
    writeCodes(splats, indices.subarray(first, first + SPLATS_A_STEP), subject, entries.subarray(2 * first));
    yield (0.4 * first) / length;
  }
  for (let shift = 0; shift < Code.bits; shift += Code.digitBits) {
    const places = placesOfDigits(entries, shift);
    for (let first = 0; first < length; first += SPLATS_A_STEP) {
      placeByDigit(entries.subarray(2 * first, 2 * (first + SPLATS_A_STEP)), shift, places, spare);
      yield 0.4 + (0.6 * (shift + (Code.digitBits * first) / length)) / Code.bits;
    }
    [entries, spare] = [spare, entries];
  }
  const places = new Uint32Array(splats.count);
  for (let first = 0; first < length; first += SPLATS_A_STEP) {
    notePlaces(entries, first, Math.min(length, first + SPLATS_A_STEP), places);
    yield 1;
  }
  return places;
}

function notePlaces(entries: Uint32Array, first: number, end: number, places: Uint32Array): void {
  for (let place = first; place < end; place++) places[entries[2 * place + 1]] = place;
}

function writeCodes({ centers, sizes }: Splats, indices: Uint32Array, subject: Sphere, entries: Uint32Array): void {
  const [middle, radius, spread] = [Float64Array.from(subject.center), subject.radius, SPREAD];
  for (let place = 0; place < indices.length; place++) {
    const index = indices[place];
    const relativeSize = Math.min(4 ** Code.largestClass - 1, sizes[index] / (SMALL * radius));
    let code = ((33 - Math.clz32(relativeSize)) >> 1) << (3 * Code.axisBits);
    for (let axis = 0; axis < 3; axis++) {
      // All of space is drawn into the grid, so that distant splats still get cells of their own.
      const offset = centers[3 * index + axis] - middle[axis];
      const fraction = offset / (Math.abs(offset) + radius);
      code |= spread[((fraction + 1) * (Code.cells / 2 - 0.5)) | 0] << axis;
    }
    entries[2 * place] = code;
    entries[2 * place + 1] = index;
  }
}

function placesOfDigits(entries: Uint32Array, shift: number): Uint32Array {
  const places = new Uint32Array(Code.digits + 1);
  for (let at = 0; at < entries.length; at += 2) places[((entries[at] >>> shift) & (Code.digits - 1)) + 1]++;
  for (let digit = 1; digit < Code.digits; digit++) places[digit] += places[digit - 1];
  return places;
}

function placeByDigit(entries: Uint32Array, shift: number, places: Uint32Array, sorted: Uint32Array): void {
  for (let at = 0; at < entries.length; at += 2) {
    const place = 2 * places[(entries[at] >>> shift) & (Code.digits - 1)]++;
    sorted[place] = entries[at];
    sorted[place + 1] = entries[at + 1];
  }
}
