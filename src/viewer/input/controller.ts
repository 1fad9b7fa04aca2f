import type { Renderer } from "../../render/renderer.js";
import type { Display } from "../frames/display.js";
import { takeSnapshot } from "../frames/snapshot.js";
import type { ViewerHost } from "../host.js";
import type { Notices } from "../notices.js";
import type { Overlay, PanelName } from "../panels/overlay.js";
import type { Playlist } from "../playlist.js";
import { type Controls, KeyStrength, SUBJECT_KEYS, VIEWER_KEYS } from "./bindings.js";
import type { UserEvent } from "./event-queue.js";
import { Pointer } from "./pointer.js";

/** The parts of a viewer that keys and the mouse act on. */
export interface ViewerParts {
  readonly host: ViewerHost;
  readonly renderer: Renderer;
  readonly playlist: Playlist;
  readonly display: Display;
  readonly overlay: Overlay;
  readonly notices: Notices;
  redraw(): void;
  close(): void;
}

/** Keys for a scene that is still loading are kept for it, up to this many. */
const MAX_EARLY_KEYS = 256;

/** Does what the user asks. It only changes state; the frame loop draws it. */
export class Controller implements Controls {
  /** Settles when the picture that was last asked for has been saved. */
  saved: Promise<unknown> = Promise.resolve();
  readonly #parts: ViewerParts;
  readonly #pointer: Pointer;
  readonly #strength = new KeyStrength();
  #early: UserEvent[] = [];
  #isSaving = false;

  constructor(parts: ViewerParts) {
    this.#parts = parts;
    this.#pointer = new Pointer(parts.renderer);
  }

  handle(event: UserEvent): void {
    const { playlist, display, overlay, notices } = this.#parts;
    const { subject } = playlist;
    let said: string | undefined;
    if ("mouse" in event) {
      if (event.mouse.action === "press") notices.dismiss();
      said = subject && this.#pointer.handle(event.mouse, subject, display.surface, event.time);
    } else {
      const key = overlay.nameKey(event.key) ?? "";
      const action = SUBJECT_KEYS.get(key);
      if (action && !subject && !playlist.failure && this.#early.length < MAX_EARLY_KEYS) this.#early.push(event);
      if (subject) notices.dismiss();
      said = subject && action?.(subject, this.#strength.of(key, event.time));
      VIEWER_KEYS.get(key)?.(this);
    }
    if (said) notices.show(said);
  }

  /** The keys that came while there was no scene to act on. */
  takeEarlyKeys(): UserEvent[] {
    return this.#early.splice(0);
  }

  step(by: 1 | -1): void {
    const { playlist, notices } = this.#parts;
    if (playlist.length === 1) {
      notices.show("there is only one input");
      return;
    }
    this.#early = [];
    notices.clear();
    playlist.step(by);
  }

  nextGlyphs(): void {
    this.#parts.notices.show(`${this.#parts.display.nextGlyphs()} glyphs`);
  }

  togglePanel(panel: PanelName): void {
    this.#parts.overlay.toggle(panel);
  }

  savePicture(): void {
    const { host, renderer, playlist, display, notices, redraw } = this.#parts;
    if (!host.savePicture || !playlist.subject) return;
    notices.show("saving…");
    // A held key or pasted text would else fill the folder, and the viewer would crawl meanwhile.
    if (this.#isSaving) return;
    this.#isSaving = true;
    const picture = takeSnapshot(playlist.subject.shot, renderer, display.surface, display.backdrop);
    const saving = host.savePicture(picture, playlist.name).then(
      (path) => notices.show(`saved ${path}`),
      (error: Error) => {
        notices.show(error.message, "warning");
        host.warn?.(error.message);
      },
    );
    this.saved = saving.then(() => {
      this.#isSaving = false;
      redraw();
    });
  }

  suspend(): void {
    this.#parts.host.suspend?.();
  }

  escape(): void {
    const { overlay, playlist } = this.#parts;
    const { subject } = playlist;
    if (overlay.close()) return;
    if (subject?.measured) subject.measured = undefined;
    else if (subject?.steersLight) subject.steersLight = false;
    else this.quit();
  }

  quit(): void {
    this.#parts.close();
  }
}
