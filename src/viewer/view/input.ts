import type { Mode } from "../../render/options.js";
import type { Scene } from "../../scene/scene.js";
import type { LoadObserver, SceneSource } from "../../scene/source.js";
import type { Caption, ViewSettings } from "../options/table.js";
import type { Moment } from "./view.js";

/** Frames a second, in exports and for stepping. */
export const DEFAULT_RATE = 30;

/** One stretch of an input: what is on show and, in a script, how it is drawn and what is said about it. */
export interface Step {
  /** When it begins, in seconds. Its scene is animated by that same clock. */
  readonly start: number;
  /** The camera stays where it is between steps that share one. */
  readonly scene: Scene;
  /** These overrule the user's own. */
  readonly settings?: ViewSettings;
  readonly sideBySide?: readonly Mode[];
  readonly caption?: Caption;
}

/** Something to play. A view's `animation` chooses among an input's clips. */
export interface Playable {
  readonly name: string;
  /** Seconds until it repeats; Infinity if it never does. */
  readonly duration: number;
  /** It stops at its end. */
  readonly playsOnce?: boolean;
  /** How many separate models it is made of. */
  readonly frames?: number;
}

/** What a viewer or an export has open: a scene for each moment. A lone model is one step that lasts for ever. */
export class Input {
  readonly rate: number = DEFAULT_RATE;
  /** Degrees a second unless the user gives a spin. Without it, that depends on the scene. */
  readonly spin: number | undefined;
  /** What a view is fitted to, where no one scene spans the input. */
  readonly hull: Scene | undefined;

  /** There is at least one step. Without `ownClips`, the clips are the animations of its scene. */
  constructor(
    readonly steps: readonly Step[],
    private readonly ownClips?: readonly Playable[],
  ) {}

  static of(scene: Scene): Input {
    return new Input([{ start: 0, scene }]);
  }

  get clips(): readonly Playable[] {
    return this.ownClips ?? this.steps[0].scene.animations;
  }

  /** Every scene that may have been drawn. */
  get scenes(): Scene[] {
    return [...new Set(this.steps.map(({ scene }) => scene))];
  }

  /** The last step lasts for ever. */
  stepAt(time: number): Step {
    return this.steps.findLast(({ start }) => start <= time) ?? this.steps[0];
  }

  /** Reads it if need be. It stays in memory until `release`, which must be called even if this rejects. */
  async sceneAt(time: number, _observer: LoadObserver): Promise<Scene> {
    return this.stepAt(time).scene;
  }

  /** Returns the scenes that it has let go of, for the renderer to forget. */
  release(_time: number): Scene[] {
    return [];
  }

  /** Whether the picture changes as time passes. */
  movesAt({ time, animation }: Moment): boolean {
    const step = this.stepAt(time);
    return step !== this.steps.at(-1) || step.scene.animations[animation]?.duration > 0;
  }

  /** How far into its clip a view is, which may have gone round it many times. */
  timeInClip({ time, animation }: Moment): number {
    const { duration = 0, playsOnce } = this.clips[animation] ?? {};
    return playsOnce ? time : duration > 0 ? time % duration : 0;
  }
}

/** An input that has not been opened yet. */
export interface InputSource extends Omit<SceneSource, "open"> {
  /** Advice for a newcomer until their first key. The first line that fits the window is shown. */
  readonly hints?: readonly string[];
  /** Rejects with an error whose message is one line that names the file, the place and the cause. */
  open(observer: LoadObserver): Promise<Input>;
}
