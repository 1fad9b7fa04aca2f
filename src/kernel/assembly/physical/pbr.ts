// The `pbr` mode. Each lobe shows its albedo times the environment, blurred beforehand to the lobe's width: the split-sum
// approximation. Lights are added one by one, and rays go on only through glass and from mirrors.

import { flagsOf, hasEffect, isSeeThrough, lightsEnd } from "../frame";
import { add, allX, allY, allZ, div, greater, mix, mul, splat, splatAt } from "../lanes";
import {
  Bsdf,
  Effect,
  Frame,
  Hit,
  Light,
  Lobe,
  Material,
  MaterialFlag,
  NO_TRIANGLE,
  Physical,
  Queue,
  Texture,
} from "../layout";
import { hits, put, xAt, yAt, zAt } from "../shade/columns";
import { castShadows, litColumn } from "../shade/shadows";
import { dot3 } from "../vector";
import { lookUpAlongGrain } from "./anisotropy";
import { evaluateBrdf } from "./brdf";
import { IRRADIANCE, lookUpBlurred, lookUpImage } from "./environment";
import { exposeRun } from "./film";
import {
  addProduct,
  addScaledAt,
  brightestAt,
  bsdfs,
  complement,
  hasLobe,
  putProduct,
  putReflected,
  scaleAt,
  squared,
} from "./lanes";
import { aimAtLight } from "./lights";
import { findBsdf, glows } from "./material";
import { sampleSlot } from "./slots";
import { sendReflections, sendThrough } from "./through";

/** A ray from the eye carries its whole weight in each channel. */
export function startThroughputs(rays: usize, count: usize): void {
  for (let at = rays; at < rays + 4 * count; at += 16) {
    const weight = v128.load(at, Queue.weight);
    put(at + Queue.throughput, weight, weight, weight);
    v128.store(at, splat(0), Queue.roughness);
  }
}

export function shadePbr(rays: usize, instance: usize, material: usize, count: usize): void {
  const isUnlit = (flagsOf(material) & MaterialFlag.unlit) !== 0;
  if (hasEffect(Effect.shadows) && !isUnlit) castShadows(instance, count);
  if (!isUnlit) {
    findBsdf(rays, instance, material, count);
    addEnvironment(rays, instance, material, count);
    occlude(material, count);
    for (let light = Frame.lights; light < lightsEnd(); light += Light.size) addLight(light, rays, material, count);
    for (let at: usize = 0; glows(material) && at < 4 * count; at += 16) {
      addScaledAt(hits(Hit.shaded) + at, bsdfs(Bsdf.emitted) + at, splat(1));
    }
  }
  if (isSeeThrough(material) || hasLobe(material, Lobe.transmission)) sendThrough(rays, instance, material, count);
  exposeRun(rays, hits(isUnlit ? Hit.color : Hit.shaded), true, count);
}

/** A rough lobe leans from the mirror direction towards the normal. */
function lookUpReflection(rays: usize, normals: usize, roughnesses: usize, count: usize): void {
  for (let at: usize = 0; at < 4 * count; at += 16) {
    const direction = bsdfs(Bsdf.toLight) + at;
    const lean = squared(squared(v128.load(roughnesses + at)));
    putReflected(direction, rays + Queue.direction + at, normals + at);
    scaleAt(direction, complement(lean));
    addScaledAt(direction, normals + at, lean);
  }
  lookUpBlurred(bsdfs(Bsdf.toLight), roughnesses, count);
  addAmbient(count);
}

function addAmbient(count: usize): void {
  const ambient = v128.load(Physical.ambient);
  if (dot3(ambient, ambient) === 0) return;
  for (let at = bsdfs(Bsdf.lookUp); at < bsdfs(Bsdf.lookUp) + 4 * count; at += 16) {
    put(at, add(xAt(at), allX(ambient)), add(yAt(at), allY(ambient)), add(zAt(at), allZ(ambient)));
  }
}

