import { EventEmitter } from "node:events";
import type { Framebuffer, SharpPicture } from "../image/framebuffer.js";
import type { Broadcast, Reception } from "./broadcast.js";
import { ASK_SIZES, isAttributesReply, PLAIN_QUERIES, STRING_QUERIES } from "./capabilities.js";
import type { CellGrid } from "./cells.js";
import { type GlyphSet, isPixelProtocol, type PictureSize } from "./glyph-sets.js";
import { InputSplitter, type MouseReport } from "./input.js";
import { Link } from "./link.js";
import { ASK_STATUS, LEAST_TOLERANCE, STATUS_REPLY } from "./pacer.js";
import type { SharpSender } from "./pixels/sharp-sender.js";
import { TextScreen } from "./screen.js";
import { SharedBudget } from "./shared-budget.js";
import { Traits, type TraitsOptions } from "./traits.js";

export interface TerminalOptions extends TraitsOptions {
  readonly write: (bytes: Uint8Array) => void;
}

export interface TerminalFrame {
  readonly glyphs: GlyphSet;
  /** Of `pictureSize`. It fills the window from the top. */
  readonly picture?: Framebuffer;
  /** The same picture at `sharpSize`. Over the next few frames it takes the place of the cells. */
  readonly sharp?: SharpPicture;
  /** Text over the picture, in a grid of the window's size. */
  readonly overlay?: CellGrid;
  /** A moving frame may be a little off in colour, so follow the last of them with a still one. */
  readonly moving: boolean;
}

interface TerminalEvents {
  /** One whole key, as its character or escape sequence. */
  key: [sequence: string];
  mouse: [report: MouseReport];
  /** The size, the colours or what the terminal can do has changed, or the screen is lost or not yet exact: draw again. */
  change: [];
  /** A frame may be drawn, after `mayDraw` said no. */
  ready: [];
}

// The alternate screen, no cursor, no wrapping at the right edge, clicks and drags as SGR reports, and marked pastes.
const ENTER = "\x1b[?1049h\x1b[?25l\x1b[?7l\x1b[?1002h\x1b[?1006h\x1b[?2004h";
// The picture is erased first, for terminals with no alternate screen, such as GNU screen by default.
export const LEAVE = "\x1b[?2004l\x1b[?1002l\x1b[?1006l\x1b[?7h\x1b[0m\x1b[H\x1b[J\x1b[?1049l\x1b[?25h";

// In milliseconds.
const DETECTION_WAIT = 2000;
const LEAVE_WAIT = { answering: 2000, silent: 300 };

/** The budget of a moving image until the link has been measured. A whole one could block a slow link for seconds. */
const FIRST_IMAGE_BYTES = 32_000;

/** A full-screen session with a terminal, over any stream of bytes. It runs no timer while nothing is drawn. */
export class Terminal extends EventEmitter<TerminalEvents> {
  /** Whether the terminal has said all that it can do, or has had its time to. A `change` follows. */
  detected = false;

