import { encode } from "uqr";
import { Framebuffer } from "../../image/framebuffer.js";
import { CellGrid } from "../../terminal/cells.js";
import { cutToWidth } from "../../terminal/text.js";
import type { ScreenFormat } from "../../viewer/frames/cell-viewport.js";
import type { Cover, ViewerState } from "../../viewer/state/state.js";
import { keyName, type Line, muted, plain, strong, toned, widthOf, writeLine } from "../../viewer/text/spans.js";

export interface WayToJoin {
  /** Where it is typed, as in "In a browser". */
  readonly label: string;
  /** What people type. */
  readonly text: string;
  /** The same as a URL, for the QR code. */
  readonly url: string;
}

export interface Invitation {
  /** At least one. */
  readonly ways: readonly WayToJoin[];
  /** Of the SSH host key. */
  readonly fingerprint: string;
}

/** The blocks are the code's light modules, so their colours cannot be left to the terminal's theme. */
const QR_STYLE = { foreground: 0xffffff, background: 0x000000 };
/** The standard asks for a light margin of 4 modules. Phones make do with 2, which fits 24 rows. */
const MARGINS = [4, 2];

/** Tells a room how to join, in place of the presenter's picture. Those who have joined already see that picture. */
export class JoinScreen implements Cover {
  readonly #state: ViewerState;
  readonly #screen: ScreenFormat;
  readonly #invitation: Invitation;

  constructor(state: ViewerState, screen: ScreenFormat, invitation: Invitation) {
    this.#state = state;
    this.#screen = screen;
    this.#invitation = invitation;
  }

  paint(): Framebuffer {
    const { viewport } = this.#screen;
    // Followers' pictures are framed by the presenter's, even while that is covered.
    this.#state.live?.showIn(viewport);
    return new Framebuffer(viewport.width, viewport.height);
  }

  text(): CellGrid {
    const { viewport, hasStatusRow } = this.#screen;
    const { ways, fingerprint } = this.#invitation;
    const { columns } = viewport;
    const cells = new CellGrid(columns, viewport.rows + Number(hasStatusRow));
    const above = ways.flatMap(({ label, text }) => fitted([muted(`${label}: `), strong(text)], columns));
    const below = [...fitted([muted("Host key: "), plain(fingerprint)], columns), ...this.#lastLines(columns)];
    const { url } = ways.find((way) => way.url.startsWith("http")) ?? ways[0];
    const code = qrCode(url, columns, cells.rows - above.length - below.length);
    const spare = cells.rows - above.length - code.length - below.length;
    const gap = spare >= 2 ? [[]] : [];
    const lines = [...above, ...gap, ...code, ...gap, ...below];
    const top = Math.max(0, Math.floor((cells.rows - lines.length) / 2));
    for (const [index, line] of lines.entries()) writeLine(cells, (columns - widthOf(line)) >> 1, top + index, line);
    return cells;
  }

  /** Any key goes on to the picture and does no more, so that a clicker's first press skips nothing. */
  onKey(name: string): boolean {
    if (name === "q") return false;
    this.#state.notices.dismiss();
    if (name !== "pageup") this.close();
    return true;
  }

  onMouse(): boolean {
    return true;
  }

  close(): void {
    this.#state.cover = undefined;
  }

  #lastLines(columns: number): Line[] {
    const { hostStatus, notices } = this.#state;
    const counts = hostStatus.flatMap(({ text, tone }) => (tone ? [toned(tone, text), muted(" · ")] : []));
    const keys = [keyName("PageDown"), muted(" goes on · "), keyName("J"), muted(" comes back here")];
    const { text = "", tone } = notices.current ?? {};
    // The notice always has its row, so that the code does not jump.
    return [...fitted([...counts, ...keys], columns), [tone ? toned(tone, text) : strong(text)]];
  }
}

/** A line that is too long is broken between its spans, and a span that is too long anywhere. */
function fitted(line: Line, columns: number): Line[] {
  if (widthOf(line) <= columns) return [line];
  return line.flatMap((span) => cutToWidth(span.text, columns).map((text) => [{ ...span, text }]));
}

/** As large as fits, so that it can be scanned from the back of a room. */
function qrCode(url: string, columns: number, rows: number): Line[] {
  const drawn = MARGINS.map((border) => {
    const { data, size } = encode(url, { border });
    return { data, scale: Math.floor(Math.min(columns, 2 * rows) / size) };
  });
  const { data, scale } = drawn.reduce((best, each) => (each.scale > best.scale ? each : best));
  if (scale < 1) return rows > 0 ? [[muted("(a larger window has a QR code)")]] : [];
  const side = data.length * scale;
  const isLight = (x: number, y: number): number => Number(!data[Math.floor(y / scale)]?.[Math.floor(x / scale)]);
  return Array.from({ length: Math.ceil(side / 2) }, (_, row) => {
    const halves = Array.from({ length: side }, (_, x) => " ▀▄█"[isLight(x, 2 * row) + 2 * isLight(x, 2 * row + 1)]);
    return [{ text: halves.join(""), ...QR_STYLE }];
  });
}
