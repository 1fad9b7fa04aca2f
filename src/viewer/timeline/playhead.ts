import type { Renderer } from "../../render/renderer.js";
import type { Scene } from "../../scene/scene.js";
import type { LoadObserver } from "../../scene/source.js";
import { type Sequence, sequenceOf } from "./sequence.js";

/** One viewer's or export's place in a sequence. It holds that frame in memory, and lets go of those that it leaves. */
export class Playhead {
  readonly #renderer: Renderer;
  #held: { sequence: Sequence; index: number; scene: Promise<Scene> } | undefined;

  constructor(renderer: Renderer) {
    this.#renderer = renderer;
  }

  /** The frame at a moment. Any other input is its own frame. */
  async seek(input: Scene, time: number, observer: LoadObserver): Promise<Scene> {
    const sequence = sequenceOf(input);
    const index = sequence?.indexAt(time) ?? 0;
    if (this.#held?.sequence !== sequence || this.#held?.index !== index) {
      const next = sequence && { sequence, index, scene: sequence.acquire(index, observer) };
      this.leave();
      this.#held = next;
    }
    return this.#held?.scene ?? input;
  }

  leave(): void {
    for (const scene of this.#held?.sequence.release(this.#held.index) ?? []) this.#renderer.forget(scene);
    this.#held = undefined;
  }
}
