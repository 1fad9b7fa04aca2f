// Slow work that stops every few milliseconds, so that its caller can show progress and read keys.

/** Awaited between steps, with the fraction of the work that is done. It may let events through. */
export type Progress = (fraction: number) => void | Promise<void>;

/**
 * Work in steps. It yields the fraction that is done, or a function that waits for another thread. If the caller does
 * not call that function, the next step does the work on this thread.
 */
export type Steps<Result> = Generator<number | (() => Promise<unknown>), Result>;

/** A wait is broken off this often, in milliseconds, to report progress. */
const CHECK_IN_MS = 20;
/** A few milliseconds of work. */
const ITEMS_A_STEP = 2 ** 14;

let lastTurn = Promise.resolve();

/**
 * Waits for a whole turn of the event loop, which one `setImmediate` may not be. Callers go on one in each turn, so a key
 * waits for a step of one piece of work and not of all that are under way.
 */
export function letEventsThrough(): Promise<void> {
  lastTurn = lastTurn.then(() => new Promise((resume) => setImmediate(() => setImmediate(resume))));
  return lastTurn;
}

/** Takes all the steps at once. */
export function finishSteps<Result>(steps: Steps<Result>): Result {
  for (;;) {
    const step = steps.next();
    if (step.done) return step.value;
  }
}

/** Takes the steps one at a time. Undefined if `mayGoOn` ends them early. */
export async function runSteps<Result>(
  steps: Steps<Result>,
  progress: Progress | undefined,
  mayGoOn = () => true,
): Promise<Result | undefined> {
  for (let fraction = 0; mayGoOn(); await progress?.(fraction)) {
    const { done, value } = steps.next();
    if (done) return value;
    if (typeof value === "number") fraction = Math.max(fraction, value);
    else await settlesSoon(value());
  }
}

/** Passes progress on to `pause` only after each `ms` of work, so that letting events through costs little. */
export function inSlices(ms: number, pause: Progress): Progress {
  let end = 0;
  return async (fraction) => {
    if (performance.now() < end) return;
    await pause(fraction);
    end = performance.now() + ms;
  };
}

/** Calls `read` with one range of items after another. */
export async function countInSteps(
  count: number,
  progress: Progress,
  read: (first: number, end: number) => void,
): Promise<void> {
  for (let first = 0; first < count; first += ITEMS_A_STEP) {
    await progress(first / count);
    read(first, Math.min(count, first + ITEMS_A_STEP));
  }
}

/**
 * Waits for work that is done elsewhere, and keeps the process alive meanwhile. The fraction that it reports is an
 * estimate, which reaches one half after `expectedSeconds` and never reaches one.
 */
export async function whileWaiting<Result>(
  work: Promise<Result>,
  progress: Progress,
  expectedSeconds = Infinity,
): Promise<Result> {
  const start = performance.now();
  // It may fail while `progress` is awaited, or after that has thrown.
  work.catch(() => {});
  do {
    const seconds = (performance.now() - start) / 1000;
    await progress(seconds / (seconds + expectedSeconds));
  } while (!(await settlesSoon(work)));
  return work;
}

function settlesSoon(work: Promise<unknown>): Promise<boolean> {
  return new Promise((resolve) => {
    const timer = setTimeout(resolve, CHECK_IN_MS, false);
    const onSettled = (): void => {
      clearTimeout(timer);
      resolve(true);
    };
    work.then(onSettled, onSettled);
  });
}

/** The same steps, as the part of a longer piece of work between two fractions. */
export function* stretch<Result>(steps: Steps<Result>, from: number, to: number): Steps<Result> {
  for (;;) {
    const { done, value } = steps.next();
    if (done) return value;
    yield typeof value === "number" ? from + value * (to - from) : value;
  }
}

/** The same for work that reports to an observer. */
export function stage<Observer extends { progress: Progress; warn(message: string): void }>(
  observer: Observer,
  from: number,
  to: number,
): Observer {
  return {
    ...observer,
    warn: (message) => observer.warn(message),
    progress: (fraction) => observer.progress(from + (to - from) * Math.min(1, fraction)),
  };
}

/** Work that is under way, by what it is for. Whoever needs it next takes it up where it was left. */
export class SharedSteps<Key> {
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
