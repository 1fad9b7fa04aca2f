import { type Color, fromHex } from "../image/color.js";
import { Frame, Light as LightRecord } from "../kernel/layout.js";
import type { Mat4 } from "../math/mat4.js";
import * as mat4 from "../math/mat4.js";
import * as vec3 from "../math/vec3.js";
import { Light } from "../scene/light.js";
import type { Placement } from "../scene/node.js";
import type { Scene } from "../scene/scene.js";
import type { Heap } from "./heap.js";
import type { Lens } from "./lens.js";
import { MAX_LIGHTS, type RenderOptions } from "./options.js";

/** For a scene with no lights, in the camera's space: a warm key, a cool fill, and a rim that parts the model from the background. */
const STUDIO: readonly Light[] = [
  new Light({ direction: [0.55, -0.62, -0.56], color: fromHex(0xfffaf2), intensity: 0.92 }),
  new Light({ direction: [-0.75, 0.15, -0.62], color: fromHex(0xd5e2ff), intensity: 0.24, castsShadows: false }),
  new Light({ direction: [-0.6, -0.35, 0.72], color: fromHex(0xe8efff), intensity: 0.35, castsShadows: false }),
];
const AMBIENT = 0.1;

export function writeLights(heap: Heap, scene: Scene, space: Placement, lens: Lens, options: RenderOptions): void {
  const own = scene.lights.filter(({ physical }) => !physical);
  if (own.length > MAX_LIGHTS) throw new RangeError(`a scene can have at most ${MAX_LIGHTS} lights`);
  const lights = own.length > 0 ? own : STUDIO;
  const toRender = mat4.multiply(swing(lens, options.lightTurn), own.length > 0 ? space.inverse : lens.fromCamera);
  heap.setFloats(Frame.ambient, [scene.ambient ?? AMBIENT]);
  heap.setInt(Frame.lightCount, lights.length);
  lights.forEach((light, index) => {
    const record = Frame.lights + index * LightRecord.size;
    const [x, y, z, w] = mat4.transform(toRender, light.source);
    const color: Color = vec3.scale(light.color, light.intensity);
    heap.setFloats(record + LightRecord.source, w === 0 ? [...vec3.normalize([x, y, z]), 0] : [x, y, z, 1]);
    heap.setFloats(record + LightRecord.color, color);
    heap.setInt(record + LightRecord.castsShadows, light.castsShadows);
  });
}

/** A turn about the middle of the scene, by the camera's axes. */
function swing(lens: Lens, [yaw, pitch]: readonly [number, number] = [0, 0]): Mat4 {
  if (yaw === 0 && pitch === 0) return mat4.IDENTITY;
  const axis = (index: number): vec3.Vec3 => vec3.normalize(mat4.column(lens.fromCamera, index));
  const axes = mat4.fromColumns(axis(0), axis(1), axis(2));
  return mat4.multiply(axes, mat4.rotation("y", yaw), mat4.rotation("x", -pitch), mat4.transpose(axes));
}
