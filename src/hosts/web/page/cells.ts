// Draws a terminal's cells on a canvas.

import { HALVES, OCTANTS, QUADRANTS, SEXTANTS } from "../../../terminal/glyphs/blocks.js";
import { THEME } from "../../export/theme.js";
import type { Window } from "../../ssh/messages.js";

export interface Ink {
  foreground: number;
  background: number;
  isBold: boolean;
  isInverse: boolean;
}

/** By code point: how a block character divides its cell, and which pieces it fills. Fonts leave gaps, or lack them. */
const BLOCKS = new Map(
  (
    [
      [2, 4, OCTANTS],
      [2, 3, SEXTANTS],
      [2, 2, QUADRANTS],
      [1, 2, HALVES],
    ] as const
  ).flatMap(([across, down, codePoints]) =>
    codePoints.map((codePoint, mask) => [codePoint, { across, down, mask }] as const),
  ),
);

const css = (color: number): string => `#${color.toString(16).padStart(6, "0")}`;

export class CellCanvas {
  cell = { width: 1, height: 1 };
  columns = 1;
  rows = 1;
  readonly #context: CanvasRenderingContext2D;

  constructor(readonly element: HTMLCanvasElement) {
    this.#context = element.getContext("2d", { alpha: false }) as CanvasRenderingContext2D;
  }

  resize({ columns, rows }: Window, cellWidth: number): void {
    [this.columns, this.rows, this.cell] = [columns, rows, { width: cellWidth, height: 2 * cellWidth }];
    Object.assign(this.element, { width: columns * this.cell.width, height: rows * this.cell.height });
    this.fill(0, 0, columns, rows, THEME.background);
  }

  /** The place and the size are in cells. */
  fill(column: number, row: number, across: number, down: number, color: number): void {
    const { width, height } = this.cell;
    this.#context.fillStyle = css(color);
    this.#context.fillRect(column * width, row * height, across * width, down * height);
  }

  /** Text only ever goes through `fillText`, so it cannot become markup. */
  write(column: number, row: number, codePoint: number, cells: number, ink: Ink): void {
    const [paper, color] = ink.isInverse ? [ink.foreground, ink.background] : [ink.background, ink.foreground];
    this.fill(column, row, cells, 1, paper);
    const block = BLOCKS.get(codePoint);
    if (block) {
      const { across, down, mask } = block;
      for (let piece = 0; mask >> piece; piece++) {
        const [x, y] = [(piece % across) / across, Math.floor(piece / across) / down];
        if ((mask >> piece) & 1) this.fill(column + x, row + y, 1 / across, 1 / down, color);
      }
      return;
    }
    const [context, { width, height }] = [this.#context, this.cell];
    // Clipped, or the edges of a letter would stay behind in the cells beside it.
    context.save();
    context.beginPath();
    context.rect(column * width, row * height, cells * width, height);
    context.clip();
    context.font = `${ink.isBold ? "bold " : ""}${width / 0.6}px ui-monospace, Menlo, Consolas, "DejaVu Sans Mono", monospace`;
    context.fillStyle = css(color);
    context.textAlign = "center";
    context.fillText(String.fromCodePoint(codePoint), (column + cells / 2) * width, (row + 0.78) * height);
    context.restore();
  }

  showImage(image: ImageBitmap, column: number, row: number, across: number, down: number): void {
    const { width, height } = this.cell;
    this.#context.drawImage(image, column * width, row * height, across * width, down * height);
  }
}
