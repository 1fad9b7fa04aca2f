import { setImmediate as letEventsThrough } from "node:timers/promises";
import type { Renderer } from "../render/renderer.js";
import { colorChoices, noSuchProperty } from "../scene/color-by.js";
import type { Scene } from "../scene/scene.js";
import type { LoadObserver, SceneSource } from "../scene/source.js";
import { coloringOf, withColorings } from "./colorings.js";
import type { ViewSettings } from "./settings.js";
import { type Habits, Subject } from "./subject.js";

export interface PlaylistListener {
  /** The load has begun to show its progress, or has got further. */
  progressed(): void;
  opened(isReload: boolean): void;
  /** After a reload fails, the subject is still the last good one. */
  failed(error: Error): void;
  /** A scene that was opened is no longer in use. */
  release(scene: Scene): void;
}

const PROGRESS_AFTER_MS = 500;
/** A load stops for keys and frames this often. */
const SLICE_MS = 25;
/** Reading takes this share of the progress bar, and preparing to draw takes the rest. */
const READING_SHARE = 0.8;

/** The inputs that a viewer steps through, of which one at a time is open or opening. */
export class Playlist {
  index = 0;
  subject: Subject | undefined;
  /** Why there is no subject. */
  failure: string | undefined;
  /** The share done, once a load has taken long enough to show it. */
  progress: number | undefined;
  warnings: readonly string[] = [];
  /** An input that fails will be tried again when it changes. */
  waits = false;
  #sources: readonly SceneSource[];
  /** The current input is no longer listed, and stays only until the user steps away from it. */
  #isUnlisted = false;
  readonly #settings: ViewSettings;
  readonly #renderer: Renderer;
  readonly #listener: PlaylistListener;
  #habits: Habits | undefined;
  #load: AbortController | undefined;

  constructor(sources: readonly SceneSource[], settings: ViewSettings, renderer: Renderer, listener: PlaylistListener) {
    this.#sources = sources;
    this.#settings = settings;
    this.#renderer = renderer;
    this.#listener = listener;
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
    this.#isUnlisted = kept < 0 && this.subject !== undefined;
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
      scene = await source.open(observe(0, READING_SHARE));
      load.signal.throwIfAborted();
      const colorBy = this.#colorByFor(scene);
      const up = this.subject?.view.orbit.up ?? this.#settings.up ?? scene.up;
      const drawn = colorBy === undefined ? scene : coloringOf(scene, colorBy, up).scene;
      await this.#renderer.prepare(drawn, observe(READING_SHARE, 1));
      load.signal.throwIfAborted();
      load.abort();
      this.warnings = [...warnings];
      this.#show(scene, colorBy);
    } catch (error) {
      if (scene) this.#release(scene);
      if (load.signal.aborted) return;
      load.abort();
      if (!this.subject) this.failure = (error as Error).message;
      this.#listener.failed(error as Error);
    }
  }

  /** Gives up on a scene that opened but cannot be drawn. */
  abandon(error: Error): void {
    this.close();
    this.failure = `${this.name}: ${error.message}`;
    this.#listener.failed(new Error(this.failure, { cause: error }));
  }

  /** Lets go of the open scene, and stops any load. */
  close(): void {
    this.#load?.abort();
    const { subject } = this;
    this.#habits = subject?.habits ?? this.#habits;
    this.subject = undefined;
    this.failure = undefined;
    this.warnings = [];
    if (subject) this.#release(subject.source);
  }

  #colorByFor(scene: Scene): string | undefined {
    const wanted = this.subject ? this.subject.colorBy : this.#settings.colorBy;
    const choices = colorChoices(scene);
    if (wanted === undefined || choices.includes(wanted)) return wanted;
    if (this.subject) return undefined;
    throw new Error(`${this.name}: ${noSuchProperty(wanted, choices)}`);
  }

  #show(scene: Scene, colorBy: string | undefined): void {
    const old = this.subject?.source;
    this.subject ??= new Subject(scene, this.#settings, this.#habits);
    this.subject.source = scene;
    this.subject.colorBy = colorBy;
    this.failure = undefined;
    if (old && old !== scene) this.#release(old);
    this.#listener.opened(old !== undefined);
  }

  #release(scene: Scene): void {
    for (const version of withColorings(scene)) this.#listener.release(version);
  }

  /** Makes an observer for each stretch of the progress bar. They last until `over`, when the load ends either way. */
  #observers(over: AbortSignal, warnings: Set<string>): (from: number, to: number) => LoadObserver {
    let done = 0;
    let sliceEnd = performance.now() + SLICE_MS;
    const show = (): void => {
      this.progress = done;
      this.#listener.progressed();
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
