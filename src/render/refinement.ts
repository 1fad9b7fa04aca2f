// A slow picture, drawn a step at a time so that progress can be shown and keys can be read. A step is the options that
// differ from those of the whole picture.

import type { Framebuffer } from "../image/framebuffer.js";
import { TILE_HEIGHT } from "../kernel/layout.js";
import type { Camera } from "../scene/camera.js";
import type { Scene } from "../scene/scene.js";
import type { DrawObserver } from "./drawing.js";
import { CloudFilm, POINT_BUDGET } from "./films/cloud-film.js";
import { Film } from "./films/film.js";
import type { RenderOptions } from "./options.js";
import type { Renderer } from "./renderer.js";

/** Threads take rows of tiles, so a band of paths has several of those, and as few paths as it takes to be quick. */
const LEAST_TRACED_ROWS = 2 * TILE_HEIGHT;

/** The denoiser also works on the rows around a band, so a narrower one would hardly be quicker. */
const LEAST_DENOISED_ROWS = 64;

/** A band of a huge cloud has no more samples than this, since each step copies them. */
const MOST_FILM_SAMPLES = 2 ** 20;

type Step = RenderOptions & Required<Pick<RenderOptions, "rows">>;
type Frame = readonly [Scene, Camera, Framebuffer];

/** The steps down a picture, a band of rows in each. With `cloudRows`, all points are first gathered, for so many rows at a time. */
export function* sweep(height: number, bandRows: number, cloudRows?: number): Generator<Step> {
  for (let top = 0; top < height; top += cloudRows ?? height) {
    const bottom = Math.min(height, top + (cloudRows ?? height));
    const cloudFilm = cloudRows ? new CloudFilm() : undefined;
    while (cloudFilm && !cloudFilm.isComplete) yield { rows: [top, bottom], cloudFilm };
    for (let row = top; row < bottom; row += bandRows)
      yield { rows: [row, Math.min(bottom, row + bandRows)], cloudFilm };
  }
}

const gathersPoints = ({ cloudFilm }: RenderOptions): boolean => cloudFilm?.isComplete === false;

export async function drawStep(renderer: Renderer, frame: Frame, options: RenderOptions, observer: DrawObserver) {
  if (gathersPoints(options)) renderer.gatherPoints(...frame, options.cloudFilm as CloudFilm, options);
  else await renderer.draw(...frame, options, observer);
}

/**
 * Draws a whole picture, in steps of about `stepMs` on one core. `progress` gets the fraction of it that is done. The steps
 * follow from the plan alone, so the picture does not depend on the machine or on the number of threads.
 */
export async function drawInSteps(
  renderer: Renderer,
  frame: Frame,
  options: RenderOptions,
  { stepMs, progress, warn, signal }: DrawObserver & { readonly stepMs: number },
): Promise<void> {
  const [scene, , { width, height }] = frame;
  let done = 0;
  const observer = { progress: () => progress(done), signal };
  // The GPU divides its own work, and holds nothing up.
  if (await renderer.drawOnGpu(...frame, options, { ...observer, warn, drawn: progress })) return progress(1);
  const { cost, aa, samples, denoises, kinds } = renderer.plan(scene, options);
  const rounds = Math.max(1, samples / aa ** 2);
  // Each step repeats the frame's fixed cost, which is kept to a tenth of it.
  const rowsAStep = Math.max(stepMs * rounds, 10 * cost.fixedMs) / (cost.msPerSample * width * aa ** 2);
  const isHuge = kinds.points.count > POINT_BUDGET;
  const mostRows = isHuge ? Math.ceil(MOST_FILM_SAMPLES / (width * aa ** 2)) : height;
  const bandRows = Math.min(height, mostRows, Math.max(Math.ceil(rowsAStep), samples > 0 ? LEAST_TRACED_ROWS : 1));
  const roundsAStep = Math.max(1, Math.floor(rowsAStep / bandRows));
  const film = denoises || rounds > roundsAStep ? new Film(width, height) : undefined;
  for (const step of sweep(height, bandRows, isHuge ? bandRows : undefined)) {
    const [[first, end], gathers] = [step.rows, gathersPoints(step)];
    for (let round = 0; round < (gathers ? 1 : rounds); round += roundsAStep) {
      if (signal?.aborted) return;
      const taken = Math.min(roundsAStep, rounds - round);
      const paths = film && !gathers && { film, aa, samples: taken * aa ** 2 };
      await drawStep(renderer, frame, { ...options, ...step, ...paths, device: "cpu" }, observer);
      if (!gathers) done = (first + ((end - first) * (round + taken)) / rounds) / height;
      await progress(done);
    }
  }
  if (!denoises) return;
  const shownRows = Math.min(mostRows, Math.max(LEAST_DENOISED_ROWS, Math.ceil(rowsAStep)));
  for (const step of sweep(height, shownRows, isHuge ? shownRows : undefined)) {
    if (signal?.aborted) return;
    await drawStep(renderer, frame, { ...options, ...step, film, aa, samples: 0 }, observer);
    await progress(1);
  }
}
