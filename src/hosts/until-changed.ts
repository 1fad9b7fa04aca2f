import { setImmediate as nextTurn, setTimeout as wait } from "node:timers/promises";
import { statOf, versionOf } from "./paths.js";

// In milliseconds.
const POLL = 200;
/** A save is often several writes, so a change counts once the files have been left alone this long. */
const SETTLE = 100;
/** File times come from a coarser clock than `Date.now`. */
const CLOCK_TICK = 10;
/** Looking stops for keys and frames this often. */
const SLICE = 5;

/** With many files, each look is followed by a rest this many times as long as the work. */
const REST_FACTOR = 20;

interface Look {
  readonly fingerprint: string;
  /** Whether any file has changed since the paths were read. */
  readonly isNewer: boolean;
  readonly workMs: number;
}

/**
 * Resolves once any of some paths has changed since they were read at `readAt`, and they have settled; rejects when
 * `signal` aborts. It polls the paths rather than waiting for events, so it follows saves by rename, links, folders
 * that are made anew, and network file systems alike.
 */
export async function untilChanged(
  paths: Iterable<string>,
  readAt: number,
  signal: AbortSignal,
  settleWithinMs = Infinity,
): Promise<void> {
  const all = [...paths];
  const lookAfter = async (ms: number): Promise<Look> => {
    await wait(ms, undefined, { signal });
    return look(all, readAt, signal);
  };
  const first = await look(all, readAt, signal);
  let latest = first;
  while (!first.isNewer && latest.fingerprint === first.fingerprint) {
    latest = await lookAfter(Math.max(POLL, REST_FACTOR * latest.workMs));
  }
  const deadline = performance.now() + settleWithinMs;
  for (let before: Look | undefined; before?.fingerprint !== latest.fingerprint && performance.now() < deadline; ) {
    [before, latest] = [latest, await lookAfter(SETTLE)];
  }
}

async function look(paths: readonly string[], readAt: number, signal: AbortSignal): Promise<Look> {
  const marks: string[] = [];
  let [isNewer, workMs, sliceStart] = [false, 0, performance.now()];
  for (const [at, path] of paths.entries()) {
    const stats = statOf(path);
    // A pipe's times change as it is read, and it cannot be read again.
    if (stats && !stats.isFIFO()) {
      marks.push(`${at} ${versionOf(stats)}`);
      // A time in the future comes from another machine's clock, and would count as a change at every look.
      isNewer ||= stats.ctimeMs > readAt - CLOCK_TICK && stats.ctimeMs < Date.now() + CLOCK_TICK;
    }
    if (performance.now() - sliceStart < SLICE) continue;
    workMs += SLICE;
    await nextTurn(undefined, { signal });
    sliceStart = performance.now();
  }
  return { fingerprint: marks.join(), isNewer, workMs: workMs + performance.now() - sliceStart };
}
