/** Keeps one result for as long as the inputs that it was made from stay the same, compared by identity. */
export class Memo<Result> {
  #last: { inputs: readonly unknown[]; result: Result } | undefined;

  of(inputs: readonly unknown[], make: () => Result): Result {
    const last = this.#last;
    if (last?.inputs.length === inputs.length && last.inputs.every((input, at) => input === inputs[at])) {
      return last.result;
    }
    const result = make();
    this.#last = { inputs, result };
    return result;
  }

  clear(): void {
    this.#last = undefined;
  }
}

/** A `Memo` for each object that it is asked about, which goes when that object does. */
export class Memos<Owner extends object, Result> {
  readonly #memos = new WeakMap<Owner, Memo<Result>>();

  of(owner: Owner, inputs: readonly unknown[], make: () => Result): Result {
    let memo = this.#memos.get(owner);
    if (!memo) {
      memo = new Memo();
      this.#memos.set(owner, memo);
    }
    return memo.of(inputs, make);
  }
}
