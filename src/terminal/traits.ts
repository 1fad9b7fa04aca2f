import { Memo } from "../memo/memo.js";
import {
  type Capabilities,
  cellSizeOf,
  FILE_QUERY_ID,
  isKnownToHave,
  readCapabilities,
  takesStringQueries,
} from "./capabilities.js";
import { type ColorDepth, colorDepthOf, demandedColorDepth, type EnvironmentVariables } from "./color-depth.js";
import type { PictureSize } from "./glyph-sets.js";
import {
  type CellSize,
  type GlyphSet,
  isPixelProtocol,
  PIXEL_PROTOCOLS,
  type PixelProtocol,
  pictureSize,
  USUAL_CELL,
} from "./glyph-sets.js";
import type { Link } from "./link.js";
import { kittyFile } from "./pixels/kitty.js";
import type { ImageStyle } from "./pixels/protocols.js";

export interface TraitsOptions {
  readonly columns: number;
  readonly rows: number;
  readonly environment: EnvironmentVariables;
  /** By default it comes from the environment, and rises to truecolor if the terminal says that it has it. */
  readonly depth?: ColorDepth;
  /** The most pixels that an image may have. */
  readonly maxPixels?: number;
  /** It resolves to nothing if tmux cannot be asked. */
  readonly askTmux?: () => Promise<OuterTerminal | undefined>;
  readonly isMoshOld?: () => Promise<boolean>;
  /** Temporary files, for a terminal that is on this machine. `clear` deletes those that it has not read. */
  readonly files?: { readonly write: NonNullable<ImageStyle["writeFile"]>; clear(): void };
}

/** The terminal that tmux is shown in. */
export interface OuterTerminal {
  readonly name: string;
  /** Of size 0 if tmux does not know it. */
  readonly cell: CellSize;
  readonly sixel: boolean;
  /** Whether tmux hands on the sequences that are marked for it. */
  readonly passesOn: boolean;
  readonly isRemote: boolean;
}

/** A picture for a window larger than a 5K screen would take too much memory to be drawn unasked. */
const MOST_SHARP_PIXELS = 5120 * 2880;
/** With fewer, a sixel image would show bands of colour that the cells do not. */
const LEAST_SHARP_COLORS = 255;
/** At this level zlib makes a quarter fewer bytes than at its quickest, in under twice the time. */
const SHARP_LEVEL = 4;
/** How many rows or columns kitty's placeholders can number. */
const MOST_PLACEHOLDERS = 297;

/** What a terminal can show: first by its environment, and then by its replies as they come. */
export class Traits {
  columns: number;
  rows: number;
  readonly hasVgaColors: boolean;
  readonly #options: TraitsOptions;
  /** The environment is slow to read, and each frame asks for what follows from it. */
  readonly #depth = new Memo<ColorDepth>();
  readonly #wantedDepth: ColorDepth;
  #reported: Capabilities = {};
  #outer: OuterTerminal | undefined;
  #isAskingTmux = false;

  constructor(options: TraitsOptions) {
    this.#options = options;
    this.columns = options.columns;
    this.rows = options.rows;
    this.hasVgaColors = /^(screen\.)?linux/.test(options.environment.TERM ?? "");
    this.#wantedDepth = options.depth ?? demandedColorDepth(options.environment, true) ?? "truecolor";
  }

  get depth(): ColorDepth {
    const { truecolor } = this.#reported;
    return this.#options.depth ?? this.#depth.of([truecolor], () => colorDepthOf(this.#options.environment, truecolor));
  }

  get background(): number | undefined {
    return this.#reported.background;
  }

