/** A status query, which a terminal answers once it has dealt with everything before it. */
export const ASK_STATUS = "\x1b[5n";
export const STATUS_REPLY = "\x1b[0n";

/** While the picture moves, colours may be this far off, out of 255; real pixels on a narrow link, up to the most. */
export const LEAST_TOLERANCE = 3;
export const MOST_TOLERANCE = 12;

// All times are in milliseconds.
/** How long a frame may take over the idle round trip, waiting in queues and being carried. */
const QUEUE_ALLOWANCE = 40;
/** A frame that takes all of that to carry may still wait this long, so that the link does not stand idle. */
const LEAST_WAIT = 8;
/** A terminal that does not answer gets at most 10 frames and 200 kB a second. */
const SILENT_INTERVAL = 100;
const SILENT_BYTES_PER_MS = 200;
const MAX_UNANSWERED = 256;
/** A probe waits until the link should have been free for this long. Waiting for every answer would make motion stall. */
const PROBE_GAP = 15;
const LONGEST_PROBE_INTERVAL = 16_000;
/** The link's speed is a moving average, in which each answer multiplies the weight of earlier ones by this. */
const DECAY = 0.7;
/** The time that a frame of fewer bytes takes is mostly jitter, so its answer counts for less. */
const TELLING_LENGTH = 1024;
/**
 * A frame may take the link for this long, which leaves 29 a second. It gets less while frames are having to wait,
 * and up to the most where they are few anyway.
 */
const FRAME_TIME = { usual: 1000 / 29, congested: 1000 / 33, most: 80 };
/** Where drawing is what limits the rate, a frame takes this much of the time since the last, so that queues drain. */
const SHARE_OF_INTERVAL = 0.6;
/** In bytes. With less, a frame would be little but its marks and the link's own headers. */
const LEAST_BUDGET = 256;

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
  /** When the last frame was sent, unless the next has had to wait for the link. */
  #unhinderedSince: number | undefined;
  #isCongested = false;
  #lastAllowedAt = 0;
  /** How long a frame takes to draw, once it is allowed. It rises slowly, since one slow frame says little of the next. */
  #drawingTime = 0;
  #tolerance = LEAST_TOLERANCE;

  get tolerance(): number {
    return Math.round(this.#tolerance);
  }

  /** The link's measured speed. It is undefined until a frame has been answered, and may be infinite. */
  get bytesPerSecond(): number | undefined {
    return this.#bytesCarried > 0 ? (1000 * this.#bytesCarried) / Math.max(0, this.#carryTime) : undefined;
  }

  /** Whether the last frame that was answered had kept another waiting. */
  get isCongested(): boolean {
    return this.#isCongested;
  }

  /** Whether many have. */
  get isNarrow(): boolean {
    return this.#tolerance > (LEAST_TOLERANCE + MOST_TOLERANCE) / 2;
  }

  get hasAnswered(): boolean {
    return this.#idleRoundTrip < Number.POSITIVE_INFINITY;
  }

  get unanswered(): number {
    return this.#unanswered.length;
  }

  /** How many bytes a frame should take if it is sent now. Infinite until the link has been measured. */
  budget(now: number): number {
    const interval = Math.min(FRAME_TIME.most, SHARE_OF_INTERVAL * (now - (this.#unhinderedSince ?? now)));
    return this.bytesIn(Math.max(this.#isCongested ? FRAME_TIME.congested : FRAME_TIME.usual, interval));
  }

  /** What the link carries in so many milliseconds, but enough for a frame. */
  bytesIn(ms: number): number {
    return Math.max(LEAST_BUDGET, ((this.bytesPerSecond ?? Number.POSITIVE_INFINITY) * ms) / 1000);
  }

  /** 0 if a frame may be sent now; else how long to wait, which is infinite if only an answer will do. */
  delay(now: number): number {
    if (!this.hasAnswered) return Math.max(0, this.#silentWaitEndsAt - now);
    const delay = this.#unanswered.length === 0 ? 0 : this.#timeUntilFree(now);
    this.#wasRefused ||= delay > 0;
    if (delay > 0) this.#unhinderedSince = undefined;
    else this.#lastAllowedAt = now;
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
      this.#unhinderedSince = now;
      this.#drawingTime = Math.min(QUEUE_ALLOWANCE, now - this.#lastAllowedAt, this.#drawingTime + 2);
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
      const weight = Math.min(1, query.frameLength / TELLING_LENGTH) ** 2;
      const decay = DECAY ** weight;
      this.#bytesCarried = decay * this.#bytesCarried + weight * query.frameLength;
      this.#carryTime = decay * this.#carryTime + weight * (now - this.#startOf(query, this.#lastAnswerAt));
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
    if (this.#bytesCarried === 0) return Number.POSITIVE_INFINITY;
    const timePerByte = this.#carryTime / this.#bytesCarried;
    let answerDueAt = this.#lastAnswerAt;
    let carryTime = 0;
    for (const query of this.#unanswered) {
      carryTime = query.frameLength * timePerByte;
      answerDueAt = this.#startOf(query, answerDueAt) + carryTime;
      if (now > answerDueAt + QUEUE_ALLOWANCE) return Number.POSITIVE_INFINITY;
    }
    const freeIn = answerDueAt - this.#idleRoundTrip - now;
    if (this.wantsProbe(now)) return Math.max(0, freeIn + PROBE_GAP);
    return Math.max(0, freeIn - this.#drawingTime - Math.max(LEAST_WAIT, QUEUE_ALLOWANCE - carryTime));
  }

  /** When a query would be answered if its frame took no time to carry. */
  #startOf({ sentAt }: Query, previousAnswerAt: number): number {
    return Math.max(sentAt + this.#idleRoundTrip, previousAnswerAt);
  }
}
