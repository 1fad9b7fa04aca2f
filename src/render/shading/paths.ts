// A path-traced frame: rounds of rasterizing and following paths, each from slightly different points of the pixels.
import {
  Effect,
  Instance,
  JITTER_GENERATOR,
  KernelJob,
  MaterialFlag,
  Physical,
  SUBPIXEL_BITS,
  SUBPIXELS,
} from "../../kernel/layout.js";
import { writeFrame, writeRecord } from "../../kernel/write.js";
import type { Vec2 } from "../../math/vec2.js";
import type { Drawing } from "../drawing.js";
import { findSurfaces } from "../kinds/triangles/index.js";
import { Pass } from "../view/pass.js";
import { denoise } from "./denoise.js";

function reverseBits(value: number): number {
  let reversed = 0;
  for (let bit = 0; bit < 32; bit++) reversed = (reversed << 1) | ((value >>> bit) & 1);
  return reversed;
}

/** In subpixels from the middle of a sample, which is where the first round looks. */
function jitterOf(round: number): Vec2 {
  const fraction = reverseBits(round);
  const subpixels = (bits: number): number => bits >> (32 - SUBPIXEL_BITS);
  // A subpixel's own middle is half of one further on, so the lowest offset is used in turn with its mirror image.
  const centered = (offset: number): number =>
    offset === -SUBPIXELS / 2 && round & (SUBPIXELS ** 2) ? -offset : offset;
  return [centered(subpixels(fraction)), centered(subpixels(Math.imul(fraction, JITTER_GENERATOR)))];
}

/** Leaves sums of light on the canvas's film, for the caller to resolve into pixels. */
export function drawPaths(drawing: Drawing, pass: Pass): void {
  const { heap, kernel, canvas, plan, options, slice, rows } = drawing;
  const { film } = options;
  const samples = (film?.samples[rows[0]] ?? 0) + (plan.showsFilm ? 0 : plan.samples);
  const isFiltered = film && plan.showsFilm && plan.denoises;
  canvas.keepFilm();
  if (isFiltered) denoise(drawing, film);
  else if (film) canvas.exchangeFilm(film, slice.top, ...rows, "load");
  if (!plan.showsFilm) addPaths(drawing, pass);
  writeRecord(heap, Physical, 0, { filmScale: isFiltered ? 1 : 1 / samples });
  const needsDepths = plan.hasOverlay || plan.hasOutline;
  if (needsDepths) {
    kernel.clearMarkedTiles();
    findSurfaces(drawing, pass);
  } else pass.write(heap);
  // Earlier rounds may have touched tiles that the last did not.
  if (plan.showsFilm || samples > plan.aa ** 2 || needsDepths) canvas.markAll();
}

function addPaths(drawing: Drawing, pass: Pass): void {
  const { heap, kernel, canvas, plan, options, slice } = drawing;
  const { film } = options;
  const perRound = plan.aa ** 2;
  const [first, end] = drawing.rows;
  const before = film?.samples[first] ?? 0;
  const kept = plan.denoises ? film?.guidesOf(slice.top, slice.top + slice.rows) : undefined;
  const guides = kept ? heap.store(kept) : 0;
  writeRecord(heap, Physical, 0, { eyeFlags: plan.materialFlags, guides });
  // The rows beside those asked for are there only for lines and points to look at.
  const area = { ...pass.area, top: (first - slice.top) * plan.aa, bottom: (end - slice.top) * plan.aa };
  for (let done = before; done < before + plan.samples; done += perRound) {
    if (done > before || plan.hasUnderlay) kernel.clearMarkedTiles();
    const sequence = Array.from({ length: perRound }, (_, sample) => reverseBits(done + sample));
    // The paths are most evenly spread when their number has just reached a power of two.
    const judgesPixels = Math.clz32(done) < Math.clz32(done - perRound);
    writeRecord(heap, Physical, 0, { sequence, pathsBefore: done, judgesPixels });
    findSurfaces(drawing, new Pass(pass.lens.shifted(jitterOf(Math.floor(done / perRound))), area, pass.cuts));
    followPaths(drawing);
  }
  if (film) canvas.exchangeFilm(film, slice.top, first, end, "save");
  film?.samples.fill(before + plan.samples, first, end);
  kept?.set(heap.floats.subarray(guides / 4, guides / 4 + kept.length));
  heap.free(guides);
}

/** Shades one round. After its first hit a path meets both sides of every surface, and the added floor casts shadows. */
function followPaths({ heap, pool, canvas, threads, plan, resident }: Drawing): void {
  const { materialFlags, effects } = plan;
  const floor = resident.instances.at(-1);
  writeFrame(heap, { materialFlags: materialFlags & ~MaterialFlag.singleSided, effects: effects & ~Effect.cullBack });
  if (floor?.isScenery) heap.setInt(floor.record + Instance.scenery, false);
  pool.run(KernelJob.shadeRow, canvas.tileRows, threads);
  if (floor?.isScenery) heap.setInt(floor.record + Instance.scenery, true);
  writeFrame(heap, { materialFlags, effects });
}