/** Fills `Hit.shaded` with the environment's light on every lobe. */
function addEnvironment(rays: usize, instance: usize, material: usize, count: usize): void {
  const shaded = hits(Hit.shaded);
  const light = bsdfs(Bsdf.lookUp);
  lookUpImage(IRRADIANCE, hits(Hit.normal), count);
  addAmbient(count);
  for (let at: usize = 0; at < 4 * count; at += 16) putProduct(shaded + at, light + at, bsdfs(Bsdf.diffuse) + at);
  for (let at: usize = 0; hasLobe(material, Lobe.sheen) && at < 4 * count; at += 16) {
    scaleAt(light + at, v128.load(bsdfs(Bsdf.sheenAlbedo) + at));
    addProduct(shaded + at, light + at, bsdfs(Bsdf.sheen) + at);
  }
  if (hasLobe(material, Lobe.specular)) {
    if (hasLobe(material, Lobe.anisotropic)) {
      lookUpAlongGrain(rays, count);
      addAmbient(count);
    } else lookUpReflection(rays, hits(Hit.normal), bsdfs(Bsdf.roughness), count);
    const isTraced = hasLobe(material, Lobe.mirror) && load<bool>(Physical.tracesMirrors);
    const isMirror = isTraced || (flagsOf(material) & MaterialFlag.reflective) !== 0;
    if (isMirror && !isSeeThrough(material)) sendReflections(rays, instance, count);
    for (let at: usize = 0; at < 4 * count; at += 16)
      addProduct(shaded + at, light + at, bsdfs(Bsdf.specularAlbedo) + at);
  }
  if (hasLobe(material, Lobe.clearcoat)) {
    lookUpReflection(rays, bsdfs(Bsdf.coatNormal), bsdfs(Bsdf.coatRoughness), count);
    for (let at: usize = 0; at < 4 * count; at += 16)
      addScaledAt(shaded + at, light + at, v128.load(bsdfs(Bsdf.coatAlbedo) + at));
  }
}

/** An occlusion map dims the light from the environment, and not that of the lights. */
function occlude(material: usize, count: usize): void {
  if (!sampleSlot(Material.occlusionTexture)) return;
  const strength = splatAt(load<usize>(material, Material.occlusionTexture) + Texture.strength);
  for (let at: usize = 0; at < 4 * count; at += 16) {
    scaleAt(hits(Hit.shaded) + at, mix(splat(1), xAt(hits(Hit.texel) + at), strength));
  }
}

/** However much of the environment's light a shadow is thought to take, this fraction is left. */
const DEEPEST_SHADOW: f32 = 0.3;

function addLight(light: usize, rays: usize, material: usize, count: usize): void {
  const lit = hasEffect(Effect.shadows) && load<bool>(light, Light.castsShadows) ? litColumn(light) : 0;
  aimAtLight(light, hits(Hit.position), count);
  evaluateBrdf(rays, material, count);
  for (let at: usize = 0; at < 4 * count; at += 16) {
    const shaded = hits(Hit.shaded) + at;
    const value = bsdfs(Bsdf.value) + at;
    const arriving = lit ? v128.load(lit + at) : splat(1);
    putProduct(value, value, bsdfs(Bsdf.radiance) + at);
    if (!load<bool>(light, Light.isOfEnvironment)) {
      addScaledAt(shaded, value, arriving);
      continue;
    }
    // The environment has already added this light, so it is only taken out again where it is in shadow.
    const lost = div(mul(brightestAt(value), complement(arriving)), add(brightestAt(shaded), splat(1e-9)));
    scaleAt(shaded, greater(splat(DEEPEST_SHADOW), complement(lost)));
  }
}

/**
 * Takes the rays that have met nothing, from the first up to one that has, and returns how many there are. One that still
 * counts towards coverage leaves its pixel to the background.
 */
export function showSky(rays: usize, most: usize): usize {
  let count: usize = 1;
  while (count < most && load<i32>(rays + 4 * count, Queue.id) === NO_TRIANGLE) count++;
  lookUpBlurred(rays + Queue.direction, rays + Queue.roughness, count);
  for (let at: usize = 0; at < 4 * count; at += 16)
    scaleAt(bsdfs(Bsdf.lookUp) + at, v128.andnot(splat(1), f32x4.gt(v128.load(rays + at, Queue.weight), splat(0))));
  exposeRun(rays, bsdfs(Bsdf.lookUp), false, count);
  return count;
}
