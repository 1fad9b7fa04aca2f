import { isDeepStrictEqual } from "node:util";
import type { Renderer } from "../../render/renderer.js";
import type { Scene } from "../../scene/scene.js";
import type { LoadObserver } from "../../scene/source.js";
import { inSlices, letEventsThrough, runSteps } from "../../threads/steps.js";
import type { ViewSettings } from "../options/table.js";
import type { Features, Shot } from "../view/feature.js";
import { valuesIn } from "../view/feature.js";
import type { InputSource, Step } from "../view/input.js";
import { Input, stepAskedFor, withoutStart } from "../view/input.js";
import { openingShot, reloadedShot } from "../view/opening.js";
import { sceneOptions } from "../view/render-options.js";
import { unusedAtOpening } from "../view/unused.js";
import type { View } from "../view/view.js";
import type { ViewListener } from "./live-view.js";
import { LiveView } from "./live-view.js";
import { surveyCrowd } from "./survey-crowd.js";

/** `changed` is also called when a load has got further. */
export interface PlaylistListener extends ViewListener {
  /** The words to show for an error. */
  explain(error: Error): string;
  opened(isReload: boolean): void;
  /** After a reload fails, the scene on show is still the last good one. */
  failed(error: Error): void;
  /** A step of a script could not be opened, so the one before it is still on show. */
  missedStep(): void;
  /** An input that was opened is no longer in use. */
  release(input: Input): void;
}

export interface PlaylistOptions {
  readonly renderer: Renderer;
  readonly features: Features;
  /** At least one. */
  readonly sources: readonly InputSource[];
  readonly settings: ViewSettings;
}

const PROGRESS_AFTER_MS = 500;
/** A load stops for keys and frames this often. */
const SLICE_MS = 15;
/** Reading ahead stops more often, since nobody is waiting for it. */
const AHEAD_SLICE_MS = 8;
/** Reading takes this fraction of the progress bar, and preparing to draw takes the rest. */
const READING_FRACTION = 0.8;

/** The inputs that a viewer steps through, of which one at a time is open or opening. */
export class Playlist {
  index = 0;
  /** Which step of a script is open, or is opening, or has just failed to. */
  stepIndex = 0;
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
  #sources: readonly InputSource[];
  /** The current input is no longer listed, and stays only until the user steps away from it. */
  #isUnlisted = false;
  readonly #settings: ViewSettings;
  readonly #renderer: Renderer;
  readonly #features: Features;
  readonly #listener: PlaylistListener;
  /** The view that the open scene started with, and the user's changes that carry over to the next input. */
  #opening: View | undefined;
  #kept: Partial<View> = {};
  /** The view of the last input that was open. */
  #last: View | undefined;
  #load: AbortController | undefined;
  /** The load that is under way reads the source itself, and not just another step of it. */
  #isReadingSource = false;
  #readingAhead: AbortController | undefined;
  #opensAtLastStep = false;
  /** The open scene is only what has been read so far. */
  #isPreview = false;

  constructor({ renderer, features, sources, settings }: PlaylistOptions, listener: PlaylistListener) {
    this.#features = features;
    this.#sources = sources;
    this.#settings = settings;
    this.#renderer = renderer;
    this.#listener = { ...listener, stepEnded: () => this.#onStepEnded() };
  }

  get sources(): readonly InputSource[] {
    return this.#sources;
  }

  get source(): InputSource {
    return this.#sources[this.index];
  }

  get name(): string {
    return this.source.name;
  }

  get length(): number {
    return this.#sources.length;
  }

  get isLoading(): boolean {
    return this.#load?.signal.aborted === false;
  }

  /** Adds those sources that are new, and shows the first of them as `read` gives it. */
  goTo(sources: readonly InputSource[], read: InputSource["open"]): Promise<void> {
    if (sources[0] !== this.source) this.close();
    this.#sources = [...new Set([...this.#sources, ...sources])];
    this.index = this.#sources.indexOf(sources[0]);
    return this.open(read);
  }

