import { isLight, toHex } from "../../image/color.js";
import { CHARACTER, DotCanvas, lackingText } from "../../image/font.js";
import { Framebuffer, paste } from "../../image/framebuffer.js";
import { MAX_SIDE } from "../../render/options.js";
import type { Viewport } from "../../scene/camera.js";
import { type CellSize, pixelsPerCell } from "../../terminal/glyph-sets.js";
import { printable, textWidth } from "../../terminal/text.js";
import { BROKEN, labelsAmong } from "../../viewer/text/labels.js";
import { shortened } from "../../viewer/text/spans.js";
import { bestAcross } from "../../viewer/view/panes.js";
import { type ExportJob, PICTURE_BACKGROUND } from "./export.js";
import { THEME } from "./theme.js";

/** One model's place, with its name. A picture is measured in pixels and text in cells. */
const MEASURES = {
  picture: { usual: { width: 320, height: 272 }, least: { width: 36, height: 32 } },
  text: { usual: { width: 20, height: 10 }, least: { width: 6, height: 3 } },
} as const;

/** Letters are as large as leaves room for this many in a name. */
const LEAST_LETTERS = 24;
const INK = { onDark: THEME.foreground, onLight: 0x202028, onAnything: 0x808088, broken: 0xd75f5f };

/** Pictures of many models in a grid, each over its name. */
export class ContactSheet {
  /** The size to draw each model at. */
  readonly tile: Viewport;
  readonly hasRoom: boolean;
  readonly #job: ExportJob;
  readonly #labels: readonly string[];
  readonly #broken = new Set<number>();
  readonly #lacking = new Set<string>();
  readonly #across: number;
  /** The pixels in what the sheet is measured in. */
  readonly #unit: CellSize;
  /** In those units. */
  readonly #place: CellSize;
  /** Pixels in a dot of the font. */
  readonly #scale: number;
  readonly #picture: Framebuffer;

  /** If `isSized`, the sheet has the job's size. Otherwise it grows with the models, though text keeps its width. */
  constructor(names: readonly string[], job: ExportJob, isSized: boolean) {
    const { isText } = job.format;
    const unit = isText ? pixelsPerCell(job.style.glyphs) : { width: 1, height: 1 };
    const { usual, least } = MEASURES[isText ? "text" : "picture"];
    const given = { width: job.viewport.width / unit.width, height: job.viewport.height / unit.height };
    const size = isSized ? given : grownSize(names.length, usual, isText ? given.width : undefined);
    const across = bestAcross(names.length, size.width / usual.width, size.height / usual.height);
    const place = {
      width: Math.floor(size.width / across),
      height: Math.floor(size.height / Math.ceil(names.length / across)),
    };
    const scale = Math.max(1, Math.floor(place.width / ((LEAST_LETTERS + 1) * CHARACTER.width)));
    const letters = (isText ? place.width : Math.floor(place.width / (scale * CHARACTER.width))) - 1;
    const labelOf = labelsAmong(names);
    [this.#job, this.#unit, this.#across, this.#place, this.#scale] = [job, unit, across, place, scale];
    this.#labels = names.map((name) => printable(labelOf(name, letters)).normalize());
    this.hasRoom = place.width >= least.width && place.height >= least.height;
    const [gap, labelHeight] = isText ? [2, 1] : [2 * scale, (CHARACTER.height + 4) * scale];
    this.tile = {
      width: (place.width - gap) * unit.width,
      height: (place.height - labelHeight - (isText ? 0 : gap)) * unit.height,
      pixelAspect: job.viewport.pixelAspect,
    };
    this.#picture = new Framebuffer(size.width * unit.width, size.height * unit.height);
    const background = this.#background;
    if (background)
      new DotCanvas(this.#picture, 1).fill(0, 0, this.#picture.width, this.#picture.height, toHex(background));
  }

  /** A model that could not be drawn has no picture. */
  place(index: number, picture: Framebuffer | undefined): void {
    const [unit, place, scale, { isText }] = [this.#unit, this.#place, this.#scale, this.#job.format];
    const [left, top] = [(index % this.#across) * place.width, Math.floor(index / this.#across) * place.height];
    const margin = isText ? 1 : scale;
    if (picture)
      paste(picture, this.#picture, (left + margin) * unit.width, (top + (isText ? 0 : margin)) * unit.height);
    else this.#broken.add(index);
    if (isText) return;
    const canvas = new DotCanvas(this.#picture, scale, this.#lacking);
    const write = (text: string, y: number, color: number): void => {
      const x = left + (place.width - [...text].length * CHARACTER.width * scale) / 2;
      canvas.write(Math.round(x / scale), Math.round(y / scale), text, color);
    };
    const room = Math.floor(place.width / (scale * CHARACTER.width));
    if (!picture) write(BROKEN.length < room ? BROKEN : "×", top + this.tile.height / 2, INK.broken);
    write(this.#labels[index], top + 2 * margin + this.tile.height, picture ? this.#ink : INK.broken);
  }

  /** Text is written a row of models at a time, with a line of their names after each. */
  async *encode(warn: (message: string) => void): AsyncIterable<Uint8Array | string> {
    const { format, style, fps } = this.#job;
    const encoder = await format.load();
    const encode = (picture: Framebuffer) =>
      encoder({ frames: 1, fps, isTransparent: !this.#background, draw: async () => picture }, style, warn);
    if (this.#lacking.size > 0) warn(lackingText(this.#lacking));
    if (!format.isText) return yield* encode(this.#picture);
    for (let first = 0; first < this.#labels.length; first += this.#across) {
      const strip = new Framebuffer(this.#picture.width, this.tile.height);
      const start = (first / this.#across) * this.#place.height * this.#unit.height * strip.width;
      strip.pixels.set(this.#picture.pixels.subarray(start, start + strip.pixels.length));
      yield* encode(strip);
      const labels = this.#labels.slice(first, first + this.#across).map((label, at) => {
        const text = this.#broken.has(first + at) ? `! ${shortened(label, this.#place.width - 3)}` : label;
        const spare = this.#place.width - textWidth(text);
        return " ".repeat(spare >> 1) + text + " ".repeat(spare - (spare >> 1));
      });
      yield `${labels.join("").trimEnd()}\n`;
    }
  }

  get #background() {
    const { settings, format } = this.#job;
    const background = settings.background ?? (format.isText ? undefined : PICTURE_BACKGROUND);
    return background === "transparent" ? undefined : background;
  }

  get #ink(): number {
    const background = this.#background;
    return !background ? INK.onAnything : isLight(background) ? INK.onLight : INK.onDark;
  }
}

/** Room for every model at the usual size: in a given width, or else as near square as may be, within the limit. */
function grownSize(count: number, usual: CellSize, width: number | undefined): CellSize {
  const across = width ? Math.max(1, Math.floor(width / usual.width)) : Math.ceil(Math.sqrt(count));
  const height = Math.ceil(count / across) * usual.height;
  if (width) return { width, height };
  const shrinking = Math.min(1, MAX_SIDE / (across * usual.width));
  return { width: Math.floor(shrinking * across * usual.width), height: Math.floor(shrinking * height) };
}
