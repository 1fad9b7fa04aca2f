import { setImmediate as letEventsThrough } from "node:timers/promises";
import type { Renderer } from "../../render/renderer.js";
import { countPrimitives } from "../../scene/count.js";
import type { Scene } from "../../scene/scene.js";
import { faults } from "../faults.js";
import { descriptions } from "../panels/info.js";
import type { Playlist } from "../playlist.js";
import { examine } from "./examine.js";

/** With fewer triangles and points than this, none of the work takes longer than a few frames. */
const LARGE_SCENE = 100_000;

export interface GroundworkListener {
  /** The picture and the text need drawing again. */
  advanced(): void;
  failed(error: Error): void;
}

/** The slow work that a large scene needs before some views of it can be drawn, kept out of the way of keys. */
export class Groundwork {
  readonly #renderer: Renderer;
  readonly #playlist: Playlist;
  readonly #listener: GroundworkListener;
  readonly #followed = new WeakSet<Promise<void>>();
  readonly #scenes = new WeakMap<Scene, { isLarge: boolean; upload?: "begun" | "done"; hasRays?: boolean }>();

  constructor(renderer: Renderer, playlist: Playlist, listener: GroundworkListener) {
    this.#renderer = renderer;
    this.#playlist = playlist;
    this.#listener = listener;
  }

  /** Starts what the next frame needs. If the picture has to wait, returns what to tell the user. */
  begin(showsInfo: boolean): string | undefined {
    const { subject } = this.#playlist;
    if (!subject) return undefined;
    const { source, scene, view } = subject;
    const state = this.#scenes.get(scene) ?? { isLarge: isLarge(scene) };
    this.#scenes.set(scene, state);
    if (!state.isLarge) return undefined;

    if (showsInfo) this.#follow(descriptions.order(source, () => examine(source, "description")));
    // The edges of a scene that moves would be out of date by the time they came.
    if (view.printCheck && scene.animations.length === 0) {
      this.#follow(faults.order(scene, () => examine(scene, "faults")));
    }
    if (scene !== source && state.upload !== "done") {
      if (!state.upload) this.#follow(this.#upload(scene, state));
      return "colouring…";
    }
    if ((view.mode === "raytrace" || view.shadows) && !state.hasRays) {
      // The next frame builds the BVH in one piece, so all that can be done is to say so first.
      state.hasRays = true;
      this.#listener.advanced();
      return "preparing rays…";
    }
    return undefined;
  }

  /** Stops if the scene is closed meanwhile, since the renderer may have been told to forget it. */
  async #upload(scene: Scene, state: { upload?: "begun" | "done" }): Promise<void> {
    const source = this.#playlist.subject?.source;
    const isClosed = (): boolean => this.#playlist.subject?.source !== source;
    const progress = async (): Promise<void> => {
      await letEventsThrough();
      if (isClosed()) throw new Error("closed");
    };
    state.upload = "begun";
    try {
      await progress();
      await this.#renderer.prepare(scene, { progress });
    } catch (error) {
      if (!isClosed()) throw error;
    } finally {
      state.upload = isClosed() ? undefined : "done";
    }
  }

  #follow(work: Promise<void> | undefined): void {
    if (!work || this.#followed.has(work)) return;
    this.#followed.add(work);
    work.then(this.#listener.advanced, this.#listener.failed);
  }
}

function isLarge(scene: Scene): boolean {
  const { triangles, points } = countPrimitives(scene);
  return triangles + points >= LARGE_SCENE;
}
