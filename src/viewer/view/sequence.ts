import type { Extent, Scene } from "../../scene/scene.js";
import type { LoadObserver } from "../../scene/source.js";

/** Frames that nobody is looking at are kept up to these totals, so that a short loop is read only once. */
const KEPT = { frames: 240, bytes: 64e6 };
/** About what a frame takes with the renderer's copy of it. */
const BYTES_PER_VERTEX = 200;

export interface SequenceParts {
  readonly length: number;
  /** Frames a second. */
  readonly rate: number;
  /** Of all frames together. */
  readonly extent: Extent;
  /** A few points that span all frames, to fit a view to. */
  readonly hull: Scene;
  read(index: number, observer: LoadObserver): Promise<Scene>;
}

interface Frame {
  readonly loading: Promise<Scene>;
  scene?: Scene;
  bytes: number;
  users: number;
}

/** Models that are shown one after another. The view is set up from the first, and the rest are read when due. */
export class Sequence {
  readonly clips;
  /** The least recently used first. */
  readonly #frames = new Map<number, Frame>();

  constructor(
    first: Scene,
    readonly parts: SequenceParts,
  ) {
    this.clips = [{ name: "frames", duration: parts.length / parts.rate, frames: parts.length }];
    this.#frames.set(0, { loading: Promise.resolve(first), scene: this.#adopt(first), bytes: 0, users: 1 });
  }

  /** Those that are in memory. */
  get scenes(): Scene[] {
    return [...this.#frames.values()].flatMap(({ scene }) => scene ?? []);
  }

  /** A time that was rounded to a thousandth of a frame still falls on that frame. */
  indexAt(time: number): number {
    return Math.floor(time * this.parts.rate + 1e-3) % this.parts.length;
  }

  sceneAt(time: number, observer: LoadObserver): Promise<Scene> {
    const index = this.indexAt(time);
    const frame: Frame = this.#frames.get(index) ?? {
      bytes: 0,
      users: 0,
      loading: this.parts.read(index, observer).then((scene) => {
        frame.bytes = bytesOf(scene);
        frame.scene = this.#adopt(scene);
        return scene;
      }),
    };
    frame.users++;
    this.#frames.delete(index);
    this.#frames.set(index, frame);
    return frame.loading;
  }

  /** Returns the scenes that it has let go of, for the renderer to forget. */
  release(time: number): Scene[] {
    const released = this.#frames.get(this.indexAt(time));
    if (released) released.users--;
    const idle = [...this.#frames].filter(([, { users }]) => users === 0);
    let bytes = idle.reduce((sum, [, frame]) => sum + frame.bytes, 0);
    return idle.flatMap(([at, frame], dropped) => {
      if (frame.scene && bytes <= KEPT.bytes && idle.length - dropped <= KEPT.frames) return [];
      bytes -= frame.bytes;
      this.#frames.delete(at);
      return frame.scene ?? [];
    });
  }

  /** With one extent for all frames, the floor and the grid hold still. */
  #adopt(scene: Scene): Scene {
    scene.holdExtent(this.parts.extent);
    return scene;
  }
}

/** A texture's size is not at hand, so each is taken to be of middling size. */
const BYTES_PER_TEXTURE = 16e6;

function bytesOf({ objects }: Scene): number {
  const textured = new Set(objects.flatMap(({ materials }) => materials).filter(({ texture }) => texture));
  return objects.reduce(
    (sum, { mesh }) => sum + mesh.proxy.vertexCount * BYTES_PER_VERTEX,
    textured.size * BYTES_PER_TEXTURE,
  );
}
