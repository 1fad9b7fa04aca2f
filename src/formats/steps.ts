import type { LoadObserver } from "../scene/source.js";
import type { Scanner } from "./scanner.js";

/** Each is a few milliseconds of work. */
const BYTES_A_STEP = 2 ** 19;
const ITEMS_A_STEP = 2 ** 14;

/** Calls `readUntil` with places further and further into the text, and reports progress in between. */
export async function scanInSteps(
  scanner: Scanner,
  observer: LoadObserver,
  readUntil: (end: number) => void,
): Promise<void> {
  const { length } = scanner.bytes;
  while (!scanner.done) {
    await observer.progress(scanner.at / length);
    readUntil(Math.min(length, scanner.at + BYTES_A_STEP));
  }
}

/** Calls `read` with one range of items after another, and `report` with the fraction done before each. */
export async function countInSteps(
  count: number,
  report: LoadObserver["progress"],
  read: (first: number, end: number) => void,
): Promise<void> {
  for (let first = 0; first < count; first += ITEMS_A_STEP) {
    await report(first / count);
    read(first, Math.min(count, first + ITEMS_A_STEP));
  }
}

/** An observer for the part of the work between two fractions of the whole. */
export function stage(observer: LoadObserver, from: number, to: number): LoadObserver {
  return {
    ...observer,
    warn: (message) => observer.warn(message),
    progress: (fraction) => observer.progress(from + (to - from) * fraction),
  };
}
