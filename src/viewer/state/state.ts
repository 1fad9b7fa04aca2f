import { EventEmitter } from "node:events";
import type { Framebuffer } from "../../image/framebuffer.js";
import type { Renderer } from "../../render/renderer.js";
import type { Scene } from "../../scene/scene.js";
import type { CellGrid } from "../../terminal/cells.js";
import type { MouseReport } from "../../terminal/input.js";
import type { ViewSettings } from "../options/table.js";
import type { StatusItem } from "../text/status.js";
import type { Features } from "../view/feature.js";
import type { Input, InputSource } from "../view/input.js";
import type { LiveView } from "./live-view.js";
import { type Notice, Notices } from "./notices.js";
import type { PlaylistOptions } from "./playlist.js";
import { Playlist } from "./playlist.js";

export interface StateOptions extends PlaylistOptions {
  /** The host reloads inputs as they change, so one that fails is waited for. */
  readonly waits?: boolean;
  /** Given by a server. Warnings and errors may hold its paths, so they go here and are not shown to the visitor. */
  readonly log?: (message: string) => void;
}

/** What takes the whole window in place of the open scene, which stands still meanwhile. */
export interface Cover {
  paint(): Framebuffer;
  text(): CellGrid;
  /** Returns true to keep an event from the viewer. */
  onKey(name: string, typed: string): boolean;
  onMouse(report: MouseReport): boolean;
  close(): void;
}

interface StateEvents {
  /** Something that is shown may have changed. */
  change: [];
  /** The user has changed the view, or chosen another input. */
  steered: [];
  /** A frame has gone to the terminal. Neither argument stays as it is. */
  shown: [picture: Framebuffer, text: CellGrid | undefined];
  /** An attempt to open an input has ended, well or not. */
  tried: [opened: boolean];
  /** A line that is worth keeping after the viewer closes. It may hold any character. */
  warning: [message: string];
  /** A line that the user has asked for, to be printed again after the viewer closes. */
  output: [line: string];
  /** A scene is finished with. A host that does not share its scenes has the renderer forget it. */
  release: [scene: Scene];
  /** The user has quit or, with an error, the viewer cannot go on. A `warning` or a `release` may still follow. */
  close: [error?: Error];
}

/** What one person is looking at: their inputs, their view of the open one, and what they are told. It has no terminal. */
export class ViewerState extends EventEmitter<StateEvents> {
  /** While a path-traced picture is being refined: the paths a pixel that it has. */
  tracing: number | undefined;
  /** How much of the picture's width a panel on the right covers. */
  coveredFraction = 0;
  /** What the host adds to the status line. */
  hostStatus: readonly StatusItem[] = [];
  /** Whether the host has too many viewers to draw all their frames in time. */
  isHurried = (): boolean => false;
  /** What drew the picture last: `cpu`, or the name of a GPU. */
  device = "cpu";
  cover: Cover | undefined;
  readonly renderer: Renderer;
  readonly features: Features;
  readonly settings: ViewSettings;
  readonly playlist: Playlist;
  readonly notices = new Notices();
  /** Why inputs that are waited for could not be shown. Those that still fail when the viewer closes are printed. */
  readonly #failures = new Map<InputSource, string>();
  readonly #unfinished = new Set<Promise<unknown>>();
  readonly #log: StateOptions["log"];
  #isClosed = false;

  /** Starts to open the first input. */
  constructor({ renderer, features, sources, settings, waits = false, log }: StateOptions) {
    super();
    this.#log = log;
    this.renderer = renderer;
    this.features = features;
    this.settings = { ...settings, detail: settings.detail ?? "auto" };
    this.playlist = new Playlist(
      { renderer, features, sources, settings: this.settings },
      {
        steered: () => this.emit("steered"),
        changed: (error) => (error ? this.reportFault(error) : this.emit("change")),
        explain: (error) => this.explain(error),
        opened: (isReload) => this.#onOpened(isReload),
        failed: (error) => this.#onFailed(error),
        missedStep: () => this.emit("tried", false),
        release: (input) => void this.release(input),
      },
    );
    this.playlist.waits = waits;
    void this.playlist.open();
  }

