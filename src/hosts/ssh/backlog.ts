import { EventEmitter } from "node:events";

/** In milliseconds: a little over a frame, so that one can be drawn while the last is being sent. */
const ALLOWANCE = 40;

/**
 * Whether the transport is keeping up with what it is given to send. A follower is asked to answer only now and then,
 * so without this a crowd's frames would queue in front of a busy transport, and the presenter's keys would show late.
 */
export class Backlog extends EventEmitter<{ ask: []; cleared: [] }> {
  #askedAt: number | undefined;

  get isLong(): boolean {
    return this.#askedAt !== undefined && performance.now() - this.#askedAt > ALLOWANCE;
  }

  /** Output has been given to the transport. Unless a receipt is on its way, one is asked for. */
  onOutput(): void {
    if (this.#askedAt !== undefined) return;
    this.#askedAt = performance.now();
    this.emit("ask");
  }

  onReceipt(): void {
    this.#askedAt = undefined;
    this.emit("cleared");
  }
}
