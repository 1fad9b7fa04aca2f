import { type Capabilities, cellSizeOf, readCapabilities, takesStringQueries } from "./capabilities.js";
import { type ColorDepth, colorDepthOf, type EnvironmentVariables } from "./color-depth.js";
import { type CellSize, GLYPH_SETS, type GlyphSet, isPixelProtocol, USUAL_CELL } from "./glyph-sets.js";

export interface TraitsOptions {
  readonly columns: number;
  readonly rows: number;
  readonly environment: EnvironmentVariables;
  /** By default it comes from the environment, and rises to truecolor if the terminal says that it has it. */
  readonly depth?: ColorDepth;
  /** The most pixels that kitty or sixel may be asked to show. */
  readonly maxPixels?: number;
  /** Whether the terminal outside tmux shows sixels; undefined if that cannot be found out. */
  readonly askTmux?: () => Promise<boolean | undefined>;
}

/** What a terminal can show: first by its environment, and then by its replies as they come. */
export class Traits {
  columns: number;
  rows: number;
  readonly #options: TraitsOptions;
  #reported: Capabilities = {};
  #tmuxShowsSixel: boolean | undefined;

  constructor(options: TraitsOptions) {
    this.#options = options;
    this.columns = options.columns;
    this.rows = options.rows;
  }

  get depth(): ColorDepth {
    return this.#options.depth ?? colorDepthOf(this.#options.environment, this.#reported.truecolor);
  }

  get hasVgaColors(): boolean {
    return /^(screen\.)?linux/.test(this.#options.environment.TERM ?? "");
  }

  get background(): number | undefined {
    return this.#reported.background;
  }

  get sixelColors(): number | undefined {
    return this.#reported.sixelColors;
  }

  get cell(): CellSize {
    return this.#reportedCell ?? USUAL_CELL;
  }

  get takesStringQueries(): boolean {
    return takesStringQueries(this.#options.environment, this.#reported);
  }

  /** Those that are sure to show. */
  get glyphSets(): GlyphSet[] {
    const isInDoubt = this.#reported.program === "tmux" && this.#tmuxShowsSixel === undefined;
    return GLYPH_SETS.filter((glyphs) => this.mayShow(glyphs) && !(glyphs === "sixel" && isInDoubt));
  }

  mayShow(glyphs: GlyphSet): boolean {
    if (!isPixelProtocol(glyphs)) return true;
    const { columns, rows, cell } = this;
    const fits = columns * cell.width * rows * cell.height <= (this.#options.maxPixels ?? Number.POSITIVE_INFINITY);
    // Sixels cannot be lined up with text without the size of a cell.
    const sixel = this.#reported.sixel && this.#reportedCell && this.#tmuxShowsSixel !== false;
    return fits && Boolean(glyphs === "kitty" ? this.#reported.kitty : sixel);
  }

  /** tmux claims sixels if it was built with them, and draws plus signs instead where the outer terminal has none. */
  async checkTmux(): Promise<void> {
    if (this.#reported.program === "tmux" && this.#reported.sixel)
      this.#tmuxShowsSixel = await this.#options.askTmux?.();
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
    return cellSizeOf(this.#reported, this.columns, this.rows);
  }
}
