import type { Socket } from "node:net";
import type { ServerChannel } from "ssh2";
import type { Environment } from "../../terminal/color-depth.js";
import { Terminal } from "../../terminal/terminal.js";
import { Viewer } from "../../viewer/viewer.js";
import type { Venue } from "./connection.js";
import { MAX_PIXELS, MAX_WINDOW } from "./limits.js";

export interface Window {
  readonly columns: number;
  readonly rows: number;
}

export interface Visitor {
  readonly channel: ServerChannel;
  /** Under the channel, which does not notice when it fills up. */
  readonly socket: Socket;
  readonly window: Window;
  readonly environment: Environment;
}

const DEFAULT_FPS = 30;
/** Input up to this long is taken at once, so that the pacing sees answers on time. More waits for its turns. */
const INPUT_SLICE = 256;
const ESC = 0x1b;

/** A client with no terminal of its own gives its size as 0. */
const bounded = ({ columns, rows }: Window): Window => ({
  columns: Math.min(columns || 80, MAX_WINDOW.columns),
  rows: Math.min(rows || 24, MAX_WINDOW.rows),
});

/** One visitor's viewer, on their channel. */
export class Visit {
  readonly #visitor: Visitor;
  readonly #terminal: Terminal;
  readonly #viewer: Viewer;
  readonly #takeTurn: (job: () => void) => void;
  readonly #ended: (reason: string) => void;
  #idleTimer: NodeJS.Timeout | undefined;
  #isOver = false;

  /** `ended` is called once, with a reason for the log. */
  constructor(
    { renderer, sources, settings, limits, turns }: Venue,
    visitor: Visitor,
    ended: (reason: string) => void,
  ) {
    const { channel, socket, window, environment } = visitor;
    this.#visitor = visitor;
    this.#ended = ended;
    this.#takeTurn = turns.join();
    this.#terminal = new Terminal({
      ...bounded(window),
      write: (bytes) => this.#write(bytes),
      environment,
      depth: settings.color === "auto" ? undefined : settings.color,
      maxPixels: MAX_PIXELS,
    });
    this.#terminal.enter();
    // The host grants no saving and no suspending, and keeps the scenes.
    this.#viewer = new Viewer({
      terminal: this.#terminal,
      renderer,
      sources,
      settings: { ...settings, fps: settings.fps ?? DEFAULT_FPS },
      host: { takeTurn: this.#takeTurn, closed: (error) => void this.#onViewerClosed(error) },
    });
    this.#mentionSize(window);

    socket.on("drain", this.#checkFlow);
    channel.on("data", (bytes: Buffer) => this.#receive(bytes)).on("close", () => this.drop());
    if (limits.idleTimeout > 0) {
      const reason = `closed after ${limits.idleTimeout} s without a key`;
      this.#idleTimer = setTimeout(() => void this.end(reason), 1000 * limits.idleTimeout);
      const stir = (): void => void this.#idleTimer?.refresh();
      this.#terminal.on("key", stir).on("mouse", stir);
    }
  }

  resize(window: Window): void {
    const { columns, rows } = bounded(window);
    this.#terminal.resize(columns, rows);
    this.#mentionSize(window);
  }

  /** Restores the visitor's terminal, and tells them why. */
  end(reason: string): Promise<void> {
    return this.#leave(0, reason, reason);
  }

  /** The visitor has gone already. */
  drop(): void {
    if (this.#stop("disconnected")) this.#terminal.abandon();
  }

  #onViewerClosed(error: Error | undefined): Promise<void> {
    // An error's own text may hold the server's paths.
    return error ? this.#leave(1, `fault: ${error.message}`, "the viewer failed") : this.#leave(0, "quit");
  }

  async #leave(status: number, reason: string, message?: string): Promise<void> {
    if (!this.#stop(reason)) return;
    await this.#terminal.leave();
    const { channel } = this.#visitor;
    if (message) this.#write(Buffer.from(`rastty: ${message}\r\n`));
    // After all that is queued, since `exit` would overtake it.
    this.#write(Buffer.alloc(0), () => {
      channel.exit(status);
      channel.end();
    });
  }

  #stop(reason: string): boolean {
    if (this.#isOver) return false;
    this.#isOver = true;
    clearTimeout(this.#idleTimer);
    this.#idleTimer = undefined;
    this.#viewer.dispose();
    this.#ended(reason);
    return true;
  }

  #receive(bytes: Buffer): void {
    const { channel } = this.#visitor;
    // Cut off from its sequence for long enough, an ESC would be taken for the key.
    const cut = bytes[INPUT_SLICE - 1] === ESC ? INPUT_SLICE + 1 : INPUT_SLICE;
    this.#terminal.feed(bytes.subarray(0, cut));
    if (bytes.length <= cut) return;
    channel.pause();
    this.#takeTurn(() => {
      channel.resume();
      this.#receive(bytes.subarray(cut));
    });
  }

  #write(bytes: Uint8Array, written = this.#checkFlow): void {
    const { channel } = this.#visitor;
    if (!channel.writable) return;
    channel.write(bytes, written);
    this.#checkFlow();
  }

  /** The pacing holds back frames from a terminal that answers; this, from a silent one that stops reading. */
  readonly #checkFlow = (): void => {
    const { channel, socket } = this.#visitor;
    this.#terminal.setBlocked(channel.writableLength > 0 || socket.writableNeedDrain);
  };

  #mentionSize({ columns, rows }: Window): void {
    if (columns <= MAX_WINDOW.columns && rows <= MAX_WINDOW.rows) return;
    this.#viewer.notify(`this server draws at most ${MAX_WINDOW.columns}x${MAX_WINDOW.rows} cells`);
  }
}
