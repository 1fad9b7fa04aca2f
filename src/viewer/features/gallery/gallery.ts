import type { Color } from "../../../image/color.js";
import { Framebuffer, paste } from "../../../image/framebuffer.js";
import { Memo } from "../../../memo/memo.js";
import type { Viewport } from "../../../scene/camera.js";
import { CellGrid } from "../../../terminal/cells.js";
import type { MouseReport } from "../../../terminal/input.js";
import type { ScreenFormat } from "../../frames/cell-viewport.js";
import type { Cover, ViewerState } from "../../state/state.js";
import { edited } from "../../text/keys.js";
import { labelsAmong } from "../../text/labels.js";
import { searchAmong, type TextSearch } from "../../text/search.js";
import type { InputSource } from "../../view/input.js";
import { cornerOf, type Grid, gridFor, placeAt } from "./grid.js";
import { LABEL_MARGIN, writeScrollBar, writeSearchLine, writeTile } from "./text.js";
import { thumbnailSettings } from "./thumbnail.js";
import type { Thumbnails } from "./thumbnails.js";

const LONGEST_SEARCH = 100;

/** Every input as a thumbnail, in place of the open one, with a search by name. One is made each time it is opened. */
export class Gallery implements Cover {
  readonly #state: ViewerState;
  readonly #screen: ScreenFormat;
  readonly #thumbnails: Thumbnails;
  readonly #index = new Memo<{ find: TextSearch<InputSource>; labelOf: ReturnType<typeof labelsAmong> }>();
  readonly #matches = new Memo<InputSource[]>();
  #search = "";
  /** While the search leaves this one out, the first that it finds stands in. */
  #chosen: InputSource;
  /** How many rows of tiles are above the screen. */
  #scrolled = 0;
  #picture = new Framebuffer(0, 0);

  constructor(state: ViewerState, screen: ScreenFormat, thumbnails: Thumbnails) {
    this.#state = state;
    this.#screen = screen;
    this.#thumbnails = thumbnails;
    this.#chosen = state.playlist.source;
  }

  close(): void {
    this.#thumbnails.rest();
    this.#state.cover = undefined;
  }

