import { basename } from "node:path";
import { setImmediate } from "node:timers/promises";
import type { Renderer } from "../../render/renderer.js";
import { colorChoices, legendOf } from "../../scene/color-by.js";
import type { Scene } from "../../scene/scene.js";
import type { LoadObserver } from "../../scene/source.js";
import { inSlices, stage } from "../../threads/steps.js";
import { FEATURES } from "../../viewer/features.js";
import type { ViewSettings } from "../../viewer/options/table.js";
import type { StateOptions, ViewerState } from "../../viewer/state/state.js";
import type { Input, InputSource } from "../../viewer/view/input.js";
import { stepAskedFor, withoutStart } from "../../viewer/view/input.js";
import { openingShot } from "../../viewer/view/opening.js";
import { sceneOptions } from "../../viewer/view/render-options.js";
import { ScriptInput } from "../../viewer/view/script.js";
import type { ListedInput } from "../listed-input.js";
import { sourceOf } from "../listed-input.js";
import { onceEach } from "../once-each.js";
import { DEFAULT_FPS } from "./limits.js";

export interface ReloadListener {
  /** An error leaves the last good version on show. */
  tried(name: string, error?: Error): void;
  warn(message: string): void;
}

interface Item {
  /** It reads the files, and `shared` gives visitors what was read. */
  readonly source: InputSource;
  readonly shared: InputSource;
  /** One for each step, if it is a script. */
  opened: readonly Input[];
}

/** A reload stops for keys and frames this often, in milliseconds. */
const SLICE_MS = 10;

/** What a server shows. Each input is opened before anyone asks, so that all share its scene and none sees a message about a file. */
export class Exhibit {
  readonly #renderer: Renderer;
  readonly #settings: ViewSettings;
  readonly #items: Item[] = [];
  readonly #viewers = new Set<ViewerState>();
  /** Scenes whose place a newer version has taken. */
  readonly #replaced = new WeakSet<Scene>();
  readonly #log: (message: string) => void;

  /** `warn` gets each different warning or error that is kept from visitors, once. */
  constructor(renderer: Renderer, settings: ViewSettings, warn: (message: string) => void = () => {}) {
    this.#renderer = renderer;
    this.#settings = {
      ...settings,
      fps: settings.fps ?? DEFAULT_FPS,
      environment: withoutFolder(settings.environment),
    };
    this.#log = onceEach(warn);
  }

  /** For a viewer of it. */
  get stateOptions(): StateOptions {
    const sources = this.#items.map(({ shared }) => shared);
    return { renderer: this.#renderer, features: FEATURES, sources, settings: this.#settings, log: this.#log };
  }

  async add(input: ListedInput, observer: LoadObserver): Promise<void> {
    const source = sourceOf(input, this.#settings.fps);
    // With a location, a thumbnail would read the file by itself.
    const shared = { ...source, location: undefined, untilChanged: undefined, open: async () => item.opened[0] };
    const item: Item = { source, shared, opened: await this.#open(source, observer) };
    this.#items.push(item);
  }

  /** From now on, the steps of a talk or of the tour advance only by a key. */
  waitForSpeaker(): void {
    for (const [first] of this.#items.map(({ opened }) => opened)) {
      if (first instanceof ScriptInput) first.script.playsByItself = false;
    }
  }

  /** Has a viewer reload when its input does, until it is closed. */
  keepUpToDate(state: ViewerState): void {
    this.#viewers.add(state.on("release", this.release).once("close", () => this.#viewers.delete(state)));
  }

  /** A viewer is finished with a scene. */
  readonly release = (scene: Scene): void => {
    if (this.#replaced.has(scene)) this.#renderer.forget(scene);
  };

  /** Opens each input again whenever its files change, until the signal aborts. */
  watch(signal: AbortSignal, listener: ReloadListener): void {
    const progress = inSlices(SLICE_MS, () => setImmediate(undefined, { signal }));
    const observer = { progress, warn: listener.warn };
    const follow = async (item: Item): Promise<void> => {
      for (;;) {
        await item.source.untilChanged?.(signal);
        const error = await this.#reload(item, observer).catch((error: Error) => error);
        signal.throwIfAborted();
        listener.tried(item.source.name, error);
      }
    };
    // Each ends only by the signal.
    for (const item of this.#items) if (!item.source.location?.isDemo) follow(item).catch(() => {});
  }

  async #reload(item: Item, observer: LoadObserver): Promise<undefined> {
    const old = item.opened;
    item.opened = await this.#open(item.source, observer);
    const replaced = this.#unused(old);
    for (const scene of replaced) this.#replaced.add(scene);
    for (const state of this.#viewers) {
      // A follower gets the new scene from the presenter.
      if (state.live?.leader) state.playlist.close();
      else if (state.live?.input.steps === old[0].steps) state.reload();
    }
    await setImmediate();
    replaced.forEach(this.release);
  }

  /** A talk that is saved again keeps the models that have not changed. */
  #unused(inputs: readonly Input[]): Scene[] {
    const used = new Set(this.#items.flatMap(({ opened }) => opened.flatMap(({ scenes }) => scenes)));
    return inputs.flatMap(({ scenes }) => scenes).filter((scene) => !used.has(scene));
  }

  /** It also does the slow work that a visitor's first keys would ask for, so that nobody waits for it. */
  async #open(source: InputSource, observer: LoadObserver): Promise<Input[]> {
    let count = 1;
    const half = (index: number, which: 0 | 1): LoadObserver => ({
      warn: observer.warn,
      progress: (fraction) => observer.progress((index + (which + Math.min(1, fraction)) / 2) / count),
    });
    const first = await source.open(half(0, 0), (steps) => {
      count = steps.length;
      // It throws if there is no such step.
      stepAskedFor(steps, this.#settings);
      return 0;
    });
    if (first instanceof ScriptInput) first.script.keepsAll = true;
    const opened: Input[] = [];
    try {
      for (let index = 0; index < count; index++) {
        opened.push(await first.openStep(index, half(index, 0)));
        await this.#prepare(opened[index], source.name, half(index, 1));
      }
    } catch (error) {
      for (const scene of this.#unused(opened)) this.#renderer.forget(scene);
      throw error;
    }
    return opened;
  }

  async #prepare(input: Input, name: string, observer: LoadObserver): Promise<void> {
    const renderer = this.#renderer;
    const settings = input.step ? withoutStart(this.#settings) : this.#settings;
    const shot = openingShot(FEATURES, input, { detail: "auto", ...settings }, name);
    const [{ scene, view }, options] = [shot, sceneOptions(shot)];
    await observer.progress(0);
    await renderer.prepare(scene, stage(observer, 0, 0.3), options);
    if (view.detail === "auto") await renderer.prepareDetail(scene);
    for (const property of colorChoices(scene)) legendOf(scene, property);
    // A scene that is too large for a BVH can still be shown without one.
    await renderer
      .prepare(scene, stage(observer, 0.4, 1), { ...options, mode: "raytrace" })
      .catch((error) => observer.warn(`${name}: no shadows or rays: ${error.message}`));
  }
}

/** A viewer prints its options on request, and a panorama's path is among them. */
function withoutFolder(environment: ViewSettings["environment"]): ViewSettings["environment"] {
  if (typeof environment !== "object" || !("width" in environment) || !environment.path) return environment;
  return { ...environment, path: basename(environment.path) };
}
