import { EventEmitter } from "node:events";
import type { Framebuffer } from "../image/framebuffer.js";
import {
  ASK_ATTRIBUTES,
  ASK_SIZES,
  type Capabilities,
  capabilityQueries,
  cellSizeOf,
  isAttributesReply,
  readCapabilities,
} from "./capabilities.js";
import type { CellGrid } from "./cells.js";
import { type ColorDepth, colorDepthOf, demandedColorDepth, type Environment } from "./color-depth.js";
import { type CellSize, GLYPH_SETS, type GlyphSet, type PictureSize, pictureSize, USUAL_CELL } from "./glyph-sets.js";
import { InputSplitter, type MouseReport } from "./input.js";
import { ASK_STATUS, Pacer, STATUS_REPLY } from "./pacer.js";
import { Screen } from "./screen.js";

export interface TerminalOptions {
  readonly write: (bytes: Uint8Array) => void;
  readonly columns: number;
  readonly rows: number;
  readonly environment: Environment;
  /** By default it comes from the environment, and rises to truecolor if the terminal says that it has it. */
  readonly depth?: ColorDepth;
  /** The most pixels that kitty or sixel may be asked to show. */
  readonly maxPixels?: number;
}

export interface Frame {
  readonly glyphs: GlyphSet;
  /** Of `pictureSize`. It fills the window from the top. */
  readonly picture?: Framebuffer;
  /** Text over the picture, in a grid of the window's size. */
  readonly overlay?: CellGrid;
  /** A moving frame may be a little off in colour, so follow the last of them with a still one. */
  readonly moving: boolean;
}

interface TerminalEvents {
  /** One whole key, as its character or escape sequence. */
  key: [sequence: string];
  mouse: [report: MouseReport];
  /** The size, the colours or what the terminal can do has changed, or the screen was lost: draw again. */
  change: [];
  /** A frame may be drawn, after `mayDraw` said no. */
  ready: [];
}

// The alternate screen, no cursor, no wrapping at the right edge, and clicks and drags as SGR reports.
const ENTER = "\x1b[?1049h\x1b[?25l\x1b[?7l\x1b[?1002h\x1b[?1006h";
const LEAVE = "\x1b[?1002l\x1b[?1006l\x1b[?7h\x1b[0m\x1b[?1049l\x1b[?25h";

// In milliseconds.
const DETECTION_WAIT = 2000;
const LOST_ANSWER_WAIT = 2000;
const LEAVE_WAIT = { answering: 2000, silent: 300 };

/** A full-screen session with a terminal, over any stream of bytes. It runs no timer while nothing is drawn. */
export class Terminal extends EventEmitter<TerminalEvents> {
  columns: number;
  rows: number;
  /** Whether the terminal has said all that it can do, or has had its time to. A `change` follows. */
  detected = false;

