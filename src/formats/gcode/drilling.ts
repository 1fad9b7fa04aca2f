import { CUT, HOLE } from "./features.js";
import type { Motion } from "./motion.js";
import { Letter, type Words } from "./words.js";

/** As on Fanuc's controls. */
const MOST_REPEATS = 9999;

/** Drilling, pecking, tapping and boring, which all go straight down a hole and back. */
export const isCannedCycle = (code: number): boolean =>
  code === 73 || code === 74 || code === 76 || (code >= 81 && code < 90);

/** A run of canned cycles. Each hole is a line from the height R, where the feed starts, to its bottom. */
export class Drilling {
  /** Where the tool was before the first hole, along the axis of the holes. */
  readonly #initial: number;
  /** As the program has them. They hold until they are given again. */
  #top: number | undefined;
  #bottom: number | undefined;

  constructor(
    private readonly words: Words,
    private readonly motion: Motion,
  ) {
    this.#initial = motion.position[motion.plane[2]];
  }

  /** Drills what the line asks for. Returns false if a height is missing, as in a lathe's cycles of the same numbers. */
  drill(returnsToInitial: boolean): boolean {
    const { words, motion } = this;
    const axis = motion.plane[2];
    if (words.has(Letter.r)) this.#top = motion.lengthOf(Letter.r);
    if (words.has(Letter.x + axis)) this.#bottom = motion.lengthOf(Letter.x + axis);
    if (this.#top === undefined || this.#bottom === undefined) return false;
    const top = this.#top + (motion.isRelative ? this.#initial : motion.origin[axis]);
    const bottom = this.#bottom + (motion.isRelative ? top : motion.origin[axis]);
    const counter = [Letter.l, Letter.k].find((letter) => words.has(letter));
    const repeats = Math.min(MOST_REPEATS, counter === undefined ? 1 : words.values[counter]);
    for (let hole = 0; hole < repeats; hole++) {
      motion.aim();
      motion.position.set(motion.target);
      [motion.position[axis], motion.target[axis]] = [top, bottom];
      motion.paths.describe(HOLE, 0);
      motion.paths.line(motion.position, motion.target);
      motion.position[axis] = returnsToInitial ? Math.max(top, this.#initial) : top;
    }
    motion.paths.describe(CUT, 0);
    return true;
  }
}
