// The list of findings. Its cursor is the view's chosen one.
import type { Panel } from "../../commands/panel.js";
import type { ViewerState } from "../../state/state.js";
import { FRAME } from "../../text/box.js";
import { keyName, type Line, muted, shortened, toned } from "../../text/spans.js";
import { goTo, listedFindings } from "./list.js";

/** Of the window's width, within limits. */
const WIDTH = { fraction: 0.45, least: 19, most: 52 };
const WHEEL_ROWS = 3;
const HINT: Line = [keyName("↑↓"), muted(" go to one")];

export function findingsPanel(state: ViewerState): Panel {
  /** The first row in view, and the finding that the list was last scrolled to. */
  let [top, followed] = [0, -1];
  let listRows = 1;
  const choose = (index: number): void => {
    const { live } = state;
    const list = live && listedFindings(live.shot);
    if (live && typeof list === "object") goTo(live, list, Math.max(0, Math.min(list.length - 1, index)));
  };
  const chosen = (): number => state.live?.view.finding?.index ?? -1;
  return {
    place: "right",
    content(columns, rows) {
      if (!state.live) return undefined;
      const list = listedFindings(state.live.shot) ?? "measuring…";
      const width = Math.min(
        columns,
        Math.max(WIDTH.least, Math.min(WIDTH.most, Math.round(WIDTH.fraction * columns))),
      );
      if (typeof list === "string") return { title: "Findings", lines: [[muted(list)]], width, maxHeight: rows };
      listRows = Math.max(1, Math.min(rows - FRAME.rows - 1, list.length));
      if (chosen() !== followed) top = Math.min(chosen(), Math.max(top, chosen() + 1 - listRows));
      [top, followed] = [Math.max(0, Math.min(top, list.length - listRows)), chosen()];
      const lines = list.slice(top, top + listRows).map(({ title, isNested }, row): Line => {
        const text = shortened(isNested ? ` ${title}` : title, width - FRAME.columns - 2);
        return top + row === followed
          ? [{ ...toned("warning", `> ${text}`), bold: true }]
          : [{ text: `  ${text}`, bold: !isNested }];
      });
      const more = `${top > 0 ? "↑" : ""}${top + listRows < list.length ? "↓" : ""}`;
      return { title: `Findings ${more}`.trim(), lines: [...lines, HINT], width, maxHeight: rows };
    },
    onKey(name) {
      const step = { up: -1, down: 1, pageup: -listRows, pagedown: listRows, home: -Infinity, end: Infinity }[name];
      if (step !== undefined) choose(chosen() + step);
      return step !== undefined;
    },
    mouse: {
      click(line) {
        if (line < listRows) choose(top + line);
      },
      scroll(notch) {
        top += notch * WHEEL_ROWS;
      },
    },
  };
}