  /** What a `Screen` is told of the terminal with each frame. */
  get screen() {
    const { columns, rows, depth, hasVgaColors, background, cell } = this;
    return { columns, rows, depth, hasVgaColors, background, cell, sixelColors: this.#reported.sixelColors };
  }

  get cell(): CellSize {
    return this.#reportedCell ?? USUAL_CELL;
  }

  /** The framebuffer that fills the top rows of the window. */
  pictureSize(glyphs: GlyphSet, rows = this.rows): PictureSize {
    return pictureSize(glyphs, this.columns, rows, this.cell);
  }

  get takesStringQueries(): boolean {
    return takesStringQueries(this.#options.environment, this.#reported);
  }

  /** Those that are sure to show, the better ones first. */
  get glyphSets(): GlyphSet[] {
    const protocols = PIXEL_PROTOCOLS.filter((protocol) => this.#isSureOf(protocol));
    const others = ["sextant", "quadrant", "braille", "ascii"] as const;
    // Few fonts have octants, so they come early only where the terminal draws them itself.
    const hasOctants = isKnownToHave("octants", (this.#outer ?? this.#reported).name);
    return [...protocols, ...(hasOctants ? ["octant" as const, ...others] : [...others, "octant" as const]), "half"];
  }

  /** How a picture at rest can be shown in the screen's own pixels. */
  get sharpStyle(): ImageStyle | undefined {
    const { columns, rows, cell, background, sixelColors } = this.screen;
    // Images have colours of their own, so only the user's wish for fewer rules them out.
    if (this.#wantedDepth !== "truecolor") return undefined;
    // The speed of a link beyond tmux cannot be measured.
    if (this.#outer?.isRemote) return undefined;
    if (columns * cell.width * rows * cell.height > MOST_SHARP_PIXELS) return undefined;
    // tmux drops a whole sixel image when text is written on any of its rows.
    const hasGoodSixels = !this.#isTmux && (sixelColors ?? Infinity) >= LEAST_SHARP_COLORS;
    const protocol = PIXEL_PROTOCOLS.find((each) => this.#isSureOf(each) && (each !== "sixel" || hasGoodSixels));
    return protocol && { protocol, cell, background, sixelColors, level: SHARP_LEVEL, usesPlaceholders: this.#isTmux };
  }

  get imageRoute(): Pick<ImageStyle, "usesPlaceholders" | "writeFile"> {
    const writeFile = this.#reported.readsFiles ? this.#options.files?.write : undefined;
    return { usesPlaceholders: this.#isTmux, writeFile };
  }

  /** Why a set cannot be shown. There is no reason for one that the terminal claims, though that cannot be checked. */
  obstacleTo(glyphs: GlyphSet): string | undefined {
    if (!isPixelProtocol(glyphs)) return undefined;
    const { columns, rows, cell } = this;
    const { maxPixels = Infinity } = this.#options;
    const obstacle = this.#isTmux ? this.#obstacleInTmux(glyphs) : this.#obstacleInTerminal(glyphs);
    const fits = columns * cell.width * rows * cell.height <= maxPixels;
    return obstacle ?? (fits ? undefined : `this window is too large for this server's ${glyphs} graphics`);
  }

  /** Finds out what the replies cannot tell. */
  async askHost(): Promise<void> {
    if (this.#isTmux) this.#outer = await this.#options.askTmux?.();
    // mosh names the terminal `xterm` if the one outside it has few colours.
    if (this.#reported.program === "mosh" && /256color/.test(this.#options.environment.TERM ?? "")) {
      const truecolor = !(await this.#options.isMoshOld?.());
      this.#reported = { ...this.#reported, truecolor };
    }
  }

  /** A tmux may have been attached to another terminal. Resolves to whether anything has changed. */
  async askTmuxAgain(): Promise<boolean> {
    const before = this.#outer;
    if (!before || this.#isAskingTmux) return false;
    this.#isAskingTmux = true;
    this.#outer = (await this.#options.askTmux?.()) ?? before;
    this.#isAskingTmux = false;
    return JSON.stringify(this.#outer) !== JSON.stringify(before);
  }

  /** Finds out whether the terminal can read our files, if it has kitty's protocol. */
  askAboutFiles(link: Link): void {
    const [{ files }, pixels] = [this.#options, new Uint32Array(1)];
    const path = this.#reported.kitty && files?.write(new Uint8Array(pixels.buffer));
    if (!path) return;
    link.ask(kittyFile(path, { pixels, width: 1 }, `a=q,i=${FILE_QUERY_ID}`), () => {
      if (!this.#reported.readsFiles) files?.clear();
    });
  }

  /** Returns whether the reply told anything new. */
  learn(reply: string): boolean {
    const before = JSON.stringify(this.#reported);
    this.#reported = { ...this.#reported, ...readCapabilities(reply, this.#reported) };
    return JSON.stringify(this.#reported) !== before;
  }

  resize(columns: number, rows: number): void {
    // Until the terminal gives its new size in pixels, its cells are taken to be as they were.
    const cell = this.#reportedCell;
    const textArea = cell && { width: cell.width * columns, height: cell.height * rows };
    this.#reported = { ...this.#reported, textArea, sixelArea: undefined };
    this.columns = columns;
    this.rows = rows;
  }

  get #reportedCell(): CellSize | undefined {
    const { columns, rows } = this;
    return cellSizeOf(this.#reported, columns, rows) ?? cellSizeOf({ cell: this.#outer?.cell }, columns, rows);
  }

  get #isTmux(): boolean {
    return this.#reported.program === "tmux";
  }

  #isSureOf(protocol: PixelProtocol): boolean {
    if (protocol === "iterm" && !isKnownToHave("iterm", this.#reported.name)) return false;
    return !this.obstacleTo(protocol) && !(this.#isTmux && !this.#outer);
  }

  #obstacleInTerminal(protocol: PixelProtocol): string | undefined {
    const { program, name = "", kitty, sixel, sixelLimit } = this.#reported;
    if (program === "mosh") return `mosh does not pass ${protocol} graphics on`;
    // No query tells of iTerm2's protocol, so a terminal that is not known to lack it is trusted.
    const isClaimed = { kitty, sixel, iterm: program === "other" && !/^(XTerm|kitty|foot|ghostty)/.test(name) }[
      protocol
    ];
    if (!isClaimed) return `this terminal cannot show ${protocol} graphics`;
    // Sixels cannot be lined up with text without the size of a cell.
    if (protocol !== "sixel" || this.#reportedCell) return undefined;
    return sixelLimit && name.startsWith("XTerm")
      ? `xterm hides the cell size that sixels need in a window over its maxGraphicSize of ${sixelLimit.width}x${sixelLimit.height}`
      : "this terminal has sixel graphics but does not tell the size of its cells";
  }

  #obstacleInTmux(protocol: PixelProtocol): string | undefined {
    const outer = this.#outer;
    if (protocol === "sixel") {
      // tmux claims sixels if it was built with them, and draws plus signs instead where the outer terminal has none.
      const reaches = !outer || (outer.sixel && outer.cell.width > 0);
      return reaches ? this.#obstacleInTerminal(protocol) : "this terminal cannot show sixel graphics";
    }
    if (protocol === "iterm" || !outer || !isKnownToHave("placeholders", outer.name)) {
      return `this terminal cannot show ${protocol} graphics through tmux`;
    }
    if (!outer.passesOn) return "tmux passes no kitty graphics on without `set -g allow-passthrough on`";
    const fits = Math.max(this.columns, this.rows) <= MOST_PLACEHOLDERS;
    return fits ? undefined : `kitty graphics in tmux need a pane of at most ${MOST_PLACEHOLDERS} columns`;
  }
}