  /** The open scene and the view of it, unless it is still loading or has failed. */
  get live(): LiveView | undefined {
    return this.playlist.live;
  }

  get isVisitor(): boolean {
    return this.#log !== undefined;
  }

  get isClosed(): boolean {
    return this.#isClosed;
  }

  /** Goes this many inputs on, or back. With `atLastStep`, a script opens at its end. */
  step(by: number, atLastStep = false): void {
    this.notices.clear();
    this.playlist.step(by, atLastStep);
    this.emit("steered");
    this.emit("change");
  }

  coverWith(cover: Cover): void {
    this.cover = cover;
    this.emit("steered");
  }

  /** Opens the current input again, keeping the view. */
  reload(): void {
    if (!this.#isClosed) void this.playlist.open();
  }

  /** Changes the inputs that Tab steps through, of which there is at least one. */
  setSources(sources: readonly InputSource[]): void {
    if (this.#isClosed) return;
    const listed = new Set(sources);
    for (const source of this.#failures.keys()) if (!listed.has(source)) this.#failures.delete(source);
    this.playlist.setSources(sources);
    this.emit("change");
  }

  say(text: string, tone?: Notice["tone"]): void {
    this.notices.show(text, tone);
    this.emit("change");
  }

  print(line: string): void {
    this.notices.hold(line);
    this.emit("output", line);
    this.emit("change");
  }

  /** Shows a warning, and passes it to the host to keep. */
  warn(message: string): void {
    if (this.#log) this.#log(message);
    else this.say(message, "warning");
    this.emit("warning", message);
  }

  /** The words that this viewer may show for an error. */
  explain({ message }: Error): string {
    if (!this.#log) return message;
    this.#log(message);
    return "something failed on the server, whose log says why";
  }

  /** Shows an unexpected error as one line. One that recurs in every frame asks for no further frame. */
  reportFault(error: Error): void {
    const text = this.explain(error);
    if (this.notices.current?.text === text) return;
    this.say(text, "warning");
    this.emit("warning", error.message);
  }

  /** Does a piece of the viewer's work. If that throws, the viewer says so and carries on. */
  attempt<Result>(work: () => Result): Result | undefined {
    try {
      return this.#isClosed ? undefined : work();
    } catch (error) {
      this.reportFault(error as Error);
    }
  }

  /** No scene is released until this work has ended, since drawing a scene would bring it back into the renderer. */
  async keepScenesFor<Result>(work: Promise<Result>): Promise<Result> {
    this.#unfinished.add(work);
    try {
      return await work;
    } finally {
      this.#unfinished.delete(work);
    }
  }

  /** Resolves when the work that is under way, such as saving a file, has ended. */
  settled(): Promise<unknown> {
    return Promise.allSettled(this.#unfinished);
  }

  close(error?: Error): void {
    if (this.#isClosed) return;
    this.#isClosed = true;
    this.cover?.close();
    this.playlist.close();
    for (const failure of this.#failures.values()) this.emit("warning", failure);
    this.emit("close", error);
  }

  /** Has the host let go of an input's scenes, unless they are on show. */
  async release(input: Input): Promise<void> {
    await this.settled();
    for (const scene of input.scenes) if (!this.live?.input.scenes.includes(scene)) this.emit("release", scene);
  }

  #onOpened(isReload: boolean): void {
    const { name, source, warnings } = this.playlist;
    this.#failures.delete(source);
    if (isReload) this.notices.clear();
    if (isReload) this.notices.show(`reloaded ${name}`);
    if (warnings.length > 0) this.notices.show(warnings[0], "warning");
    for (const warning of warnings) this.emit("warning", warning);
    this.emit("tried", true);
    this.emit("change");
  }

  #onFailed(error: Error): void {
    const { live, source, length, waits } = this.playlist;
    if (!live && length === 1 && !waits) {
      this.close(error);
      return;
    }
    if (live) this.notices.show(`${this.explain(error)} (showing the last good version)`, "error");
    else if (waits) this.#failures.set(source, error.message);
    else this.emit("warning", error.message);
    this.emit("tried", false);
    this.emit("change");
  }
}
