import { setImmediate as nextTurn } from "node:timers/promises";
import type { Color } from "../../image/color.js";
import { Framebuffer } from "../../image/framebuffer.js";
import { drawInSteps } from "../../render/refinement.js";
import type { Renderer } from "../../render/renderer.js";
import type { Viewport } from "../../scene/camera.js";
import type { Shot } from "../../viewer/view/feature.js";
import { drawPanes, hasPanes } from "../../viewer/view/panes.js";
import { drawMarks } from "../export/lettering.js";

const LONGER_SIDE = 1920;
/** Each pixel of a path-traced picture takes about a hundred times as long. */
const TRACED_SIDE = 800;
const STEP_MS = 10;

/** What the window shows now, in square pixels and full detail. Drawn in strips, so that the viewer carries on. */
export async function takeSnapshot(
  shot: Shot,
  renderer: Renderer,
  { width, height, pixelAspect = 1 }: Viewport,
  backdrop: Color | undefined,
): Promise<Framebuffer> {
  const { scene, view } = shot;
  const scale = (view.mode === "pathtrace" ? TRACED_SIDE : LONGER_SIDE) / Math.max(width * pixelAspect, height);
  const [columns, rows] = [width * pixelAspect, height].map((side) => Math.max(1, Math.round(side * scale)));
  const picture = new Framebuffer(columns, rows);
  const background = view.background ?? scene.background ?? backdrop;
  const options = { background, detail: "full" } as const;
  const pacing = { stepMs: STEP_MS, progress: () => nextTurn() };
  await drawPanes(shot, picture, { backdrop, options }, (frame, own) => drawInSteps(renderer, frame, own, pacing));
  if (hasPanes(shot)) drawMarks(shot, picture);
  return picture;
}
