/** A status query, which a terminal answers once it has dealt with everything before it. */
export const ASK_STATUS = "\x1b[5n";
export const STATUS_REPLY = "\x1b[0n";

/** While the picture moves, colours may be this far off, out of 255; on a narrow link, up to the most. */
export const LEAST_TOLERANCE = 3;
export const MOST_TOLERANCE = 12;

// All times are in milliseconds.
/** How long frames may wait in queues, over the idle round trip. */
const QUEUE_ALLOWANCE = 40;
/** A terminal that does not answer gets at most 10 frames and 200 kB a second. */
const SILENT_INTERVAL = 100;
const SILENT_BYTES_PER_MS = 200;
const MAX_UNANSWERED = 256;
const LONGEST_PROBE_INTERVAL = 16_000;
/** The link's speed is a moving average, in which each answer multiplies the weight of earlier ones by this. */
const DECAY = 0.7;

interface Query {
  readonly sentAt: number;
  /** In bytes, of the frame before it; 0 for a probe. */
  readonly frameLength: number;
}

/**
 * Decides when a terminal may be sent a frame. Its answers to the status query after each frame give the link's idle
 * round trip and its speed, and these tell when the link will be free. So a far, fast link gets every frame, and a
 * slow one is kept full but gets no backlog.
 */
export class Pacer {
  #unanswered: Query[] = [];
  #lastAnswerAt = 0;
  /** Fading sums of the bytes carried and of the time that they took. */
  #bytesCarried = 0;
  #carryTime = 0;
  /** The round trip with nothing queued; infinite until the terminal first answers. */
  #idleRoundTrip = Number.POSITIVE_INFINITY;
  #lastProbeTrip = Number.POSITIVE_INFINITY;
  #probeInterval = 250;
  #nextProbeAt = 0;
  #silentWaitEndsAt = 0;
  #wasRefused = false;
  #isCongested = false;
  #tolerance = LEAST_TOLERANCE;

  get tolerance(): number {
    return Math.round(this.#tolerance);
  }

  /** The link's measured speed. It is undefined until a frame has been answered, and may be infinite. */
  get bytesPerSecond(): number | undefined {
    return this.#bytesCarried > 0 ? (1000 * this.#bytesCarried) / Math.max(0, this.#carryTime) : undefined;
  }

  get hasAnswered(): boolean {
    return this.#idleRoundTrip < Number.POSITIVE_INFINITY;
  }

  get unanswered(): number {
    return this.#unanswered.length;
  }

  /** 0 if a frame may be sent now; else how long to wait, which is infinite if only an answer will do. */
  delay(now: number): number {
    if (!this.hasAnswered) return Math.max(0, this.#silentWaitEndsAt - now);
    const delay = this.#unanswered.length === 0 ? 0 : this.#timeUntilFree(now);
    this.#wasRefused ||= delay > 0;
    return delay;
  }

  /**
   * Whether a lone query should go ahead of the next frame. A full link hides its idle round trip, which may have
   * changed or been mismeasured, so now and then it is left to drain and is measured again.
   */
  wantsProbe(now: number): boolean {
    return this.#isCongested && now >= this.#nextProbeAt;
  }

  /** Notes a status query, sent after a frame of so many bytes or, with 0, alone. */
  sent(frameLength: number, now: number): void {
    if (frameLength > 0) {
      this.#silentWaitEndsAt = now + Math.max(SILENT_INTERVAL, frameLength / SILENT_BYTES_PER_MS);
    } else {
      this.#nextProbeAt = now + this.#probeInterval;
      this.#probeInterval = Math.min(2 * this.#probeInterval, LONGEST_PROBE_INTERVAL);
    }
    if (this.#unanswered.length < MAX_UNANSWERED) this.#unanswered.push({ sentAt: now, frameLength });
  }

  answered(now: number): void {
    const query = this.#unanswered.shift();
    if (!query) return;
    const trip = now - query.sentAt;
    if (query.frameLength === 0) {
      // It takes two slow probes in a row to show that the link has changed.
      this.#idleRoundTrip = Math.min(trip, this.#lastProbeTrip);
      this.#lastProbeTrip = trip;
    } else {
      this.#idleRoundTrip = Math.min(this.#idleRoundTrip, trip);
      this.#bytesCarried = DECAY * this.#bytesCarried + query.frameLength;
      this.#carryTime = DECAY * this.#carryTime + now - this.#startOf(query, this.#lastAnswerAt);
      const tolerance = this.#tolerance + (this.#wasRefused ? 0.5 : -0.25);
      this.#tolerance = Math.min(MOST_TOLERANCE, Math.max(LEAST_TOLERANCE, tolerance));
      this.#isCongested = this.#wasRefused;
      this.#wasRefused = false;
    }
    this.#lastAnswerAt = now;
  }

  /** Gives up on the queries sent up to a time, whose answers are known to be lost. */
  forget(until: number): void {
    this.#unanswered = this.#unanswered.filter(({ sentAt }) => sentAt > until);
  }

  #timeUntilFree(now: number): number {
    if (this.#bytesCarried === 0 || this.wantsProbe(now)) return Number.POSITIVE_INFINITY;
    const timePerByte = this.#carryTime / this.#bytesCarried;
    let answerDueAt = this.#lastAnswerAt;
    for (const query of this.#unanswered) {
      answerDueAt = this.#startOf(query, answerDueAt) + query.frameLength * timePerByte;
      if (now > answerDueAt + QUEUE_ALLOWANCE) return Number.POSITIVE_INFINITY;
    }
    return Math.max(0, answerDueAt - this.#idleRoundTrip - QUEUE_ALLOWANCE - now);
  }

  /** When a query would be answered if its frame took no time to carry. */
  #startOf({ sentAt }: Query, previousAnswerAt: number): number {
    return Math.max(sentAt + this.#idleRoundTrip, previousAnswerAt);
  }
}