  step(by: number, atLastStep = false): void {
    this.close();
    this.#opensAtLastStep = atLastStep;
    if (this.#isUnlisted) {
      this.#sources = this.#sources.toSpliced(this.index, 1);
      this.#isUnlisted = false;
      if (by > 0) this.index--;
    }
    this.index = (this.index + by + this.length) % this.length;
    void this.open();
  }

  /** A scene that is on show stays even if it is not among them, since a build may remove a file before it writes it. */
  setSources(sources: readonly InputSource[]): void {
    const { source, index } = this;
    const kept = sources[index] === source ? index : sources.indexOf(source);
    this.#isUnlisted = kept < 0 && this.live !== undefined;
    this.#sources = this.#isUnlisted ? sources.toSpliced(index, 0, source) : sources;
    this.index = kept < 0 ? Math.min(index, this.length - 1) : kept;
    if (this.source !== source) this.step(0);
  }

  /** Opens the current input. If it is open already, the new scene takes the old one's place under the same view. */
  async open(read: InputSource["open"] = (...given) => this.source.open(...given)): Promise<void> {
    const choose = (steps: readonly Step[]): number => this.#stepToOpen(steps);
    const readAtStep: InputSource["open"] = async (observer) => {
      const input = await read(observer, choose);
      return input.step ? input.openStep(choose(input.steps), observer) : input;
    };
    await this.#readAndShow(readAtStep, true, (error) => {
      if (this.#isPreview) this.close();
      if (!this.live) this.failure = this.#listener.explain(error);
      this.#listener.failed(error);
    });
  }

  /** Opens another step of the open script. If that rejects, the picture stays, and the next step is the one after. */
  async goToStep(index: number): Promise<void> {
    const { live } = this;
    if (!live) return;
    this.stepIndex = index;
    // Whoever was following is now on their own.
    live.set({});
    if (this.isLoading && this.#isReadingSource) return this.open();
    await this.#readAndShow(
      (observer) => live.input.openStep(index, observer),
      false,
      (error) => {
        this.#listener.missedStep();
        throw error;
      },
    );
  }

  #onStepEnded(): void {
    if (!this.isLoading) this.goToStep(this.stepIndex + 1).catch((error) => this.#listener.changed(error));
  }

  /** A script that is reloaded stays at its step, which may have moved as others were written before it. */
  #stepToOpen(steps: readonly Step[]): number {
    const { live, stepIndex } = this;
    if (!live?.input.step) return this.#opensAtLastStep ? steps.length - 1 : stepAskedFor(steps, this.#settings);
    const title = live.input.steps[stepIndex]?.caption.title;
    const alike = [...steps.keys()].filter((index) => steps[index].caption.title === title);
    const [nearest] = alike.sort((a, b) => Math.abs(a - stepIndex) - Math.abs(b - stepIndex));
    return nearest ?? Math.min(stepIndex, steps.length - 1);
  }

  async #readAndShow(read: InputSource["open"], isOfSource: boolean, fail: (error: Error) => void): Promise<void> {
    this.#load?.abort();
    this.#readingAhead?.abort();
    const load = new AbortController();
    [this.#load, this.#isReadingSource] = [load, isOfSource];
    const warnings = new Set<string>();
    const observe = this.#observers(load.signal, warnings);
    let input: Input | undefined;
    try {
      const preview = (partial: Scene): void => {
        load.signal.throwIfAborted();
        this.#show(Input.of(partial), true);
      };
      // On a reload, the last good version is better than a part of the next.
      input = await read({
        ...observe(0, READING_FRACTION),
        preview: this.live && !this.#isPreview ? undefined : preview,
      });
      const preparing = observe(READING_FRACTION, 1);
      await runSteps(surveyCrowd(input.scene), preparing.progress, () => !load.signal.aborted);
      // The reader's last step, the choice of a view and preparing each pass over every object, so keys are read in between.
      await preparing.progress(0);
      load.signal.throwIfAborted();
      const shot = this.#shotOf(input);
      await preparing.progress(0);
      load.signal.throwIfAborted();
      await this.#renderer.prepare(shot.scene, preparing, sceneOptions(shot));
      load.signal.throwIfAborted();
      load.abort();
      // Among several inputs, an option may well be meant for only one.
      const isChecked = input.step ? !this.#continues(input) : this.length === 1 && !this.live;
      this.warnings = [...warnings, ...(isChecked ? unusedAtOpening(shot, this.#settings) : [])];
      this.#show(input);
      if (input.step) this.#readAhead(input);
    } catch (error) {
      if (input) this.#listener.release(input);
      if (load.signal.aborted) return;
      load.abort();
      fail(error as Error);
    }
  }

  #readAhead(input: Input): void {
    const ahead = new AbortController();
    this.#readingAhead = ahead;
    const pause = inSlices(AHEAD_SLICE_MS, letEventsThrough);
    const progress = async (fraction: number): Promise<void> => {
      ahead.signal.throwIfAborted();
      await pause(fraction);
    };
    void input.readAhead({ warn() {}, progress });
  }

  /** Whether an input is a new version of what is on show, so that the user's view holds for it. */
  #continues({ step, steps }: Input): boolean {
    const open = this.live?.input;
    if (!open?.step || !step) return open !== undefined;
    const isAlike = open.step.model.name === step.model.name && isDeepStrictEqual(open.step.settings, step.settings);
    return open.steps !== steps && isAlike;
  }

  /** Shows the input that another playlist has open, in a view that is led by that one's. The two share the scene. */
  follow(other: Playlist, leader: LiveView, view: View): void {
    this.#load?.abort();
    this.stepIndex = leader.input.index;
    const old = this.live?.input;
    [this.#sources, this.index, this.#opening] = [other.#sources, other.index, other.#opening];
    this.failure = undefined;
    const shot = { ...leader.shot, view };
    if (this.live?.leader !== leader) this.live = new LiveView(shot, this.#settings, this.#listener);
    this.live.leader = leader;
    this.live.replace(shot);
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
    this.#readingAhead?.abort();
    this.#opensAtLastStep = false;
    const { live } = this;
    if (live && this.#opening && !live.input.step) {
      const kept = this.#features.differences(live.view, this.#opening).filter(([, { keptOnTab }]) => keptOnTab);
      this.#kept = valuesIn(live.view, kept);
      this.#last = live.view;
    }
    this.live = undefined;
    this.#isPreview = false;
    this.failure = undefined;
    this.warnings = [];
    if (live) this.#listener.release(live.input);
  }

  /** What a step of a script sets comes before what the user has kept. */
  #shotOf(input: Input): Shot {
    const features = this.#features;
    if (this.live && this.#continues(input)) return reloadedShot({ features, view: this.live.view }, input);
    const settings = input.step && (this.live || this.#opensAtLastStep) ? withoutStart(this.#settings) : this.#settings;
    const shot = openingShot(features, input, settings, this.name);
    this.#opening = shot.view;
    if (input.step) return shot;
    const own = { ...shot.view, ...this.#kept };
    if (!this.keepsView || !this.#last) return { ...shot, view: own };
    // A mode that the user did not choose suits only the kind of model that it came with.
    return reloadedShot({ features, view: { ...this.#last, fills: false, mode: own.mode } }, input);
  }

  #show(input: Input, isPreview = false): void {
    const [old, shot] = [this.live?.input, this.#shotOf(input)];
    this.stepIndex = input.index;
    if (!this.live) this.live = new LiveView(shot, this.#settings, this.#listener);
    else if (this.#continues(input)) this.live.replace(shot);
    else this.live.enterStep(shot);
    this.failure = undefined;
    if (old && old !== input) this.#listener.release(old);
    const isReload = old !== undefined && !this.#isPreview && !(input.step && old.steps === input.steps);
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
