import { fromHex } from "../../image/color.js";
import { MAX_LIGHTS } from "../../kernel/layout.js";
import { writeFrame } from "../../kernel/write.js";
import type { Mat4 } from "../../math/mat4.js";
import * as mat4 from "../../math/mat4.js";
import type { Vec3 } from "../../math/vec3.js";
import * as vec3 from "../../math/vec3.js";
import { Light } from "../../scene/light.js";
import type { Drawing } from "../drawing.js";
import type { Lens } from "../view/lens.js";

type Rig = readonly [direction: Vec3, intensity: number][];

/** In the camera's space: a warm key, a cool fill, and a rim that parts the model from the background. */
const studio = (rig: Rig): Light[] =>
  [0xfffaf2, 0xd5e2ff, 0xe8efff].map((hex, index) => {
    const [direction, intensity] = rig[index];
    return new Light({ direction, color: fromHex(hex), intensity, castsShadows: index === 0 });
  });

/** For a lone model. The key is high, so that the top, front and side of a block are three clear tones. */
const FOR_MODELS = studio([
  [[0.45, -0.73, -0.52], 0.96],
  [[-0.62, 0.12, -0.78], 0.28],
  [[-0.6, -0.35, 0.72], 0.4],
]);
/** For a composed scene with no lights. Scene files count on these, so they must not change. */
const FOR_STAGES = studio([
  [[0.55, -0.62, -0.56], 0.92],
  [[-0.75, 0.15, -0.62], 0.24],
  [[-0.6, -0.35, 0.72], 0.35],
]);
const AMBIENT = 0.1;

export function writeLights({ heap, scene, resident, lens, options }: Drawing): void {
  // Coloured lights would change what the colours of a scale say.
  const isDiagram = options.colorBy !== undefined;
  const own = isDiagram ? [] : scene.lights.filter(({ physical }) => !physical);
  if (own.length > MAX_LIGHTS) throw new RangeError(`a scene can have at most ${MAX_LIGHTS} lights`);
  const fromOwnSpace = own.length > 0 ? resident.space.inverse : lens.fromCamera;
  const toRender = mat4.multiply(swing(lens, options.lightTurn), fromOwnSpace);
  const lights = (own.length > 0 ? own : scene.staged ? FOR_STAGES : FOR_MODELS).map((light) => {
    const [x, y, z, w] = mat4.transform(toRender, light.sourceAt(resident.posed.pose.worldOf(light)));
    return {
      source: w === 0 ? [...vec3.normalize([x, y, z]), 0] : [x, y, z, 1],
      color: vec3.scale(light.color, light.isShown ? light.intensity : 0),
      castsShadows: light.castsShadows,
    };
  });
  writeFrame(heap, { ambient: (isDiagram ? undefined : scene.ambient) ?? AMBIENT, lightCount: lights.length, lights });
}

/** The rotation that turns the lights by `lightTurn`: about the middle of the scene, by the camera's axes. */
export function swing(lens: Lens, [yaw, pitch]: readonly [number, number] = [0, 0]): Mat4 {
  if (yaw === 0 && pitch === 0) return mat4.IDENTITY;
  const { axes } = lens;
  return mat4.multiply(axes, mat4.rotation("y", yaw), mat4.rotation("x", -pitch), mat4.transpose(axes));
}
