import { setImmediate as nextTurn } from "node:timers/promises";
import { Framebuffer } from "../../image/framebuffer.js";
import { toRadians } from "../../math/angle.js";
import { DEFAULT_SAMPLES } from "../../render/options.js";
import { drawInSteps } from "../../render/refinement.js";
import type { Renderer } from "../../render/renderer.js";
import type { Viewport } from "../../scene/camera.js";
import { type Orbit, orbitCamera } from "../../scene/orbit.js";
import type { Scene } from "../../scene/scene.js";
import { orbitThrough } from "../../scene/viewpoints.js";
import type { CellGrid } from "../../terminal/cells.js";
import { CONTROLS } from "../../viewer/controls.js";
import { Playhead } from "../../viewer/frames/playhead.js";
import { DEFAULT_SPIN, type ViewSettings } from "../../viewer/options/table.js";
import { writeLettering } from "../../viewer/overlay/lettering.js";
import type { Shot } from "../../viewer/view/feature.js";
import { fittedOrbit } from "../../viewer/view/fit.js";
import { openingShot } from "../../viewer/view/opening.js";
import { drawPanes } from "../../viewer/view/panes.js";
import { frameOptions } from "../../viewer/view/render-options.js";
import { MAX_FRAMES } from "./numbering.js";

/** A run of frames, each a function of its number alone, so that any of them can be drawn in any order. */
export interface Clip {
  readonly frames: number;
  readonly fps: number;
  readonly isTransparent: boolean;
  /** `frame` need not be whole. The picture is good until the next call. */
  draw(frame: number): Promise<Framebuffer>;
  /** The same, for a look ahead that does not count as progress. */
  preview(frame: number): Promise<Framebuffer>;
  /** Writes a frame's captions and labels into a grid that covers its picture. */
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

/** An animated scene plays, while the camera holds still unless a spin is asked for. Any other makes one full turn. */
export function filmScene(
  renderer: Renderer,
  opening: Shot,
  plan: ClipPlan,
  progress: (fraction: number) => unknown,
  warn?: (message: string) => void,
): Clip {
  const { input, scene, view, features } = opening;
  const { settings, viewport, fps } = plan;
  const { width, height } = viewport;
  const { animation, time: from } = view;
  const { duration = 0, playsOnce } = input.clips[animation] ?? {};
  const spin = toRadians(duration > 0 ? (settings.spin ?? 0) : settings.spin || DEFAULT_SPIN);
  // Of a clip that does not repeat, only the rest is filmed.
  const seconds = duration > 0 ? duration - (playsOnce ? from : 0) : (2 * Math.PI) / Math.abs(spin);
  const frames = plan.frames ?? Math.max(1, Math.round(fps * (Number.isFinite(seconds) ? seconds : ENDLESS_SECONDS)));
  if (frames > MAX_FRAMES) {
    throw new Error(`one loop would take ${frames} frames, and the limit is ${MAX_FRAMES}; give --frames`);
  }
  const turnPerFrame = duration > 0 ? spin / fps : (Math.sign(spin) * 2 * Math.PI) / frames;
  const fitting = frames === 1 ? { animation, time: from } : { animation, turning: turnPerFrame !== 0 };
  const starts = new Map<Scene, Orbit>();
  const samples = view.samples ?? samplesFor(frames * width * height);
  const picture = new Framebuffer(width, height);
  const playhead = new Playhead(renderer);
  let done = 0;
  /** A stage on which nothing moves is drawn only once. */
  let still: { scene: Scene; pixels: Uint32Array } | undefined;

  function shotAt(frame: number): Shot {
    const time = from + frame / fps;
    const isFirstStep = input.stepAt(time) === input.stepAt(from);
    const shot = isFirstStep
      ? { ...opening, view: { ...view, time } }
      : openingShot(features, input, { ...settings, time });
    const { scene: stage, view: now } = shot;
    const start =
      (now.camera === undefined ? starts.get(stage) : orbitThrough(stage, now.camera, now.orbit.up, now)) ??
      (now.fills ? fittedOrbit(shot, viewport, settings, fitting) : now.orbit);
    starts.set(stage, start);
    return { ...shot, view: { ...now, orbit: { ...start, yaw: start.yaw + frame * turnPerFrame } } };
  }

  async function draw(frame: number, counts: boolean): Promise<Framebuffer> {
    const planned = shotAt(frame);
    const observer = { warn: warn ?? (() => {}), progress() {} };
    const shot = { ...planned, scene: await playhead.seek(input, planned.view.time, observer) };
    const isStill = turnPerFrame === 0 && shot.scene.animations.length === 0;
    const options = { ...(await frameOptions(shot, viewport)), samples };
    const report = async (fraction: number): Promise<void> => {
      if (counts) done = (frame + fraction) / frames;
      await progress(done);
      // Lets a signal be handled.
      await nextTurn();
    };
    if (isStill && still?.scene === shot.scene) picture.pixels.set(still.pixels);
    else {
      const [camera, pacing] = [orbitCamera(shot.view.orbit), { stepMs: STEP_MS, progress: report, warn }];
      await drawPanes(shot.view, picture, options, (pane, own) =>
        drawInSteps(renderer, [shot.scene, camera, pane], own, pacing),
      );
    }
    if (isStill) still = { scene: shot.scene, pixels: picture.pixels.slice() };
    return picture;
  }
  const isTransparent = (view.background ?? scene.background ?? "transparent") === "transparent";
  const writeText: Clip["writeText"] =
    view.caption && ((frame, cells) => void writeLettering(cells, cells.rows, shotAt(frame), viewport, CONTROLS));
  return {
    frames,
    fps,
    isTransparent,
    writeText,
    draw: (frame) => draw(frame, true),
    preview: (frame) => draw(frame, false),
  };
}

/** A small picture can afford more paths a pixel. */
function samplesFor(pixels: number): number {
  return Math.min(
    16 * DEFAULT_SAMPLES,
    Math.max(DEFAULT_SAMPLES, 2 ** Math.floor(Math.log2(AFFORDABLE_PATHS / pixels))),
  );
}

export function singleFrame(clip: Clip, frame: number): Clip {
  return { ...clip, frames: 1, draw: () => clip.draw(frame), preview: () => clip.preview(frame) };
}
