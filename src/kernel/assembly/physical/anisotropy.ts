// A brushed surface is rougher along one direction, its grain: there GGX's alpha is mix(roughness^2, 1, anisotropy^2).

import { add, crossTerm, div, greater, mad, mix, mul, saturate, splat, splatAt, sub } from "../lanes";
import { Bsdf, Hit, Instance, Lobe, Material, Queue } from "../layout";
import { fillColumn, fillVectors, hits, put, putCross, putNormalized, putTimes, xAt, yAt, zAt } from "../shade/columns";
import { lookUpBlurred } from "./environment";
import { addScaledAt, bsdfs, dotColumns, hasLobe, positive, putReflected, squared } from "./lanes";
import { findTangentFrames, signed } from "./normal-map";
import { sampleSlot } from "./slots";

/** Fills `Bsdf.anisotropy`, `grain` and `acrossGrain`. Where the mesh gives no direction, all three are zero. */
export function findGrain(instance: usize, material: usize, count: usize): void {
  const isMapped = sampleSlot(Material.anisotropyTexture);
  const texture = load<usize>(material + (isMapped ? Material.anisotropyTexture : Material.normalTexture));
  const hasFrame =
    load<usize>(instance, Instance.tangents) !== 0 || (texture !== 0 && load<usize>(instance, Instance.uvs) !== 0);
  if (hasFrame) findTangentFrames(texture, instance, hits(Hit.normal), count);
  fillColumn(bsdfs(Bsdf.anisotropy), hasFrame ? splatAt(material + Material.anisotropy) : splat(0), count);
  const cosine = splatAt(material + Material.grainCosine);
  const sine = splatAt(material + Material.grainSine);
  for (let at: usize = 0; at < 4 * count; at += 16) {
    const point = bsdfs(0) + at;
    const grain = point + Bsdf.grain;
    const tangent = point + Bsdf.tangent;
    const normal = hits(Hit.normal) + at;
    const texel = hits(Hit.texel) + at;
    const u = isMapped ? signed(xAt(texel)) : splat(1);
    const v = isMapped ? signed(yAt(texel)) : splat(0);
    putTimes(grain, tangent, crossTerm(cosine, u, sine, v));
    addScaledAt(grain, point + Bsdf.bitangent, mad(sine, u, mul(cosine, v)));
    putNormalized(grain, xAt(grain), yAt(grain), zAt(grain));
    const amount = mul(v128.load(point, Bsdf.anisotropy), isMapped ? zAt(texel) : splat(1));
    const isSound = v128.and(f32x4.gt(amount, splat(0)), f32x4.gt(dotColumns(grain, grain), splat(0.5)));
    v128.store(point, v128.and(amount, isSound), Bsdf.anisotropy);
    put(grain, v128.and(xAt(grain), isSound), v128.and(yAt(grain), isSound), v128.and(zAt(grain), isSound));
    putCross(point + Bsdf.acrossGrain, normal, grain, splat(1));
  }
}

export function alphaAlongGrain(point: usize, alpha: v128): v128 {
  return mix(alpha, splat(1), squared(v128.load(point, Bsdf.anisotropy)));
}

/** The even roughness with slopes as steep on the whole, which therefore has about the same albedo. */
export function meanRoughness(point: usize, material: usize, roughness: v128): v128 {
  if (!hasLobe(material, Lobe.anisotropic)) return roughness;
  const alpha = squared(roughness);
  return f32x4.sqrt(f32x4.sqrt(mul(splat(0.5), add(squared(alpha), squared(alphaAlongGrain(point, alpha))))));
}

/** So many look-ups along the grain stand for the whole lobe in `pbr`. */
const TAPS = 12;

/**
 * Fills `Bsdf.lookUp` with the environment, drawn out along the grain: the mean of mirror images in microfacets whose
 * slopes divide GGX's into equal parts. Each counts by how much of it the eye sees, and is blurred to meet the next.
 */
export function lookUpAlongGrain(rays: usize, count: usize): void {
  const blurs = bsdfs(Bsdf.lightPdf);
  const weights = bsdfs(Bsdf.lightDistance);
  fillVectors(bsdfs(Bsdf.value), splat(0), count);
  fillColumn(bsdfs(Bsdf.pdf), splat(0), count);
  for (let tap = 0; tap < TAPS; tap++) {
    const part: f32 = (2 * f32(tap) + 1) / f32(TAPS) - 1;
    for (let at: usize = 0; at < 4 * count; at += 16) {
      const point = bsdfs(0) + at;
      const normal = hits(Hit.normal) + at;
      const microfacet = point + Bsdf.halfway;
      const direction = rays + Queue.direction + at;
      const alpha = squared(v128.load(point, Bsdf.roughness));
      const extra = f32x4.sqrt(positive(sub(squared(alphaAlongGrain(point, alpha)), squared(alpha))));
      put(microfacet, xAt(normal), yAt(normal), zAt(normal));
      addScaledAt(microfacet, point + Bsdf.grain, mul(extra, splat(part / sqrt<f32>(1 - part * part))));
      const seen = positive(f32x4.neg(dotColumns(microfacet, direction)));
      putNormalized(microfacet, xAt(microfacet), yAt(microfacet), zAt(microfacet));
      putReflected(point + Bsdf.toLight, direction, microfacet);
      // A tap fades out towards the horizon, or there would be a seam where it ends.
      const above = saturate(mul(dotColumns(point + Bsdf.toLight, normal), splat(3)));
      v128.store(weights + at, mad(seen, above, splat(1e-6)));
      v128.store(blurs + at, f32x4.sqrt(greater(alpha, mul(extra, splat(2 / f32(TAPS))))));
    }
    lookUpBlurred(bsdfs(Bsdf.toLight), blurs, count);
    for (let at: usize = 0; at < 4 * count; at += 16) {
      const point = bsdfs(0) + at;
      addScaledAt(point + Bsdf.value, point + Bsdf.lookUp, v128.load(weights + at));
      v128.store(point, add(v128.load(point, Bsdf.pdf), v128.load(weights + at)), Bsdf.pdf);
    }
  }
  for (let point = bsdfs(0); point < bsdfs(0) + 4 * count; point += 16) {
    const sum = point + Bsdf.value;
    putTimes(point + Bsdf.lookUp, sum, div(splat(1), v128.load(point, Bsdf.pdf)));
  }
}
