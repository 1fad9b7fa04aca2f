// The light of a physically based frame: an environment, the scene's own lights, and its glowing surfaces.
import { BLACK, type Color, gray, luminance } from "../../image/color.js";
import { Effect, MAX_LIGHTS, MaterialFlag, Physical, Shading, Tone } from "../../kernel/layout.js";
import { type FrameValues, writeFrame, writeRecord } from "../../kernel/write.js";
import type { Mat4 } from "../../math/mat4.js";
import * as mat4 from "../../math/mat4.js";
import * as vec3 from "../../math/vec3.js";
import type { Environment } from "../../scene/environment.js";
import type { Light } from "../../scene/light.js";
import { orbitAxes } from "../../scene/orbit.js";
import type { Scene } from "../../scene/scene.js";
import type { Drawing } from "../drawing.js";
import type { RenderOptions } from "../options.js";
import type { Lamp } from "../resident/emitters.js";
import { swing } from "./lighting.js";

type LightValues = NonNullable<FrameValues["lights"]>[number] & { readonly color: Color };

/** A light that is neither a spot nor limited in range. */
const PLAIN = { spotScale: 0, spotOffset: 1, inverseRange: 0, radius: 0, fades: false, isOfEnvironment: false };
/** The uniform sky of a scene that brings its own lights, unless it states its ambient light. */
const DIM_SKY = 0.1;
/** In lux. Exporters write lights hundreds of times as bright, for which a viewer is expected to stop down. */
const BRIGHTEST_UNEXPOSED = 2 * Math.PI;
const MOST_STAND_INS = 4;
/** As GGX's alpha: half of a caustic's light stays within about this many radians of where it would fall. */
const MOST_BLUR = 0.2;
/** Roulette ends almost every path long before this. */
const MOST_BOUNCES = 256;

/** The environment that was asked for, or else one that suits the scene. */
export function environmentOf(scene: Scene, options: RenderOptions): Environment {
  const hasOwnLights = scene.lights.some(({ physical }) => !physical);
  return options.environment ?? scene.environment ?? (hasOwnLights ? gray(scene.ambient ?? DIM_SKY) : "studio");
}

export function writePhysicalLights(drawing: Drawing): void {
  const { heap, kernel, scene, resident, plan, options, surroundings } = drawing;
  const environment = environmentOf(scene, options);
  const { mean, key } = surroundings.use(environment);
  const turn = swing(drawing.lens, options.lightTurn);
  const fromEnvironment = mat4.multiply(turn, orientationOf(environment, drawing));
  const lights = sceneLights(drawing, turn);
  const { emitters } = resident;
  if (plan.lightsByEmitters) emitters.update(kernel, resident.sorted.surfaces);
  const lamps = plan.lightsByEmitters && plan.shading === Shading.pbr ? emitters.lamps : [];
  lights.push(...standIns(lamps));
  if (key && plan.effects & Effect.shadows) {
    const source = mat4.transformDirection(fromEnvironment, key.towards);
    lights.push({ ...PLAIN, source, color: key.irradiance, castsShadows: true, isOfEnvironment: true });
  }
  lights.length = Math.min(lights.length, MAX_LIGHTS);
  writeFrame(heap, { lights, lightCount: lights.length });
  // A picture that no light falls on is shown as its author painted it.
  const isUnlit = resident.instances.every(({ clusterFlags }) =>
    clusterFlags.every((flags) => flags & MaterialFlag.unlit),
  );
  writeRecord(heap, Physical, 0, {
    fromEnvironment,
    toEnvironment: mat4.transpose(fromEnvironment),
    ambient: bouncedLight(lamps),
    disperses: (resident.sorted.flags & MaterialFlag.dispersive) !== 0,
    tracesMirrors: plan.lightsByEmitters,
    worldScale: resident.space.matrix[0],
    filmScale: 1,
    mostBounces: options.bounces ?? MOST_BOUNCES,
    mostBlur: plan.denoises ? MOST_BLUR : 0,
    exposure: 2 ** (options.exposure ?? 0),
    tone: Tone[options.tone ?? (isUnlit ? "none" : "neutral")],
    emitterIds: emitters.ids,
    emitterTotals: emitters.totals,
    emitterCount: emitters.count,
    emitterPower: emitters.power,
    // A small glow under a bright sky is seldom worth a shadow ray.
    emitterChance: Math.min(1, Math.max(1 / 16, (20 * emitters.power) / (luminance(mean) || 1e-30))),
  });
}

