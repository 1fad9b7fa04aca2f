import type { Scene } from "../../scene/scene.js";
import { sequenceOf } from "./sequence.js";

/** Frames a second, in exports and for stepping. */
export const DEFAULT_RATE = 30;

export interface Playable {
  readonly name: string;
  /** Seconds until it repeats; Infinity if it never does. */
  readonly duration: number;
}

/** What a view's `animation` chooses among. */
export function clipsOf(scene: Scene): readonly Playable[] {
  const sequence = sequenceOf(scene);
  return sequence ? [sequence] : scene.animations;
}

export const durationOf = (scene: Scene, animation: number): number => clipsOf(scene)[animation]?.duration ?? 0;

export const rateOf = (scene: Scene): number => sequenceOf(scene)?.rate ?? DEFAULT_RATE;

/** How far into the clip a view is, which may have gone round it many times. */
export function momentOf(scene: Scene, { time, animation }: { time: number; animation: number }): number {
  const sequence = sequenceOf(scene);
  if (sequence) return sequence.indexAt(time) / sequence.rate;
  const duration = durationOf(scene, animation);
  return duration > 0 ? time % duration : 0;
}
