import { denoise } from "../../image/denoise.js";
import { Framebuffer } from "../../image/framebuffer.js";
import { Film } from "../../render/films/film.js";
import type { RenderOptions } from "../../render/options.js";
import { sweep } from "../../render/refinement.js";

/** In milliseconds: about how long a step takes, and how often the picture is brought up to date. */
const STEP_MS = 20;
const SHOWN_EVERY_MS = 100;
/** Each round is two by two paths a pixel. */
const ROUND = 4;
/** The first guess at a path's time, which is on the slow side. */
const FIRST_MS_PER_PATH = 2e-3;
/** The quick picture fades out over so many paths. */
const FADE_SAMPLES = 24;
/** Filtering a larger picture would hold up keys, and its grain is too fine to matter. */
const MOST_DENOISED_PIXELS = 100_000;

/** Yields what to draw next, and into what if not the picture. It is told how many milliseconds that took. */
export type Refinement = Generator<[step?: RenderOptions, target?: Framebuffer], void, number>;

/** Path-traces a still view until it has settled. `picture` holds the quick picture, and gets the traced one. */
export function* tracePaths(picture: Framebuffer, mostSamples = Infinity): Refinement {
  // A view that is moving gets no further than this, and so allocates nothing.
  yield [];
  const { width, height } = picture;
  const [quick, traced, film] = [
    new Framebuffer(width, height),
    new Framebuffer(width, height),
    new Film(width, height),
  ];
  quick.data.set(picture.data);
  let [msPerPath, shownAt] = [FIRST_MS_PER_PATH, 0];
  while (!film.isSettled && film.leastSamples < mostSamples) {
    if (film.leastSamples > 0 && performance.now() - shownAt >= SHOWN_EVERY_MS) {
      showUnfinished(traced, quick, film, picture);
      shownAt = performance.now();
    }
    const rounds = STEP_MS / (msPerPath * ROUND * width * height);
    const samples = Math.min(ROUND * Math.max(1, Math.floor(rounds)), mostSamples - film.leastSamples);
    let ms = 0;
    for (const { rows } of sweep(height, Math.ceil(rounds * height)))
      ms += yield [{ film, samples, rows, aa: 2 }, traced];
    msPerPath = Math.max(msPerPath / 2, ms / (samples * width * height));
  }
  if (film.leastSamples > 0) picture.data.set(traced.data);
}

/** Filters the grain, and blends in the quick picture while there are few paths. */
function showUnfinished(traced: Framebuffer, quick: Framebuffer, film: Film, picture: Framebuffer): void {
  if (picture.pixels.length > MOST_DENOISED_PIXELS) picture.data.set(traced.data);
  else denoise(traced, quick, film.grain, picture);
  const quickWeight = 1 - film.leastSamples / FADE_SAMPLES;
  for (let at = 0; quickWeight > 0 && at < picture.data.length; at++) {
    if (quick.data[at | 3] > 0) picture.data[at] += Math.round(quickWeight * (quick.data[at] - picture.data[at]));
  }
}
