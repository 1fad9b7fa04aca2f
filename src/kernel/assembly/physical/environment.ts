// Light from far away. A direction is pushed onto an octahedron, whose lower half folds out to complete a square.

import { add, choose, div, gather, mad, mul, saturate, splat, sub, truncate } from "../lanes";
import { Bsdf, ENVIRONMENT_LEVELS, Environment, FloatImage, MIRROR_ROUGHNESS, Physical } from "../layout";
import { fillVectors, put, transformVectors, xAt, yAt, zAt } from "../shade/columns";
import { addFiltered, putFiltered } from "./float-image";
import { bsdfs, complement } from "./lanes";

export const SKY = Physical.environment;
export const IRRADIANCE = SKY + Environment.levels + (ENVIRONMENT_LEVELS - 1) * FloatImage.size;

export function isSkyUniform(): bool {
  return load<usize>(SKY + Environment.cellTotals) === 0;
}

/** |x| + |y| + |z|, which is 1 on the octahedron. */
export function taxicabLength(vector: usize): v128 {
  return add(f32x4.abs(xAt(vector)), add(f32x4.abs(yAt(vector)), f32x4.abs(zAt(vector))));
}

/** One coordinate of the square, from -1 to 1, given the other. Folding is its own inverse. */
export function folded(own: v128, other: v128, isBelow: v128): v128 {
  const outwards = v128.or(complement(f32x4.abs(other)), v128.and(own, i32x4.splat(1 << 31)));
  return choose(isBelow, outwards, own);
}

/** Fills `Bsdf.direction` with u and v on the maps for directions of render space, and with their taxicab lengths. */
function findOnMaps(directions: usize, count: usize): void {
  const places = bsdfs(Bsdf.direction);
  transformVectors(Physical.toEnvironment, 0, directions, places, count);
  for (let at = places; at < places + 4 * count; at += 16) {
    const length = taxicabLength(at);
    const x = div(xAt(at), length);
    const z = div(zAt(at), length);
    const isBelow = f32x4.lt(yAt(at), splat(0));
    put(
      at,
      mad(folded(x, z, isBelow), splat(0.5), splat(0.5)),
      mad(folded(z, x, isBelow), splat(0.5), splat(0.5)),
      length,
    );
  }
}

/** Fills `Bsdf.lookUp` from one of the environment's pictures. */
export function lookUpImage(image: usize, directions: usize, count: usize): void {
  if (isSkyUniform()) {
    fillVectors(bsdfs(Bsdf.lookUp), v128.load(SKY + Environment.uniform), count);
    return;
  }
  findOnMaps(directions, count);
  for (let at = bsdfs(0); at < bsdfs(0) + 4 * count; at += 16) {
    putFiltered(at + Bsdf.lookUp, image, xAt(at + Bsdf.direction), yAt(at + Bsdf.direction));
  }
}

function addLevel(sum: usize, levels: v128, place: usize, weight: v128): void {
  const images = i32x4.add(i32x4.mul(levels, i32x4.splat(FloatImage.size)), i32x4.splat(SKY + Environment.levels));
  const texels = gather(i32x4.add(images, i32x4.splat(FloatImage.texels)));
  addFiltered(sum, texels, gather(i32x4.add(images, i32x4.splat(FloatImage.side))), xAt(place), yAt(place), weight);
}

/** Fills `Bsdf.lookUp` with the environment as surfaces of the given roughnesses mirror it. */
export function lookUpBlurred(directions: usize, roughnesses: usize, count: usize): void {
  if (isSkyUniform()) {
    lookUpImage(0, directions, count);
    return;
  }
  findOnMaps(directions, count);
  for (let at: usize = 0; at < 4 * count; at += 16) {
    const excess = mul(sub(v128.load(roughnesses + at), splat(MIRROR_ROUGHNESS)), splat(1 / (1 - MIRROR_ROUGHNESS)));
    const level = mul(f32x4.sqrt(saturate(excess)), splat(f32(ENVIRONMENT_LEVELS - 1)));
    const coarseWeight = sub(level, f32x4.floor(level));
    const sum = bsdfs(Bsdf.lookUp) + at;
    put(sum, splat(0), splat(0), splat(0));
    addLevel(sum, truncate(level), bsdfs(Bsdf.direction) + at, complement(coarseWeight));
    if (v128.any_true(coarseWeight))
      addLevel(sum, truncate(f32x4.ceil(level)), bsdfs(Bsdf.direction) + at, coarseWeight);
  }
}
