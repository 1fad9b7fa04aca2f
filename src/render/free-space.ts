/** A part of the space. It has a child for each half in which a gap starts. */
interface Branch {
  /** The length of the longest gap that starts in this part. */
  longest: number;
  lower?: Branch;
  upper?: Branch;
}

/**
 * The gaps in a range of whole numbers, for first-fit allocation. A binary tree over their starts leads straight to the
 * first that is long enough, however many shorter ones lie before it.
 */
export class FreeSpace {
  /** The first power of two past the range. */
  readonly #span: number;
  #root: Branch | undefined;
  /** The last gap is kept out of the tree, since most blocks come from it. */
  readonly #last: { start: number; readonly end: number };
  readonly #endsByStart = new Map<number, number>();
  readonly #startsByEnd = new Map<number, number>();

  constructor(start: number, end: number) {
    this.#span = 2 ** Math.ceil(Math.log2(end + 1));
    this.#last = { start, end };
  }

  /** Where the first gap of at least this length starts. */
  firstFit(length: number): number | undefined {
    let branch = this.#root;
    if (!branch || branch.longest < length) {
      return this.#last.end - this.#last.start >= length ? this.#last.start : undefined;
    }
    let start = 0;
    for (let half = this.#span >> 1; half > 0; half >>= 1) {
      const isLower: boolean = (branch?.lower?.longest ?? 0) >= length;
      branch = isLower ? branch?.lower : branch?.upper;
      if (!isLower) start += half;
    }
    return start;
  }

  /** Takes the front of the gap that begins at `start`. */
  take(start: number, length: number): void {
    const end = this.#endsByStart.get(start);
    if (end === undefined) {
      this.#last.start += length;
      return;
    }
    // The rest is added first, so that the branches that lead to both are kept.
    if (start + length < end) this.#setGap(start + length, end);
    else this.#startsByEnd.delete(end);
    this.#removeGap(start);
  }

  /** Gives a stretch back, joined to the gaps on either side of it. */
  release(start: number, end: number): void {
    const before = this.#startsByEnd.get(start);
    const after = this.#endsByStart.get(end);
    this.#startsByEnd.delete(start);
    if (end === this.#last.start) {
      this.#last.start = before ?? start;
      if (before !== undefined) this.#removeGap(before);
    } else {
      this.#setGap(before ?? start, after ?? end);
      if (after !== undefined) this.#removeGap(end);
    }
  }

  #setGap(start: number, end: number): void {
    this.#endsByStart.set(start, end);
    this.#startsByEnd.set(end, start);
    this.#root = withGap(this.#root, this.#span >> 1, start, end - start);
  }

  #removeGap(start: number): void {
    this.#endsByStart.delete(start);
    this.#root = withGap(this.#root, this.#span >> 1, start, 0);
  }
}

/** Sets the length of the gap at `start`, 0 for none. `half` is the bit of `start` that picks this branch's child. */
function withGap(branch: Branch | undefined, half: number, start: number, length: number): Branch | undefined {
  branch ??= { longest: 0, lower: undefined, upper: undefined };
  if (start & half) branch.upper = withGap(branch.upper, half >> 1, start, length);
  else if (half > 0) branch.lower = withGap(branch.lower, half >> 1, start, length);
  branch.longest = half > 0 ? Math.max(branch.lower?.longest ?? 0, branch.upper?.longest ?? 0) : length;
  return branch.longest > 0 ? branch : undefined;
}
