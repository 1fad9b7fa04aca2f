import { setImmediate as letEventsThrough } from "node:timers/promises";
import type { Renderer } from "../../render/renderer.js";
import type { Scene } from "../../scene/scene.js";
import type { LoadObserver, SceneSource } from "../../scene/source.js";
import type { ViewSettings } from "../options/table.js";
import { sceneOptions } from "../view/render-options.js";
import { Script } from "../view/script.js";
import { differences, openingView, reloadedView, type View, valuesIn } from "../view/view.js";
import { LiveView } from "./live-view.js";

export interface PlaylistListener {
  /** The view has changed, or a load has got further. An error is worth showing, but changes nothing else. */
  changed(error?: Error): void;
  /** The words to show for an error. */
  explain(error: Error): string;
  opened(isReload: boolean): void;
  /** After a reload fails, the scene on show is still the last good one. */
  failed(error: Error): void;
  /** A scene that was opened is no longer in use. */
  release(scene: Scene): void;
}

const PROGRESS_AFTER_MS = 500;
/** A load stops for keys and frames this often. */
const SLICE_MS = 25;
/** Reading takes this fraction of the progress bar, and preparing to draw takes the rest. */
const READING_FRACTION = 0.8;

/** The inputs that a viewer steps through, of which one at a time is open or opening. */
export class Playlist {
  index = 0;
  /** The open scene and the view of it. */
  live: LiveView | undefined;
  /** Why no scene is open. */
  failure: string | undefined;
  /** The fraction done, once a load has taken long enough to show it. */
  progress: number | undefined;
  warnings: readonly string[] = [];
  /** An input that fails will be tried again when it changes. */
  waits = false;
  /** The next input is seen by the same camera, in the same coordinates, and with the same section and switches. */
  keepsView = false;
  #sources: readonly SceneSource[];
  /** The current input is no longer listed, and stays only until the user steps away from it. */
  #isUnlisted = false;
  readonly #settings: ViewSettings;
  readonly #renderer: Renderer;
  readonly #listener: PlaylistListener;
  /** The open scene's own defaults, and what the user changed from the last one's and expects to find again. */
  #opening: View | undefined;
  #kept: Partial<View> = {};
  /** The view of the last scene that was open. */
  #last: View | undefined;
  #load: AbortController | undefined;
  /** The open scene is only what has been read so far. */
  #isPreview = false;

  constructor(sources: readonly SceneSource[], settings: ViewSettings, renderer: Renderer, listener: PlaylistListener) {
    this.#sources = sources;
    this.#settings = settings;
    this.#renderer = renderer;
    this.#listener = listener;
  }

  get sources(): readonly SceneSource[] {
    return this.#sources;
  }

  get source(): SceneSource {
    return this.#sources[this.index];
  }

  get name(): string {
    return this.source.name;
  }

  get length(): number {
    return this.#sources.length;
  }

  /** Whether the inputs are the demos, which end with the tour. */
  get hasDemos(): boolean {
    return this.length > 1 && this.#sources.at(-1)?.name === "tour";
  }

  step(by: number): void {
    this.close();
    if (this.#isUnlisted) {
      this.#sources = this.#sources.toSpliced(this.index, 1);
      this.#isUnlisted = false;
      if (by > 0) this.index--;
    }
    this.index = (this.index + by + this.length) % this.length;
    void this.open();
  }

  /** A scene that is on show stays even if it is not among them, since a build may remove a file before it writes it. */
  setSources(sources: readonly SceneSource[]): void {
    const { source, index } = this;
    const kept = sources[index] === source ? index : sources.indexOf(source);
    this.#isUnlisted = kept < 0 && this.live !== undefined;
    this.#sources = this.#isUnlisted ? sources.toSpliced(index, 0, source) : sources;
    this.index = kept < 0 ? Math.min(index, this.length - 1) : kept;
    if (this.source !== source) this.step(0);
  }

