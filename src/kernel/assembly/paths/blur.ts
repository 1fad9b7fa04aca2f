// Path regularization. A path that leaves a matte surface, passes a mirror or glass and meets the sun does so by luck, and
// makes a firefly. So a path carries a *blur*, as GGX's alpha, which grows with the width of the lobes that it has taken.
// No later reflection is sharper than that, and nor is its way out of glass. Lights can then be aimed at from both.

import { choose, div, greater, lesser, mad, mul, splat, splatAt } from "../lanes";
import { Bsdf, COAT_F0, Hit, Lobe, Physical, Queue } from "../layout";
import { meanRoughness } from "../physical/anisotropy";
import { distribution } from "../physical/brdf";
import { brightestAt, bsdfs, dotColumns, hasLobe, positive, scaleAt, squared } from "../physical/lanes";
import { lookUpAlbedos } from "../physical/material";
import { hits, putWhere, xAt, yAt, zAt } from "../shade/columns";

/** The blur of four paths that go on in directions of density `pdf`. A lobe's width goes as one over its root. */
export function blurAfter(ray: usize, pdf: v128): v128 {
  const width = lesser(splat(1), f32x4.sqrt(div(splat(1), pdf)));
  return greater(v128.load(ray, Queue.roughness), mul(splatAt(Physical.mostBlur), width));
}

/** Widens the reflecting lobes. Each is scaled to keep its albedo, so that no light is lost. */
export function roughenLobes(rays: usize, material: usize, count: usize): void {
  for (let at: usize = 0; at < 4 * count; at += 16) {
    const point = bsdfs(0) + at;
    const least = f32x4.sqrt(v128.load(rays + at, Queue.roughness));
    const roughness = v128.load(point, Bsdf.roughness);
    const albedos = point + Bsdf.lookUp;
    v128.store(point, roughness, Bsdf.glassRoughness);
    let isSharper = f32x4.lt(roughness, least);
    if (hasLobe(material, Lobe.specular) && v128.any_true(isSharper)) {
      v128.store(point, greater(roughness, least), Bsdf.roughness);
      lookUpAlbedos(point, v128.load(point, Bsdf.facing), meanRoughness(point, material, least));
      const f90 = v128.load(point, Bsdf.f90);
      const albedo = mad(brightestAt(point + Bsdf.f0), xAt(albedos), mad(f90, yAt(albedos), splat(1e-9)));
      const gain = choose(isSharper, div(brightestAt(point + Bsdf.specularAlbedo), albedo), splat(1));
      scaleAt(point + Bsdf.f0, gain);
      v128.store(point, mul(f90, gain), Bsdf.f90);
    }
    isSharper = f32x4.lt(v128.load(point, Bsdf.coatRoughness), least);
    if (hasLobe(material, Lobe.clearcoat) && v128.any_true(isSharper)) {
      v128.store(point, greater(v128.load(point, Bsdf.coatRoughness), least), Bsdf.coatRoughness);
      lookUpAlbedos(point, v128.load(point, Bsdf.coatFacing), least);
      const coat = div(v128.load(point, Bsdf.coatAlbedo), mad(xAt(albedos), splat(COAT_F0), yAt(albedos)));
      v128.store(point, choose(isSharper, coat, v128.load(point, Bsdf.coat)), Bsdf.coat);
    }
  }
}

/** The density with which four paths leave glass towards `Bsdf.toLight`: GGX's D cos, about the sharp way out. */
export function exitDensity(ray: usize, point: usize): v128 {
  const spread = distribution(point + Bsdf.exit, point + Bsdf.toLight, squared(v128.load(ray, Queue.roughness)));
  const density = mul(spread, positive(dotColumns(point + Bsdf.exit, point + Bsdf.toLight)));
  const chance = v128.load(point, Bsdf.exitChance);
  return v128.and(mul(density, chance), f32x4.gt(chance, splat(0)));
}

/** Where `Bsdf.toLight` is behind the surface, fills `Bsdf.value` and `pdf` for the light that comes through. */
export function evaluateExits(rays: usize, count: usize): void {
  for (let at: usize = 0; at < 4 * count; at += 16) {
    const point = bsdfs(0) + at;
    const isBehind = f32x4.le(dotColumns(hits(Hit.facet) + at, point + Bsdf.toLight), splat(0));
    const pdf = exitDensity(rays + at, point);
    const amount = v128.and(mul(pdf, v128.load(point, Bsdf.exitWeight)), f32x4.gt(pdf, splat(0)));
    const color = point + Bsdf.transmitted;
    putWhere(point + Bsdf.value, isBehind, mul(xAt(color), amount), mul(yAt(color), amount), mul(zAt(color), amount));
    v128.store(point, choose(isBehind, pdf, v128.load(point, Bsdf.pdf)), Bsdf.pdf);
  }
}
