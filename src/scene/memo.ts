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
