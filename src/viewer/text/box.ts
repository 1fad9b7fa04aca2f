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

/** The cells that a border and its padding take. */
export const FRAME = { columns: 4, rows: 2 } as const;
