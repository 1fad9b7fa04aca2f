// The BRDF for light from `Bsdf.toLight`, times the cosine at the surface:
//
//   diffuse / pi  +  F * D * V  +  sheen * Charlie * V'  +  coat * F * D * V
//
// D is GGX's distribution of microfacets, V is Smith's height-correlated visibility, and F is Schlick's Fresnel term.

import { add, choose, crossTerm, div, dot, exp2, greater, log2, mad, mix, mul, saturate, splat, sub } from "../lanes";
import { Bsdf, COAT_F0, Hit, Lobe, NARROWEST_SHEEN, Queue } from "../layout";
import { hits, put, putNormalized, putTimes, xAt, yAt, zAt } from "../shade/columns";
import { alphaAlongGrain } from "./anisotropy";
import { addScaledAt, bsdfs, complement, dotColumns, fifthPower, hasLobe, PI, positive, squared } from "./lanes";

/** GGX, for alpha = roughness^2. The sine comes from a cross product, as 1 - cos^2 would lose a narrow peak. */
export function distribution(normal: usize, halfway: usize, alphaSquared: v128): v128 {
  const x = crossTerm(yAt(normal), zAt(halfway), zAt(normal), yAt(halfway));
  const y = crossTerm(zAt(normal), xAt(halfway), xAt(normal), zAt(halfway));
  const z = crossTerm(xAt(normal), yAt(halfway), yAt(normal), xAt(halfway));
  const cosine = dotColumns(normal, halfway);
  const spread = mad(squared(cosine), alphaSquared, dot(x, y, z, x, y, z));
  return v128.and(f32x4.gt(cosine, splat(0)), div(alphaSquared, mul(splat(PI), squared(spread))));
}

/** The fraction of microfacets that are seen from a direction is 2 cos / (cos + this). */
export function smithRoot(cosine: v128, alphaSquared: v128): v128 {
  return f32x4.sqrt(mix(squared(cosine), splat(1), alphaSquared));
}

/** Returns D * V * cos, and adds `chance` times the density of the lobe's own sampling to `Bsdf.pdf`. */
function microfacets(point: usize, normal: usize, facing: v128, roughness: v128, chance: v128): v128 {
  const alphaSquared = squared(squared(roughness));
  const lit = positive(dotColumns(normal, point + Bsdf.toLight));
  const density = mul(splat(0.5), distribution(normal, point + Bsdf.halfway, alphaSquared));
  const fromEye = smithRoot(facing, alphaSquared);
  v128.store(point, mad(chance, div(density, add(facing, fromEye)), v128.load(point, Bsdf.pdf)), Bsdf.pdf);
  return div(mul(density, lit), mad(lit, fromEye, mul(facing, smithRoot(lit, alphaSquared))));
}

/** `microfacets` for the specular lobe, where alpha differs along the grain and across it. */
function brushedMicrofacets(point: usize, normal: usize, direction: usize): v128 {
  const grain = point + Bsdf.grain;
  const halfway = point + Bsdf.halfway;
  const across = squared(v128.load(point, Bsdf.roughness));
  const along = alphaAlongGrain(point, across);
  const height = dotColumns(halfway, normal);
  const slopes = add(
    squared(div(dotColumns(halfway, grain), along)),
    squared(div(dotColumns(halfway, point + Bsdf.acrossGrain), across)),
  );
  const brushed = div(splat(1 / PI), mul(mul(along, across), squared(mad(height, height, slopes))));
  const even = distribution(normal, halfway, squared(across));
  const hasGrain = v128.and(f32x4.gt(v128.load(point, Bsdf.anisotropy), splat(0)), f32x4.gt(height, splat(0)));
  const density = mul(splat(0.5), choose(hasGrain, brushed, even));
  const facing = v128.load(point, Bsdf.facing);
  const lit = positive(dotColumns(normal, point + Bsdf.toLight));
  const fromEye = brushedRoot(facing, dotColumns(direction, grain), along, across);
  const fromLight = brushedRoot(lit, dotColumns(point + Bsdf.toLight, grain), along, across);
  const pdf = mul(v128.load(point, Bsdf.specularChance), div(density, add(facing, fromEye)));
  v128.store(point, add(pdf, v128.load(point, Bsdf.pdf)), Bsdf.pdf);
  return div(mul(density, lit), mad(lit, fromEye, mul(facing, fromLight)));
}

