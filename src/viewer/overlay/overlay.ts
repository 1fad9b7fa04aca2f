import type { Vec2 } from "../../math/vec2.js";
import { Memo } from "../../memo/memo.js";
import { CellGrid } from "../../terminal/cells.js";
import type { Controls, ViewerContext } from "../commands/command.js";
import type { OpenPanel } from "../commands/open-panel.js";
import type { CellViewport } from "../frames/cell-viewport.js";
import type { LiveView } from "../state/live-view.js";
import type { Notice } from "../state/notices.js";
import type { Playlist } from "../state/playlist.js";
import type { ViewerState } from "../state/state.js";
import type { PanelLayout, PanelSpec, PlacedPanel } from "../text/box.js";
import { FRAME } from "../text/box.js";
import { legendText } from "../text/legend.js";
import type { Offscreen } from "../text/offscreen.js";
import { filledRows, keyName, type Line, muted, plain, shortened, toned, widthOf, writeLine } from "../text/spans.js";
import type { StatusItem } from "../text/status.js";
import { statusLine } from "../text/status.js";
import { writeLettering } from "./lettering.js";
import { statusItems } from "./status-items.js";

/** What the text on screen is made from. */
export interface OverlayInputs extends Pick<ViewerContext, "state" | "screen" | "controls"> {
  readonly panel?: OpenPanel;
  readonly fps: number;
  readonly notice?: Notice;
}

const DIALOG_WIDTH = 64;
const PROGRESS_WIDTH = 44;
const NOTICE_ROWS = 3;
/** A notice keeps clear of a panel on the right if that leaves it this many. */
const NOTICE_COLUMNS = 20;
const MAX_MESSAGE = 1000;

