// The list of commands, which narrows as the user types.

import { Memo } from "../../../memo/memo.js";
import { textWidth } from "../../../terminal/text.js";
import type { ViewerContext } from "../../commands/command.js";
import type { Panel } from "../../commands/panel.js";
import type { PanelSpec } from "../../text/box.js";
import { FRAME } from "../../text/box.js";
import { edited } from "../../text/keys.js";
import type { Line } from "../../text/spans.js";
import { keyName, muted, padded, plain, shortened, strong, toned, widthOf } from "../../text/spans.js";
import type { CommandRow } from "./search.js";
import { rowsFor, SUGGESTIONS } from "./search.js";

const WIDTH = 74;
const KEY_WIDTH = 10;
const NAME_WIDTH = 19;
/** With less room than this for the words, the commands' names are left out. */
const LEAST_WORDS = 30;
const MAX_TYPED = 1000;
/** The prompt above the list, and the footer below it. */
const OTHER_ROWS = 2;

const MOVING: Line = [
  ...[keyName("arrows"), muted(" or drag turn  "), keyName("wasd"), muted(" slide  ")],
  ...[keyName("+ -"), muted(" zoom  "), keyName("1"), muted("-"), keyName("6"), muted(" sides")],
];
const CHOOSING: Line = [
  keyName("Enter"),
  muted(" run  "),
  keyName("Tab"),
  muted(" complete  "),
  keyName("Esc"),
  muted(" close"),
];

export class CommandList implements Panel {
  readonly place = "middle";
  readonly #context: ViewerContext;
  readonly #found = new Memo<CommandRow[]>();
  #text = "";
  #chosen = 0;
  /** The first row in view. */
  #top = 0;
  #error: string | undefined;
  #listRows = SUGGESTIONS;

  constructor(context: ViewerContext) {
    this.#context = context;
  }

  get #rows(): CommandRow[] {
    return this.#found.of([this.#text, this.#context.state.live], () => rowsFor(this.#text, this.#context));
  }

  content(columns: number, rows: number): PanelSpec {
    const [width, all] = [Math.min(columns, WIDTH), this.#rows];
    const [inner, listRows] = [
      width - FRAME.columns,
      Math.max(1, Math.min(SUGGESTIONS, rows - FRAME.rows - OTHER_ROWS)),
    ];
    this.#top = Math.min(this.#chosen, Math.max(this.#top, this.#chosen + 1 - listRows));
    this.#listRows = listRows;
    const listed = Array.from({ length: listRows }, (_, at) => {
      const row = all[this.#top + at];
      return row ? rowLine(row, this.#top + at === this.#chosen, inner) : [];
    });
    const prompt = this.#text
      ? [strong(shortened(this.#text, inner - 3)), toned("accent", "_")]
      : [muted(shortened("type to search, or as in: section z=12.5", inner - 2))];
    const lines = [[keyName("> "), ...prompt], ...listed, this.#footer(inner)];
    return { title: "Keys and commands", lines, width, maxHeight: rows };
  }

  onKey(key: string, typed: string): boolean {
    const page = this.#listRows;
    const step = { up: -1, "C-p": -1, "S-tab": -1, down: 1, "C-n": 1, pageup: -page, pagedown: page }[key];
    const text = edited(this.#text, key, typed, MAX_TYPED);
    if (step) this.#move(step);
    else if (key === "return" || key === "enter") this.#run();
    else if (key === "tab") this.#type(this.#rows[this.#chosen]?.line ?? this.#text);
    else if (text === undefined || text === "?") return false;
    else this.#type(text);
    return true;
  }

  /** A click on a row runs it. The first line is the prompt. */
  readonly mouse = {
    click: (line: number): void => {
      if (line < 1 || line > this.#listRows) return;
      this.#chosen = this.#top + line - 1;
      this.#run();
    },
    scroll: (notch: number): void => this.#move(notch),
  };

  #move(by: number): void {
    this.#chosen = Math.max(0, Math.min(this.#rows.length - 1, this.#chosen + by));
    this.#error = undefined;
  }

  #type(text: string): void {
    [this.#text, this.#chosen, this.#error] = [text, 0, undefined];
  }

  /** A line that is refused stays, to be corrected. */
  #run(): void {
    const { panel, run } = this.#context;
    const line = this.#rows[this.#chosen]?.line ?? this.#text.trimEnd();
    if (line.endsWith(" ") || line.endsWith("/")) {
      this.#type(line);
      return;
    }
    // It is closed first, since the command may open a panel of its own.
    const open = panel.current;
    panel.close();
    try {
      run(line);
    } catch (error) {
      [panel.current, this.#error] = [open, (error as Error).message];
    }
  }

  #footer(width: number): Line {
    const [name] = this.#text.split(" ");
    const expected = this.#context.commands.find((each) => each.name === name)?.argument?.expected;
    const remark = this.#error ?? this.#rows[this.#chosen]?.obstacle;
    if (remark) return [toned(this.#error ? "error" : "warning", shortened(remark, width))];
    if (this.#rows.length === 0) return [muted(shortened(expected ? `give ${expected}` : "nothing matches", width))];
    return [this.#text ? CHOOSING : MOVING].find((line) => widthOf(line) <= width) ?? [];
  }
}

function rowLine({ line, words, key = "", obstacle }: CommandRow, isChosen: boolean, width: number): Line {
  const name = line.endsWith(` ${words}`) ? "" : line.replace(/ $/, " …");
  const nameWidth = name && width - KEY_WIDTH - NAME_WIDTH - 2 >= LEAST_WORDS ? NAME_WIDTH : 0;
  const keyWidth = key ? KEY_WIDTH : 0;
  const room = width - keyWidth - nameWidth - 2;
  if (room < 2) return [];
  const cut = textWidth(words) < room ? words : `${shortened(words.slice(0, room - 2), room - 2)}…`;
  const text = isChosen ? { ...toned("warning", cut), bold: true } : obstacle ? muted(cut) : plain(cut);
  return [
    toned("warning", isChosen ? "> " : "  "),
    ...padded([text], room),
    ...padded([keyName(key)], keyWidth),
    muted(shortened(name, nameWidth)),
  ];
}
