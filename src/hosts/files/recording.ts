// The frames that a viewer has shown, kept to be written as a GIF or a cast.

import { setImmediate as nextTurn } from "node:timers/promises";
import { deflateRawSync, inflateRawSync } from "node:zlib";
import { CHARACTER, DotCanvas } from "../../image/font.js";
import { Framebuffer, paste, resized } from "../../image/framebuffer.js";
import { CellGrid } from "../../terminal/cells.js";
import { pixelsPerCell } from "../../terminal/glyph-sets.js";
import { opaquePixel, removeAlpha } from "../../terminal/pixels/protocols.js";
import type { ExportClip } from "../export/clip.js";
import { drawCells } from "../export/lettering.js";

const FPS = 25;
/** The last frame is held for at least this long, so that a loop does not rush back to its start. */
const LAST_SECONDS = 0.5;
/** Half an hour of a spinning model in a large window. */
const MAX_BYTES = 512e6;

interface KeptFrame {
  /** In frames from the start. */
  readonly start: number;
  readonly columns: number;
  readonly rows: number;
  /** The picture's size, in pixels and in rows of cells. */
  readonly picture: { readonly width: number; readonly height: number; readonly rows: number };
  /** The pixels, and the three planes of the text's cells. */
  readonly packed: readonly Buffer[];
}

export class Recording {
  readonly #startedAt = performance.now();
  readonly #frames: KeptFrame[] = [];
  #bytes = 0;

  get isFull(): boolean {
    return this.#bytes > MAX_BYTES;
  }

  get seconds(): number {
    return (performance.now() - this.#startedAt) / 1000;
  }

  add(shown: Framebuffer, text: CellGrid): void {
    const [{ columns, rows }, start] = [text, this.#frames.length > 0 ? Math.round(this.seconds * FPS) : 0];
    const pictureRows = Math.max(1, rows - 1);
    const picture = resized(
      shown,
      Math.min(shown.width, columns * CHARACTER.width),
      Math.min(shown.height, pictureRows * CHARACTER.height),
    );
    const planes = [picture.pixels, text.glyphs, text.foregrounds, text.backgrounds];
    const packed = planes.map((plane) => deflateRawSync(plane, { level: 1 }));
    if (this.#frames.at(-1)?.start === start) this.#frames.pop();
    else this.#bytes += packed.reduce((sum, { length }) => sum + length, 0);
    this.#frames.push({
      start,
      columns,
      rows,
      packed,
      picture: { width: picture.width, height: picture.height, rows: pictureRows },
    });
  }

  /** What has been recorded until now, as large as the window ever was. With `paper`, its text is drawn into the pictures. */
  clip(paper?: { readonly background: number; readonly lacking: Set<string> }): ExportClip {
    const frames = this.#frames;
    const cell = paper ? CHARACTER : pixelsPerCell("half");
    const columns = frames.reduce((most, frame) => Math.max(most, frame.columns), 1);
    const rows = frames.reduce((most, frame) => Math.max(most, frame.rows), 1);
    const end = Math.max(this.seconds, (frames.at(-1)?.start ?? 0) / FPS + LAST_SECONDS);
    const draw = async (index: number): Promise<Framebuffer> => {
      await nextTurn();
      const { picture, packed, columns: across } = frames[index];
      const [kept, whole] = [
        new Framebuffer(picture.width, picture.height),
        new Framebuffer(columns * cell.width, rows * cell.height),
      ];
      kept.data.set(inflateRawSync(packed[0]));
      paste(resized(kept, across * cell.width, picture.rows * cell.height), whole, 0, 0);
      if (!paper) return whole;
      const [{ background, lacking }, cells] = [paper, new CellGrid(columns, rows)];
      removeAlpha(whole.pixels, background, opaquePixel(background));
      copyText(frames[index], cells);
      drawCells(cells, new DotCanvas(whole, 1, lacking), background);
      return whole;
    };
    return {
      ...{ frames: frames.length, fps: FPS, isTransparent: !paper, draw },
      startOf: (index) => (index < frames.length ? frames[index].start / FPS : end),
      writeText: (index, cells) => copyText(frames[index], cells),
    };
  }
}

function copyText({ packed, columns, rows }: KeptFrame, cells: CellGrid): void {
  for (const [at, plane] of [cells.glyphs, cells.foregrounds, cells.backgrounds].entries()) {
    const values = new Int32Array(Uint8Array.from(inflateRawSync(packed[at + 1])).buffer);
    for (let row = 0; row < rows; row++)
      plane.set(values.subarray(row * columns, (row + 1) * columns), row * cells.columns);
  }
}
