/** Keeps results for as long as the inputs that they were made from stay the same, compared by identity. */
export class Memo<Result> {
  /** The most recently used first. */
  #kept: { inputs: readonly unknown[]; result: Result }[] = [];

  constructor(private readonly mostKept = 1) {}

  of(inputs: readonly unknown[], make: () => Result): Result {
    const isSame = (others: readonly unknown[]): boolean =>
      others.length === inputs.length && others.every((input, at) => input === inputs[at]);
    const found = this.#kept.find((each) => isSame(each.inputs)) ?? { inputs, result: make() };
    if (found !== this.#kept[0])
      this.#kept = [found, ...this.#kept.filter((each) => each !== found)].slice(0, this.mostKept);
    return found.result;
  }

  clear(): void {
    this.#kept = [];
  }
}

/** A `Memo` for each object that it is asked about, which goes when that object does. */
export class Memos<Owner extends object, Result> {
  readonly #memos = new WeakMap<Owner, Memo<Result>>();

  constructor(private readonly mostKept = 1) {}

  of(owner: Owner, inputs: readonly unknown[], make: () => Result): Result {
    let memo = this.#memos.get(owner);
    if (!memo) {
      memo = new Memo(this.mostKept);
      this.#memos.set(owner, memo);
    }
    return memo.of(inputs, make);
  }
}
