/** In milliseconds: how often the load is judged, and how long a server stays crowded at least, so as not to waver. */
const PERIOD = 1000;
const LEAST_SPELL = 10_000;
/** The fraction of the thread's time above which a server becomes crowded, and below which it stops. */
const LOAD = { high: 0.75, low: 0.4 };
/** One visitor's slow frames keep a thread busy too, so there must also be a queue this long. */
const LONG_QUEUE = 8;
/** With fewer in a period, the crowd has gone, however busy the thread still is. */
const FEW_JOBS = 200;

/** Whether so many visitors are waiting for frames that they are better off with cheaper ones. */
export class Crowding {
  isCrowded = false;
  #since = 0;
  #period = { start: performance.now(), busyMs: 0, jobs: 0, queued: 0 };

  /** Notes a job that ran between two times, with so many others waiting. */
  record(start: number, end: number, waiting: number): void {
    const period = this.#period;
    period.busyMs += end - start;
    period.queued += waiting;
    period.jobs++;
    if (end - period.start < PERIOD) return;
    const load = period.busyMs / (end - period.start);
    if (load > LOAD.high && period.queued / period.jobs >= LONG_QUEUE) [this.isCrowded, this.#since] = [true, end];
    else if ((load < LOAD.low || period.jobs < FEW_JOBS) && end - this.#since > LEAST_SPELL) this.isCrowded = false;
    this.#period = { start: end, busyMs: 0, jobs: 0, queued: 0 };
  }
}
