// Keys that move through time, and through a file's cameras.
import type { Action } from "../input/actions.js";
import { orbitThrough, viewpointsOf } from "../view/cameras.js";
import { Script } from "../view/script.js";
import { durationOf, momentOf, rateOf } from "./clips.js";

const SPEED = { least: 1 / 16, most: 16 };

/** Pauses at the next whole frame, or the one before, going round at the ends. */
export const stepFrame =
  (way: 1 | -1): Action =>
  (live) => {
    const { input, view } = live;
    const [duration, rate] = [durationOf(input, view.animation), rateOf(input)];
    if (duration === 0) return "no animations";
    const loops = Number.isFinite(duration) && !(input instanceof Script);
    const frame = way * (Math.floor(way * (loops ? momentOf(input, view) : view.time) * rate + 1e-3) + 1);
    const frames = Math.max(1, Math.ceil(duration * rate - 1e-3));
    live.set({ time: (loops ? (frame + frames) % frames : Math.max(0, frame)) / rate, paused: true });
  };

export const changeSpeed =
  (way: 1 | -1): Action =>
  (live) => {
    const speed = Math.min(SPEED.most, Math.max(SPEED.least, live.view.speed * 2 ** way));
    live.set({ speed });
    return `speed ${speedText(speed)}`;
  };

export const speedText = (speed: number): string => (speed < 1 ? `1/${Math.round(1 / speed)}×` : `${speed}×`);

export const stepCamera =
  (way: 1 | -1): Action =>
  (live) => {
    const { scene, view } = live;
    const viewpoints = viewpointsOf(scene);
    const count = viewpoints.length;
    if (count === 0) return "the file has no cameras";
    const camera = ((view.camera ?? (way > 0 ? -1 : 0)) + way + count) % count;
    live.cutTo({ camera, orbit: orbitThrough(scene, camera, view.orbit.up, view), fills: false, spin: 0 });
    return `camera ${camera + 1}/${count} ${viewpoints[camera].name}`;
  };
