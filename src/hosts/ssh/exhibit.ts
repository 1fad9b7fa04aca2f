import { basename } from "node:path";
import { setImmediate } from "node:timers/promises";
import type { Renderer } from "../../render/renderer.js";
import { colorChoices, legendOf } from "../../scene/color-by.js";
import type { Scene } from "../../scene/scene.js";
import type { LoadObserver } from "../../scene/source.js";
import { inSlices } from "../../threads/steps.js";
import { FEATURES } from "../../viewer/features.js";
import type { ViewSettings } from "../../viewer/options/table.js";
import type { StateOptions, ViewerState } from "../../viewer/state/state.js";
import type { Input, InputSource } from "../../viewer/view/input.js";
import { openingShot } from "../../viewer/view/opening.js";
import { sceneOptions } from "../../viewer/view/render-options.js";
import type { ListedInput } from "../inputs.js";
import { playInput } from "../inputs.js";
import { untilChanged } from "../until-changed.js";
import { DEFAULT_FPS } from "./limits.js";

/** Runs a slow step, and shows how far it has got. */
export type Observe = <Result>(label: string, step: (observer: LoadObserver) => Promise<Result>) => Promise<Result>;

export interface ReloadListener {
  /** An error leaves the last good version on show. */
  tried(name: string, error?: Error): void;
  warn(message: string): void;
}

interface Item {
  readonly input: ListedInput;
  readonly source: InputSource;
  opened: Input;
  readAt: number;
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
    const logged = new Set<string>();
    this.#renderer = renderer;
    this.#settings = {
      ...settings,
      fps: settings.fps ?? DEFAULT_FPS,
      environment: withoutFolder(settings.environment),
    };
    this.#log = (message) => {
      if (!logged.has(message)) warn(message);
      logged.add(message);
    };
  }

  /** For a viewer of it. */
  get stateOptions(): StateOptions {
    const sources = this.#items.map(({ source }) => source);
    return { renderer: this.#renderer, features: FEATURES, sources, settings: this.#settings, log: this.#log };
  }

  async add(input: ListedInput, observe: Observe): Promise<void> {
    const readAt = Date.now();
    const source = { name: input.name, hints: input.hints, open: async () => item.opened };
    const item: Item = { input, source, opened: await this.#open(input, observe), readAt };
    this.#items.push(item);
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
    const observe: Observe = (_, step) => step({ progress, warn: listener.warn });
    const follow = async (item: Item): Promise<void> => {
      for (;;) {
        await untilChanged(item.input.files, item.readAt, signal);
        const error = await this.#reload(item, observe).catch((error: Error) => error);
        signal.throwIfAborted();
        listener.tried(item.input.name, error);
      }
    };
    // Each ends only by the signal.
    for (const item of this.#items) if (item.input.files.size > 0) follow(item).catch(() => {});
  }

  async #reload(item: Item, observe: Observe): Promise<undefined> {
    const old = item.opened;
    item.readAt = Date.now();
    item.opened = await this.#open(item.input, observe);
    for (const scene of old.scenes) this.#replaced.add(scene);
    for (const state of this.#viewers) {
      // A follower gets the new scene from the presenter.
      if (state.live?.leader) state.playlist.close();
      else if (state.live?.input === old) state.reload();
    }
    await setImmediate();
    old.scenes.forEach(this.release);
  }

  /** It also does the slow work that a visitor's first keys would ask for, so that nobody waits for it. */
  async #open(input: ListedInput, observe: Observe): Promise<Input> {
    const [renderer, { name }] = [this.#renderer, input];
    const opened = await observe(name, (observer) => playInput(input, observer));
    const shot = openingShot(FEATURES, opened, { detail: "auto", ...this.#settings }, name);
    const { scene, view } = shot;
    const prepare = async (observer: LoadObserver): Promise<void> => {
      const options = sceneOptions(shot);
      await renderer.prepare(scene, observer, options);
      if (view.detail === "auto") await renderer.prepareDetail(scene);
      for (const property of colorChoices(scene)) legendOf(scene, property);
      // A scene that is too large for a BVH can still be shown without one.
      await renderer
        .prepare(scene, observer, { ...options, mode: "raytrace" })
        .catch((error) => observer.warn(`${name}: no shadows or rays: ${error.message}`));
    };
    await observe(`preparing ${name}`, prepare).catch((error) => {
      renderer.forget(scene);
      throw error;
    });
    return opened;
  }
}

/** A viewer prints its options on request, and a panorama's path is among them. */
function withoutFolder(environment: ViewSettings["environment"]): ViewSettings["environment"] {
  if (typeof environment !== "object" || !("width" in environment) || !environment.path) return environment;
  return { ...environment, path: basename(environment.path) };
}