function brushedRoot(cosine: v128, withGrain: v128, along: v128, across: v128): v128 {
  const even = mix(squared(cosine), splat(1), squared(across));
  return f32x4.sqrt(mad(squared(withGrain), sub(squared(along), squared(across)), even));
}

function addSheen(point: usize, normal: usize, lit: v128): void {
  const sharpness = div(splat(1), greater(splat(NARROWEST_SHEEN), squared(v128.load(point, Bsdf.sheenRoughness))));
  const sineSquared = greater(splat(1e-6), complement(squared(dotColumns(normal, point + Bsdf.halfway))));
  const charlie = mul(add(splat(2), sharpness), exp2(mul(log2(sineSquared), mul(sharpness, splat(0.5)))));
  const visibility = div(splat(1 / (8 * PI)), mix(lit, splat(1), v128.load(point, Bsdf.facing)));
  addScaledAt(point + Bsdf.value, point + Bsdf.sheen, mul(mul(charlie, visibility), lit));
}

/** Fills `Bsdf.value`, and `Bsdf.pdf` if the lobes' chances have been found. */
export function evaluateBrdf(rays: usize, material: usize, count: usize): void {
  for (let at: usize = 0; at < 4 * count; at += 16) {
    const point = bsdfs(0) + at;
    const normal = hits(Hit.normal) + at;
    const toLight = point + Bsdf.toLight;
    const value = point + Bsdf.value;
    const lit = positive(dotColumns(normal, toLight));
    const lambert = mul(lit, splat(1 / PI));
    putTimes(value, point + Bsdf.diffuse, lambert);
    v128.store(point, mul(lambert, v128.load(point, Bsdf.diffuseChance)), Bsdf.pdf);
    if (!hasLobe(material, Lobe.specular | Lobe.sheen | Lobe.clearcoat)) continue;

    const direction = rays + Queue.direction + at;
    putNormalized(
      point + Bsdf.halfway,
      sub(xAt(toLight), xAt(direction)),
      sub(yAt(toLight), yAt(direction)),
      sub(zAt(toLight), zAt(direction)),
    );
    const grazing = fifthPower(complement(saturate(dotColumns(toLight, point + Bsdf.halfway))));
    if (hasLobe(material, Lobe.specular)) {
      const amount = hasLobe(material, Lobe.anisotropic)
        ? brushedMicrofacets(point, normal, direction)
        : microfacets(
            point,
            normal,
            v128.load(point, Bsdf.facing),
            v128.load(point, Bsdf.roughness),
            v128.load(point, Bsdf.specularChance),
          );
      addScaledAt(value, point + Bsdf.f0, mul(amount, complement(grazing)));
      addGray(value, mul(mul(amount, grazing), v128.load(point, Bsdf.f90)));
    }
    if (hasLobe(material, Lobe.sheen)) addSheen(point, normal, lit);
    if (hasLobe(material, Lobe.clearcoat)) {
      const amount = microfacets(
        point,
        point + Bsdf.coatNormal,
        v128.load(point, Bsdf.coatFacing),
        v128.load(point, Bsdf.coatRoughness),
        v128.load(point, Bsdf.coatChance),
      );
      addGray(value, mul(mul(amount, mix(splat(COAT_F0), splat(1), grazing)), v128.load(point, Bsdf.coat)));
    }
  }
}

function addGray(sum: usize, level: v128): void {
  put(sum, add(xAt(sum), level), add(yAt(sum), level), add(zAt(sum), level));
}
