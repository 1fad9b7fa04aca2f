// How far away each pixel's nearest thing is, as a depth camera would have it.
import type { Camera, Viewport } from "../scene/camera.js";
import type { Scene } from "../scene/scene.js";
import type { Engine } from "./engine.js";
import { beginFrame } from "./frame.js";
import { KINDS, kindsIn } from "./kinds/table.js";
import type { RenderOptions } from "./options.js";
import { readyForDepths } from "./pick.js";
import { onCanvas, slicesOf } from "./slices.js";

export function depthsInView(
  engine: Engine,
  scene: Scene,
  camera: Camera,
  size: Viewport,
  options: RenderOptions,
): Float32Array {
  const ready = readyForDepths(engine, scene, size, options, options.threads);
  const slices = slicesOf(ready, size);
  const depths = new Float32Array(size.width * size.height);
  for (const rows of slices) {
    const drawing = onCanvas(engine, ready, camera, size, rows);
    const { canvas, slice, lens, plan, resident } = drawing;
    const pass = beginFrame(drawing);
    for (const kind of new Set([KINDS.triangles, ...kindsIn(plan)])) kind.draw(drawing, pass);
    for (let y = rows[0]; y < rows[1]; y++) {
      for (let x = 0; x < size.width; x++) {
        const { depth } = canvas.probe(x, y - slice.top);
        depths[y * size.width + x] = depth > 0 ? lens.distanceAt(depth) * resident.space.matrix[0] : Infinity;
      }
    }
  }
  return depths;
}
