import type { Renderer } from "../../render/renderer.js";
import type { Scene } from "../../scene/scene.js";
import type { LoadObserver } from "../../scene/source.js";
import type { Shot } from "../view/feature.js";
import type { Input } from "../view/input.js";

/** One viewer's or export's place in an input. It holds that scene in memory, and lets go of those that it leaves. */
export class Playhead {
  readonly #renderer: Renderer;
  #held: { input: Input; time: number } | undefined;

  constructor(renderer: Renderer) {
    this.#renderer = renderer;
  }

  /** The scene that a view shows at its time. */
  async seek({ input, view, features }: Shot, observer: LoadObserver): Promise<Scene> {
    const { time } = view;
    const reading = input.sceneAt(time, observer);
    this.leave();
    this.#held = { input, time };
    return features.all.reduce((scene, feature) => feature.scene?.(scene, view) ?? scene, await reading);
  }

  leave(): void {
    for (const scene of this.#held?.input.sequence?.release(this.#held.time) ?? []) this.#renderer.forget(scene);
    this.#held = undefined;
  }
}
