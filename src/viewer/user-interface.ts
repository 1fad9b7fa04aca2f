import type { CellGrid } from "../terminal/cells.js";
import type { CellViewport } from "./frames/cell-viewport.js";
import type { Display } from "./frames/display.js";
import { takeSnapshot } from "./frames/snapshot.js";
import { uncovered } from "./frames/uncovered.js";
import { Gallery } from "./gallery/gallery.js";
import { Thumbnails } from "./gallery/thumbnails.js";
import type { ViewerHost } from "./host.js";
import { BINDINGS, type Controls, viewerKeysOf } from "./input/bindings.js";
import { Controller } from "./input/controller.js";
import type { UserEvent } from "./input/event-queue.js";
import { Offscreen } from "./panels/offscreen.js";
import { OpenPanel } from "./panels/open-panel.js";
import { Overlay } from "./panels/overlay.js";
import type { Notice } from "./state/notices.js";
import type { ViewerState } from "./state/state.js";

const ALL_BINDINGS = Object.values(BINDINGS).flat();
const VIEWER_KEYS = viewerKeysOf(ALL_BINDINGS);

/** The first that fits the window. */
const HINTS = [
  "arrows turn · m changes the mode · Tab next demo · Shift+Tab the tour",
  "arrows · m mode · Tab · Shift+Tab tour",
];

/** Keys for a scene that is still loading are kept for it, up to this many. */
const MAX_EARLY_KEYS = 256;

/** The keys, the mouse and the text of a viewer that has a whole terminal. */
export class UserInterface implements Controls {
  readonly state: ViewerState;
  readonly panel: OpenPanel;
  readonly #display: Display;
  readonly #host: ViewerHost;
  readonly #blessed = Offscreen.acquire();
  readonly #overlay = new Overlay(this.#blessed);
  readonly #controller: Controller;
  readonly #thumbnails: Thumbnails;
  #early: UserEvent[] = [];
  #isSaving = false;
  #hasHadKey = false;

  constructor(state: ViewerState, display: Display, host: ViewerHost) {
    const groups = Object.entries(BINDINGS).map(([title, bindings]) => {
      return { title, entries: bindings.filter(({ needs }) => needs === undefined || host[needs] !== undefined) };
    });
    groups.at(-1)?.entries.unshift(...(host.keys ?? []));
    this.state = state;
    this.panel = new OpenPanel({ state, keys: groups });
    this.#display = display;
    this.#host = host;
    this.#thumbnails = new Thumbnails(state, host.takeTurn ?? ((work) => work()));
    this.#controller = new Controller(state, ALL_BINDINGS);
  }

  /** An open panel is offered each key first. Nothing is drawn here; the next frame shows what has changed. */
  handle(event: UserEvent): void {
    const { cover } = this.state;
    if (cover && "mouse" in event) {
      cover.onMouse(event.mouse);
      return;
    }
    if ("mouse" in event) {
      if (this.panel.current?.panel.onMouse?.(event.mouse)) return;
      this.#controller.onMouse(event.mouse, this.#display.viewport, event.time);
      return;
    }
    const name = this.#blessed.nameKey(event.key) ?? "";
    this.#hasHadKey = true;
    if (name !== "" && this.#host.onKey?.(name) && name !== "C-c") return;
    if ((cover ?? this.panel).takesKey(name, event.key)) return;
    const { live, failure } = this.state.playlist;
    const isEarly = !live && !failure && this.#controller.binds(name);
    if (isEarly && this.#early.length < MAX_EARLY_KEYS) this.#early.push(event);
    this.#controller.onKey(name, event.time, this.#display.viewport);
    VIEWER_KEYS.get(name)?.(this);
    this.#host.keys?.find((key) => key.name === name)?.press();
  }

  /** The text over the picture. `waitingFor` is shown in place of any notice. */
  draw(fps: number, waitingFor: string | undefined): CellGrid {
    const { state, panel } = this;
    if (state.cover) return state.cover.text();
    const { viewport, hasStatusRow } = this.#display;
    const notice = waitingFor ? { text: waitingFor } : (state.notices.current ?? this.#hint(viewport));
    const cells = this.#overlay.draw({ state, panel, viewport, hasStatusRow, fps, notice });
    state.coveredFraction = this.#overlay.coveredColumns / viewport.columns;
    state.live?.standAside(roomFor(state.coveredFraction, viewport));
    return cells;
  }

  /** Shown over the first demo until the first key. */
  #hint({ columns }: CellViewport): Notice | undefined {
    const { hasDemos, index } = this.state.playlist;
    const text = hasDemos && index === 0 && !this.#hasHadKey && HINTS.find(({ length }) => length + 2 <= columns);
    return text ? { text } : undefined;
  }

  /** The keys that came while there was no scene to act on. */
  takeEarlyKeys(): UserEvent[] {
    return this.#early.splice(0);
  }

  dispose(): void {
    this.#blessed.release();
  }

  step(by: 1 | -1): void {
    if (this.state.playlist.length > 1) this.#early = [];
    this.state.step(by);
  }

  openGallery(): void {
    const { state } = this;
    this.#early = [];
    if (state.playlist.length === 1) state.say("there is only one input");
    else state.cover = new Gallery(state, this.#display, this.#thumbnails);
  }

  nextGlyphs(): void {
    this.state.say(`${this.#display.nextGlyphs()} glyphs`);
  }

  savePicture(): void {
    const { state } = this;
    if (!this.#host.savePicture || !state.live) return;
    state.say("saving…");
    // A held key or pasted text would else fill the folder, and the viewer would crawl meanwhile.
    if (this.#isSaving) return;
    this.#isSaving = true;
    const picture = takeSnapshot(state.live.shot, state.renderer, this.#display.viewport, this.#display.backdrop);
    void this.#host
      .savePicture(state.keepScenesFor(picture), state.playlist.name)
      .then(
        (path) => state.say(`saved ${path}`),
        (error: Error) => state.warn(error.message),
      )
      .then(() => {
        this.#isSaving = false;
      });
  }

  suspend(): void {
    this.#host.suspend?.();
  }

  escape(): void {
    if (!this.panel.close() && !this.#controller.leaveTool()) this.state.close();
  }
}

/** How far left the middle of what a panel leaves of the picture is, in the picture's heights. */
function roomFor(coveredFraction: number, viewport: CellViewport): number {
  const { width, height, pixelAspect = 1 } = viewport;
  return ((width - uncovered(viewport, coveredFraction).width) * pixelAspect) / (2 * height);
}
