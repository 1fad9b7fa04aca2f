/** Work in steps, between which its caller may do other things. It yields the fraction that is done. */
export type Steps<Result> = Generator<number, Result>;

export function finishSteps<Result>(steps: Steps<Result>): Result {
  for (;;) {
    const step = steps.next();
    if (step.done) return step.value;
  }
}

/** The same work, as the stretch of a longer job from one fraction to another. */
export function* stretch<Result>(steps: Steps<Result>, from: number, to: number): Steps<Result> {
  for (;;) {
    const step = steps.next();
    if (step.done) return step.value;
    yield from + step.value * (to - from);
  }
}

/** Jobs that are under way, by what they are for. Whoever needs one of them takes it up where it was left. */
export class SharedJobs<Key> {
  readonly #running = new Map<Key, Steps<void>>();

  /** Yields before it does anything, so that a caller can learn that there is work without doing any. */
  *join(key: Key, isDone: () => boolean, start: () => Steps<void>): Steps<void> {
    if (!isDone()) yield 0;
    while (!isDone()) {
      const steps = this.#running.get(key) ?? start();
      this.#running.delete(key);
      const step = steps.next();
      if (step.done) return;
      this.#running.set(key, steps);
      yield step.value;
    }
  }
}