  /** Opens the current input. If it is open already, the new scene takes the old one's place under the same view. */
  async open(): Promise<void> {
    this.#load?.abort();
    const load = new AbortController();
    this.#load = load;
    const { source } = this;
    const warnings = new Set<string>();
    const observe = this.#observers(load.signal, warnings);
    let scene: Scene | undefined;
    try {
      const preview = (partial: Scene): void => {
        load.signal.throwIfAborted();
        this.#show(partial, true);
      };
      // On a reload, the last good version is better than a part of the next.
      scene = await source.open({
        ...observe(0, READING_FRACTION),
        preview: this.live && !this.#isPreview ? undefined : preview,
      });
      load.signal.throwIfAborted();
      await this.#renderer.prepare(scene, observe(READING_FRACTION, 1), sceneOptions(this.#viewOf(scene), scene));
      load.signal.throwIfAborted();
      load.abort();
      this.warnings = [...warnings];
      this.#show(scene);
    } catch (error) {
      if (scene) this.#listener.release(scene);
      if (load.signal.aborted) return;
      load.abort();
      if (this.#isPreview) this.close();
      if (!this.live) this.failure = this.#listener.explain(error as Error);
      this.#listener.failed(error as Error);
    }
  }

  /** Shows the input that another playlist has open, in a view that is led by that one's. The two share the scene. */
  follow(other: Playlist, leader: LiveView, view: View): void {
    this.#load?.abort();
    const old = this.live?.input;
    [this.#sources, this.index, this.#opening] = [other.#sources, other.index, other.#opening];
    this.failure = undefined;
    if (this.live?.leader !== leader)
      this.live = new LiveView(leader.input, view, this.#settings, this.#listener.changed);
    this.live.leader = leader;
    this.live.pointedAt = leader.pointedAt;
    this.live.replace(leader.input, view);
    if (old && old !== leader.input) this.#listener.release(old);
  }

  /** Gives up on a scene that opened but cannot be drawn. */
  abandon(error: Error): void {
    this.close();
    const named = new Error(`${this.name}: ${error.message}`, { cause: error });
    this.failure = this.#listener.explain(named);
    this.#listener.failed(named);
  }

  /** Lets go of the open scene, and stops any load. */
  close(): void {
    this.#load?.abort();
    const { live } = this;
    if (live && this.#opening && !(live.input instanceof Script)) {
      const kept = differences(live.view, this.#opening).filter(([, { keptOnTab }]) => keptOnTab);
      this.#kept = valuesIn(live.view, kept);
      this.#last = live.view;
    }
    this.live = undefined;
    this.#isPreview = false;
    this.failure = undefined;
    this.warnings = [];
    if (live) this.#listener.release(live.input);
  }

  #viewOf(scene: Scene): View {
    if (this.live) return reloadedView(this.live.view, scene);
    this.#opening = openingView(this.#settings, scene, this.name);
    if (scene instanceof Script) return this.#opening;
    const own = { ...this.#opening, ...this.#kept };
    // A mode that the user did not choose suits only the kind of model that it came with.
    return this.keepsView && this.#last ? { ...reloadedView(this.#last, scene), fills: false, mode: own.mode } : own;
  }

  #show(scene: Scene, isPreview = false): void {
    const [old, view] = [this.live?.input, this.#viewOf(scene)];
    if (this.live) this.live.replace(scene, view);
    else this.live = new LiveView(scene, view, this.#settings, this.#listener.changed);
    this.failure = undefined;
    if (old && old !== scene) this.#listener.release(old);
    const isReload = old !== undefined && !this.#isPreview;
    this.#isPreview = isPreview;
    if (isPreview) this.#listener.changed();
    else this.#listener.opened(isReload);
  }

  /** Makes an observer for each stretch of the progress bar. They last until `over`, when the load ends either way. */
  #observers(over: AbortSignal, warnings: Set<string>): (from: number, to: number) => LoadObserver {
    let done = 0;
    let sliceEnd = performance.now() + SLICE_MS;
    const show = (): void => {
      this.progress = done;
      this.#listener.changed();
    };
    const timer = setTimeout(show, PROGRESS_AFTER_MS);
    over.addEventListener("abort", () => {
      clearTimeout(timer);
      this.progress = undefined;
    });
    return (from, to) => ({
      warn: (message) => warnings.add(message),
      progress: async (fraction) => {
        over.throwIfAborted();
        done = Math.max(done, from + Math.min(1, fraction) * (to - from));
        if (performance.now() < sliceEnd) return;
        if (this.progress !== undefined) show();
        await letEventsThrough();
        sliceEnd = performance.now() + SLICE_MS;
      },
    });
  }
}
