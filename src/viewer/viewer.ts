import type { Renderer } from "../render/renderer.js";
import type { SceneSource } from "../scene/source.js";
import type { MouseReport } from "../terminal/input.js";
import type { Terminal } from "../terminal/terminal.js";
import { Display } from "./frames/display.js";
import { FrameLoop, type Pending } from "./frames/frame-loop.js";
import type { Groundwork } from "./groundwork/groundwork.js";
import type { TakeTurn, ViewerHost } from "./host.js";
import type { Controller } from "./input/controller.js";
import { EventQueue } from "./input/event-queue.js";
import { Notices } from "./notices.js";
import type { Overlay } from "./panels/overlay.js";
import { Playlist } from "./playlist.js";
import type { ViewSettings } from "./settings.js";

export interface ViewerOptions {
  /** The host enters and leaves it. */
  readonly terminal: Terminal;
  readonly renderer: Renderer;
  /** At least one. */
  readonly sources: readonly SceneSource[];
  readonly settings: ViewSettings;
  readonly host: ViewerHost;
  /** The host reloads inputs as they change, so one that fails is waited for. */
  readonly waits?: boolean;
}

const DEFAULT_FPS = 60;

/** One person's viewer on one terminal. Events change its state, and its frame loop draws that state. */
export class Viewer {
  readonly #options: ViewerOptions;
  readonly #playlist: Playlist;
  readonly #display: Display;
  readonly #loop: FrameLoop;
  readonly #events: EventQueue;
  readonly #notices = new Notices();
  #interface: { overlay: Overlay; controller: Controller; groundwork: Groundwork } | undefined;
  #interfaceLoad: Promise<void> | undefined;
  /** Why inputs that are waited for could not be shown. Only what is still so at the end is worth keeping. */
  readonly #failures = new Map<SceneSource, string>();
  #hasNamedLackingGlyphs = false;
  #isDisposed = false;

