// The tree of parts. Its cursor is the view's selection, so the list and the picture cannot disagree.

import { Memo } from "../../../memo/memo.js";
import { type Branch, partTreeOf } from "../../../scene/part-tree.js";
import type { Panel } from "../../commands/panel.js";
import type { LiveView } from "../../state/live-view.js";
import type { ViewerState } from "../../state/state.js";
import type { PanelSpec } from "../../text/box.js";
import { FRAME } from "../../text/box.js";
import { edited } from "../../text/keys.js";
import { fitToSelected, select, selectedIn, toggleHidden } from "./actions.js";
import { Listing } from "./listing.js";
import { partLooks } from "./looks.js";
import { branchLine, hintLine, markColumn, searchLine } from "./panel-lines.js";

/** Of the window's width, within limits. */
const WIDTH = { fraction: 0.4, least: 19, most: 44 };
const WHEEL_ROWS = 3;
const MAX_SEARCH = 100;

export class PartsPanel implements Panel {
  readonly place = "right";
  readonly #state: ViewerState;
  readonly #listing = new Listing();
  readonly #spec = new Memo<PanelSpec>();
  #isTyping = false;
  /** The first row in view, and the selection that the list was last scrolled to. */
  #top = 0;
  #followed: Branch | undefined;
  /** How it was last laid out. */
  #box = { width: 0, listRows: 1, outerDepth: 0 };

  constructor(state: ViewerState) {
    this.#state = state;
  }

  content(columns: number, rows: number): PanelSpec | undefined {
    const { live } = this.#state;
    if (!live) return undefined;
    const [tree, selected, looks] = [partTreeOf(live.scene), selectedIn(live), partLooks(live.scene, live.view)];
    if (selected && selected !== this.#followed) this.#listing.reveal(selected);
    const { rows: listed, found } = this.#listing.of(tree);
    const listRows = Math.max(1, Math.min(rows - FRAME.rows - 1, tree.branches.length));
    const cursor = selected && selected !== this.#followed ? listed.indexOf(selected) : -1;
    if (cursor >= 0) this.#top = Math.min(cursor, Math.max(this.#top, cursor + 1 - listRows));
    this.#top = Math.max(0, Math.min(this.#top, listed.length - listRows));
    this.#followed = selected;

    const { partColors } = live.view;
    return this.#spec.of([listed, this.#top, selected, looks, partColors, this.#isTyping, columns, rows], () => {
      const wanted = Math.max(WIDTH.least, Math.min(WIDTH.most, Math.round(WIDTH.fraction * columns)));
      const [width, inView] = [Math.min(columns, wanted), listed.slice(this.#top, this.#top + listRows)];
      // The indentation that all rows in view have would only take room from their names.
      const outerDepth = Math.min(...inView.map(({ depth }) => depth));
      this.#box = { width: width - FRAME.columns, listRows, outerDepth };
      const lines = Array.from({ length: listRows }, (_, row) => {
        const branch = inView[row];
        if (!branch) return [];
        const [isSelected, isClosed] = [branch === selected, this.#listing.isClosed(branch)];
        return branchLine(tree, branch, { ...this.#box, looks, partColors, isSelected, isClosed });
      });
      const { search } = this.#listing;
      const footer =
        this.#isTyping || search
          ? searchLine(search, this.#isTyping, found.length, this.#box.width)
          : hintLine(this.#box.width);
      const more = `${this.#top > 0 ? "↑" : ""}${this.#top + listRows < listed.length ? "↓" : ""}`;
      return { title: `Parts ${tree.leaves.length} ${more}`.trim(), lines: [...lines, footer], width, maxHeight: rows };
    });
  }

  onKey(name: string, typed: string): boolean {
    const { live } = this.#state;
    return live !== undefined && (this.#move(live, name) || this.#type(live, name, typed));
  }

  /** A click on a row selects it. One on its mark hides or shows a part, and opens or closes an assembly. */
  readonly mouse = {
    click: (line: number, column: number): void => {
      const { live } = this.#state;
      const branch =
        live && line < this.#box.listRows && this.#listing.of(partTreeOf(live.scene)).rows[this.#top + line];
      if (!branch) return;
      select(live, branch);
      if (column !== markColumn(branch, this.#box)) return;
      if (branch.part) toggleHidden(live);
      else this.#listing.toggle(branch);
    },
    scroll: (notch: number): void => {
      this.#top += notch * WHEEL_ROWS;
    },
  };

  #move(live: LiveView, key: string): boolean {
    const selected = selectedIn(live);
    const page = this.#box.listRows;
    const step = { up: -1, down: 1, pageup: -page, pagedown: page, home: -Infinity, end: Infinity }[key];
    if (step !== undefined) {
      const { rows, found } = this.#listing.of(partTreeOf(live.scene));
      const stops = this.#listing.search ? found : rows;
      const from = selected ? stops.indexOf(selected) : -1;
      select(live, stops[Math.max(0, Math.min(stops.length - 1, from + step))] ?? selected);
      return true;
    }
    if (key !== "left" && key !== "right") return false;
    const folds = selected && !selected.part && !this.#listing.search;
    if (folds && this.#listing.isClosed(selected) === (key === "right")) this.#listing.toggle(selected);
    else if (key === "left" && selected?.parent) select(live, selected.parent);
    return true;
  }

  #type(live: LiveView, key: string, typed: string): boolean {
    const { search } = this.#listing;
    if (key === "escape" && (this.#isTyping || search)) {
      this.#isTyping = false;
      this.#searchFor(live, "");
    } else if (typed === "\r" || typed === "\n") {
      const said = this.#isTyping ? undefined : fitToSelected(live);
      if (said) this.#state.say(said);
      this.#isTyping = false;
    } else if (!this.#isTyping) {
      this.#isTyping = typed === "/";
      if (this.#isTyping) this.#searchFor(live, "");
      return this.#isTyping;
    } else {
      const changed = edited(search, key, typed, MAX_SEARCH);
      if (changed === undefined) return false;
      this.#searchFor(live, changed);
    }
    return true;
  }

  #searchFor(live: LiveView, search: string): void {
    this.#listing.search = search;
    [this.#top, this.#followed] = [0, undefined];
    const [first] = this.#listing.of(partTreeOf(live.scene)).found;
    if (first) select(live, first);
  }
}
