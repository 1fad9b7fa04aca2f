/** A status query, which a terminal answers once it has dealt with everything before it. */
export const ASK_STATUS = "\x1b[5n";
export const STATUS_REPLY = "\x1b[0n";

/** While the picture moves, colours may be this far off, out of 255; on a narrow link, up to the most. */
export const LEAST_TOLERANCE = 3;
export const MOST_TOLERANCE = 12;

// All times are in milliseconds.
/** How long frames may wait in queues, over the bare round trip. */
const QUEUE_ALLOWANCE = 40;
/** A terminal that does not answer gets at most 10 frames and 200 kB a second. */
const BLIND_INTERVAL = 100;
const BLIND_BYTES_PER_MS = 200;
const MAX_UNANSWERED = 256;
const LONGEST_PROBE_INTERVAL = 16_000;

interface Query {
  readonly sentAt: number;
  /** Of the frame before it; 0 for a probe. */
  readonly bytes: number;
  /** All the bytes that were unanswered once it was sent. */
  readonly load: number;
}

/**
 * Decides when a terminal may be sent a frame, from its answers to the status query that follows each. It keeps just
 * enough bytes on their way to fill the link: a far, fast one gets every frame, and a slow one gets no backlog.
 */
export class Pacer {
  #unanswered: Query[] = [];
  #load = 0;
  /** The bytes that the link has been seen to carry within `#target`. */
  #window = 0;
  /** The round trip with nothing queued; infinite until the terminal first answers. */
  #bareTrip = Number.POSITIVE_INFINITY;
  #lastProbeTrip = Number.POSITIVE_INFINITY;
  #probeInterval = 250;
  #nextProbeAt = 0;
  #blindUntil = 0;
  #wasRefused = false;
  #isCongested = false;
  #tolerance = LEAST_TOLERANCE;

  get tolerance(): number {
    return Math.round(this.#tolerance);
  }

  get hasAnswered(): boolean {
    return this.#bareTrip < Number.POSITIVE_INFINITY;
  }

  get unanswered(): number {
    return this.#unanswered.length;
  }

  /** 0 if a frame may be sent now; else how long to wait, which is infinite if only an answer will do. */
  delay(now: number): number {
    if (!this.hasAnswered) return Math.max(0, this.#blindUntil - now);
    if (this.#unanswered.length === 0) return 0;
    const isOverdue = now - this.#unanswered[0].sentAt > this.#target;
    if (!isOverdue && this.#load < this.#window && !this.wantsProbe(now)) return 0;
    this.#wasRefused = true;
    return Number.POSITIVE_INFINITY;
  }

  /**
   * Whether a lone query should go ahead of the next frame. A full link hides its bare round trip, which may have
   * changed or been mismeasured, so now and then it is left to drain and is measured again.
   */
  wantsProbe(now: number): boolean {
    return this.#isCongested && now >= this.#nextProbeAt;
  }

  /** Notes a status query, sent after a frame of so many bytes or, with 0, alone. */
  sent(bytes: number, now: number): void {
    if (bytes > 0) {
      this.#blindUntil = now + Math.max(BLIND_INTERVAL, bytes / BLIND_BYTES_PER_MS);
    } else {
      this.#nextProbeAt = now + this.#probeInterval;
      this.#probeInterval = Math.min(2 * this.#probeInterval, LONGEST_PROBE_INTERVAL);
    }
    if (this.#unanswered.length === MAX_UNANSWERED) return;
    this.#load += bytes;
    this.#unanswered.push({ sentAt: now, bytes, load: this.#load });
  }

  answered(now: number): void {
    const query = this.#unanswered.shift();
    if (!query) return;
    this.#load -= query.bytes;
    const trip = Math.max(now - query.sentAt, 0.1);
    if (query.bytes === 0) {
      // It takes two slow probes in a row to show that the link has changed.
      this.#bareTrip = Math.min(trip, this.#lastProbeTrip);
      this.#lastProbeTrip = trip;
      return;
    }
    this.#bareTrip = Math.min(this.#bareTrip, trip);
    const isLate = trip > this.#target;
    // A late frame shows what the link can carry; a prompt one, only that it can carry that much.
    const carried = (query.load * this.#target) / trip;
    this.#window = isLate ? carried : Math.max(this.#window, carried);
    this.#isCongested = this.#wasRefused;
    const step = isLate && this.#wasRefused ? 1 : this.#wasRefused ? 0 : -0.25;
    this.#tolerance = Math.min(MOST_TOLERANCE, Math.max(LEAST_TOLERANCE, this.#tolerance + step));
    this.#wasRefused = false;
  }

  /** Gives up on the queries sent up to a time, whose answers are known to be lost. */
  forget(until: number): void {
    this.#unanswered = this.#unanswered.filter(({ sentAt }) => sentAt > until);
    this.#load = this.#unanswered.reduce((sum, { bytes }) => sum + bytes, 0);
  }

  /** The longest that an answer should take. */
  get #target(): number {
    return 1.2 * this.#bareTrip + QUEUE_ALLOWANCE;
  }
}
