import { Strokes } from "../kernel/layout.js";
import type { Vec2 } from "../math/vec2.js";
import type { Camera, Viewport } from "../scene/camera.js";
import type { Scene } from "../scene/scene.js";
import { finishSteps } from "../threads/steps.js";
import { checkedOptions } from "./check-options.js";
import type { Engine } from "./engine.js";
import { pickPoint } from "./kinds/points/pick.js";
import { pickSplat } from "./kinds/splats/pick.js";
import type { RenderOptions } from "./options.js";
import { type Picked, pickFrom } from "./pick.js";
import { getReady, type Ready } from "./ready.js";
import { drawSlice } from "./slices.js";
import { styleOf } from "./style.js";

/** Draws only the rows round a position, with no shading, and asks each kind of geometry what it has there. */
export function pickInView(
  engine: Engine,
  scene: Scene,
  camera: Camera,
  size: Viewport,
  position: Vec2,
  options: RenderOptions,
  snapPixels: number,
): Picked | undefined {
  const {
    cull,
    section,
    clipPlanes,
    printCheck,
    time,
    animation,
    parts,
    pixelAspect = size.pixelAspect,
  } = checkedOptions(options);
  const seen = { cull, section, clipPlanes, printCheck, time, animation, parts, pixelAspect };
  const bare: RenderOptions = { ...seen, mode: "hidden-line", aa: 1, threads: 1 };
  const reach = Math.ceil(snapPixels);
  const [first, end] = [
    Math.max(0, Math.floor(position[1]) - reach),
    Math.min(size.height, Math.floor(position[1]) + reach + 1),
  ];
  if (first >= end) return undefined;
  const { blendsSplats } = styleOf(scene, options);
  const ready = finishSteps(getReady(engine, scene, bare, { strokes: Strokes.none, blendsSplats }));
  const cloudsThinned: Ready = { ...ready, plan: { ...ready.plan, thinsClouds: true } };
  const drawing = drawSlice(engine, cloudsThinned, camera, size, [first, end]);
  return (
    pickSplat(drawing, camera, position) ??
    pickFrom(drawing, camera, position, snapPixels) ??
    pickPoint(drawing, position, snapPixels)
  );
}
