import { type Color, fromHex } from "../../image/color.js";
import type { Renderer } from "../../render/renderer.js";
import { defaultGlyphs, type GlyphSet } from "../../terminal/glyph-sets.js";
import type { Terminal } from "../../terminal/terminal.js";
import type { Surface } from "../input/pointer.js";
import type { Overlay, OverlayState } from "../panels/overlay.js";
import type { Playlist } from "../playlist.js";
import type { Pending } from "./frame-loop.js";
import { Painter } from "./painter.js";

/** While a picture is being refined, the terminal is sent it this often. */
const REFINEMENT_SHOWN_MS = 100;

/** Puts the picture and the text over it on a terminal. */
export class Display {
  /** Something has changed since the terminal was last sent a frame. */
  stale = true;
  readonly #terminal: Terminal;
  readonly #painter: Painter;
  #wanted: GlyphSet | undefined;
  #presentedAt = 0;

  constructor(terminal: Terminal, renderer: Renderer, glyphs: GlyphSet | undefined) {
    this.#terminal = terminal;
    this.#painter = new Painter(renderer);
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
  get surface(): Surface {
    const { columns } = this.#terminal;
    const rows = Math.max(1, this.#terminal.rows - 1);
    return { ...this.#terminal.pictureSize(this.glyphs, rows), columns, rows };
  }

  get backdrop(): Color | undefined {
    const { background } = this.#terminal;
    return background === undefined ? undefined : fromHex(background);
  }

  nextGlyphs(): GlyphSet {
    const { glyphSets } = this.#terminal;
    this.#wanted = glyphSets[(glyphSets.indexOf(this.glyphs) + 1) % glyphSets.length];
    return this.#wanted;
  }

  /** Real pixels are not preceded by a flash of half-blocks while the terminal is asked whether it has them. */
  mayDraw(): boolean {
    return (this.#terminal.detected || !this.lacking) && this.#terminal.mayDraw();
  }

  /** Has the next frame painted afresh, though its shot is the same. */
  invalidate(): void {
    this.#painter.invalidate();
  }

  /** With `mustWait`, the last picture stays up. */
  paint({ subject, failure, progress }: Playlist, mustWait: boolean): void {
    const painter = this.#painter;
    painter.fit(this.surface, this.backdrop);
    if (subject && !mustWait) {
      if (painter.paint(subject.shot)) this.stale = true;
      return;
    }
    painter.forget();
    // The last scene's picture stays up through a quick load, which would otherwise be a flash of nothing.
    if (!subject && (failure || progress !== undefined)) painter.picture.pixels.fill(0);
  }

  present(overlay: Overlay | undefined, state: Omit<OverlayState, "surface" | "rows">): Pending {
    const { surface, glyphs } = this;
    const { picture, finished } = this.#painter;
    const { subject } = state.playlist;
    const pending = (): Pending => (subject?.moving ? "motion" : finished ? "nothing" : "refinement");
    const now = performance.now();
    if (!this.stale && pending() !== "nothing" && now - this.#presentedAt < REFINEMENT_SHOWN_MS) return pending();
    const cells = overlay?.draw({ ...state, surface, rows: this.#terminal.rows });
    subject?.standAside(roomFor(overlay?.coveredColumns ?? 0, surface));
    this.#terminal.present({ glyphs, picture, overlay: cells, moving: pending() !== "nothing" });
    this.#presentedAt = now;
    this.stale = false;
    return pending();
  }
}

/** How far left a fitted model must go to clear a panel on the right, short of leaving the window. */
function roomFor(panelColumns: number, { width, height, pixelAspect = 1, columns }: Surface): number {
  const sides = Math.max(1, (width * pixelAspect) / height);
  const margin = (sides - 1) / 2;
  return Math.max(0, Math.min(margin, (sides * panelColumns) / columns - margin));
}
