function areSame(some: readonly unknown[], others: readonly unknown[]): boolean {
  if (some.length !== others.length) return false;
  for (let at = 0; at < some.length; at++) if (some[at] !== others[at]) return false;
  return true;
}

/** Keeps results for as long as the inputs that they were made from stay the same, compared by identity. */
export class Memo<Result> {
  /** The most recently used first. */
  #kept: { inputs: readonly unknown[]; result: Result }[] = [];

  constructor(private readonly mostKept = 1) {}

  has(inputs: readonly unknown[]): boolean {
    return this.#kept.some((each) => areSame(each.inputs, inputs));
  }

  of(inputs: readonly unknown[], make: () => Result): Result {
    const last = this.#kept[0];
    return last && areSame(last.inputs, inputs) ? last.result : this.#findOrMake(inputs, make);
  }

  #findOrMake(inputs: readonly unknown[], make: () => Result): Result {
    const found = this.#kept.find((each) => areSame(each.inputs, inputs)) ?? { inputs, result: make() };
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

  has(owner: Owner, inputs: readonly unknown[]): boolean {
    return this.#memos.get(owner)?.has(inputs) ?? false;
  }

  of(owner: Owner, inputs: readonly unknown[], make: () => Result): Result {
    let memo = this.#memos.get(owner);
    if (!memo) {
      memo = new Memo(this.mostKept);
      this.#memos.set(owner, memo);
    }
    return memo.of(inputs, make);
  }
}
