import { Crowding } from "./crowding.js";

/** Milliseconds of work after which the event loop gets to read keys and answers. */
const BATCH = 4;
/** Every job counts as at least this many milliseconds, so that visitors with cheap frames simply go in turn. */
const LEAST_CHARGE = 2;
/** Likewise for each of a group, so that large groups go in turn too, whatever the size of their windows. */
const LEAST_SHARE = 0.25;
const CEILING_DECAY = 0.9;
/**
 * After a job this long, the others' frames are overdue but not yet asked for: each first needs its client's answer
 * to the last. So its owner rests meanwhile, if anyone else has had a turn of late. All are in milliseconds.
 */
const REST = { after: 50, lasts: 30, companyWithin: 1000 };

interface Account {
  /** Milliseconds of work done, on the scheduler's clock. */
  spent: number;
  /** The most that the next job can be charged. */
  ceiling: number;
  restsUntil: number;
  readonly jobs: (() => void)[];
  /** How many visitors the work is for. They divide its cost. */
  readonly headCount: () => number;
}

/**
 * Shares one thread's time evenly. Whoever has used the least goes next, so a cheap frame waits for at most one
 * costly one, and those with costly frames divide what is left.
 */
export class Turns {
  readonly crowding = new Crowding();
  /** From whoever has spent the least. */
  readonly #waiting: Account[] = [];
  /** What the last to be served had spent. A new job starts from at least this, so that an idle visitor gains no advantage. */
  #clock = 0;
  #isScheduled = false;
  /** Who was served last, and when that last changed. */
  #latest: { account?: Account; since: number } = { since: -Infinity };

  /** A function through which one visitor, or a group, queues all their work. The work must not throw. */
  join(headCount = () => 1): (job: () => void) => void {
    const account: Account = { spent: 0, ceiling: LEAST_CHARGE, restsUntil: 0, jobs: [], headCount };
    return (job) => {
      account.spent = Math.max(account.spent, this.#clock);
      account.jobs.push(job);
      if (account.jobs.length === 1) this.#enter(account);
    };
  }

  #enter(account: Account): void {
    const rest = account.restsUntil - performance.now();
    if (rest > 0) return void setTimeout(() => this.#enter(account), rest);
    this.#waiting.splice(this.#waiting.findLastIndex(({ spent }) => spent <= account.spent) + 1, 0, account);
    this.#schedule();
  }

  #schedule(): void {
    if (this.#isScheduled || this.#waiting.length === 0) return;
    this.#isScheduled = true;
    setImmediate(async () => {
      const end = performance.now() + BATCH;
      do await this.#serveNext();
      while (this.#waiting.length > 0 && performance.now() < end);
      this.#isScheduled = false;
      this.#schedule();
    });
  }

  async #serveNext(): Promise<void> {
    const next = this.#waiting.shift();
    if (!next) return;
    this.#clock = next.spent;
    const start = performance.now();
    if (this.#latest.account !== next)
      this.#latest = { account: next, since: this.#latest.account ? start : -Infinity };
    next.jobs[0]();
    await promisesSettled();
    const end = performance.now();
    this.crowding.record(start, end, this.#waiting.length);
    // One slow job is likely a garbage collection or a busy machine, so its visitor is charged only up to a ceiling.
    const charge = Math.max(LEAST_CHARGE, Math.min(end - start, next.ceiling));
    next.spent += Math.max(LEAST_SHARE, charge / Math.max(1, next.headCount()));
    next.ceiling = Math.max(2 * charge, CEILING_DECAY * next.ceiling);
    if (end - start > REST.after && start - this.#latest.since < REST.companyWithin) next.restsUntil = end + REST.lasts;
    next.jobs.shift();
    if (next.jobs.length > 0) this.#enter(next);
  }
}

/** A job that awaits its frame goes on in promise callbacks. A tick that one of them queues runs after them all. */
function promisesSettled(): Promise<void> {
  return new Promise((resolve) => queueMicrotask(() => process.nextTick(resolve)));
}
