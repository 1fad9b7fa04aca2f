// Preparation that cannot be divided into short steps goes to another thread, if whoever prepares can wait for one.
import { setTimeout as sleep } from "node:timers/promises";
import type { Steps } from "./steps.js";

/** Fewer triangles than this are dealt with in about the time that it takes to start a thread. */
const WORTH_A_THREAD = 20_000;
/** A wait is broken off this often, in milliseconds, so that the caller can cancel. */
const CHECK_IN_MS = 20;

export interface Chore {
  /** Views that need the same thing at the same time share a thread. */
  readonly key: object;
  readonly triangles: number;
  isDone(): boolean;
  here(): void;
  /** Undefined if there is no room for a thread. */
  onThread(): Promise<unknown> | undefined;
}

const running = new WeakMap<object, Promise<unknown>>();

/** One caller's wait for another thread. It calls `pause` after each step that leaves something `awaited`. */
export class Waiter {
  awaited: Promise<unknown> | undefined;

  async pause(): Promise<void> {
    const { awaited } = this;
    this.awaited = undefined;
    await Promise.race([awaited, sleep(CHECK_IN_MS)]);
  }
}

/** It yields before any work, and not at all if there is none. With no `waiter`, it is done on this thread. */
export function* doChore(chore: Chore, waiter: Waiter | undefined): Steps<void> {
  if (!chore.isDone()) yield 0;
  while (!chore.isDone()) {
    if (!waiter || chore.triangles < WORTH_A_THREAD) return chore.here();
    waiter.awaited = running.get(chore.key) ?? start(chore);
    if (!waiter.awaited) return chore.here();
    yield 0;
  }
}

function start({ key, onThread }: Chore): Promise<unknown> | undefined {
  const job = onThread();
  const forget = (): boolean => running.delete(key);
  if (job) running.set(key, job);
  job?.then(forget, forget);
  return job;
}
