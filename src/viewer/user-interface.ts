import { type CellGrid, EMPTY } from "../terminal/cells.js";
import type { Controls, ViewerHost } from "./commands/command.js";
import { Controller } from "./commands/controller.js";
import type { UserEvent } from "./commands/event-queue.js";
import { CONTROLS } from "./controls.js";
import type { CellViewport } from "./frames/cell-viewport.js";
import type { Display } from "./frames/display.js";
import { uncovered } from "./frames/uncovered.js";
import { Overlay } from "./overlay/overlay.js";
import type { ViewerState } from "./state/state.js";
import { Offscreen } from "./text/offscreen.js";
import { hasPanes } from "./view/panes.js";

/** Keys for a scene that is still loading are kept for it, up to this many. */
const MAX_EARLY_KEYS = 256;
/** In a hurry, the status line under a moving picture is made anew only this often, in milliseconds. */
const HURRIED_TEXT_MS = 250;

/** The keys, the mouse and the text of a viewer that has a whole terminal. */
export class UserInterface {
  readonly controller: Controller;
  readonly #blessed = Offscreen.acquire();
  readonly #overlay = new Overlay(this.#blessed);
  #early: UserEvent[] = [];
  readonly #wereEarly = new WeakSet<UserEvent>();
  #hasHadKey = false;
  /** The last text, while it is only a status line and nothing has been pressed. */
  #quiet: { readonly cells: CellGrid; readonly drawnAt: number } | undefined;

  constructor(state: ViewerState, display: Display, host: ViewerHost, fileControls: readonly Controls[]) {
    const controls = [...(host.controls ? [host.controls] : []), ...CONTROLS, ...fileControls];
    this.controller = new Controller(state, display, controls, host);
    state.on("steered", () => this.takeEarlyKeys());
  }

  /** Whatever takes typing is offered an event before the commands are. Nothing is drawn here. */
  handle(event: UserEvent): void {
    const { controller } = this;
    const { state, host, panel } = controller;
    this.#quiet = undefined;
    // An early key was meant for the model, whatever has been opened since.
    const front = this.#wereEarly.has(event) ? undefined : (state.cover ?? panel);
    if ("mouse" in event) {
      host.onInput?.(undefined);
      if (!front?.onMouse(event.mouse)) controller.onMouse(event.mouse, event.time);
      return;
    }
    const name = this.#blessed.nameKey(event.key) ?? "";
    this.#hasHadKey = true;
    const isKept = host.onInput?.(name || undefined) || (name !== "C-c" && front?.onKey(name, event.key));
    // Nothing can keep Ctrl+C from quitting.
    if (isKept && name !== "C-c") return;
    const isEarly = !controller.press(name, event.time) && !state.playlist.failure;
    if (!isEarly || this.#early.length >= MAX_EARLY_KEYS) return;
    this.#early.push(event);
    this.#wereEarly.add(event);
  }

  /** The text over the picture. `waitingFor` is shown in place of any notice. */
  draw(fps: number, waitingFor: string | undefined): CellGrid {
    const { state, screen, controls, panel } = this.controller;
    if (state.cover) return state.cover.text();
    const { viewport } = screen;
    const now = performance.now();
    const quiet = fps > 0 && state.isHurried() ? this.#quiet : undefined;
    const fits = quiet?.cells.columns === viewport.columns && quiet.cells.rows === viewport.rows + 1;
    if (quiet && fits && now - quiet.drawnAt < HURRIED_TEXT_MS) return quiet.cells;
    const hint = this.#hasHadKey
      ? undefined
      : state.playlist.source.hints?.find(({ length }) => length + 2 <= viewport.columns);
    const notice = waitingFor ? { text: waitingFor } : (state.notices.current ?? (hint ? { text: hint } : undefined));
    const cells = this.#overlay.draw({ state, screen, controls, panel, fps, notice });
    state.coveredFraction = this.#overlay.coveredColumns / viewport.columns;
    // In a pane, the model would slide out of its own part of the picture.
    const slides = state.live && state.coveredFraction > 0 && !hasPanes(state.live.shot);
    state.live?.standAside(slides ? roomFor(state.coveredFraction, viewport) : 0);
    const isQuiet =
      state.isHurried() && cells.glyphs.findIndex((glyph) => glyph !== EMPTY) >= viewport.rows * viewport.columns;
    this.#quiet = isQuiet ? { cells, drawnAt: now } : undefined;
    return cells;
  }

  /** The keys that came while there was no scene to act on. */
  takeEarlyKeys(): UserEvent[] {
    return this.#early.splice(0);
  }

  dispose(): void {
    this.#blessed.release();
  }
}

/** How far left the middle of what a panel leaves of the picture is, in the picture's heights. */
function roomFor(coveredFraction: number, viewport: CellViewport): number {
  const { width, height, pixelAspect = 1 } = viewport;
  return ((width - uncovered(viewport, coveredFraction).width) * pixelAspect) / (2 * height);
}
