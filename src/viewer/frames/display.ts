import { type Color, fromHex } from "../../image/color.js";
import { defaultGlyphs, type GlyphSet } from "../../terminal/glyph-sets.js";
import type { Frame, Terminal } from "../../terminal/terminal.js";
import type { CellViewport, ScreenFormat } from "./cell-viewport.js";

/** Puts a picture and the text over it on a terminal, in the glyphs that the user chose or else in those it has. */
export class Display implements ScreenFormat {
  readonly #terminal: Terminal;
  #wanted: GlyphSet | undefined;

  constructor(terminal: Terminal, glyphs: GlyphSet | undefined) {
    this.#terminal = terminal;
    this.#wanted = glyphs;
  }

  /** The set that was asked for, if the terminal has not said that it has it. */
  get lacking(): GlyphSet | undefined {
    return this.#wanted && !this.#terminal.mayShow(this.#wanted) ? this.#wanted : undefined;
  }

  get glyphs(): GlyphSet {
    return this.#wanted && !this.lacking ? this.#wanted : defaultGlyphs(this.#terminal.depth);
  }

  /** The last row is the status line's, unless it is the only one. */
  get viewport(): CellViewport {
    const { columns } = this.#terminal;
    const rows = Math.max(1, this.#terminal.rows - 1);
    return { ...this.#terminal.pictureSize(this.glyphs, rows), columns, rows };
  }

  get hasStatusRow(): boolean {
    return this.#terminal.rows > 1;
  }

  get backdrop(): Color | undefined {
    const { background } = this.#terminal;
    return background === undefined ? undefined : fromHex(background);
  }

  set glyphs(wanted: GlyphSet) {
    this.#wanted = wanted;
  }

  /** Those that the terminal has. */
  get glyphSets(): readonly GlyphSet[] {
    return this.#terminal.glyphSets;
  }

  /** Real pixels are not preceded by a flash of half-blocks while the terminal is asked whether it has them. */
  mayDraw(): boolean {
    return (this.#terminal.detected || !this.lacking) && this.#terminal.mayDraw();
  }

  repaint(): void {
    this.#terminal.repaint();
  }

  /** A picture is dropped if the window has changed while it was being drawn, since another is then on its way. */
  present(frame: Omit<Frame, "glyphs">): void {
    const { width, height } = this.viewport;
    if (frame.picture?.width !== width || frame.picture.height !== height) return;
    this.#terminal.present({ ...frame, glyphs: this.glyphs });
  }
}
