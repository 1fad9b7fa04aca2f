import { createRequire } from "node:module";
import { PassThrough } from "node:stream";
import { CellGrid, DEFAULT_COLOR, paletteColor } from "../../terminal/cells.js";
import { cellCharacters, characterWidth } from "../../terminal/text.js";
import { blessed, withProto } from "./blessed.js";
import type { PanelSpec } from "./box.js";
import { FRAME } from "./box.js";
import { type Line, muted, type Span, strong, TEXT_TONES, widthOf } from "./spans.js";

export interface PanelLayout {
  readonly cells: CellGrid;
  readonly pages: number;
}

// blessed's attributes:  flags << 18 | foreground << 9 | background
const BLESSED_DEFAULT = 0x1ff;
const BLESSED_BOLD = 1 << 18;

/**
 * A blessed screen that no terminal sees, which lays out panels and names keys. It keeps nothing between calls, and
 * making one is slow, so all viewers share one. blessed's handlers for signals go when the last has released it.
 */
export class Offscreen {
  static #shared: Offscreen | undefined;
  #users = 0;
  readonly #input = new PassThrough();
  readonly #output = Object.assign(new PassThrough().resume(), { columns: 1, rows: 1, isTTY: true });
  readonly #screen = withProto(() =>
    blessed.screen({
      input: this.#input,
      output: this.#output,
      // The real terminal's name is of no use here, and blessed fails on some.
      terminal: createRequire(import.meta.url).resolve("blessed/usr/xterm-256color"),
      forceUnicode: true,
    }),
  );

  static acquire(): Offscreen {
    Offscreen.#shared ??= new Offscreen();
    Offscreen.#shared.#users++;
    return Offscreen.#shared;
  }

  release(): void {
    if (--this.#users > 0) return;
    this.#screen.destroy();
    Offscreen.#shared = undefined;
  }

  /** Such as `left`, `S-tab` or `C-c`, for one whole key. */
  nameKey(sequence: string): string | undefined {
    let name: string | undefined;
    const listener = (_character: string, key: { full: string }): void => {
      name = key.full;
    };
    this.#screen.program.on("keypress", listener);
    this.#input.emit("data", Buffer.from(sequence));
    this.#screen.program.removeListener("keypress", listener);
    return name;
  }

  layOut({ lines, width, maxHeight, page = 0, title }: PanelSpec): PanelLayout {
    const framed = title !== undefined && width > FRAME.columns + 1 && maxHeight > FRAME.rows;
    const frame = {
      border: "line",
      padding: { left: 1, right: 1 },
      style: { border: { fg: TEXT_TONES.muted } },
    } as const;
    const standIns = new StandIns();
    const encode = (line: Line): string => line.map((span) => styled(span, standIns.hide(span.text))).join("");
    const box = blessed.box({
      parent: this.#screen,
      width,
      // blessed would also break a line that fits exactly, if it ends in a colour.
      wrap: lines.some((line) => widthOf(line) > width - (framed ? FRAME.columns : 0)),
      content: lines.map(encode).join("\n"),
      ...(framed && frame),
    });

    const wrapped = box.getScreenLines();
    const frameRows = framed ? FRAME.rows : 0;
    const pageRows = Math.min(wrapped.length, maxHeight - frameRows);
    const pages = Math.ceil(wrapped.length / pageRows);
    const shownPage = Math.min(page, pages - 1);
    box.height = pageRows + frameRows;
    box.setContent(wrapped.slice(shownPage * pageRows, (shownPage + 1) * pageRows).join("\n"));
    const counter = pages > 1 ? [muted(`${shownPage + 1}/${pages} `)] : [];
    if (framed) box.setLabel(encode([strong(` ${title} `), ...counter]));

    const cells = this.#render(width, box.height, standIns);
    box.destroy();
    return { cells, pages };
  }

  #render(columns: number, rows: number, standIns: StandIns): CellGrid {
    // blessed draws afresh when its output is resized.
    Object.assign(this.#output, { columns, rows }).emit("resize");
    const cells = new CellGrid(columns, rows);
    const { lines } = this.#screen as unknown as { lines: [attributes: number, character: string][][] };
    for (const [row, line] of lines.entries()) {
      for (const [column, [attributes, character]] of line.entries()) {
        const color = (attributes >> 9) & BLESSED_DEFAULT;
        const foreground = color === BLESSED_DEFAULT ? DEFAULT_COLOR : paletteColor(color);
        cells.write(column, row, standIns.reveal(character), { foreground, bold: (attributes & BLESSED_BOLD) !== 0 });
      }
    }
    return cells;
  }
}

/** With escape sequences rather than blessed's tags, which stay off so that no name from a file can be one. */
function styled({ foreground, bold }: Span, text: string): string {
  const codes = [...(bold ? [1] : []), ...(foreground === undefined ? [] : [38, 5, foreground & 255])];
  return codes.length > 0 ? `\x1b[${codes.join(";")}m${text}\x1b[0m` : text;
}

const PRIVATE_USE = { first: 0xe000, count: 6400 };

/** blessed's table of character widths is out of date, so for all but ASCII it gets one plain character a cell. */
class StandIns {
  /** The first is for the right half of a wide character. */
  readonly #characters = [""];

  hide(text: string): string {
    const hidden = cellCharacters(text).map((codePoint) => {
      const character = String.fromCodePoint(codePoint);
      if (codePoint < 0x7f) return character;
      return this.#standInFor(character) + (characterWidth(codePoint) === 2 ? this.#standInFor("") : "");
    });
    return hidden.join("");
  }

  reveal(character: string): string {
    return this.#characters[character.charCodeAt(0) - PRIVATE_USE.first] ?? character;
  }

  #standInFor(character: string): string {
    const known = this.#characters.indexOf(character);
    const index = known < 0 ? this.#characters.push(character) - 1 : known;
    return index < PRIVATE_USE.count ? String.fromCharCode(PRIVATE_USE.first + index) : "?";
  }
}