  /** Returns whether the key is the gallery's. Any that types a character is. */
  onKey(name: string, typed: string): boolean {
    const { across, down } = this.#grid;
    const page = across * down;
    const steps: Record<string, number> = {
      ...{ left: -1, right: 1, "S-tab": -1, tab: 1, up: -across, down: across },
      ...{ pageup: -page, pagedown: page, home: -Infinity, end: Infinity },
    };
    if (name === "C-z") return false;
    if (name in steps) this.#move(steps[name]);
    else if (typed === "\r" || typed === "\n") this.#open();
    else if (name === "escape" && !this.#search) this.close();
    else if (name === "escape") this.#search = "";
    // Out of habit, people start a search with a slash.
    else if (this.#search || typed !== "/")
      this.#search = edited(this.#search, name, typed, LONGEST_SEARCH) ?? this.#search;
    return true;
  }

  /** A click chooses a tile, and a click on the chosen one opens it. */
  onMouse({ action, button, column, row }: MouseReport): boolean {
    const grid = this.#grid;
    if (action === "wheel-up" || action === "wheel-down") this.#scroll(action === "wheel-up" ? -1 : 1);
    const place = action === "press" && button === "left" ? placeAt(grid, column, row) : undefined;
    const clicked = place === undefined ? undefined : this.#onScreen(grid)[place];
    if (clicked === this.#found[this.#place]) this.#open();
    else if (clicked) this.#chosen = clicked;
    return true;
  }

  /** The thumbnails that there are so far. Those that are lacking are asked for. */
  paint(): Framebuffer {
    const [{ viewport, backdrop }, grid] = [this.#screen, this.#grid];
    const { width, height, columns, rows, pixelAspect } = viewport;
    if (this.#picture.width === width && this.#picture.height === height) this.#picture.pixels.fill(0);
    else this.#picture = new Framebuffer(width, height);
    if (grid.width < 3 || grid.height < 3) return this.#picture;
    const cell = { width: width / columns, height: height / rows };
    const tile = new Framebuffer((grid.width - 2) * cell.width, (grid.height - 2) * cell.height);
    const onScreen = this.#onScreen(grid);
    this.#order(grid, onScreen, { width: tile.width, height: tile.height, pixelAspect }, backdrop);
    for (const [place, source] of onScreen.entries()) {
      const pixels = this.#thumbnails.of(source)?.pixels;
      if (!pixels) continue;
      const [column, row] = cornerOf(grid, place);
      tile.pixels.set(pixels);
      paste(tile, this.#picture, (column + 1) * cell.width, (row + 1) * cell.height);
    }
    return this.#picture;
  }

  /** What goes over the picture, for the whole window. */
  text(): CellGrid {
    const [{ viewport, hasStatusRow }, grid, found] = [this.#screen, this.#grid, this.#found];
    const cells = new CellGrid(viewport.columns, viewport.rows + Number(hasStatusRow));
    const chosen = found.at(this.#place);
    for (const [place, source] of this.#onScreen(grid).entries()) {
      const label = this.#names.labelOf(source.name, grid.width - LABEL_MARGIN);
      writeTile(cells, grid, place, { label, thumbnail: this.#thumbnails.of(source), isChosen: source === chosen });
    }
    const allRows = Math.ceil(found.length / grid.across);
    if (allRows > grid.down) {
      writeScrollBar(cells, viewport.rows, this.#scrolled / allRows, (this.#scrolled + grid.down) / allRows);
    }
    if (!hasStatusRow) cells.clear();
    writeSearchLine(cells, {
      text: this.#search,
      found: found.length,
      total: this.#state.playlist.length,
      chosen: chosen && { name: chosen.name, place: this.#place + 1, failure: this.#thumbnails.of(chosen)?.failure },
    });
    return cells;
  }

  get #names() {
    const { sources } = this.#state.playlist;
    return this.#index.of([sources], () => ({
      find: searchAmong(sources, ({ name }) => name),
      labelOf: labelsAmong(sources.map(({ name }) => name)),
    }));
  }

  get #found(): InputSource[] {
    const { find } = this.#names;
    return this.#matches.of([find, this.#search], () => find(this.#search));
  }

  /** Of the chosen one among those found. */
  get #place(): number {
    return Math.max(0, this.#found.indexOf(this.#chosen));
  }

  /** It does not change with the search, so the pictures that there are stay good. */
  get #grid(): Grid {
    const { columns, rows } = this.#screen.viewport;
    return gridFor(this.#state.playlist.length, columns, rows);
  }

  /** Scrolls as little as brings the chosen one into sight, and gives all that then are. */
  #onScreen({ across, down }: Grid): InputSource[] {
    const [found, row] = [this.#found, Math.floor(this.#place / across)];
    const most = Math.min(row, Math.ceil(found.length / across) - down);
    this.#scrolled = Math.max(0, row - down + 1, Math.min(most, this.#scrolled));
    return found.slice(this.#scrolled * across, (this.#scrolled + down) * across);
  }

  /** After those on the screen come the next page and the row above. */
  #order({ across, down }: Grid, onScreen: InputSource[], viewport: Viewport, backdrop: Color | undefined): void {
    const [found, first, page] = [this.#found, this.#scrolled * across, across * down];
    const near = [...found.slice(first + page, first + 2 * page), ...found.slice(Math.max(0, first - across), first)];
    this.#thumbnails.want({ viewport, backdrop, settings: thumbnailSettings(this.#state.settings) }, onScreen, near);
  }

  #move(by: number): void {
    const [found, { across }, to] = [this.#found, this.#grid, this.#place + by];
    const isOffTheEdge = Math.abs(by) === across && (to < 0 || to >= Math.ceil(found.length / across) * across);
    if (!isOffTheEdge) this.#chosen = found[Math.max(0, Math.min(found.length - 1, to))] ?? this.#chosen;
  }

  /** The choice goes along, since it is always in sight. */
  #scroll(rows: number): void {
    this.#scrolled += rows;
    this.#move(rows * this.#grid.across);
  }

  #open(): void {
    const { sources, index } = this.#state.playlist;
    const chosen = this.#found.at(this.#place);
    if (!chosen) return;
    this.close();
    if (chosen !== sources[index]) this.#state.step(sources.indexOf(chosen) - index);
  }
}
