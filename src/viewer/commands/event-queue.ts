import type { MouseReport } from "../../terminal/input.js";
import type { TakeTurn } from "../frames/frame-loop.js";

/** A whole key as the terminal sent it, or a mouse report, and when it came. */
export type UserEvent = { readonly time: number } & ({ readonly key: string } | { readonly mouse: MouseReport });

/** In a flood, the oldest events past this many are dropped. */
const MAX_EVENTS = 4096;
/** A click may cost as much as a frame, so a run of events is broken off after this many milliseconds. */
const SLICE_MS = 10;

/** Keeps events in order until they can be acted on. */
export class EventQueue {
  readonly #takeTurn: TakeTurn;
  #handle: ((event: UserEvent) => void) | undefined;
  #events: UserEvent[] = [];
  #isScheduled = false;

  constructor(takeTurn: TakeTurn) {
    this.#takeTurn = takeTurn;
  }

  push(event: UserEvent): void {
    if (this.#events.push(event) > MAX_EVENTS) this.#events.shift();
    this.#schedule();
  }

  /** Puts events back ahead of all others. */
  putBack(events: readonly UserEvent[]): void {
    this.#events = [...events, ...this.#events];
    this.#schedule();
  }

  /** Events wait while there is no handler. */
  deliverTo(handle: ((event: UserEvent) => void) | undefined): void {
    this.#handle = handle;
    this.#schedule();
  }

  #schedule(): void {
    if (this.#isScheduled || !this.#handle || this.#events.length === 0) return;
    this.#isScheduled = true;
    this.#takeTurn(() => this.#drain());
  }

  #drain(): void {
    const end = performance.now() + SLICE_MS;
    while (this.#handle && this.#events.length > 0) {
      if (performance.now() > end) return void setImmediate(() => this.#takeTurn(() => this.#drain()));
      this.#handle(this.#events.shift() as UserEvent);
    }
    this.#isScheduled = false;
  }
}
