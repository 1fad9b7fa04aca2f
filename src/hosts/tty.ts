import type { ReadStream } from "node:tty";
import type { ColorDepth } from "../terminal/color-depth.js";
import { LEAVE, Terminal } from "../terminal/terminal.js";
import { ImageFiles } from "./image-files.js";
import { openKeyboard } from "./keyboard.js";
import { ENDING_SIGNALS, hasJobControl } from "./signals.js";
import { leaveRestoration } from "./supervision.js";

/** For a terminal that reports no size, as serial lines and some containers do. */
const USUAL_SIZE = { columns: 80, rows: 24 };

/** The terminal that this process runs in: its modes, its size, and stopping and going on under job control. */
export class Tty {
  readonly terminal: Terminal;
  /** Where this is false, `suspend` does nothing. */
  readonly canSuspend = hasJobControl();
  readonly #files = new ImageFiles();
  readonly #keyboard: ReadStream;
  /** Taking and giving back the terminal, which must not overlap. */
  #changing: Promise<void> = Promise.resolve();
  #isSuspending = false;
  #isTaken = false;
  #isClosed = false;

  /** `onLost` is called if the terminal goes away. */
  constructor(depth: ColorDepth | undefined, onLost: () => void) {
    const { stdout } = process;
    this.#keyboard = openKeyboard();
    this.terminal = new Terminal({
      write: (bytes) => stdout.write(bytes),
      ...size(),
      environment: process.env,
      depth,
      askTmux: async () => (await import("./multiplexers.js")).askTmux(),
      isMoshOld: async () => (await import("./multiplexers.js")).isMoshOld(),
      files: this.#files,
    });
    this.#keyboard.on("error", onLost).on("end", onLost);
    stdout.on("error", onLost).on("resize", this.#onResize);
    process.on("exit", this.#onExit);
    if (this.canSuspend) process.on("SIGTSTP", this.#onStopSignal).on("SIGCONT", this.#onContinue);
  }

  take(): void {
    if (this.#isTaken || this.#isSuspending || this.#isClosed) return;
    this.#isTaken = true;
    leaveRestoration(LEAVE);
    this.#keyboard.setRawMode(true).on("data", this.#onData).resume();
    this.terminal.enter();
  }

  /** Stops the whole job, as Ctrl+Z does when the terminal is not raw, or else one process. */
  suspend(pid = 0): void {
    if (!this.canSuspend || this.#isSuspending || this.#isClosed) return;
    this.#isSuspending = true;
    this.#changing = this.#giveBack().then(() => {
      if (this.#isClosed) return;
      whileStoppable(() => {
        // This returns when the job is continued, or at once where no shell could continue it.
        process.kill(pid, "SIGTSTP");
        // After `bg`, this stops the job again until it is brought to the front.
        this.#keyboard.setRawMode(true);
      });
      this.#isSuspending = false;
      this.take();
      // A job in the background is not told when the window changes.
      process.kill(process.pid, "SIGWINCH");
    });
  }

  async close(): Promise<void> {
    this.#isClosed = true;
    await this.#changing;
    await this.#giveBack();
    // A program may go on to read its own standard input.
    if (this.#keyboard !== process.stdin) this.#keyboard.destroy();
    process.stdout.off("resize", this.#onResize);
    process.off("exit", this.#onExit).off("SIGTSTP", this.#onStopSignal).off("SIGCONT", this.#onContinue);
  }

  async #giveBack(): Promise<void> {
    if (!this.#isTaken) return;
    this.#isTaken = false;
    leaveRestoration("");
    await this.terminal.leave();
    this.#files.clear();
    this.#keyboard.off("data", this.#onData).pause().setRawMode(false);
  }

  readonly #onData = (bytes: Buffer): void => this.terminal.feed(bytes);

  readonly #onResize = (): void => {
    const { columns, rows } = size();
    this.terminal.resize(columns, rows);
  };

  readonly #onStopSignal = (): void => this.suspend(process.pid);

  /** After SIGSTOP, which cannot be caught, the shell has changed the modes and written over the picture. */
  readonly #onContinue = (): void => {
    if (!this.#isTaken) return;
    this.#keyboard.setRawMode(false).setRawMode(true);
    this.#onResize();
  };

  /** Node itself puts echo and line editing back. */
  readonly #onExit = (): void => {
    this.terminal.abandon();
    this.#files.clear();
  };
}

/**
 * Runs a step in which the process may be stopped, with signals left to their default actions. The terminal is as
 * it was found, so `kill` can end the job at once; a listener would touch the terminal and be stopped again.
 */
function whileStoppable(step: () => void): void {
  const held = [...ENDING_SIGNALS, "SIGTSTP" as const].map((signal) => ({
    signal,
    listeners: process.listeners(signal),
  }));
  for (const { signal } of held) process.removeAllListeners(signal);
  try {
    step();
  } finally {
    for (const { signal, listeners } of held) for (const listener of listeners) process.on(signal, listener);
  }
}

function size(): { columns: number; rows: number } {
  return { columns: process.stdout.columns || USUAL_SIZE.columns, rows: process.stdout.rows || USUAL_SIZE.rows };
}
