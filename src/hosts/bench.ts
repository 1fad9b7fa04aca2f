import { setImmediate as nextTurn } from "node:timers/promises";
import { BLACK, gray } from "../image/color.js";
import { Framebuffer } from "../image/framebuffer.js";
import { toRadians } from "../math/angle.js";
import * as mat4 from "../math/mat4.js";
import type { Vec3 } from "../math/vec3.js";
import * as vec3 from "../math/vec3.js";
import { createMaterial } from "../mesh/material.js";
import { Mesh } from "../mesh/mesh.js";
import { Film } from "../render/films/film.js";
import type { Mode, RenderOptions } from "../render/options.js";
import { Renderer } from "../render/renderer.js";
import type { Viewport } from "../scene/camera.js";
import { countPrimitives } from "../scene/count.js";
import { Light } from "../scene/light.js";
import { type Orbit, orbitCamera } from "../scene/orbit.js";
import { absolutePositions } from "../scene/replica.js";
import type { Scene } from "../scene/scene.js";
import { FEATURES } from "../viewer/features.js";
import type { ViewSettings } from "../viewer/options/table.js";
import { Input } from "../viewer/view/input.js";
import { openingShot } from "../viewer/view/opening.js";
import { frameOptions, sceneOptions } from "../viewer/view/render-options.js";

export interface RenderTiming {
  readonly triangles: number;
  readonly width: number;
  readonly height: number;
  readonly mode: Mode;
  /** What drew the timed frames: `cpu`, or the name of the GPU's adapter. */
  readonly device: string;
  readonly frames: number;
  /** The pixels of the last frame that show anything. */
  readonly covered: number;
  /** For `pathtrace`: the last frame's linear light, averaged over those pixels. */
  readonly mean?: number;
  readonly wallMsPerFrame: number;
  /** Of all threads together. */
  readonly cpuMsPerFrame: number;
}

const WARM_UP_FRAMES = 30;

/** The view of a lone model, which is simple to draw with OpenGL too, so that the two can be compared. */
const STANDARD = {
  settings: { yaw: 0, pitch: 0, up: "y", cull: "back" } satisfies ViewSettings,
  /** The model turns counter-clockwise, so the camera orbits the other way. */
  yawPerFrame: toRadians(-2),
  /** From the eye, in the model's radii. */
  light: [2, 3, 1] satisfies Vec3,
  ambient: 0.15,
  /** For `pathtrace`: a matte model with flat normals, under a white sky. */
  paths: { settings: { cull: "none", environment: [1, 1, 1] } satisfies ViewSettings, albedo: 0.8, bounces: 4 },
};

/** Times whole frames, from posing the scene to the finished framebuffer. A composed scene is drawn as it is. */
export async function timeRenderer(
  { scene, name }: { scene: Scene; name: string },
  given: ViewSettings,
  size: Viewport,
  frames: number,
  warn: (message: string) => void,
): Promise<RenderTiming> {
  const isLone = !scene.staged && scene.cameras.length === 0 && given.camera === undefined;
  const isMatte = isLone && given.mode === "pathtrace";
  if (isMatte) makeMatte(scene);
  const standard = isLone && { ...STANDARD.settings, ...(isMatte && STANDARD.paths.settings) };
  const settings: ViewSettings = { aa: 1, ao: false, detail: "full", samples: 1, ...standard, ...given };
  const { fps = 60 } = settings;
  const isPhysical = ["pbr", "pathtrace"].includes(settings.mode ?? scene.mode ?? "");
  const light = isLone && !isPhysical && scene.lights.length === 0 ? scene.add(new Light()) : undefined;
  if (light) scene.ambient = STANDARD.ambient;
  const shot = openingShot(FEATURES, Input.of(scene), settings, name);
  const { view } = shot;
  if (view.drawing) warn("--drawing has no effect: bench times a single view");
  const start = isLone ? fittedToHeight(view.orbit, size) : view.orbit;
  const yawPerFrame = isLone && given.spin === undefined ? STANDARD.yawPerFrame : toRadians(view.spin) / fps;

  const denoise = given.denoise ?? false;

  const renderer = new Renderer();
  const picture = new Framebuffer(size.width, size.height);
  const draw = async (frame: number, changes: RenderOptions = {}): Promise<void> => {
    const time = view.time + (WARM_UP_FRAMES + frame) / fps;
    const orbit = { ...start, yaw: start.yaw + frame * yawPerFrame };
    const camera = orbitCamera(orbit);
    const fromEye = vec3.scale(STANDARD.light, view.orbit.radius);
    light?.transform.set({ position: mat4.transformPoint(camera.world.matrix, fromEye) });
    const options = await frameOptions({ ...shot, view: { ...view, orbit, time } }, size);
    Object.assign(options, { bounces: isMatte ? STANDARD.paths.bounces : undefined, denoise }, changes);
    await renderer.draw(scene, camera, picture, options, { progress() {}, warn });
  };
  try {
    await renderer.prepare(scene, undefined, sceneOptions(shot));
    if (settings.detail === "auto") await renderer.prepareDetail(scene);
    for (let frame = -WARM_UP_FRAMES; frame < 0; frame++) {
      await draw(frame);
      await nextTurn();
    }
    // `auto` leaves frames to the CPU while a GPU starts, and those would spoil the timing.
    await renderer.settleDevice();
    await draw(-1);
    const [startTime, startUsage] = [performance.now(), process.cpuUsage()];
    for (let frame = 0; frame < frames; frame++) await draw(frame);
    const [wall, { user, system }] = [performance.now() - startTime, process.cpuUsage(startUsage)];
    const device = renderer.lastDevice;
    const film = view.mode === "pathtrace" ? new Film(size.width, size.height) : undefined;
    // On a background, every pixel is opaque.
    if (film ?? view.background ?? scene.background) await draw(frames - 1, { background: "transparent", film });
    return {
      triangles: countPrimitives(scene).triangles,
      ...size,
      mode: view.mode,
      device,
      frames,
      covered: picture.pixels.reduce((count, pixel) => count + (pixel >>> 24 === 0 ? 0 : 1), 0),
      mean: film && Number(film.mean.toFixed(4)),
      wallMsPerFrame: Number((wall / frames).toFixed(4)),
      cpuMsPerFrame: Number(((user + system) / 1000 / frames).toFixed(4)),
    };
  } finally {
    renderer.dispose();
  }
}

function makeMatte({ surfaces }: Scene): void {
  const materials = [createMaterial({ color: gray(STANDARD.paths.albedo), specular: BLACK })];
  const flatMeshes = new Map<Mesh, Mesh>();
  for (const object of surfaces) {
    const { mesh } = object;
    const { indices } = mesh;
    const flat = flatMeshes.get(mesh) ?? new Mesh({ indices, positions: absolutePositions(mesh), creaseAngle: 0 });
    flatMeshes.set(mesh, flat);
    Object.assign(object, { mesh: flat, materials });
  }
}

/** OpenGL's field of view is vertical, where ours is across the narrower side. The camera stays where it is. */
function fittedToHeight(orbit: Orbit, { width, height }: Viewport): Orbit {
  if (width >= height || orbit.orthographic) return orbit;
  const fov = 2 * Math.atan((Math.tan(orbit.fov / 2) * width) / height);
  return { ...orbit, fov, radius: (orbit.radius * Math.sin(fov / 2)) / Math.sin(orbit.fov / 2) };
}
