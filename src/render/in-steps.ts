// A slow picture, drawn a piece at a time so that progress can be shown and keys can be read.

import type { Framebuffer } from "../image/framebuffer.js";
import { TILE_HEIGHT } from "../kernel/layout.js";
import type { Camera } from "../scene/camera.js";
import type { Scene } from "../scene/scene.js";
import { CloudFilm, POINT_BUDGET } from "./films/cloud-film.js";
import { Film } from "./films/film.js";
import type { RenderOptions } from "./options.js";
import type { Renderer } from "./renderer.js";

/** Threads take rows of tiles, so a band of paths has several of those, and as few paths as it takes to be quick. */
const LEAST_TRACED_ROWS = 2 * TILE_HEIGHT;

/** A band of a huge cloud has no more samples than this, since each step copies them. */
const MOST_FILM_SAMPLES = 2 ** 20;

export interface Pacing {
  /** About how long a step may take on one core. */
  readonly stepMs: number;
  /** Awaited after each step, with the fraction of the picture that is done. */
  progress(fraction: number): void | Promise<void>;
  /** Told if the GPU fails. */
  warn?(message: string): void;
}

/** The steps follow from the plan alone, so the picture does not depend on the machine or on the number of threads. */
export async function drawInSteps(
  renderer: Renderer,
  [scene, camera, picture]: readonly [Scene, Camera, Framebuffer],
  options: RenderOptions,
  { stepMs, progress, warn }: Pacing,
): Promise<void> {
  const { width, height } = picture;
  let done = 0;
  const observer = { progress: () => progress(done) };
  // The GPU divides its own work, and holds nothing up.
  if (await renderer.drawOnGpu(scene, camera, picture, options, { ...observer, warn, drawn: progress }))
    return progress(1);
  const { cost, aa, samples, cloudPoints } = renderer.plan(scene, options);
  const rounds = Math.max(1, samples / aa ** 2);
  // Each step repeats the frame's fixed cost, which is kept to a tenth of it.
  const rowsAStep = Math.max(stepMs * rounds, 10 * cost.fixedMs) / (cost.msPerSample * width * aa ** 2);
  const isHuge = cloudPoints > POINT_BUDGET;
  const mostRows = isHuge ? Math.ceil(MOST_FILM_SAMPLES / (width * aa ** 2)) : height;
  const bandRows = Math.min(height, mostRows, Math.max(Math.ceil(rowsAStep), samples > 0 ? LEAST_TRACED_ROWS : 1));
  const roundsAStep = Math.max(1, Math.floor(rowsAStep / bandRows));
  const film = rounds > roundsAStep ? new Film(width, height) : undefined;
  for (let first = 0; first < height; first += bandRows) {
    const rows = [first, Math.min(height, first + bandRows)] as const;
    const cloudFilm = isHuge ? new CloudFilm() : undefined;
    while (cloudFilm && !cloudFilm.isComplete) {
      renderer.gatherPoints(scene, camera, picture, cloudFilm, { ...options, rows });
      await progress(done);
    }
    for (let round = 0; round < rounds; round += roundsAStep) {
      const taken = Math.min(roundsAStep, rounds - round);
      const paths = film && { film, aa, samples: taken * aa ** 2 };
      await renderer.draw(scene, camera, picture, { ...options, rows, cloudFilm, ...paths, device: "cpu" }, observer);
      done = (first + ((rows[1] - first) * (round + taken)) / rounds) / height;
      await progress(done);
    }
  }
}
