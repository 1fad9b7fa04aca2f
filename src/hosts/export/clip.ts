import { setImmediate as nextTurn } from "node:timers/promises";
import { Framebuffer } from "../../image/framebuffer.js";
import { toRadians } from "../../math/angle.js";
import { DEFAULT_SAMPLES } from "../../render/options.js";
import { drawInSteps } from "../../render/refinement.js";
import type { Renderer } from "../../render/renderer.js";
import type { Viewport } from "../../scene/camera.js";
import type { LoadObserver } from "../../scene/source.js";
import { orbitThrough } from "../../scene/viewpoints.js";
import type { CellGrid } from "../../terminal/cells.js";
import { CONTROLS } from "../../viewer/controls.js";
import { Playhead } from "../../viewer/frames/playhead.js";
import { DEFAULT_SPIN, type ViewSettings } from "../../viewer/options/table.js";
import { writeLettering } from "../../viewer/overlay/lettering.js";
import type { Shot } from "../../viewer/view/feature.js";
import { framed } from "../../viewer/view/fit.js";
import { drawPanes, hasPanes } from "../../viewer/view/panes.js";
import { MAX_FRAMES } from "./numbering.js";

/** A run of frames, each a function of its number alone, so that any of them can be drawn in any order. */
export interface ExportClip {
  readonly frames: number;
  readonly fps: number;
  readonly isTransparent: boolean;
  /** `frame` need not be whole. The picture is good until the next call. A preview does not count as progress. */
  draw(frame: number, isPreview?: boolean): Promise<Framebuffer>;
  /** What a frame shows, for a format that needs more than its pixels. */
  shotAt?(frame: number): Promise<Shot>;
  /** For frames that are not evenly spaced: the second at which one starts, or past the last, at which that ends. */
  startOf?(frame: number): number;
  /** Writes a frame's captions and labels into a grid that covers its picture, once that has been drawn. */
  writeText?(frame: number, cells: CellGrid): void;
}

export interface ClipPlan {
  readonly settings: ViewSettings;
  readonly viewport: Viewport;
  readonly fps: number;
  /** By default, one loop of the animation or one turn at the rate of spin. */
  readonly frames: number | undefined;
}

/** How much of an animation that never repeats is filmed by default. */
const ENDLESS_SECONDS = 10;
/** A slow frame is drawn in steps of about this many milliseconds, so that a progress bar can move. */
const STEP_MS = 100;
/** A few seconds' work. */
const AFFORDABLE_PATHS = 2 ** 22;

/** What is seen in each frame. */
export interface ShotList {
  readonly frames: number;
  readonly fps: number;
  shotAt(frame: number): Shot | Promise<Shot>;
}

/** An animated scene plays, while the camera holds still unless a spin is asked for. Any other makes one full turn. */
export function shotsOfScene(opening: Shot, { settings, viewport, fps, frames: count }: ClipPlan): ShotList {
  const { animation, time } = opening.view;
  const { duration = 0 } = opening.input.clips[animation] ?? {};
  const spin = toRadians(duration > 0 ? (settings.spin ?? 0) : settings.spin || DEFAULT_SPIN);
  const seconds = duration > 0 ? duration : (2 * Math.PI) / Math.abs(spin);
  const frames = count ?? Math.max(1, Math.round(fps * (Number.isFinite(seconds) ? seconds : ENDLESS_SECONDS)));
  const turnPerFrame = duration > 0 ? spin / fps : (Math.sign(spin) * 2 * Math.PI) / frames;
  let first: Shot | undefined;
  const shotAt = (frame: number): Shot => {
    first ??= framed(opening, viewport, settings, frames === 1 ? { time } : { turning: turnPerFrame !== 0 });
    return shotAfter(first, frame / fps, frame * turnPerFrame);
  };
  return { frames, fps, shotAt };
}

/** Some seconds later, with the camera turned by an angle. */
export function shotAfter(shot: Shot, seconds: number, turn: number): Shot {
  const view = { ...shot.view, time: shot.view.time + seconds };
  const orbit = view.camera === undefined ? view.orbit : orbitThrough(shot.scene, view.camera, view.orbit.up, view);
  return { ...shot, view: { ...view, orbit: turn === 0 ? orbit : { ...orbit, yaw: orbit.yaw + turn } } };
}

/** `finish` may add to each picture once it has been drawn. */
export function filmShots(
  renderer: Renderer,
  opening: Shot,
  { frames, fps, shotAt }: ShotList,
  viewport: Viewport,
  { progress, warn }: LoadObserver,
  finish?: (picture: Framebuffer, shot: Shot) => void,
): ExportClip {
  if (frames > MAX_FRAMES) {
    throw new Error(`one loop would take ${frames} frames, and the limit is ${MAX_FRAMES}; give --frames`);
  }
  const { width, height } = viewport;
  const picture = new Framebuffer(width, height);
  const playhead = new Playhead(renderer);
  let [done, last] = [0, opening];
  /** A picture in which nothing moves is drawn only once. */
  let still: { values: unknown[]; pixels: Uint32Array } | undefined;

  async function readShot(frame: number): Promise<Shot> {
    const planned = await shotAt(frame);
    return { ...planned, scene: await playhead.seek(planned, { warn, progress() {} }) };
  }

  async function draw(frame: number, isPreview = false): Promise<Framebuffer> {
    const shot = await readShot(frame);
    const { view, features } = shot;
    const samples = view.samples ?? samplesFor(frames * width * height);
    const values = [shot.scene, ...features.drawnValues({ ...view, time: shot.scene.animations.length && view.time })];
    last = shot;
    const report = async (fraction: number): Promise<void> => {
      if (!isPreview) done = (frame + fraction) / frames;
      await progress(done);
      // Lets a signal be handled.
      await nextTurn();
    };
    if (still?.values.every((value, at) => value === values[at])) {
      picture.pixels.set(still.pixels);
      await report(1);
    } else {
      const pacing = { stepMs: STEP_MS, progress: report, warn };
      await drawPanes(shot, picture, { pixelAspect: viewport.pixelAspect, options: { samples } }, (each, options) =>
        drawInSteps(renderer, each, options, pacing),
      );
      still = frames > 1 ? { values, pixels: picture.pixels.slice() } : undefined;
    }
    finish?.(picture, shot);
    return picture;
  }
  const { view, scene } = opening;
  const isTransparent = (view.background ?? scene.background ?? "transparent") === "transparent";
  const writeText: ExportClip["writeText"] = (_, cells) => {
    if (last.view.caption || hasPanes(last)) writeLettering(cells, cells.rows, last, viewport, CONTROLS);
  };
  return { frames, fps, isTransparent, writeText, shotAt: readShot, draw };
}

/** A small picture can afford more paths a pixel. */
function samplesFor(pixels: number): number {
  return Math.min(
    16 * DEFAULT_SAMPLES,
    Math.max(DEFAULT_SAMPLES, 2 ** Math.floor(Math.log2(AFFORDABLE_PATHS / pixels))),
  );
}

export function singleFrame(clip: ExportClip, frame: number): ExportClip {
  const { shotAt } = clip;
  return {
    ...clip,
    frames: 1,
    shotAt: shotAt && (() => shotAt(frame)),
    draw: (_, isPreview) => clip.draw(frame, isPreview),
  };
}
