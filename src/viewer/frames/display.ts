import { type Color, fromHex } from "../../image/color.js";
import { type GlyphChoice, type GlyphSet, glyphsFor, isPixelProtocol } from "../../terminal/glyph-sets.js";
import type { Terminal, TerminalFrame } from "../../terminal/terminal.js";
import type { CellViewport, ScreenFormat } from "./cell-viewport.js";
import type { SharpSize } from "./sharpening.js";

/** Puts a picture and the text over it on a terminal, in the glyphs that the user chose or else in those it has. */
export class Display implements ScreenFormat {
  readonly #terminal: Terminal;
  readonly #mostSharpeningMs: number | undefined;
  choice: GlyphChoice;

  constructor(terminal: Terminal, choice: GlyphChoice = "auto", mostSharpeningMs?: number) {
    this.#terminal = terminal;
    this.choice = choice;
    this.#mostSharpeningMs = mostSharpeningMs;
  }

  /** Why a choice cannot be shown, as far as the terminal has said. */
  obstacleTo(choice: GlyphChoice): string | undefined {
    return choice === "auto" ? undefined : this.#terminal.traits.obstacleTo(choice);
  }

  get glyphs(): GlyphSet {
    return glyphsFor(this.obstacleTo(this.choice) ? "auto" : this.choice, this.#terminal.traits.depth);
  }

  /** An image on the last row would scroll the screen, so there must be a status line. */
  get sharpSize(): SharpSize | undefined {
    const size =
      this.choice === "auto" && this.hasStatusRow && this.#terminal.sharpSize(this.#terminal.traits.rows - 1);
    return size ? { width: size.width, height: size.height, mostMs: this.#mostSharpeningMs } : undefined;
  }

  /** The last row is the status line's, unless it is the only one. */
  get viewport(): CellViewport {
    const { columns } = this.#terminal.traits;
    const rows = Math.max(1, this.#terminal.traits.rows - 1);
    const { width, height, pixelAspect } = this.#terminal.traits.pictureSize(this.glyphs, rows);
    return { width, height, pixelAspect, columns, rows };
  }

  get hasStatusRow(): boolean {
    return this.#terminal.traits.rows > 1;
  }

  get backdrop(): Color | undefined {
    const { background } = this.#terminal.traits;
    return background === undefined ? undefined : fromHex(background);
  }

  /** The choice after this one, among those that the terminal has. The better ones come first. */
  get nextChoice(): GlyphChoice {
    const { glyphSets } = this.#terminal.traits;
    // Without pixels, `auto` is one of the others.
    const choices: GlyphChoice[] = glyphSets.some(isPixelProtocol) ? ["auto", ...glyphSets] : glyphSets;
    const at = choices.indexOf(choices.includes(this.choice) ? this.choice : this.glyphs);
    return choices[(at + 1) % choices.length];
  }

  /** Real pixels are not preceded by a flash of half-blocks while the terminal is asked whether it has them. */
  mayDraw(): boolean {
    return (this.#terminal.detected || !this.obstacleTo(this.choice)) && this.#terminal.mayDraw();
  }

  repaint(): void {
    this.#terminal.repaint();
  }

  /** A picture is dropped if the window has changed while it was being drawn, since another is then on its way. */
  present(frame: Omit<TerminalFrame, "glyphs">): void {
    const { width, height } = this.viewport;
    if (frame.picture?.width !== width || frame.picture.height !== height) return;
    const size = frame.sharp && this.sharpSize;
    const fits = size?.width === frame.sharp?.picture.width && size?.height === frame.sharp?.picture.height;
    this.#terminal.present(Object.assign({ glyphs: this.glyphs }, frame, fits ? undefined : { sharp: undefined }));
  }
}