  /** Its size, and what it can show. */
  readonly traits: Traits;
  readonly #screen = new TextScreen();
  readonly #link: Link;
  #sharpSender: SharpSender | undefined;
  #loadingPixels: Promise<void> | undefined;
  readonly #sharedBudget = new SharedBudget();
  readonly #input = new InputSplitter({
    key: (sequence) => this.#link.isOpen && this.emit("key", sequence),
    mouse: (report) => this.#link.isOpen && this.emit("mouse", report),
    reply: (sequence) => this.#onReply(sequence),
    expectsReply: () => this.#link.expectsReply,
  });
  /** What the screen shows, if its last frame came from a broadcast. */
  #relayed: CellGrid | undefined;
  #detectionTimer: NodeJS.Timeout | undefined;

  constructor(options: TerminalOptions) {
    super();
    this.traits = new Traits(options);
    this.#link = new Link(options.write, () => this.emit("ready"));
  }

  /** Loads the code for real pixels, as the first frame that wants some does. A `change` follows. */
  loadPixels(): Promise<void> {
    this.#loadingPixels ??= import("./pixels/index.js").then(({ newLayer, SharpSender }) => {
      this.#screen.newLayer = newLayer;
      this.#sharpSender = new SharpSender(this.#link, () => this.emit("change"));
      this.emit("change");
    });
    return this.#loadingPixels;
  }

  /** The top rows in the screen's own pixels, if a picture at rest can be sent in those. Asking may have the link timed. */
  sharpSize(rows: number): PictureSize | undefined {
    const style = this.detected ? this.traits.sharpStyle : undefined;
    if (style) void this.loadPixels();
    return style && this.#sharpSender?.isWanted(style) ? this.traits.pictureSize(style.protocol, rows) : undefined;
  }

  /** Takes over the screen and asks what the terminal can do. Its input must already be raw. */
  enter(): void {
    if (this.#link.isOpen) return;
    this.#link.open(ENTER);
    const detect = (): void => {
      clearTimeout(this.#detectionTimer);
      this.detected = true;
      this.emit("change");
    };
    this.#detectionTimer = setTimeout(detect, DETECTION_WAIT).unref();
    this.#link.ask(PLAIN_QUERIES, () => this.#askFurther(detect));
    this.#invalidate();
    this.emit("change");
  }

  /**
   * Restores the screen at once. Keep the input raw and flowing until this resolves: by then the replies that were on
   * their way have come, and cannot land on the shell's prompt. `enter` may follow.
   */
  async leave(): Promise<void> {
    if (!this.#link.isOpen) return;
    const wait = this.#link.pacer.hasAnswered ? LEAVE_WAIT.answering : LEAVE_WAIT.silent;
    this.abandon();
    await new Promise<void>((resolve) => {
      const timer = setTimeout(resolve, wait);
      this.#link.drain(() => {
        clearTimeout(timer);
        resolve();
      });
    });
    this.#input.reset();
  }

  /** Restores the screen and waits for nothing: for when the process is about to die or the terminal has gone. */
  abandon(): void {
    if (!this.#link.isOpen) return;
    this.#link.close();
    clearTimeout(this.#detectionTimer);
    this.#sharpSender?.stop();
    this.#input.reset();
    this.#link.send(this.#screen.removal + LEAVE);
  }

  /** Takes what the terminal sends. */
  feed(bytes: Uint8Array): void {
    this.#input.feed(bytes);
  }

  resize(columns: number, rows: number): void {
    this.traits.resize(columns, rows);
    // The window may have changed because the font did.
    if (this.#link.isOpen && this.#link.pacer.hasAnswered && !this.#link.isBlocked) this.#link.send(ASK_SIZES);
    this.repaint();
  }

  /** Has the whole screen drawn again, for when something else has written on it. */
  repaint(): void {
    void this.traits.askTmuxAgain().then((isNews) => isNews && this.emit("change"));
    this.#invalidate();
    this.emit("change");
  }

  /** Holds back frames while the stream behind `write` is full. */
  setBlocked(isBlocked: boolean): void {
    this.#link.isBlocked = isBlocked;
  }

  /** Ask before rendering. After a no, `ready` is emitted as soon as the answer is yes. */
  mayDraw(): boolean {
    return this.#link.hasRoom();
  }

  /** Sends what has changed, in one write, and returns how many bytes that took. */
  present({ glyphs, picture, sharp, overlay, moving }: TerminalFrame): number {
    if (!this.#link.isOpen) return 0;
    if (isPixelProtocol(glyphs) && !this.#screen.newLayer) {
      void this.loadPixels();
      return 0;
    }
    if (this.#relayed) this.#invalidate();
    const { screen, imageRoute: route } = this.traits;
    const { pacer } = this.#link;
    const tolerance = !moving ? 0 : isPixelProtocol(glyphs) ? pacer.tolerance : LEAST_TOLERANCE;
    const isBlind = isPixelProtocol(glyphs) && pacer.bytesPerSecond === undefined;
    const budget = isBlind ? FIRST_IMAGE_BYTES : pacer.budget(performance.now());
    const frame = Object.assign(screen, { glyphs, picture, overlay, tolerance, budget });
    const session = { route, sharp: this.#sharpSender?.layerFor(sharp, sharp && this.traits.sharpStyle) };
    const bytes = this.#screen.update(frame, ASK_STATUS, session);
    if (bytes.length > 0) this.#link.sendFrame(bytes);
    this.#sharpSender?.sent();
    if (!moving && !this.#screen.isExact) this.emit("change");
    return bytes.length;
  }

  /** Like `present`, for the latest frame of a broadcast to windows of this size. */
  relay(broadcast: Broadcast, glyphs: Reception["glyphs"]): void {
    if (!this.#link.isOpen) return;
    const { depth, hasVgaColors, background } = this.traits;
    const budget = this.#sharedBudget.next(this.#link.pacer);
    const update = broadcast.update({ glyphs, depth, hasVgaColors, background, budget }, this.#relayed);
    if (!update) return;
    if (!this.#relayed && this.#screen.removal) this.#link.send(this.#screen.removal);
    this.#relayed = update.shown;
    if (update.bytes.length > 0) this.#link.sendSharedFrame(update.bytes, Number.isFinite(budget));
  }

  /** Makes the next frame a whole one. */
  #invalidate(): void {
    this.#screen.invalidate();
    this.#relayed = undefined;
  }

  /** The second round of questions, which depends on what kind of terminal the first has found. */
  #askFurther(answered: () => void): void {
    if (!this.#link.isOpen) return;
    if (!this.traits.takesStringQueries) return void this.traits.askHost().then(answered);
    this.#link.ask(STRING_QUERIES, () => {
      // Some unknown terminal may have printed them after all.
      this.#invalidate();
      if (this.#link.isOpen) this.traits.askAboutFiles(this.#link);
      answered();
    });
  }

  #onReply(reply: string): void {
    if (reply === STATUS_REPLY) {
      this.#link.onStatusReply();
      return;
    }
    const isNews = this.traits.learn(reply);
    if (isAttributesReply(reply)) this.#link.onAttributesReply();
    if (isNews && this.#link.isOpen) this.emit("change");
  }
}
