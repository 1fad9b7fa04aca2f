// A picture is drawn as one or more slices, each of some of its rows.
import type { Framebuffer } from "../image/framebuffer.js";
import { Strokes } from "../kernel/layout.js";
import type { Vec2 } from "../math/vec2.js";
import type { Camera, Viewport } from "../scene/camera.js";
import type { Drawing } from "./drawing.js";
import type { Engine } from "./engine.js";
import { drawFrame } from "./frame.js";
import { MAX_SIDE } from "./options.js";
import type { Ready } from "./ready.js";
import { outlineReach } from "./shading/outline.js";
import { Lens, type Slice } from "./view/lens.js";

/** A larger picture is drawn in slices, so that its buffers take no more memory than this many samples do. */
const SLICE_SAMPLES = 2 ** 23;
/** A pixel that is denoised counts as this many samples, for its guides and the filter's buffers. */
const DENOISED_PIXEL = 4;

export function drawSlices(engine: Engine, ready: Ready, camera: Camera, target: Framebuffer): void {
  for (const rows of slicesOf(ready, target)) {
    const drawing = onCanvas(engine, ready, camera, target, rows);
    drawFrame(drawing);
    drawing.canvas.copyTo(drawing.kernel, target, drawing.slice.top, ...rows);
  }
}

export function onCanvas(engine: Engine, ready: Ready, camera: Camera, size: Viewport, rows: Vec2): Drawing {
  const planned = drawingOf(engine, ready, camera, size, rows);
  return { canvas: engine.canvasFor(planned.slice), ...planned };
}

export function drawingOf(
  engine: Engine,
  ready: Ready,
  camera: Camera,
  { width, height }: Viewport,
  [first, end]: Vec2,
): Omit<Drawing, "canvas"> {
  const { heap, kernel, pool, surroundings } = engine;
  const { resident, options, plan } = ready;
  // Strokes and outlines look at the pixels next to their own, so a slice takes in more rows on each side.
  const margin = plan.hasOutline ? outlineReach({ width, height }) : 1;
  const top = Math.max(0, first - margin);
  const rows = Math.min(height, end + margin) - top;
  const slice: Slice = { width, height, pixelAspect: options.pixelAspect, top, rows, aa: plan.aa };
  const lens = new Lens(camera, resident, slice);
  if (options.detail === "auto" && plan.strokes === Strokes.none) resident.reduceDetail(lens, plan.aa, plan.castsRays);
  const threads = engine.chooseThreads(options.threads, () => engine.workload.isWorthThreads(plan, slice));
  return { heap, kernel, pool, threads, camera, surroundings, slice, rows: [first, end], lens, ...ready };
}

/** The first and the end row of each part of a picture that is drawn in one go. */
export function slicesOf({ options: { rows, film }, plan }: Ready, { width, height }: Viewport): Vec2[] {
  if (Math.max(width, height) > MAX_SIDE) throw new RangeError(`a picture can be at most ${MAX_SIDE} pixels a side`);
  if (film && (film.width !== width || film.height !== height))
    throw new RangeError("film must have the picture's size");
  const [first, end] = [Math.max(0, rows?.[0] ?? 0), Math.min(height, rows?.[1] ?? height)];
  const rowsAtOnce = Math.floor(SLICE_SAMPLES / (width * Math.max(plan.aa ** 2, plan.denoises ? DENOISED_PIXEL : 1)));
  const slices: Vec2[] = [];
  for (let from = first; from < end && width > 0; from += rowsAtOnce)
    slices.push([from, Math.min(end, from + rowsAtOnce)]);
  return slices;
}
