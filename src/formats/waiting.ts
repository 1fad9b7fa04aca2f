import { setTimeout as wait } from "node:timers/promises";
import type { LoadObserver } from "../scene/source.js";

/** How often a load that is waiting gets a chance to be cancelled. */
const CHECK_MS = 50;

/**
 * Waits for work that is done elsewhere, and rejects early if `progress` throws. The fraction that it reports is an
 * estimate, which reaches one half after `expectedSeconds` and never reaches one.
 */
export async function whileWaiting<Result>(
  work: Promise<Result>,
  progress: LoadObserver["progress"],
  expectedSeconds: number,
): Promise<Result> {
  const start = performance.now();
  const over = new AbortController();
  const report = async (): Promise<never> => {
    for (;;) {
      const seconds = (performance.now() - start) / 1000;
      await progress(seconds / (seconds + expectedSeconds));
      await wait(CHECK_MS, undefined, { signal: over.signal });
    }
  };
  return Promise.race([work, report()]).finally(() => over.abort());
}
