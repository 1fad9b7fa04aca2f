// From a glTF material to its lobes. From the top, the layers are clear coat, sheen, specular reflection, and a base that
// scatters or transmits. Each layer gets only the light that those above it do not send back, so that no material
// returns more than it is given, and a white one returns all of it.

import { clamp, div, greater, mad, mix, mul, saturate, splat } from "../lanes";
import { Bsdf, COAT_F0, COLUMN, Frame, Hit, Lobe, Material, Physical, Shading, SMOOTHEST } from "../layout";
import { copyColumns, hits, put, putScaled, putTimes, xAt, yAt, zAt } from "../shade/columns";
import { findGrain, meanRoughness } from "./anisotropy";
import { widenForCurvature } from "./curvature";
import { putFiltered } from "./float-image";
import { addThinFilm } from "./iridescence";
import { brightestAt, bsdfs, complement, hasLobe, positive, scaleAt } from "./lanes";
import { applyNormalMap, turnTowardsRays } from "./normal-map";
import { findColor, findEmission, findScalar, readSlotsOf, TexelChannel } from "./slots";

/** Fills the `Bsdf` columns from `Hit.color`, and leaves the shading normal in `Hit.normal`. */
export function findBsdf(rays: usize, instance: usize, material: usize, count: usize): void {
  readSlotsOf(rays, instance, material, count);
  if (hasLobe(material, Lobe.clearcoat)) copyColumns(hits(Hit.normal), bsdfs(Bsdf.coatNormal), 3 * COLUMN, count);
  applyNormalMap(Material.normalTexture, instance, material, hits(Hit.normal), count);
  turnTowardsRays(rays, hits(Hit.normal), bsdfs(Bsdf.facing), count);
  if (glows(material)) findEmission();
  copyColumns(hits(Hit.color), bsdfs(Bsdf.diffuse), 3 * COLUMN, count);
  if (hasLobe(material, Lobe.specular)) findSpecular(rays, instance, material, count);
  if (hasLobe(material, Lobe.transmission)) findTransmission(count);
  if (hasLobe(material, Lobe.sheen)) findSheen(count);
  if (hasLobe(material, Lobe.clearcoat)) findClearcoat(rays, instance, material, count);
}

export function glows(material: usize): bool {
  return load<f32>(material, Material.glow) > 0;
}

/** Fills `Bsdf.lookUp` with the albedos of GGX for f0 and for f90, and with that of sheen. */
export function lookUpAlbedos(point: usize, facing: v128, roughness: v128): void {
  putFiltered(point + Bsdf.lookUp, Physical.albedos, f32x4.sqrt(facing), roughness);
}

function boundRoughness(column: usize): v128 {
  const roughness = clamp(v128.load(column), splat(SMOOTHEST), splat(1));
  v128.store(column, roughness);
  return roughness;
}

/** The specular-glossiness model gives f0 itself, and has no metal. */
function findGlossyTerms(count: usize): void {
  const slot = Material.specularGlossinessTexture;
  findColor(bsdfs(Bsdf.f0), Material.f0, slot);
  findScalar(bsdfs(Bsdf.roughness), Material.glossiness, slot, TexelChannel.alpha);
  for (let at = bsdfs(0); at < bsdfs(0) + 4 * count; at += 16) {
    v128.store(at, complement(v128.load(at, Bsdf.roughness)), Bsdf.roughness);
    // Nothing real reflects under 2%, so less than that means no reflection, even at a grazing angle.
    v128.store(at, saturate(mul(brightestAt(at + Bsdf.f0), splat(50))), Bsdf.f90);
    v128.store(at, splat(0), Bsdf.metallic);
  }
}

/** Leaves in f0 and f90 those of the part that is not metal. */
function findMetallicTerms(count: usize): void {
  findScalar(bsdfs(Bsdf.roughness), Material.roughness, Material.roughnessTexture, TexelChannel.green);
  findScalar(bsdfs(Bsdf.metallic), Material.metallic, Material.metallicTexture, TexelChannel.blue);
  findScalar(bsdfs(Bsdf.f90), Material.specularWeight, Material.specularWeightTexture, TexelChannel.alpha);
  findColor(bsdfs(Bsdf.f0), Material.f0, Material.specularTintTexture);
  for (let at = bsdfs(0); at < bsdfs(0) + 4 * count; at += 16) {
    const f0 = at + Bsdf.f0;
    putScaled(f0, saturate(xAt(f0)), saturate(yAt(f0)), saturate(zAt(f0)), v128.load(at, Bsdf.f90));
  }
}

