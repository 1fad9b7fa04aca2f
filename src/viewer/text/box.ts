import type { CellGrid } from "../../terminal/cells.js";
import type { Line } from "./spans.js";

/** A box of text, before it is laid out. */
export interface PanelSpec {
  readonly lines: readonly Line[];
  readonly width: number;
  /** Lines are wrapped to the width, and those past this height go onto further pages. */
  readonly maxHeight: number;
  readonly page?: number;
  /** A panel with a title has a border. The title is shortened to fit it. */
  readonly title?: string;
}

export interface PanelLayout {
  readonly cells: CellGrid;
  readonly pages: number;
  /** A box with a title goes without its border if there is no room for one. */
  readonly framed: boolean;
  /** Which of the box's lines each row inside the border shows. Undefined for a blank row. */
  readonly lineOfRow: readonly (number | undefined)[];
}

/** A box as it was drawn, with its corner in the window's cells. */
export interface PlacedPanel extends PanelLayout {
  readonly left: number;
  readonly top: number;
}

/** The cells that a border and its padding take. */
export const FRAME = { columns: 4, rows: 2 } as const;
