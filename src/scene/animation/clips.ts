import type { Pose } from "../pose.js";
import type { Animation } from "../scene.js";
import type { Deformer } from "./deformer.js";
import type { Keyframes } from "./keyframes.js";

/** Something that keyframes can drive, such as one node's position. */
export interface Channel {
  drive(keyframes: Keyframes, seconds: number, pose: Pose): void;
  /** Puts it back as the model has it when nothing plays. */
  rest(pose: Pose): void;
}

export interface Clip {
  readonly name: string;
  readonly tracks: ReadonlyMap<Channel, Keyframes>;
}

/** Each animation rests the channels that only the others drive, so a pose never depends on what played before. */
export function animationsOf(clips: readonly Clip[], deformers: readonly Deformer[]): Animation[] {
  const channels = new Set(clips.flatMap(({ tracks }) => [...tracks.keys()]));
  return clips.map(({ name, tracks }) => ({
    name,
    duration: [...tracks.values()].reduce((longest, { times }) => Math.max(longest, times[times.length - 1]), 0),
    apply(seconds, pose) {
      for (const channel of channels) {
        const keyframes = tracks.get(channel);
        if (keyframes) channel.drive(keyframes, seconds, pose);
        else channel.rest(pose);
      }
      for (const deformer of deformers) deformer.update(pose);
    },
  }));
}