/** Draws all the text over the picture: marks, readings, notices, panels and the status line. */
export class Overlay {
  /** The columns at the right of the picture that a panel covered when last drawn. */
  coveredColumns = 0;
  readonly #blessed: Offscreen;
  /** Laying out is slow, so each box keeps its layout until its text changes. */
  readonly #layouts = {
    dialog: new Memo<PanelLayout>(),
    notice: new Memo<PanelLayout>(),
    panel: new Memo<PanelLayout>(),
    // The rate of frames wavers between a few values.
    status: new Memo<PanelLayout>(4),
  };
  #cells = new CellGrid(0, 0);

  constructor(blessed: Offscreen) {
    this.#blessed = blessed;
  }

  draw({ state, screen, controls, panel, fps, notice }: OverlayInputs): CellGrid {
    const { viewport, hasStatusRow } = screen;
    const [columns, rows] = [viewport.columns, viewport.rows + Number(hasStatusRow)];
    if (this.#cells.columns === columns && this.#cells.rows === rows) this.#cells.clear();
    else this.#cells = new CellGrid(columns, rows);
    const { live } = state;
    const lettered =
      live && state.attempt(() => writeLettering(this.#cells, viewport.rows, live.shot, viewport, controls));
    const freeRows = lettered ?? viewport.rows;
    if (live) state.attempt(() => this.#drawReadings(live, controls, viewport));
    else this.#drawDialog(state.playlist, viewport);
    const beside = columns - this.coveredColumns;
    const freeColumns = beside >= NOTICE_COLUMNS ? beside : columns;
    if (notice) this.#drawNotice(notice, { ...viewport, columns: freeColumns, rows: freeRows });
    state.attempt(() => this.#drawPanel(panel?.current, viewport));
    if (hasStatusRow) state.attempt(() => this.#drawStatus(state, statusItems(state, controls, fps)));
    return this.#cells;
  }

  #drawReadings(live: LiveView, controls: readonly Controls[], { rows }: CellViewport): void {
    const { shot } = live;
    const lines: Line[] = [];
    for (const { reading, legend } of controls) {
      if (reading) lines.push(...reading(live));
      if (legend) lines.push(...legend(shot).map(legendText));
    }
    for (const [row, line] of lines.slice(0, rows).entries())
      writeLine(this.#cells, 0, row, [plain(" "), ...line, plain(" ")]);
  }

  /** In place of a scene: how far it has loaded, or why it did not. */
  #drawDialog({ name, length, progress, failure, waits }: Playlist, viewport: CellViewport): void {
    const width = Math.min(viewport.columns, failure ? DIALOG_WIDTH : PROGRESS_WIDTH);
    const title = `${failure ? (waits ? "Waiting for" : "Cannot show") : "Opening"} ${name}`;
    let lines: Line[];
    if (failure) {
      const hint = [...(length > 1 ? [keyName("Tab"), muted(" next input  ")] : []), keyName("q"), muted(" quit")];
      lines = [[toned("error", shortened(failure, MAX_MESSAGE))], [], hint];
    } else if (progress !== undefined) {
      lines = [progressBar(progress, width - FRAME.columns)];
    } else return;
    this.#place("dialog", { title, lines, width, maxHeight: viewport.rows }, viewport, [0.5, 0.5]);
  }

  #drawNotice({ text, tone }: Notice, viewport: CellViewport): void {
    const whole = shortened(text, MAX_MESSAGE);
    // The rows of a command line keep each option with its value.
    const rows = filledRows(whole.startsWith("--") ? whole.split(/ (?=--)/) : [whole], viewport.columns - 2);
    const lines = rows.map((row) => [tone ? toned(tone, ` ${row} `) : plain(` ${row} `)]);
    const width = Math.min(viewport.columns, Math.max(...lines.map(widthOf)));
    this.#place("notice", { lines, width, maxHeight: Math.min(viewport.rows, NOTICE_ROWS) }, viewport, [0.5, 1]);
  }

  #drawPanel(current: OpenPanel["current"], viewport: CellViewport): void {
    const spec = current?.panel.content(viewport.columns, viewport.rows);
    const isRight = current?.panel.place === "right";
    this.coveredColumns = spec && isRight ? spec.width : 0;
    if (!current) return;
    current.drawn =
      spec && this.#place("panel", { page: current.page, ...spec }, viewport, isRight ? [1, 0] : [0.5, 0.5]);
  }

  #drawStatus(state: ViewerState, items: readonly StatusItem[]): void {
    const { columns, rows } = this.#cells;
    const { name, index, length } = state.playlist;
    const { cells } = this.#layouts.status.of([columns, name, index, length, ...items.map(({ text }) => text)], () => {
      const line = statusLine({ name, place: [index + 1, length], items }, columns);
      return this.#blessed.layOut({ lines: [line], width: columns, maxHeight: 1 });
    });
    copyCells(cells, this.#cells, 0, rows - 1);
  }

  /** Copies a box into the picture, aligned from 0 (left or top) to 1. */
  #place(box: "dialog" | "notice" | "panel", spec: PanelSpec, area: CellViewport, [across, down]: Vec2): PlacedPanel {
    const layout = this.#layouts[box].of([JSON.stringify(spec)], () => this.#blessed.layOut(spec));
    const { columns, rows } = layout.cells;
    const [left, top] = [Math.floor(across * (area.columns - columns)), Math.floor(down * (area.rows - rows))];
    copyCells(layout.cells, this.#cells, left, top);
    return { ...layout, left, top };
  }
}

function progressBar(fraction: number, width: number): Line {
  const percent = `${Math.floor(100 * fraction)}%`.padStart(5);
  const length = Math.max(0, width - percent.length);
  const filled = Math.round(fraction * length);
  return [toned("accent", "█".repeat(filled)), muted("░".repeat(length - filled)), plain(percent)];
}

function copyCells(from: CellGrid, to: CellGrid, left: number, top: number): void {
  for (let row = 0; row < from.rows; row++) {
    // Writing the two ends as text clears any wide character that they cut in half.
    if (from.columns < to.columns)
      for (const column of [left, left + from.columns - 1]) to.write(column, top + row, " ");
    const [start, end] = [row * from.columns, (row + 1) * from.columns];
    for (const plane of ["glyphs", "foregrounds", "backgrounds"] as const) {
      to[plane].set(from[plane].subarray(start, end), (top + row) * to.columns + left);
    }
  }
}
