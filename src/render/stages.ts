// The denoiser needs the paths of the pixels around each one. So a denoised frame first gathers all its paths on a film,
// on either device, and then the kernel shows that film.
import { Framebuffer } from "../image/framebuffer.js";
import { Film } from "./films/film.js";
import type { RenderOptions } from "./options.js";
import type { Ready } from "./ready.js";
import { DENOISER_REACH } from "./shading/denoise.js";

export interface Stages {
  /** What is drawn first, and where. */
  readonly ready: Ready;
  readonly target: Framebuffer;
  /** The options of the frame that then shows the film, if there is one. */
  readonly showing?: RenderOptions;
}

export function stagesOf(ready: Ready, target: Framebuffer): Stages {
  const { options, plan } = ready;
  // Whoever fills a film by rows shows it when all are there.
  if (!plan.denoises || plan.showsFilm || (options.film && options.rows)) return { ready, target };
  const { width, height } = target;
  const film = options.film ?? new Film(width, height);
  const rows = options.rows && ([options.rows[0] - DENOISER_REACH, options.rows[1] + DENOISER_REACH] as const);
  return {
    ready: { ...ready, options: { ...options, film, rows } },
    target: rows ? new Framebuffer(width, height) : target,
    showing: { ...options, film, aa: plan.aa, samples: 0 },
  };
}
