import { readSync } from "node:fs";
import { type IPty, spawn } from "@lydell/node-pty";
import xterm, { type Terminal } from "@xterm/headless";
import { onTestFinished } from "vitest";
import { RASTTY } from "./paths.js";
import { environment } from "./run.js";

export interface PtyOptions {
  columns?: number;
  rows?: number;
  cwd?: string;
  /** Added to the environment of a truecolor xterm; undefined removes a variable. */
  env?: NodeJS.ProcessEnv;
}

const PATIENCE_MS = 30_000;

/** A program in a real pseudo-terminal, joined to an emulator that keeps the screen and answers its queries. */
export class PtySession {
  /** For modes, cursor and buffers, and for `parser.registerOscHandler` to answer more queries. */
  readonly terminal: Terminal;
  readonly pty: IPty;
  /** Settles when the program has ended and the screen shows all that it wrote. */
  readonly exited: Promise<{ exitCode: number; signal?: number }>;
  /** Set to false for a terminal that leaves queries unanswered. */
  answers = true;
  readonly #chunks: Buffer[] = [];
  #ended = false;

  constructor(command: string, args: string[], { columns = 80, rows = 24, cwd, env }: PtyOptions = {}) {
    this.terminal = new xterm.Terminal({ cols: columns, rows, allowProposedApi: true, logLevel: "off" });
    const variables = environment({ TERM: "xterm-256color", COLORTERM: "truecolor", ...env });
    this.pty = spawn(command, args, { name: variables.TERM, cols: columns, rows, cwd, env: variables, encoding: null });
    const receive = (chunk: Buffer): void => {
      this.#chunks.push(chunk);
      this.terminal.write(chunk);
    };
    this.pty.onData(receive);
    drainBeforeClosing(this.pty, receive);
    this.terminal.onData((answer) => this.answers && this.type(answer));
    this.exited = new Promise((resolve) => {
      this.pty.onExit((exit) => {
        this.#ended = true;
        this.terminal.write("", () => resolve(exit));
      });
    });
    onTestFinished(() => this.kill("SIGKILL"));
  }

  /** Every byte that the program has written. */
  get bytes(): Buffer {
    return Buffer.concat(this.#chunks);
  }

  /** The rows of the screen, without trailing spaces. */
  get lines(): string[] {
    const { active } = this.terminal.buffer;
    const line = (y: number) => active.getLine(active.baseY + y)?.translateToString(true) ?? "";
    return Array.from({ length: this.terminal.rows }, (_, y) => line(y).trimEnd());
  }

  get text(): string {
    return this.lines.join("\n");
  }

  /** Colours are 0xrrggbb or a palette index, and undefined for the terminal's default. */
  cell(x: number, y: number) {
    const { active } = this.terminal.buffer;
    const cell = active.getLine(active.baseY + y)?.getCell(x);
    return {
      character: cell?.getChars() || " ",
      foreground: cell?.isFgDefault() ? undefined : cell?.getFgColor(),
      background: cell?.isBgDefault() ? undefined : cell?.getBgColor(),
    };
  }

  type(keys: string): void {
    if (!this.#ended) this.pty.write(keys);
  }

  resize(columns: number, rows: number): void {
    this.terminal.resize(columns, rows);
    this.pty.resize(columns, rows);
  }

  kill(signal: NodeJS.Signals): void {
    if (!this.#ended) this.pty.kill(signal);
  }

  /** Waits for text on the screen, or for any condition. If that never comes, the error shows the screen. */
  async waitFor(wanted: string | RegExp | (() => unknown)): Promise<void> {
    const holds = (): unknown => {
      if (typeof wanted === "function") return wanted();
      return typeof wanted === "string" ? this.text.includes(wanted) : wanted.test(this.text);
    };
    const deadline = Date.now() + PATIENCE_MS;
    while (!holds()) {
      if (Date.now() > deadline) throw new Error(`waited in vain for ${wanted}; the screen shows:\n${this.text}`);
      await new Promise((resolve) => setTimeout(resolve, 10));
    }
  }
}

/** Node takes a short read after a hang-up for the end, but a pty gives only 4 kB a read, so the rest would be lost. */
function drainBeforeClosing({ fd, _socket: socket }, receive: (chunk: Buffer) => void): void {
  const destroy = socket.destroy.bind(socket);
  socket.destroy = (...args) => {
    try {
      while (!socket.destroyed) {
        const chunk = Buffer.alloc(4096);
        const length = readSync(fd, chunk);
        if (length === 0) break;
        receive(chunk.subarray(0, length));
      }
    } catch (error) {
      if (error.code !== "EIO" && error.code !== "EAGAIN") throw error;
    }
    return destroy(...args);
  };
}

/** Starts the built command line in a pseudo-terminal. It is killed, if need be, when the running test ends. */
export const rasttyInPty = (args: string[], options?: PtyOptions) =>
  new PtySession(process.execPath, [RASTTY, ...args], options);
