import { Terminal } from "../../terminal/terminal.js";
import { ViewerState } from "../../viewer/state/state.js";
import { Viewer } from "../../viewer/viewer.js";
import { Follower } from "../present/follower.js";
import type { Presentation } from "../present/presentation.js";
import { sharedSize } from "../present/sharing.js";
import type { Exhibit } from "./exhibit.js";
import { MAX_PIXELS, MAX_WINDOW } from "./limits.js";
import type { VisitEvent, VisitOrder, Window } from "./messages.js";
import type { Turns } from "./turns.js";

export interface VisitOptions {
  readonly exhibit: Exhibit;
  /** With one, visitors follow its presenter. */
  readonly presentation?: Presentation;
  /** Seconds without a key or a click; 0 for no limit. In a presentation, an idle visitor follows rather than leaves. */
  readonly idleTimeout: number;
}

/** A client with no terminal of its own gives its size as 0. */
const bounded = ({ columns, rows }: Window): Window => ({
  columns: Math.min(columns || 80, MAX_WINDOW.columns),
  rows: Math.min(rows || 24, MAX_WINDOW.rows),
});

/** One visitor's viewer. */
export class Visit {
  readonly #terminal: Terminal;
  readonly #state: ViewerState;
  readonly #takeTurn: (job: () => void) => void;
  readonly #send: (order: VisitOrder) => void;
  #idleTimer: NodeJS.Timeout | undefined;
  #isOver = false;
  readonly #sizeFor: (window: Window) => Window;

  constructor(
    { exhibit, presentation, idleTimeout }: VisitOptions,
    { window, environment }: Extract<VisitEvent, { type: "arrive" }>,
    turns: Turns,
    send: (order: VisitOrder) => void,
  ) {
    const { stateOptions } = exhibit;
    const { settings } = stateOptions;
    const takeTurn = turns.join();
    this.#takeTurn = takeTurn;
    this.#send = send;
    this.#sizeFor = (given) => (presentation ? sharedSize(bounded(given)) : bounded(given));
    this.#terminal = new Terminal({
      ...this.#sizeFor(window),
      write: (bytes) => send({ type: "output", bytes }),
      environment,
      depth: settings.color === "auto" ? undefined : settings.color,
      maxPixels: MAX_PIXELS,
    });
    this.#terminal.enter();
    // A visitor has no commands that save or suspend, and the server keeps the scenes in memory.
    this.#state = new ViewerState(stateOptions);
    this.#state.isHurried = () => turns.crowding.isCrowded;
    exhibit.keepUpToDate(this.#state);
    this.#state.on("close", (error) => void this.#onViewerClosed(error));
    const follower = presentation && new Follower(presentation, this.#state, this.#terminal, turns, takeTurn);
    if (!follower) new Viewer(this.#state, this.#terminal, { takeTurn });
    this.#mentionSize(window);

    if (idleTimeout > 0) {
      const reason = `closed after ${idleTimeout} s without a key`;
      const onIdle = (): void => (follower ? follower.follow() : this.handle({ type: "dismiss", reason }));
      this.#idleTimer = setTimeout(onIdle, 1000 * idleTimeout);
      const stir = (): void => void this.#idleTimer?.refresh();
      this.#terminal.on("key", stir).on("mouse", stir);
    }
  }

  handle(event: VisitEvent): void {
    switch (event.type) {
      case "input":
        this.#terminal.feed(event.bytes);
        if (event.awaitsMore) this.#takeTurn(() => this.#send({ type: "more" }));
        break;
      case "resize": {
        const { columns, rows } = this.#sizeFor(event.window);
        this.#terminal.resize(columns, rows);
        this.#mentionSize(event.window);
        break;
      }
      case "flow":
        this.#terminal.setBlocked(event.isBlocked);
        break;
      case "dismiss":
        void this.#leave(0, event.reason, event.reason);
        break;
      case "drop":
        if (this.#stop()) this.#terminal.abandon();
    }
  }

  #onViewerClosed(error: Error | undefined): Promise<void> {
    // An error's own text may hold the server's paths.
    return error ? this.#leave(1, `fault: ${error.message}`, "the viewer failed") : this.#leave(0, "quit");
  }

  /** The reason is for the log, and the message for the visitor. */
  async #leave(status: number, reason: string, message?: string): Promise<void> {
    if (!this.#stop()) return;
    await this.#terminal.leave();
    if (message) this.#send({ type: "output", bytes: new TextEncoder().encode(`rastty: ${message}\r\n`) });
    this.#send({ type: "finish", status, reason });
  }

  #stop(): boolean {
    if (this.#isOver) return false;
    this.#isOver = true;
    clearTimeout(this.#idleTimer);
    this.#idleTimer = undefined;
    this.#state.close();
    return true;
  }

  #mentionSize({ columns, rows }: Window): void {
    if (columns <= MAX_WINDOW.columns && rows <= MAX_WINDOW.rows) return;
    this.#state.say(`this server draws at most ${MAX_WINDOW.columns}x${MAX_WINDOW.rows} cells`, "warning");
  }
}
