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
/** Tracing gets at least this many times as long as denoising takes. */
const TRACING_PER_SHOWING = 4;
/** About how many pixels are denoised in a step. */
const SHOWN_PIXELS = 30_000;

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
  let [msPerPath, showAt] = [FIRST_MS_PER_PATH, 0];
  while (!film.isSettled && film.leastSamples < mostSamples) {
    if (film.leastSamples > 0 && performance.now() >= showAt) {
      const ms = yield* show(film, traced);
      fadeIn(traced, quick, film, picture);
      showAt = performance.now() + Math.max(SHOWN_EVERY_MS, TRACING_PER_SHOWING * ms);
    }
    const rounds = STEP_MS / (msPerPath * ROUND * width * height);
    const samples = Math.min(ROUND * Math.max(1, Math.floor(rounds)), mostSamples - film.leastSamples);
    let ms = 0;
    for (const { rows } of sweep(height, Math.ceil(rounds * height)))
      ms += yield [{ film, samples, rows, aa: 2 }, traced];
    msPerPath = Math.max(msPerPath / 2, ms / (samples * width * height));
  }
  if (film.leastSamples === 0) return;
  yield* show(film, traced);
  picture.data.set(traced.data);
}

/** Draws the film as it stands, which denoises it. Returns the milliseconds that it took. */
function* show(film: Film, target: Framebuffer): Generator<[RenderOptions, Framebuffer], number, number> {
  let ms = 0;
  for (const { rows } of sweep(film.height, Math.ceil(SHOWN_PIXELS / film.width)))
    ms += yield [{ film, samples: 0, rows, aa: 2 }, target];
  return ms;
}

/** Blends in the quick picture while there are few paths. */
function fadeIn(traced: Framebuffer, quick: Framebuffer, film: Film, picture: Framebuffer): void {
  picture.data.set(traced.data);
  const quickWeight = 1 - film.leastSamples / FADE_SAMPLES;
  for (let at = 0; quickWeight > 0 && at < picture.data.length; at++) {
    if (quick.data[at | 3] > 0) picture.data[at] += Math.round(quickWeight * (quick.data[at] - picture.data[at]));
  }
}
