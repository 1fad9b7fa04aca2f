import type { Mode } from "../../render/options.js";
import { Scene } from "../../scene/scene.js";
import type { Caption, ViewSettings } from "../options/table.js";
import { sequenceOf } from "../timeline/sequence.js";

/** One stretch of a script: what is on show, how it is drawn, and what is said about it. */
export interface Step {
  /** When it begins, in seconds from the start of the script. Its stage is animated by that same clock. */
  readonly start: number;
  /** The camera stays where it is between steps that share one. */
  readonly stage: Scene;
  readonly settings: ViewSettings;
  readonly sideBySide?: readonly Mode[];
  readonly caption: Caption;
}

/** An input that shows other scenes in turn. A view's `time` says which, so a copy of the view is at the same step. */
export class Script extends Scene {
  constructor(
    readonly steps: readonly Step[],
    readonly duration: number,
  ) {
    super();
    this.animations.push({ name: "", duration, apply() {} });
  }

  /** The last step lasts for ever. */
  stepAt(time: number): Step {
    return this.steps.findLast(({ start }) => start <= time) ?? this.steps[0];
  }
}

/** The scene to draw at a moment of an input. */
export const stageOf = (scene: Scene, time: number): Scene =>
  scene instanceof Script ? scene.stepAt(time).stage : scene;

/** Every scene that an input may have had drawn. */
export const scenesIn = (scene: Scene): Scene[] =>
  scene instanceof Script
    ? [scene, ...new Set(scene.steps.map(({ stage }) => stage))]
    : (sequenceOf(scene)?.scenes ?? [scene]);