  readonly #options: TerminalOptions;
  readonly #screen = new Screen();
  readonly #pacer = new Pacer();
  readonly #input = new InputSplitter({
    key: (sequence) => this.#isActive && this.emit("key", sequence),
    mouse: (report) => this.#isActive && this.emit("mouse", report),
    reply: (sequence) => this.#onReply(sequence),
    expectsReply: () => this.#pacer.hasAnswered && this.#pacer.unanswered + this.#fences.length > 0,
  });
  #capabilities: Capabilities = {};
  /** What to do on each awaited reply to `ASK_ATTRIBUTES`, in order. */
  #fences: (() => void)[] = [];
  #isActive = false;
  #isBlocked = false;
  #isAwaited = false;
  #readyTimer: NodeJS.Timeout | undefined;
  #detectionTimer: NodeJS.Timeout | undefined;

  constructor(options: TerminalOptions) {
    super();
    this.#options = options;
    this.columns = options.columns;
    this.rows = options.rows;
  }

  get depth(): ColorDepth {
    const { depth, environment } = this.#options;
    return (
      depth ??
      demandedColorDepth(environment) ??
      (this.#capabilities.truecolor ? "truecolor" : colorDepthOf(environment))
    );
  }

  /** As 0xrrggbb, if the terminal has reported it. */
  get background(): number | undefined {
    return this.#capabilities.background;
  }

  /** Those that this terminal can show, as far as it has said. */
  get glyphSets(): GlyphSet[] {
    const { width, height } = this.pictureSize("kitty");
    const fits = width * height <= (this.#options.maxPixels ?? Number.POSITIVE_INFINITY);
    const { kitty, sixel } = this.#capabilities;
    // Sixels cannot be lined up with text without the size of a cell.
    const lacks = { kitty: !(fits && kitty), sixel: !(fits && sixel && this.#cell !== USUAL_CELL) };
    return GLYPH_SETS.filter((glyphs) => !(glyphs in lacks && lacks[glyphs as keyof typeof lacks]));
  }

  /** The framebuffer that fills the top rows of the window. */
  pictureSize(glyphs: GlyphSet, rows: number = this.rows): PictureSize {
    return pictureSize(glyphs, this.columns, rows, this.#cell);
  }

  /** Takes over the screen and asks what the terminal can do. Its input must already be raw. */
  enter(): void {
    if (this.#isActive) return;
    this.#isActive = true;
    this.#fences = [];
    this.#pacer.forget(performance.now());
    this.#probe(ENTER);
    const detect = (): void => {
      clearTimeout(this.#detectionTimer);
      this.detected = true;
      this.emit("change");
    };
    this.#detectionTimer = setTimeout(detect, DETECTION_WAIT).unref();
    this.#fence(capabilityQueries(this.#options.environment.TERM), detect);
    this.#screen.invalidate();
    this.emit("change");
    this.#wake();
  }

  /**
   * Restores the screen at once. Keep the input raw and flowing until this resolves: by then the replies that were on
   * their way have come, and cannot land on the shell's prompt. `enter` may follow.
   */
  async leave(): Promise<void> {
    if (!this.#isActive) return;
    const isAnswering = this.#pacer.hasAnswered;
    this.abandon();
    await new Promise<void>((resolve) => {
      const timer = setTimeout(resolve, isAnswering ? LEAVE_WAIT.answering : LEAVE_WAIT.silent);
      const finish = (): void => {
        clearTimeout(timer);
        resolve();
      };
      // A terminal that has not answered yet is asked nothing more: the queries from `enter` are still out.
      if (isAnswering) this.#fence("", finish);
      else this.#fences = [finish];
    });
    this.#input.reset();
  }

  /** Restores the screen and waits for nothing: for when the process is about to die or the terminal has gone. */
  abandon(): void {
    if (!this.#isActive) return;
    this.#isActive = false;
    clearTimeout(this.#readyTimer);
    clearTimeout(this.#detectionTimer);
    this.#readyTimer = undefined;
    this.#input.reset();
    this.#write(this.#screen.removal + LEAVE);
  }

  /** Takes what the terminal sends. */
  feed(bytes: Uint8Array): void {
    this.#input.feed(bytes);
  }

  resize(columns: number, rows: number): void {
    // Until the terminal gives its new size in pixels, its cells are taken to be as they were.
    const cell = cellSizeOf(this.#capabilities, this.columns, this.rows);
    const textArea = cell && { width: cell.width * columns, height: cell.height * rows };
    this.#capabilities = { ...this.#capabilities, textArea, sixelArea: undefined };
    this.columns = columns;
    this.rows = rows;
    this.#screen.invalidate();
    // The window may have changed because the font did.
    if (this.#isActive && this.#pacer.hasAnswered && !this.#isBlocked) this.#write(ASK_SIZES);
    this.emit("change");
  }

  /** Holds back frames while the stream behind `write` is full. */
  setBlocked(isBlocked: boolean): void {
    this.#isBlocked = isBlocked;
    this.#wake();
  }

  /** Ask before rendering. After a no, `ready` is emitted as soon as the answer is yes. */
  mayDraw(): boolean {
    const isOpen = this.#isActive && !this.#isBlocked;
    const now = performance.now();
    const delay = isOpen ? this.#pacer.delay(now) : Number.POSITIVE_INFINITY;
    this.#isAwaited = delay > 0;
    if (delay === 0 && this.#pacer.wantsProbe(now)) this.#probe("");
    if (delay > 0 && isOpen) {
      this.#readyTimer ??= Number.isFinite(delay)
        ? setTimeout(() => this.#wake(), Math.ceil(delay))
        : setTimeout(() => this.#checkForLostAnswers(), LOST_ANSWER_WAIT);
    }
    return delay === 0;
  }

  /** Sends what has changed, in one write, and returns how many bytes that took. */
  present({ glyphs, picture, overlay, moving }: Frame): number {
    if (!this.#isActive) return 0;
    const { columns, rows, depth, background } = this;
    const tolerance = moving ? this.#pacer.tolerance : 0;
    const traits = { columns, rows, depth, background, cell: this.#cell, sixelColors: this.#capabilities.sixelColors };
    const bytes = this.#screen.update({ ...traits, glyphs, picture, overlay, tolerance }, ASK_STATUS);
    if (bytes.length > 0) {
      this.#pacer.sent(bytes.length, performance.now());
      this.#options.write(bytes);
    }
    return bytes.length;
  }

  get #cell(): CellSize {
    return cellSizeOf(this.#capabilities, this.columns, this.rows) ?? USUAL_CELL;
  }

  #onReply(reply: string): void {
    if (reply === STATUS_REPLY) {
      this.#pacer.answered(performance.now());
      this.#wake();
      return;
    }
    const before = JSON.stringify(this.#capabilities);
    this.#capabilities = { ...this.#capabilities, ...readCapabilities(reply, this.#capabilities) };
    if (isAttributesReply(reply)) this.#fences.shift()?.();
    if (this.#isActive && JSON.stringify(this.#capabilities) !== before) this.emit("change");
  }

  /** An answer may have been lost, say to another program. The reply to a different query tells that from a stall. */
  #checkForLostAnswers(): void {
    this.#readyTimer = undefined;
    if (this.#fences.length > 0) return;
    const askedAt = performance.now();
    this.#fence("", () => {
      this.#pacer.forget(askedAt);
      this.#wake();
    });
  }

  #wake(): void {
    clearTimeout(this.#readyTimer);
    this.#readyTimer = undefined;
    if (this.#isAwaited && this.mayDraw()) this.emit("ready");
  }

  #probe(prefix: string): void {
    this.#pacer.sent(0, performance.now());
    this.#write(prefix + ASK_STATUS);
  }

  #fence(queries: string, onAnswered: () => void): void {
    this.#fences.push(onAnswered);
    this.#write(queries + ASK_ATTRIBUTES);
  }

  #write(text: string): void {
    this.#options.write(new TextEncoder().encode(text));
  }
}