/** The studio turns with the camera, as Phong's lights do. Any other environment stands upright in the world. */
function orientationOf(environment: Environment, { lens, plan }: Drawing): Mat4 {
  if (environment === "studio") return lens.axes;
  const { right, up, back } = orbitAxes({ up: plan.up, yaw: 0, pitch: 0 });
  return mat4.fromColumns(right, up, back);
}

function sceneLights({ scene, resident, options }: Drawing, turn: Mat4): LightValues[] {
  const toRender = mat4.multiply(turn, resident.space.inverse);
  const unit = resident.space.matrix[0];
  const valuesOf = (light: Light): LightValues => {
    const { physical, color, intensity, castsShadows } = light;
    const world = resident.posed.pose.worldOf(light);
    const [x, y, z, w] = mat4.transform(toRender, light.sourceAt(world));
    const source = w === 0 ? [...vec3.normalize([x, y, z]), 0] : [x, y, z, 1];
    // At an intensity of 1, Phong's light makes a white surface white.
    if (!physical) return { ...PLAIN, source, castsShadows, color: vec3.scale(color, Math.PI * intensity) };
    const [inner, outer] = physical.cone ? [Math.cos(physical.cone.inner), Math.cos(physical.cone.outer)] : [-1, -2];
    const spotScale = 1 / Math.max(1e-3, inner - outer);
    return {
      ...PLAIN,
      source,
      castsShadows,
      color: vec3.scale(color, w === 0 ? intensity : intensity / unit ** 2),
      fades: w !== 0,
      inverseRange: unit / (physical.range ?? Infinity),
      spotAxis: vec3.normalize(mat4.transformDirection(mat4.multiply(toRender, world.matrix), [0, 0, -1])),
      spotScale,
      spotOffset: -outer * spotScale,
    };
  };
  const lights = scene.lights.filter(({ isShown }) => isShown).map(valuesOf);
  const atScene = ({ source = [], color, fades }: LightValues): number =>
    luminance(color) / (fades ? Math.max(0.25, source[0] ** 2 + source[1] ** 2 + source[2] ** 2) : 1);
  // Past the limit, the faintest are left out.
  const strongest = lights.toSorted((a, b) => atScene(b) - atScene(a)).slice(0, MAX_LIGHTS);
  const total = strongest.reduce((sum, light) => sum + atScene(light), 0);
  const isChosen = options.exposure !== undefined || options.environment !== undefined;
  if (isChosen || total <= BRIGHTEST_UNEXPOSED || !scene.lights.some(({ physical }) => physical)) return strongest;
  return strongest.map((light) => ({ ...light, color: vec3.scale(light.color, Math.PI / total) }));
}

/** Point lights in place of the strongest glowing surfaces, for the quick picture that comes before a path-traced one. */
function standIns(lamps: readonly Lamp[]): LightValues[] {
  const strongest = lamps.toSorted((a, b) => b.area * b.glow - a.area * a.glow).slice(0, MOST_STAND_INS);
  return strongest.map(({ center, area, radius, radiance }) => ({
    ...PLAIN,
    source: [...center, 1],
    color: vec3.scale(radiance, area / 2),
    radius,
    fades: true,
    castsShadows: true,
  }));
}

/** A guess at what the lamps' light would come to after many bounces in a grey room of the scene's size. */
function bouncedLight(lamps: readonly Lamp[]): Color {
  return lamps.reduce((sum, { area, radiance }) => vec3.addScaled(sum, radiance, area / (4 * Math.PI)), BLACK);
}
