import type { Vec2 } from "../../math/vec2.js";
import { countPrimitives } from "../../scene/count.js";
import { orbitCamera } from "../../scene/orbit.js";
import { CellGrid, type TextStyle } from "../../terminal/cells.js";
import { AXIS_COLORS, AXIS_NAMES, MEASURE_COLOR, markerPoint } from "../guides.js";
import type { Binding } from "../input/bindings.js";
import type { Surface } from "../input/pointer.js";
import type { Notice } from "../notices.js";
import type { Playlist } from "../playlist.js";
import type { Subject } from "../subject.js";
import { helpPanel } from "./help.js";
import { infoPanel } from "./info.js";
import { legendsOf } from "./legends.js";
import { FRAME, Offscreen, type Panel, type PanelSpec } from "./offscreen.js";
import { keyName, type Line, muted, plain, shortened, toned, widthOf } from "./spans.js";
import { statusLine } from "./status.js";

export type PanelName = "help" | "info";

/** What the text on screen is made from. */
export interface OverlayState {
  readonly playlist: Playlist;
  /** The picture, which has all of the window's rows but the last. */
  readonly surface: Surface;
  readonly rows: number;
  readonly fps: number;
  readonly notice?: Notice;
}

const DIALOG_WIDTH = 64;
const PROGRESS_WIDTH = 44;
const NOTICE_ROWS = 3;
const MAX_MESSAGE = 1000;

/** All the text over the picture: the status line, legends, notices and panels. */
export class Overlay {
  /** The columns at the right of the picture that a panel covered when last drawn. */
  coveredColumns = 0;
  readonly #blessed = Offscreen.acquire();
  readonly #offers: (binding: Binding) => boolean;
  readonly #laidOut = new Map<string, { text: string; panel: Panel }>();
  #cells = new CellGrid(0, 0);
  #status: { inputs: unknown[]; cells: CellGrid } | undefined;
  #open: { name: PanelName; page: number; pages: number } | undefined;

  /** `offers` says which bindings the help lists. */
  constructor(offers: (binding: Binding) => boolean) {
    this.#offers = offers;
  }

  nameKey(sequence: string): string | undefined {
    return this.#blessed.nameKey(sequence);
  }

  get openPanel(): PanelName | undefined {
    return this.#open?.name;
  }

  /** Opens a panel, turns its page, or closes it after the last. */
  toggle(name: PanelName): void {
    const open = this.#open;
    if (open?.name !== name) this.#open = { name, page: 0, pages: 1 };
    else this.#open = open.page + 1 < open.pages ? { ...open, page: open.page + 1 } : undefined;
  }

  /** Returns whether a panel was open. */
  close(): boolean {
    const wasOpen = this.#open !== undefined;
    this.#open = undefined;
    return wasOpen;
  }

  draw({ playlist, surface, rows, fps, notice }: OverlayState): CellGrid {
    const { columns } = surface;
    if (this.#cells.columns === columns && this.#cells.rows === rows) this.#cells.clear();
    else this.#cells = new CellGrid(columns, rows);
    const { subject } = playlist;
    if (subject) this.#drawMarks(subject, surface);
    if (subject) this.#drawLegends(subject, surface);
    else this.#drawDialog(playlist, surface);
    if (notice) this.#drawNotice(notice, surface);
    this.#drawOpenPanel(playlist, surface);
    if (rows > surface.rows) this.#drawStatus(playlist, fps);
    return this.#cells;
  }

  dispose(): void {
    this.#blessed.release();
  }

  /** Letters on the axis marker, and the ends of a measurement. */
  #drawMarks({ shown: { orbit, axes }, measured = [] }: Subject, surface: Surface): void {
    const mark = ([x, y]: Vec2, text: string, style: TextStyle): void => {
      const [column, row] = [(x * surface.columns) / surface.width, (y * surface.rows) / surface.height];
      this.#cells.write(Math.floor(column), Math.floor(row), text, style);
    };
    for (const axis of axes ? AXIS_NAMES : []) {
      mark(markerPoint(orbit, surface, axis, 1.3), axis, { foreground: AXIS_COLORS[axis], bold: true });
    }
    for (const [index, point] of measured.entries()) {
      const [x, y, depth] = orbitCamera(orbit).project(point, surface);
      const style = { foreground: MEASURE_COLOR, bold: true, inverse: true };
      if (depth > 0 || orbit.orthographic) mark([x, y], String(index + 1), style);
    }
  }