  constructor(options: ViewerOptions) {
    const { terminal, renderer, sources, settings, host } = options;
    const takeTurn: TakeTurn = (work) => (host.takeTurn ?? ((now) => now()))(() => this.#guard(work));
    this.#options = options;
    this.#display = new Display(terminal, renderer, settings.glyphs);
    this.#events = new EventQueue(takeTurn);
    this.#loop = new FrameLoop(settings.fps ?? DEFAULT_FPS, takeTurn, {
      mayDraw: () => this.#display.mayDraw(),
      draw: (seconds) => this.#drawFrame(seconds),
    });
    this.#playlist = new Playlist(sources, { ...settings, detail: settings.detail ?? "auto" }, renderer, {
      progressed: this.#redraw,
      opened: (isReload) => this.#onOpened(isReload),
      failed: (error) => this.#onFailed(error),
      // A picture of the scene may still be on its way to a file.
      release: (scene) => void Promise.resolve(this.#interface?.controller.saved).then(() => host.release?.(scene)),
    });
    this.#playlist.waits = options.waits ?? false;
    terminal.on("key", this.#onKey).on("mouse", this.#onMouse).on("change", this.#redraw).on("ready", this.#redraw);
    void this.#playlist.open();
  }

  /** Opens the current input again, keeping the view. */
  reload(): void {
    if (!this.#isDisposed) void this.#playlist.open();
  }

  /** Changes the inputs that Tab steps through, of which there is at least one. */
  setSources(sources: readonly SceneSource[]): void {
    if (this.#isDisposed) return;
    const listed = new Set(sources);
    for (const source of this.#failures.keys()) if (!listed.has(source)) this.#failures.delete(source);
    this.#playlist.setSources(sources);
    this.#redraw();
  }

  /** Shows the user a warning from the host. */
  notify(text: string): void {
    this.#notices.show(text, "warning");
    this.#redraw();
  }

  dispose(): void {
    if (this.#isDisposed) return;
    this.#isDisposed = true;
    const { terminal } = this.#options;
    terminal.off("key", this.#onKey).off("mouse", this.#onMouse).off("change", this.#redraw).off("ready", this.#redraw);
    this.#loop.stop();
    this.#events.deliverTo(undefined);
    this.#playlist.close();
    this.#interface?.overlay.dispose();
    for (const failure of this.#failures.values()) this.#options.host.warn?.(failure);
  }

  readonly #onKey = (key: string): void => {
    this.#loadInterface();
    this.#events.push({ key, time: performance.now() });
  };

  readonly #onMouse = (mouse: MouseReport): void => this.#events.push({ mouse, time: performance.now() });

  readonly #redraw = (): void => {
    this.#display.stale = true;
    this.#loop.request();
  };

  #drawFrame(seconds: number): Pending {
    const playlist = this.#playlist;
    const { subject, failure, progress } = playlist;
    if (subject || failure || progress !== undefined) this.#loadInterface();
    this.#nameLackingGlyphs();
    subject?.advance(seconds);
    const { overlay, groundwork } = this.#interface ?? {};
    let wait: string | undefined;
    try {
      wait = groundwork?.begin(overlay?.openPanel === "info");
      this.#display.paint(playlist, wait !== undefined);
    } catch (error) {
      playlist.abandon(error as Error);
      return "nothing";
    }
    const fps = subject?.moving ? this.#loop.rate : 0;
    return this.#display.present(overlay, { playlist, fps, notice: wait ? { text: wait } : this.#notices.current });
  }

  /** Text and keys need blessed, which takes longer to load than the first frame takes to draw. */
  #loadInterface(): void {
    const load = async (): Promise<void> => {
      const [{ Overlay }, { Controller }, { Groundwork }] = await Promise.all([
        import("./panels/overlay.js"),
        import("./input/controller.js"),
        import("./groundwork/groundwork.js"),
      ]);
      if (this.#isDisposed) return;
      const { host, renderer } = this.#options;
      const overlay = new Overlay(({ needs }) => needs === undefined || host[needs] !== undefined);
      const [playlist, display, notices, redraw] = [this.#playlist, this.#display, this.#notices, this.#redraw];
      const close = (): void => this.#close();
      const controller = new Controller({ host, renderer, playlist, display, overlay, notices, redraw, close });
      const groundwork = new Groundwork(renderer, playlist, {
        advanced: () => {
          display.invalidate();
          redraw();
        },
        failed: (error) => this.notify(error.message),
      });
      this.#interface = { overlay, controller, groundwork };
      redraw();
      this.#events.deliverTo((event) => {
        controller.handle(event);
        redraw();
      });
    };
    this.#interfaceLoad ??= load().catch((error) => this.#close(error));
  }

  #nameLackingGlyphs(): void {
    const { lacking, glyphs } = this.#display;
    if (!lacking || this.#hasNamedLackingGlyphs) return;
    this.#hasNamedLackingGlyphs = true;
    const message = `this terminal cannot show ${lacking} graphics, so ${glyphs} glyphs are used`;
    this.#notices.show(message, "warning");
    this.#options.host.warn?.(message);
  }

  #onOpened(isReload: boolean): void {
    const { host } = this.#options;
    const { name, source, warnings } = this.#playlist;
    this.#failures.delete(source);
    if (isReload) this.#notices.clear();
    if (isReload) this.#notices.show(`reloaded ${name}`);
    if (warnings.length > 0) this.#notices.show(warnings[0], "warning");
    for (const warning of warnings) host.warn?.(warning);
    host.tried?.(true);
    this.#events.putBack(this.#interface?.controller.takeEarlyKeys() ?? []);
    this.#redraw();
  }

  #onFailed(error: Error): void {
    const { host } = this.#options;
    const { subject, source, length, waits } = this.#playlist;
    if (!subject && length === 1 && !waits) {
      this.#close(error);
      return;
    }
    if (subject) this.#notices.show(`${error.message} (showing the last good version)`, "error");
    else if (waits) this.#failures.set(source, error.message);
    else host.warn?.(error.message);
    host.tried?.(false);
    this.#redraw();
  }

  /** A fault ends this viewer alone, not others in the same process. */
  #guard(work: () => void): void {
    try {
      if (!this.#isDisposed) work();
    } catch (error) {
      this.#close(error as Error);
    }
  }

  #close(error?: Error): void {
    if (this.#isDisposed) return;
    this.dispose();
    this.#options.host.closed(error);
  }
}
