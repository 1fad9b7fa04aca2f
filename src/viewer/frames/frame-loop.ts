import { letEventsThrough } from "../../threads/steps.js";

/** Runs a piece of work now, or when others have had their turn. */
export type TakeTurn = (work: () => void) => void;

/** What is left to do after a frame: nothing, another on time, or more of this one straight away. */
export type Pending = "nothing" | "motion" | "refinement";

export interface FrameClient {
  /** After a no, nothing happens until the next request. */
  mayDraw(): boolean;
  /** Gets the seconds by which motion should advance. It must not reject. The next frame waits for it. */
  draw(seconds: number): Promise<Pending>;
}

/** The rate is first known after the shorter of these, in milliseconds, and then renewed after the longer. */
const RATE_WINDOWS = { first: 250, later: 1000 };

/** A frame that has taken this many milliseconds, as in a crowded scene, breaks off for keys before its next stage. */
const LONGEST_RUN_MS = 20;

/** Lets events through, and then waits for its turn. */
export async function giveWay(takeTurn: TakeTurn): Promise<void> {
  await letEventsThrough();
  await new Promise<void>(takeTurn);
}

/** For one frame, which starts now: what it awaits between its stages. */
export function breaksForKeys(takeTurn: TakeTurn): () => Promise<void> {
  let start = performance.now();
  return async () => {
    if (performance.now() - start < LONGEST_RUN_MS) return;
    await giveWay(takeTurn);
    start = performance.now();
  };
}

/** Calls `draw` when asked and for as long as it has more to do, no faster than a given rate. At rest it has no timer. */
export class FrameLoop {
  /** Frames a second of late; 0 at rest. */
  rate = 0;
  readonly #intervalMs: number;
  readonly #takeTurn: TakeTurn;
  readonly #client: FrameClient;
  /** Set while a frame is on its way. */
  #cancel: (() => void) | undefined;
  /** Set while a frame is being drawn. */
  #drawing: { isRequested: boolean } | undefined;
  #due = 0;
  #lastMotion: number | undefined;
  #window = { start: 0, frames: 0 };
  #stopped = false;
  #wasSlow = false;

  constructor(fps: number, takeTurn: TakeTurn, client: FrameClient) {
    this.#intervalMs = 1000 / fps;
    this.#takeTurn = takeTurn;
    this.#client = client;
  }

  request(): void {
    if (this.#drawing) this.#drawing.isRequested = true;
    if (this.#cancel || this.#drawing || this.#stopped) return;
    const tick = (): void => this.#takeTurn(() => this.#tick());
    const wait = Math.round(this.#due - performance.now());
    if (wait > 0) {
      const timer = setTimeout(tick, wait);
      this.#cancel = () => clearTimeout(timer);
    } else if (this.#wasSlow) {
      // So that it shares no turn of the event loop with other slow work.
      this.#cancel = () => {};
      void letEventsThrough().then(tick);
    } else {
      // Twice, so that keys which came while the last was acted on are read before a frame is spent on that one.
      let immediate = setImmediate(() => {
        immediate = setImmediate(tick);
      });
      this.#cancel = () => clearImmediate(immediate);
    }
  }

  stop(): void {
    this.#stopped = true;
    this.#cancel?.();
  }

  #tick(): void {
    this.#cancel = undefined;
    if (this.#stopped || !this.#client.mayDraw()) return;
    const now = performance.now();
    this.#count(now);
    // Motion that starts from rest has one frame's head start, so that the frame after a key already shows it.
    const elapsedMs = this.#lastMotion === undefined ? this.#intervalMs : now - this.#lastMotion;
    const due = this.#due;
    // Counted from when the frame was due, so that late timers do not lower the rate; but lost frames stay lost.
    this.#due = (Math.abs(now - due) < this.#intervalMs ? due : now) + this.#intervalMs;
    const drawing = { isRequested: false };
    this.#drawing = drawing;
    void this.#client.draw(elapsedMs / 1000).then((pending) => {
      this.#drawing = undefined;
      this.#wasSlow = performance.now() - now > 2 * LONGEST_RUN_MS;
      this.#lastMotion = pending === "motion" ? now : undefined;
      if (pending === "refinement") this.#due = now;
      if (pending !== "nothing" || drawing.isRequested) this.request();
    });
  }

  #count(now: number): void {
    if (this.#lastMotion === undefined) {
      this.rate = 0;
      this.#window = { start: now, frames: 0 };
      return;
    }
    const spanMs = now - this.#window.start;
    this.#window.frames++;
    if (spanMs < (this.rate === 0 ? RATE_WINDOWS.first : RATE_WINDOWS.later)) return;
    this.rate = Math.max(1, Math.round((1000 * this.#window.frames) / spanMs));
    this.#window = { start: now, frames: 0 };
  }
}
