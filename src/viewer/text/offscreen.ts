import { createRequire } from "node:module";
import { PassThrough } from "node:stream";
import { getOrMake } from "../../memo/get-or-make.js";
import { CellGrid } from "../../terminal/cells.js";
import { cellCharacters, characterWidth } from "../../terminal/text.js";
import { blessed, withProto } from "./blessed.js";
import type { PanelLayout, PanelSpec } from "./box.js";
import { FRAME } from "./box.js";
import { type Line, muted, plain, type Span, shortened, strong } from "./spans.js";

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
    const standIns = new StandIns();
    const encode = (line: Line): string => line.map((span) => standIns.hide(span)).join("");
    const box = blessed.box({
      parent: this.#screen,
      width,
      content: lines.map(encode).join("\n"),
      ...(framed && { border: "line", padding: { left: 1, right: 1 } }),
    });

    const wrapped = box.getScreenLines();
    // blessed's map from "real" lines, which are wrapped, to the "fake" ones that it was given.
    const { rtof } = (box as unknown as { _clines: { rtof: number[] } })._clines;
    const frameRows = framed ? FRAME.rows : 0;
    const pageRows = Math.min(wrapped.length, maxHeight - frameRows);
    const pages = Math.ceil(wrapped.length / pageRows);
    const shownPage = Math.min(page, pages - 1);
    box.height = pageRows + frameRows;
    const first = shownPage * pageRows;
    const shown = wrapped.slice(first, first + pageRows);
    const lineOfRow = shown.map((text, row) => (text.trim() ? rtof[first + row] : undefined));
    box.setContent(shown.join("\n"));
    const counter = pages > 1 ? `${shownPage + 1}/${pages} ` : "";
    // A title has a space at each side. One that is too long would run on over the first line.
    const room = width - FRAME.columns - 2 - counter.length;
    if (framed && room > 0) box.setLabel(encode([strong(` ${shortened(title, room)} `), muted(counter)]));

    const cells = this.#render(width, box.height, standIns);
    box.destroy();
    return { cells, pages, framed, lineOfRow };
  }

  #render(columns: number, rows: number, standIns: StandIns): CellGrid {
    // blessed draws afresh when its output is resized.
    Object.assign(this.#output, { columns, rows }).emit("resize");
    const cells = new CellGrid(columns, rows);
    const { lines } = this.#screen as unknown as { lines: [attributes: number, character: string][][] };
    for (const [row, line] of lines.entries()) {
      for (const [column, [, character]] of line.entries()) {
        const span = standIns.reveal(character);
        cells.write(column, row, span.text, span);
      }
    }
    return cells;
  }
}

const PRIVATE_USE = { first: 0xe000, count: 6400 };

/**
 * blessed's table of character widths is out of date, and text from a file must never be taken for its markup. So it gets
 * one plain character a cell, which stands for a character in a style. It gets spaces as they are, to break lines at.
 */
class StandIns {
  readonly #spans: Span[] = [];
  readonly #indices = new Map<string, number>();

  hide(span: Span): string {
    const hidden = cellCharacters(span.text).map((codePoint) => {
      const text = String.fromCodePoint(codePoint);
      if (text === " ") return text;
      // The right half of a wide character has no text of its own.
      return this.#standInFor(text, span) + (characterWidth(codePoint) === 2 ? this.#standInFor("", span) : "");
    });
    return hidden.join("");
  }

  /** All that blessed adds is a border. */
  reveal(character: string): Span {
    if (character === " ") return plain(character);
    return this.#spans[character.charCodeAt(0) - PRIVATE_USE.first] ?? muted(character);
  }

  #standInFor(text: string, { foreground, bold }: Span): string {
    const add = (): number => this.#spans.push({ text, foreground, bold }) - 1;
    const index = getOrMake(this.#indices, `${text} ${foreground} ${bold}`, add);
    return index < PRIVATE_USE.count ? String.fromCharCode(PRIVATE_USE.first + index) : "?";
  }
}
