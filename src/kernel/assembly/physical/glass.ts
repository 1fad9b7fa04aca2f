// Light crossing into and out of a material, one ray at a time.
import { exp2, mad, splat } from "../lanes";
import { Material, Physical } from "../layout";
import { dot3, normalized, scaled } from "../vector";
import { fifthPower } from "./lanes";

/** With dispersion, a ray that carries only red or only blue has an index of its own. */
export function iorFor(material: usize, throughput: v128): f32 {
  const colors = i32x4.bitmask(f32x4.gt(throughput, splat(0))) & 7;
  const side: f32 = colors === 1 ? -1 : colors === 4 ? 1 : 0;
  return load<f32>(material, Material.ior) + side * load<f32>(material, Material.iorSpread);
}

export function disperses(material: usize): bool {
  return load<f32>(material, Material.iorSpread) > 0;
}

/** All bits are set in one lane: 0 for red, 1 for green and 2 for blue. */
export function channelMask(channel: i32): v128 {
  return i32x4.eq(i32x4(0, 1, 2, 3), i32x4.splat(channel));
}

/** The cosine on the far side by Snell's law, or 0 where reflection is total. `ratio` is this side's index over that side's. */
export function refractedCosine(cosine: f32, ratio: f32): f32 {
  return sqrt(max<f32>(0, 1 - ratio * ratio * (1 - cosine * cosine)));
}

export function refracted(direction: v128, normal: v128, ratio: f32): v128 {
  const cosine = -dot3(direction, normal);
  return normalized(mad(normal, splat(ratio * cosine - refractedCosine(cosine, ratio)), scaled(direction, ratio)));
}

/** The fraction that is reflected back inside. Schlick's formula takes the angle on the outside. */
export function innerReflectance(cosine: f32, ior: f32): f32 {
  const root = (ior - 1) / (ior + 1);
  const grazing = f32x4.extract_lane(fifthPower(splat(1 - refractedCosine(cosine, ior))), 0);
  return root * root + (1 - root * root) * grazing;
}

/** Beer's law, over a distance in render space. */
export function transmittance(material: usize, distance: f32): v128 {
  return exp2(scaled(v128.load(material, Material.absorption), -distance * load<f32>(Physical.worldScale)));
}
