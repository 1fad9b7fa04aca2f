import { CROWDING_REACH, KernelJob, Outline } from "../../kernel/layout.js";
import { writeRecord } from "../../kernel/write.js";
import type { Viewport } from "../../scene/camera.js";
import type { Drawing } from "../drawing.js";

/** A line is one pixel wide, or wider in a picture whose narrower side is several times this. */
const PIXELS_PER_WIDTH = 400;
const RIM = { onDark: [240, 236, 228, 255], onLight: [26, 24, 28, 255] };
/** The linear green below which a backdrop is dark. */
const DARK = 0.15;

/** In pixels: how far a pixel's outline depends on its neighbours. */
export const outlineReach = (size: Viewport): number => CROWDING_REACH * outlineWidth(size);

function outlineWidth({ width, height }: Viewport): number {
  return Math.max(1, Math.round(Math.min(width, height) / PIXELS_PER_WIDTH));
}

export function drawOutline({ heap, pool, threads, plan, options, slice, canvas }: Drawing): void {
  const rimWidth = outlineWidth(slice) * slice.aa;
  const creaseReach = Math.max(1, rimWidth >> 1);
  const backdrop = plan.background ?? options.backdrop;
  writeRecord(heap, Outline, 0, {
    rimColor: backdrop && backdrop[1] < DARK ? RIM.onDark : RIM.onLight,
    rimWidth,
    creaseReach,
    // A line that cannot be as thin as it should is fainter instead.
    creaseStrength: plan.shading === undefined ? 0 : Math.min(1, (0.6 * rimWidth) / creaseReach),
  });
  if (plan.hasSeeThrough) pool.run(KernelJob.openHolesRow, canvas.tileRows, threads);
  pool.run(KernelJob.outlineRow, canvas.tileRows, threads);
}
