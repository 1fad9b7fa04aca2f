import { checkSettings, wholeNumberFrom } from "../arguments/check.js";
import type { Framebuffer } from "../image/framebuffer.js";
import { CellGrid, EMPTY } from "./cells.js";
import type { ColorDepth } from "./color-depth.js";
import { CellEncoder } from "./encoder.js";
import { type CellSize, isPixelProtocol, USUAL_CELL } from "./glyph-sets.js";
import { pictureToCells } from "./glyphs/index.js";
import { nearestColor } from "./palette.js";
import type { PixelLayer } from "./pixels/layers.js";
import type { ImageStyle } from "./pixels/protocols.js";
import type { SharpLayer } from "./pixels/sharp-layer.js";
import { RateControl } from "./rate-control.js";
import { styleFrom, type TextStyleOptions } from "./style-from.js";

export interface ScreenFrame extends TextStyleOptions {
  readonly columns: number;
  readonly rows: number;
  /** Of `pictureSize`, for all the columns and for any number of rows from the top. */
  readonly picture?: Framebuffer;
  /** Text over the picture, in a grid of the screen's size. */
  readonly overlay?: CellGrid;
  /** Whether the terminal's 16 colours are the Linux console's, rather than xterm's. */
  readonly hasVgaColors?: boolean;
  readonly cell?: CellSize;
  /** How many colours a sixel image may have, where the terminal has said. */
  readonly sixelColors?: number;
  /** How far off, out of 255, a colour may be left to save bytes. */
  readonly tolerance?: number;
  /** About how many bytes the cells may take. Colour and detail are given up to keep to it: see `isExact`. */
  readonly budget?: number;
}

/** What only a live terminal adds to a frame. */
interface Session {
  /** How images reach it. */
  readonly route?: Pick<ImageStyle, "usesPlaceholders" | "writeFile">;
  /** It takes the place of the picture's cells. */
  readonly sharp?: SharpLayer;
}

const SETTINGS = [
  "picture",
  "overlay",
  "columns",
  "rows",
  "glyphs",
  "depth",
  "background",
  "hasVgaColors",
  "cell",
  "sixelColors",
  "tolerance",
  "budget",
] satisfies (keyof ScreenFrame)[];

export const BEGIN_UPDATE = "\x1b[?2026h";
export const END_UPDATE = "\x1b[?2026l";

/** A terminal's whole screen, as it was last sent. */
export class TextScreen {
  /** Real pixels are shown only with this, which is no part of start-up. A `Screen` has it. */
  newLayer: ((style: ImageStyle) => PixelLayer) | undefined;
  readonly #encoder = new CellEncoder();
  readonly #rateControl = new RateControl(this.#encoder);
  #cells = new CellGrid(0, 0);
  #layer: PixelLayer | undefined;
  #sharp: SharpLayer | undefined;
  /** Sums up what the screen's contents depend on: when it changes, they are drawn afresh. */
  #layout = "";
  #isExact = true;

  /** Whether the last frame is shown as it is. One with no tolerance, but over its budget, takes several updates. */
  get isExact(): boolean {
    return this.#isExact;
  }

  /** The bytes that turn the last frame into this one, followed by `suffix`; none if nothing changes. */
  update(frame: ScreenFrame, suffix = "", { route, sharp }: Session = {}): Uint8Array {
    checkSettings(frame, "a screen's frame", SETTINGS);
    const { glyphs, depth, background } = styleFrom(frame);
    const {
      picture,
      overlay,
      cell = USUAL_CELL,
      sixelColors,
      tolerance = 0,
      budget = Number.POSITIVE_INFINITY,
    } = frame;
    const { out } = this.#encoder;
    const [columns, rows] = [wholeNumberFrom(frame.columns, "columns"), wholeNumberFrom(frame.rows, "rows")];
    if (!(budget >= 1)) throw new RangeError(`budget must be at least 1 byte, not ${budget}`);
    out.append(BEGIN_UPDATE);
    const style =
      picture && isPixelProtocol(glyphs) ? { protocol: glyphs, cell, background, sixelColors, ...route } : undefined;
    this.#clearIfChanged({ columns, rows, picture }, style, sharp);
    const cells = this.#cells;
    if (picture && !isPixelProtocol(glyphs))
      pictureToCells(picture, cells, { glyphs, depth, background, hasVgaColors: frame.hasVgaColors });
    else cells.clear();
    if (overlay) cover(cells, overlay, depth);
    this.#isExact = tolerance === 0;
    if (picture && style) {
      this.#layer?.draw({ picture, text: cells, style, tolerance, budget }, this.#encoder);
    } else if (sharp) {
      sharp.draw(cells, overlay ?? new CellGrid(columns, rows), this.#encoder);
    } else if (tolerance > 0) {
      this.#rateControl.encodeMoving(cells, { budget, tolerance, background });
    } else {
      this.#isExact = this.#rateControl.encodeStill(cells, { budget, background });
    }
    if (out.length === BEGIN_UPDATE.length) out.length = 0;
    else out.append(END_UPDATE + suffix);
    return out.take();
  }

  /** Makes the next frame a whole one. */
  invalidate(): void {
    this.#layout = "";
  }

  /** What takes away any image that would outlive the screen's text. */
  get removal(): string {
    return (this.#layer ?? this.#sharp)?.removal ?? "";
  }

  #clearIfChanged({ columns, rows, picture }: ScreenFrame, style?: ImageStyle, sharp?: SharpLayer): void {
    const layout = `${columns}x${rows} ${style && [style.protocol, picture?.width, picture?.height, style.background]}`;
    if (layout !== this.#layout || (sharp !== this.#sharp && this.#sharp?.isShown)) {
      this.#layout = layout;
      this.#encoder.out.append(this.removal);
      this.#encoder.clear(columns, rows);
      this.#cells = new CellGrid(columns, rows);
      this.#layer = style && this.newLayer?.(style);
      sharp?.reset();
    }
    this.#sharp = sharp;
  }
}

/** Writes an overlay's text over the cells of a picture. */
export function cover(cells: CellGrid, overlay: CellGrid, depth: ColorDepth): void {
  if (overlay.columns !== cells.columns || overlay.rows !== cells.rows) {
    throw new RangeError(
      `an overlay of ${overlay.columns}x${overlay.rows} on a screen of ${cells.columns}x${cells.rows}`,
    );
  }
  const { glyphs, foregrounds, backgrounds } = overlay;
  for (let index = 0; index < glyphs.length; index++) {
    if (glyphs[index] === EMPTY) continue;
    cells.set(index, glyphs[index], nearestColor(foregrounds[index], depth), nearestColor(backgrounds[index], depth));
  }
}
