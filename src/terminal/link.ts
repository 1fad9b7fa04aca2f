import { ASK_ATTRIBUTES } from "./capabilities.js";
import { ASK_STATUS, Pacer } from "./pacer.js";

const STATUS_QUERY = new TextEncoder().encode(ASK_STATUS);

/** Milliseconds without an answer after which it may have been lost. */
const LOST_ANSWER_WAIT = 2000;
/**
 * An answer costs a server more than a small frame does, so frames go in runs with one query after each. A run ends
 * at this many bytes, which a link of 1 Mbit/s carries in about 20 ms once compressed, or this many frames. One of a
 * terminal's own frames also ends after a gap, or once it has taken so many milliseconds of the link's time. A run of
 * shared frames may be longer on a fast link: as many bytes as that carries in `sharedTime`.
 */
const RUN = { bytes: 8192, frames: 10, gap: 100, ownTime: 15, sharedTime: 60 };

/** The way to a terminal, and the questions on it that are still to be answered. It says when there is room for a frame. */
export class Link {
  readonly pacer = new Pacer();
  readonly #write: (bytes: Uint8Array) => void;
  readonly #ready: () => void;
  /** For each round of queries still out, what to do when its last reply, that to `ASK_ATTRIBUTES`, comes. */
  #pendingRounds: (() => void)[] = [];
  #isOpen = false;
  #isBlocked = false;
  #isFrameWaiting = false;
  /** Sent since the last query. */
  #run = { bytes: 0, frames: 0 };
  #lastFrameAt = Number.NEGATIVE_INFINITY;
  #timer: NodeJS.Timeout | undefined;

  /** `ready` is called when there is room for a frame, after `hasRoom` said no. */
  constructor(write: (bytes: Uint8Array) => void, ready: () => void) {
    this.#write = write;
    this.#ready = ready;
  }

  get isOpen(): boolean {
    return this.#isOpen;
  }

  get isBlocked(): boolean {
    return this.#isBlocked;
  }

  set isBlocked(isBlocked: boolean) {
    this.#isBlocked = isBlocked;
    this.#wake();
  }

  get expectsReply(): boolean {
    return this.pacer.hasAnswered && this.pacer.unanswered + this.#pendingRounds.length > 0;
  }

  /** Starts afresh, with `text` and then a status query. */
  open(text: string): void {
    this.#isOpen = true;
    this.#isFrameWaiting = false;
    this.#pendingRounds = [];
    this.pacer.forget(performance.now());
    this.#probe(text);
  }

  /** There is no more room for frames, but replies are still taken. */
  close(): void {
    this.#isOpen = false;
    this.#wake();
  }

  hasRoom(): boolean {
    const isFlowing = this.#isOpen && !this.#isBlocked;
    const now = performance.now();
    const delay = isFlowing ? this.pacer.delay(now) : Number.POSITIVE_INFINITY;
    this.#isFrameWaiting = delay > 0;
    if (delay === 0 && this.pacer.wantsProbe(now)) this.#probe("");
    if (delay > 0 && isFlowing) {
      this.#timer ??= Number.isFinite(delay)
        ? setTimeout(() => this.#wake(), Math.ceil(delay))
        : setTimeout(() => this.#checkForLostAnswers(), LOST_ANSWER_WAIT);
    }
    return delay === 0;
  }

  send(text: string): void {
    this.#write(new TextEncoder().encode(text));
  }

  /** The bytes must end with `ASK_STATUS`. It is left off within a run of frames that the link carries with ease. */
  sendFrame(bytes: Uint8Array): void {
    const { pacer } = this;
    const run = this.#run;
    const now = performance.now();
    const isEasy = pacer.bytesPerSecond !== undefined && !pacer.isCongested && now - this.#lastFrameAt < RUN.gap;
    this.#lastFrameAt = now;
    run.bytes += bytes.length;
    if (isEasy && ++run.frames < RUN.frames && run.bytes < Math.min(RUN.bytes, pacer.bytesIn(RUN.ownTime))) {
      this.#write(bytes.subarray(0, -STATUS_QUERY.length));
      return;
    }
    this.#run = { bytes: 0, frames: 0 };
    // The frames before it have long been carried, so the answer times this one alone.
    pacer.sent(bytes.length, now);
    this.#write(bytes);
  }

  /** For bytes that go to other terminals too, and hold no query. A frame that has a budget is timed alone. */
  sendSharedFrame(bytes: Uint8Array, hasBudget: boolean): void {
    const run = this.#run;
    this.#write(bytes);
    run.bytes += bytes.length;
    const { hasAnswered, bytesPerSecond = 0 } = this.pacer;
    const most = Math.max(RUN.bytes, (bytesPerSecond * RUN.sharedTime) / 1000);
    if (hasAnswered && !hasBudget && ++run.frames < RUN.frames && run.bytes < most) return;
    this.#run = { bytes: 0, frames: 0 };
    this.pacer.sent(run.bytes, performance.now());
    this.#write(STATUS_QUERY);
  }

  /** Sends queries, and calls back once the terminal has answered all that it is going to. */
  ask(queries: string, answered: () => void): void {
    this.#pendingRounds.push(answered);
    this.send(queries + ASK_ATTRIBUTES);
  }

  /** Calls back once no reply is on its way. */
  drain(drained: () => void): void {
    // A terminal that has not answered yet is asked nothing more: its first queries are still out.
    if (this.pacer.hasAnswered) this.ask("", drained);
    else this.#pendingRounds = [drained];
  }

  onStatusReply(): void {
    this.pacer.answered(performance.now());
    this.#wake();
  }

  onAttributesReply(): void {
    this.#pendingRounds.shift()?.();
  }

  /** An answer may have gone to another program. The reply to a different query tells that from a stall. */
  #checkForLostAnswers(): void {
    this.#timer = undefined;
    if (this.#pendingRounds.length > 0) return;
    const askedAt = performance.now();
    this.ask("", () => {
      this.pacer.forget(askedAt);
      this.#wake();
    });
  }

  #wake(): void {
    clearTimeout(this.#timer);
    this.#timer = undefined;
    if (this.#isFrameWaiting && this.hasRoom()) this.#ready();
  }

  #probe(prefix: string): void {
    this.pacer.sent(0, performance.now());
    this.send(prefix + ASK_STATUS);
  }
}