  #drawLegends(subject: Subject, surface: Surface): void {
    for (const [row, line] of legendsOf(subject).slice(0, surface.rows).entries()) {
      let column = 0;
      for (const span of [plain(" "), ...line, plain(" ")]) column = this.#cells.write(column, row, span.text, span);
    }
  }

  /** In place of a scene: how far it has loaded, or why it did not. */
  #drawDialog({ name, length, progress, failure, waits }: Playlist, surface: Surface): void {
    const width = Math.min(surface.columns, failure ? DIALOG_WIDTH : PROGRESS_WIDTH);
    const title = shortened(
      `${failure ? (waits ? "Waiting for" : "Cannot show") : "Opening"} ${name}`,
      width - 2 * FRAME.columns,
    );
    let lines: Line[];
    if (failure) {
      const hint = [...(length > 1 ? [keyName("Tab"), muted(" next input  ")] : []), keyName("q"), muted(" quit")];
      lines = [[toned("error", shortened(failure, MAX_MESSAGE))], [], hint];
    } else if (progress !== undefined) {
      lines = [progressBar(progress, width - FRAME.columns)];
    } else return;
    this.#place("dialog", { title, lines, width, maxHeight: surface.rows }, surface, [0.5, 0.5]);
  }

  #drawNotice({ text, tone }: Notice, surface: Surface): void {
    const words = ` ${shortened(text, MAX_MESSAGE)} `;
    const line = [tone ? toned(tone, words) : plain(words)];
    const width = Math.min(surface.columns, widthOf(line));
    this.#place("notice", { lines: [line], width, maxHeight: Math.min(surface.rows, NOTICE_ROWS) }, surface, [0.5, 1]);
  }

  #drawOpenPanel({ name, subject, warnings }: Playlist, surface: Surface): void {
    const open = this.#open;
    const { columns, rows } = surface;
    const spec =
      open?.name === "help"
        ? helpPanel(columns, rows, this.#offers)
        : open && subject && infoPanel(name, subject.source, warnings, columns, rows);
    this.coveredColumns = spec && open?.name === "info" ? spec.width : 0;
    if (!open || !spec) return;
    const alignment: Vec2 = open.name === "help" ? [0.5, 0.5] : [1, 0];
    open.pages = this.#place("panel", { ...spec, page: open.page }, surface, alignment).pages;
  }

  #drawStatus({ name, index, length, subject, warnings }: Playlist, fps: number): void {
    const { columns, rows } = this.#cells;
    // Drawn in every frame of every viewer, so it is not even composed unless one of these has changed.
    const inputs = [columns, name, index, length, warnings, fps, subject?.view.mode, subject?.paused, subject?.source];
    if (!this.#status?.inputs.every((input, at) => input === inputs[at])) {
      const showing = subject && {
        mode: subject.view.mode,
        counts: countPrimitives(subject.source),
        fps,
        paused: subject.paused,
      };
      const line = statusLine({ name, place: [index + 1, length], warnings: warnings.length, showing }, columns);
      this.#status = { inputs, ...this.#blessed.layOut({ lines: [line], width: columns, maxHeight: 1 }) };
    }
    copyCells(this.#status.cells, this.#cells, 0, rows - 1);
  }

  /** Copies a panel into an area, aligned from 0 (left or top) to 1. It is laid out only when its text has changed. */
  #place(slot: string, spec: PanelSpec, area: { columns: number; rows: number }, [across, down]: Vec2): Panel {
    const text = JSON.stringify(spec);
    const known = this.#laidOut.get(slot);
    const panel = known?.text === text ? known.panel : this.#blessed.layOut(spec);
    this.#laidOut.set(slot, { text, panel });
    const { columns, rows } = panel.cells;
    copyCells(
      panel.cells,
      this.#cells,
      Math.floor(across * (area.columns - columns)),
      Math.floor(down * (area.rows - rows)),
    );
    return panel;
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
    for (const column of [left, left + from.columns - 1]) to.write(column, top + row, " ");
    const [start, end] = [row * from.columns, (row + 1) * from.columns];
    for (const plane of ["glyphs", "foregrounds", "backgrounds"] as const) {
      to[plane].set(from[plane].subarray(start, end), (top + row) * to.columns + left);
    }
  }
}