function findSpecular(rays: usize, instance: usize, material: usize, count: usize): void {
  if (load<bool>(material, Material.isGlossy)) findGlossyTerms(count);
  else findMetallicTerms(count);
  if (load<i32>(Frame.shading) === Shading.pbr) widenForCurvature(rays, instance, bsdfs(Bsdf.roughness), count);
  if (hasLobe(material, Lobe.anisotropic)) findGrain(instance, material, count);
  const hasFilm = hasLobe(material, Lobe.iridescent);
  if (hasFilm) {
    copyColumns(hits(Hit.color), bsdfs(Bsdf.metalF0), 3 * COLUMN, count);
    addThinFilm(material, count);
  }
  const isVolume = hasVolume(material);
  for (let at: usize = 0; at < 4 * count; at += 16) {
    const point = bsdfs(0) + at;
    const f0 = point + Bsdf.f0;
    const color = hasFilm ? point + Bsdf.metalF0 : hits(Hit.color) + at;
    const roughness = meanRoughness(point, material, boundRoughness(point + Bsdf.roughness));
    lookUpAlbedos(point, v128.load(point, Bsdf.facing), roughness);
    const perF0 = xAt(point + Bsdf.lookUp);
    const perF90 = yAt(point + Bsdf.lookUp);
    // From inside glass, reflection is left to the transmission lobe, which knows when it is total.
    const isInside = isVolume ? v128.load(hits(Hit.isBack) + at) : splat(0);
    scaleAt(f0, v128.andnot(splat(1), isInside));
    const plainF90 = v128.andnot(v128.load(point, Bsdf.f90), isInside);
    const metallic = v128.load(point, Bsdf.metallic);
    scaleAt(
      point + Bsdf.diffuse,
      mul(complement(metallic), complement(mad(brightestAt(f0), perF0, mul(plainF90, perF90)))),
    );
    put(f0, mix(xAt(f0), xAt(color), metallic), mix(yAt(f0), yAt(color), metallic), mix(zAt(f0), zAt(color), metallic));
    const f90 = mix(plainF90, splat(1), metallic);
    v128.store(point, f90, Bsdf.f90);
    const grazing = mul(f90, perF90);
    put(
      point + Bsdf.specularAlbedo,
      mad(xAt(f0), perF0, grazing),
      mad(yAt(f0), perF0, grazing),
      mad(zAt(f0), perF0, grazing),
    );
  }
}

export function hasVolume(material: usize): bool {
  return hasLobe(material, Lobe.transmission) && load<f32>(material, Material.thickness) > 0;
}

function findTransmission(count: usize): void {
  const fractions = bsdfs(Bsdf.transmissionChance);
  findScalar(fractions, Material.transmission, Material.transmissionTexture, TexelChannel.red);
  for (let at: usize = 0; at < 4 * count; at += 16) {
    const diffuse = bsdfs(Bsdf.diffuse) + at;
    const fraction = v128.load(fractions + at);
    putTimes(bsdfs(Bsdf.transmitted) + at, diffuse, fraction);
    scaleAt(diffuse, complement(fraction));
  }
}

function dimBase(point: usize, factor: v128): void {
  scaleAt(point + Bsdf.diffuse, factor);
  scaleAt(point + Bsdf.transmitted, factor);
  scaleAt(point + Bsdf.f0, factor);
  scaleAt(point + Bsdf.specularAlbedo, factor);
  v128.store(point, mul(v128.load(point, Bsdf.f90), factor), Bsdf.f90);
}

function findSheen(count: usize): void {
  findColor(bsdfs(Bsdf.sheen), Material.sheen, Material.sheenTexture);
  findScalar(bsdfs(Bsdf.sheenRoughness), Material.sheenRoughness, Material.sheenRoughnessTexture, TexelChannel.alpha);
  for (let point = bsdfs(0); point < bsdfs(0) + 4 * count; point += 16) {
    lookUpAlbedos(point, v128.load(point, Bsdf.facing), v128.load(point, Bsdf.sheenRoughness));
    const albedo = zAt(point + Bsdf.lookUp);
    // At a grazing angle the usual formula returns more light than it gets.
    scaleAt(point + Bsdf.sheen, div(splat(1), greater(splat(1), albedo)));
    v128.store(point, albedo, Bsdf.sheenAlbedo);
    dimBase(point, positive(complement(mul(brightestAt(point + Bsdf.sheen), albedo))));
  }
}

function findClearcoat(rays: usize, instance: usize, material: usize, count: usize): void {
  findScalar(bsdfs(Bsdf.coat), Material.clearcoat, Material.clearcoatTexture, TexelChannel.red);
  findScalar(
    bsdfs(Bsdf.coatRoughness),
    Material.clearcoatRoughness,
    Material.clearcoatRoughnessTexture,
    TexelChannel.green,
  );
  if (load<i32>(Frame.shading) === Shading.pbr) widenForCurvature(rays, instance, bsdfs(Bsdf.coatRoughness), count);
  applyNormalMap(Material.clearcoatNormalTexture, instance, material, bsdfs(Bsdf.coatNormal), count);
  turnTowardsRays(rays, bsdfs(Bsdf.coatNormal), bsdfs(Bsdf.coatFacing), count);
  for (let point = bsdfs(0); point < bsdfs(0) + 4 * count; point += 16) {
    lookUpAlbedos(point, v128.load(point, Bsdf.coatFacing), boundRoughness(point + Bsdf.coatRoughness));
    const albedo = mul(
      v128.load(point, Bsdf.coat),
      mad(xAt(point + Bsdf.lookUp), splat(COAT_F0), yAt(point + Bsdf.lookUp)),
    );
    v128.store(point, albedo, Bsdf.coatAlbedo);
    dimBase(point, complement(albedo));
    scaleAt(point + Bsdf.sheen, complement(albedo));
    scaleAt(point + Bsdf.emitted, complement(albedo));
  }
}
