import type { Mode } from "../../render/options.js";
import type { Scene } from "../../scene/scene.js";
import type { LoadObserver, SceneSource } from "../../scene/source.js";
import type { ViewSettings } from "../options/table.js";
import type { Caption } from "../text/caption.js";
import type { Sequence } from "./sequence.js";
import type { Moment } from "./view.js";

/** Frames a second, in exports and for stepping. */
export const DEFAULT_RATE = 30;

/** One step of a talk or of the tour: what is on show, how it is drawn, and what is said about it. */
export interface Step {
  /** The camera glides between steps that share one. */
  readonly model: InputSource;
  /** These overrule the user's own. The user's camera stays where it is between steps that share one object. */
  readonly settings: ViewSettings;
  readonly paneModes?: readonly Mode[];
  readonly caption: Caption;
  /** How long it lasts where no key ends it, as in an export. */
  readonly seconds: number;
  /** For a step that builds up its picture: the moment that is shown if it is entered while paused. */
  readonly finishedAt?: number;
  /** The file and the line at which it is written. */
  readonly place?: string;
}

/** Gives the index of the step to open at, so that no other step's model is read first. */
export type StepChoice = (steps: readonly Step[]) => number;

/** Something to play. A view's `animation` chooses among an input's clips. */
export interface Playable {
  readonly name: string;
  /** Seconds until it repeats; Infinity if it never does. */
  readonly duration: number;
  /** How many separate models it is made of. */
  readonly frames?: number;
}

/** What a viewer or an export has open: a scene for each moment. A subclass plays scripts. */
export class Input {
  /** Only a script has any. It is open at the one with `index`. */
  readonly steps: readonly Step[] = [];
  readonly index: number = 0;

  /** A view is set up from `scene`. If there is a sequence, that is its first frame. */
  constructor(
    readonly scene: Scene,
    readonly sequence?: Sequence,
  ) {}

  static of(scene: Scene): Input {
    return new Input(scene);
  }

  get step(): Step | undefined {
    return this.steps[this.index];
  }

  /** The same with no script round it. */
  get model(): Input {
    return new Input(this.scene, this.sequence);
  }

  /** The time at which the next step comes by itself. */
  get endsAt(): number {
    return Infinity;
  }

  get rate(): number {
    return this.sequence?.parts.rate ?? DEFAULT_RATE;
  }

  get clips(): readonly Playable[] {
    return this.sequence?.clips ?? this.scene.animations;
  }

  /** Every scene that may have been drawn. */
  get scenes(): Scene[] {
    if (this.sequence) return this.sequence.scenes;
    const { versions } = this.scene;
    return versions.length > 0 ? versions.map(({ scene }) => scene) : [this.scene];
  }

  /** The same script at another step, whose model is read if need be. */
  async openStep(_index: number, _observer: LoadObserver): Promise<Input> {
    return this;
  }

  /** Reads what will be wanted next. It never rejects. */
  async readAhead(_observer: LoadObserver): Promise<void> {}

  /** What it is shown with, given the user's settings. */
  settingsWith(given: ViewSettings): ViewSettings {
    return { ...given };
  }

  /** A sequence's frame stays in memory until the sequence's `release`, which must be called even if this rejects. */
  async sceneAt(time: number, observer: LoadObserver): Promise<Scene> {
    return this.sequence?.sceneAt(time, observer) ?? this.scene;
  }

  /** Whether the picture changes as time passes. */
  movesAt({ animation }: Moment): boolean {
    return this.clips[animation]?.duration > 0;
  }

  /** How far into its clip a view is, which may have gone round it many times. */
  timeInClip({ time, animation }: Moment): number {
    if (this.sequence) return this.sequence.indexAt(time) / this.rate;
    const { duration = 0 } = this.clips[animation] ?? {};
    return duration > 0 ? time % duration : 0;
  }
}

/** An input that has not been opened yet. */
export interface InputSource extends Omit<SceneSource, "open"> {
  /** Advice for a newcomer until their first key. The first line that fits the window is shown. */
  readonly hints?: readonly string[];
  /** As a command line would give it: a file, the frames of a sequence, or a demo's name. */
  readonly paths?: readonly string[];
  /** The paths of the files that it reads or names, which nothing may overwrite. */
  namedFiles?(): Promise<Iterable<string>>;
  /** Resolves once a file that the last `open` read, or looked for, has changed. It rejects when the signal aborts. */
  untilChanged?(signal: AbortSignal): Promise<void>;
  /** Rejects with an error whose message is one line that names the file, the place and the cause. */
  open(observer: LoadObserver, choose?: StepChoice): Promise<Input>;
}

/** When a step begins, in seconds, if the script plays by itself. */
export const startOf = (steps: readonly Step[], index: number): number =>
  steps.slice(0, index).reduce((sum, { seconds }) => sum + seconds, 0);

/** The index of the step that `--step` names, or else of that which `--time` falls in. */
export function stepAskedFor(steps: readonly Step[], { step, time = 0 }: Pick<ViewSettings, "step" | "time">): number {
  if (step !== undefined && step > steps.length) throw new Error(`no step ${step}; the last is ${steps.length}`);
  if (step !== undefined) return step - 1;
  let [index, end] = [0, steps[0].seconds];
  while (end <= time && index + 1 < steps.length) end += steps[++index].seconds;
  return index;
}

/** For any step but the one that the user opened. */
export const withoutStart = ({ step, time, ...settings }: ViewSettings): ViewSettings => settings;
