// In the `pbr` mode, rays go on through holes and see-through surfaces, bend through glass, and may be mirrored.

import { flagsOf } from "../frame";
import { mul, splat } from "../lanes";
import { Bsdf, FAINTEST_WEIGHT, Hit, Instance, Lobe, MAX_BOUNCES, Material, MaterialFlag, Queue } from "../layout";
import { hits, storeVector, vectorAt } from "../shade/columns";
import { findFacets } from "../shade/hit";
import { mirrorOf } from "../shade/mirrors";
import { hasRoomToSplit, opacityOf, queueRay, reflection, refraction } from "../shade/onward";
import { scaled } from "../vector";
import { IRRADIANCE, lookUpImage } from "./environment";
import { expose } from "./film";
import { channelMask, disperses, iorFor, transmittance } from "./glass";
import { bsdfs, hasLobe } from "./lanes";
import { hasVolume } from "./material";
import { findScalar, TexelChannel } from "./slots";

/** After this many surfaces of glass, a ray ends and shows the blurred environment. */
const MOST_PANES = 8;

function isFaint(throughput: v128): bool {
  return !v128.any_true(f32x4.gt(throughput, splat(FAINTEST_WEIGHT)));
}

function queueWith(ray: usize, at: usize, direction: v128, weight: f32, throughput: v128, bends: i32): void {
  const entry = queueRay(ray, at, direction, weight, 0, bends);
  storeVector(entry + Queue.throughput, throughput);
  store<f32>(entry, bends ? load<f32>(bsdfs(Bsdf.roughness) + at) : load<f32>(ray, Queue.roughness), Queue.roughness);
}

/** Queues the onward rays, and leaves each ray with the weight and throughput that stop at the surface. */
export function sendThrough(rays: usize, instance: usize, material: usize, count: usize): void {
  findFacets(instance, count);
  const transmits = hasLobe(material, Lobe.transmission) && !(flagsOf(material) & MaterialFlag.unlit);
  // As glTF asks of a rasterizer, the file's own thickness stands in for the distance through the volume.
  const thicknesses = bsdfs(Bsdf.lightDistance);
  if (transmits) findScalar(thicknesses, Material.thickness, Material.thicknessTexture, TexelChannel.green);
  for (let at: usize = 0; at < 4 * count; at += 4) {
    const ray = rays + at;
    let opacity = opacityOf(material, at);
    const weight = load<f32>(ray, Queue.weight);
    const throughput = vectorAt(ray + Queue.throughput);
    const passed = scaled(throughput, 1 - opacity);
    if (isFaint(passed)) opacity = 1;
    else queueWith(ray, at, vectorAt(ray + Queue.direction), weight * (1 - opacity), passed, 0);
    store<f32>(ray, weight * opacity, Queue.weight);
    storeVector(ray + Queue.throughput, scaled(throughput, opacity));
    if (!transmits || (opacity < 1 && !hasRoomToSplit())) continue;
    const thickness = load<f32>(thicknesses + at) * load<f32>(instance, Instance.meshUnit);
    const entering = mul(vectorAt(ray + Queue.throughput), vectorAt(bsdfs(Bsdf.transmitted) + at));
    if (!disperses(material) || !hasRoomToSplit()) transmit(ray, at, material, thickness, entering);
    else
      for (let color = 0; color < 3; color++)
        transmit(ray, at, material, thickness, v128.and(entering, channelMask(color)));
  }
}

function transmit(ray: usize, at: usize, material: usize, thickness: f32, entering: v128): void {
  const direction = refraction(ray, at, hasVolume(material) ? iorFor(material, entering) : 1);
  const goesIn = hasVolume(material) && !load<i32>(hits(Hit.isBack) + at);
  const throughput = goesIn ? mul(entering, transmittance(material, thickness)) : entering;
  if (isFaint(throughput)) return;
  if (!hasVolume(material) || load<i32>(ray, Queue.bends) < MOST_PANES) {
    queueWith(ray, at, direction, 0, throughput, 1);
    return;
  }
  lookUpImage(IRRADIANCE, ray + Queue.direction, 1);
  expose(load<usize>(ray, Queue.pixel), mul(vectorAt(bsdfs(Bsdf.lookUp)), throughput));
}

/** Queues reflected rays, in place of the environment in `Bsdf.lookUp`. Only flat mirrors reflect one again. */
export function sendReflections(rays: usize, instance: usize, count: usize): void {
  findFacets(instance, count);
  for (let at: usize = 0; at < 4 * count; at += 4) {
    const ray = rays + at;
    if (load<i32>(ray, Queue.bounces) >= (mirrorOf(load<i32>(ray, Queue.id)) < 0 ? 1 : MAX_BOUNCES)) continue;
    const entry = queueRay(ray, at, reflection(ray, at), 0, 1, 0);
    storeVector(
      entry + Queue.throughput,
      mul(vectorAt(ray + Queue.throughput), vectorAt(bsdfs(Bsdf.specularAlbedo) + at)),
    );
    store<f32>(entry, load<f32>(bsdfs(Bsdf.roughness) + at), Queue.roughness);
    storeVector(bsdfs(Bsdf.lookUp) + at, splat(0));
  }
}
