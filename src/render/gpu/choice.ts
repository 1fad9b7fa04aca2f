// Which frames the GPU can draw, and which it would draw sooner than the kernel. Every frame asks, so this loads no GPU code.
import { availableParallelism } from "node:os";
import type { Program } from "../../gpu/messages.js";
import { Effect } from "../../kernel/layout.js";
import type { Viewport } from "../../scene/camera.js";
import type { Drawing } from "../drawing.js";
import { POINT_BUDGET } from "../films/cloud-film.js";
import { MAX_THREADS } from "../options.js";

/** The effects that the shaders can draw. The kernel draws a frame with any other. */
const SHADED_EFFECTS = Effect.shadows | Effect.refraction | Effect.hiding | Effect.cullBack | Effect.occlusion;

/** In milliseconds: what a round trip to the GPU's process costs, and each pixel that comes back. */
const ROUND_TRIP = { fixedMs: 8, msPerPixel: 1e-5 };

export type Planned = Pick<Drawing, "options" | "plan">;

/** The shaders that can draw a frame, if any can. The kernel can add the overlay afterwards, but not an underlay. */
export function programFor({ options, plan }: Planned): Program | undefined {
  const { triangles, lines, points, splats } = plan.kinds;
  const hasOthers = triangles.count + lines.count + points.count > 0 || options.guides?.length;
  if (splats.count > 0) return hasOthers ? undefined : "splats";
  if (plan.effects & ~SHADED_EFFECTS || options.colorBy !== undefined) return undefined;
  if (plan.hasUnderlay || points.count > POINT_BUDGET || triangles.count === 0) return undefined;
  if (plan.samples > 0) return "pathtrace";
  return plan.visibility === "rays" ? "raytrace" : undefined;
}

/** About how long the kernel would take over so many pixels, with all its threads. */
export function kernelMs({ options, plan: { cost, aa } }: Planned, pixels: number): number {
  const threads = Math.max(1, Math.min(MAX_THREADS, options.threads ?? availableParallelism()));
  return (cost.fixedMs + pixels * aa * aa * cost.msPerSample) / threads;
}

/** Whether to offer a frame to the GPU. It judges the whole picture, so that all its strips use one device. */
export function mayUseGpu(planned: Planned, { width, height }: Viewport): boolean {
  const { device = "auto" } = planned.options;
  if (planned.plan.showsFilm) return false;
  if (device !== "auto") return device === "gpu";
  const pixels = width * height;
  return (
    programFor(planned) !== undefined && kernelMs(planned, pixels) > ROUND_TRIP.fixedMs + pixels * ROUND_TRIP.msPerPixel
  );
}
