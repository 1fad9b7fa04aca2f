// Choosing the way that a path goes on: first a lobe, by its albedo, and then a direction within it.

import { add, choose, div, mad, mul, splat, splatAt, sub } from "../lanes";
import { Bsdf, Decision, Hit, LEAST_EXIT_BLUR, Lobe, Queue } from "../layout";
import { alphaAlongGrain } from "../physical/anisotropy";
import { evaluateBrdf, smithRoot } from "../physical/brdf";
import { channelMask, disperses, innerReflectance, iorFor, refracted } from "../physical/glass";
import {
  addScaledAt,
  brightestAt,
  bsdfs,
  complement,
  dotColumns,
  halfTurnSine,
  hasLobe,
  positive,
  putReflected,
  scaleAt,
  squared,
} from "../physical/lanes";
import { hasVolume } from "../physical/material";
import {
  hits,
  isUsed,
  put,
  putNormalized,
  putTimes,
  putWhere,
  storeVector,
  vectorAt,
  xAt,
  yAt,
  zAt,
} from "../shade/columns";
import { keepToSide, mirror } from "../shade/onward";
import { dot3, scaled } from "../vector";
import { exitDensity } from "./blur";
import { drawRandoms } from "./random";

/** Fills the `Bsdf` columns of chances. Sheen is wide, so it is sampled as the diffuse lobe is. */
export function weighLobes(material: usize, count: usize): void {
  for (let point = bsdfs(0); point < bsdfs(0) + 4 * count; point += 16) {
    let diffuse = add(brightestAt(point + Bsdf.diffuse), splat(1e-9));
    if (hasLobe(material, Lobe.sheen))
      diffuse = mad(brightestAt(point + Bsdf.sheen), v128.load(point, Bsdf.sheenAlbedo), diffuse);
    const specular = hasLobe(material, Lobe.specular) ? brightestAt(point + Bsdf.specularAlbedo) : splat(0);
    const coat = hasLobe(material, Lobe.clearcoat) ? v128.load(point, Bsdf.coatAlbedo) : splat(0);
    const transmission = hasLobe(material, Lobe.transmission) ? brightestAt(point + Bsdf.transmitted) : splat(0);
    const scale = div(splat(1), add(add(diffuse, specular), add(coat, transmission)));
    v128.store(point, mul(diffuse, scale), Bsdf.diffuseChance);
    v128.store(point, mul(specular, scale), Bsdf.specularChance);
    v128.store(point, mul(coat, scale), Bsdf.coatChance);
    v128.store(point, mul(transmission, scale), Bsdf.transmissionChance);
  }
}

/**
 * Adds to `sum` a uniform point of the unit sphere, among those that are no lower than `-depth` along `axis`.
 * The two directions across the axis are those of Duff and others, which need no branch.
 */
function addPointOnCap(sum: usize, axis: usize, depth: v128, u: v128, v: v128): void {
  const height = sub(mul(complement(u), add(splat(1), depth)), depth);
  const radius = f32x4.sqrt(positive(complement(squared(height))));
  const sine = halfTurnSine(sub(v, splat(0.5)));
  const first = mul(radius, mad(squared(sine), splat(-2), splat(1)));
  const second = mul(add(radius, radius), mul(sine, f32x4.sqrt(positive(complement(squared(sine))))));
  const x = xAt(axis);
  const y = yAt(axis);
  const z = zAt(axis);
  const sign = v128.or(splat(1), v128.and(z, i32x4.splat(1 << 31)));
  const signedFirst = mul(sign, first);
  const along = mad(signedFirst, x, mul(second, y));
  const lean = sub(height, div(along, add(sign, z)));
  put(
    sum,
    add(xAt(sum), mad(lean, x, first)),
    add(yAt(sum), mad(lean, y, mul(sign, second))),
    add(zAt(sum), sub(mul(height, z), along)),
  );
}

/** Scales the part of a vector that is across `axis`, and makes the whole 1 long. */
function squeeze(vector: usize, axis: usize, factor: v128): void {
  const along = mul(dotColumns(vector, axis), complement(factor));
  scaleAt(vector, factor);
  addScaledAt(vector, axis, along);
  putNormalized(vector, xAt(vector), yAt(vector), zAt(vector));
}

function copyWhere(to: usize, where: v128, from: usize): void {
  putWhere(to, where, xAt(from), yAt(from), zAt(from));
}

/** A unit vector added to the normal gives directions in proportion to their cosine. */
function putCosineSample(to: usize, normal: usize, point: usize): void {
  put(to, xAt(normal), yAt(normal), zAt(normal));
  addPointOnCap(to, normal, splat(1), v128.load(point, Bsdf.randomU), v128.load(point, Bsdf.randomV));
  putNormalized(to, xAt(to), yAt(to), zAt(to));
}

/**
 * Fills `Bsdf.halfway` with a microfacet that the ray can see, by Dupuy and Benyoub's spherical caps: squeezed by alpha,
 * the rough surface is a hemisphere, and a hemisphere mirrors parallel rays evenly into a cap. Along the grain, alpha is
 * greater by the fraction `stretch`.
 */
function putVisibleMicrofacet(point: usize, direction: usize, normal: usize, alpha: v128, stretch: v128): void {
  const halfway = point + Bsdf.halfway;
  putTimes(halfway, direction, splat(-1));
  stretchAlongGrain(point, stretch);
  squeeze(halfway, normal, alpha);
  addPointOnCap(
    halfway,
    normal,
    dotColumns(halfway, normal),
    v128.load(point, Bsdf.randomU),
    v128.load(point, Bsdf.randomV),
  );
  stretchAlongGrain(point, stretch);
  squeeze(halfway, normal, alpha);
}

function stretchAlongGrain(point: usize, stretch: v128): void {
  if (!v128.any_true(stretch)) return;
  addScaledAt(
    point + Bsdf.halfway,
    point + Bsdf.grain,
    mul(dotColumns(point + Bsdf.halfway, point + Bsdf.grain), stretch),
  );
}

/** Fills `Bsdf.toLight` for the reflecting lobes, and `Bsdf.direction` with the microfacet for transmission. */
function chooseDirections(rays: usize, material: usize, count: usize): void {
  for (let at: usize = 0; at < 4 * count; at += 16) {
    const point = bsdfs(0) + at;
    const normal = hits(Hit.normal) + at;
    putCosineSample(point + Bsdf.toLight, normal, point);
    if (!hasLobe(material, Lobe.specular | Lobe.clearcoat)) continue;
    // In order along the random choice: transmission, coat, specular, diffuse.
    const pastTransmission = sub(v128.load(point, Bsdf.randomChoice), v128.load(point, Bsdf.transmissionChance));
    const pastCoat = sub(pastTransmission, v128.load(point, Bsdf.coatChance));
    const isGlossy = f32x4.lt(pastCoat, v128.load(point, Bsdf.specularChance));
    if (!v128.any_true(isGlossy)) continue;
    const isCoat = v128.and(f32x4.ge(pastTransmission, splat(0)), f32x4.lt(pastCoat, splat(0)));
    const isCrossing = f32x4.lt(pastTransmission, splat(0));
    const ofBase = choose(isCrossing, v128.load(point, Bsdf.glassRoughness), v128.load(point, Bsdf.roughness));
    const roughness = choose(isCoat, v128.load(point, Bsdf.coatRoughness), ofBase);
    const direction = rays + Queue.direction + at;
    put(point + Bsdf.lookUp, xAt(normal), yAt(normal), zAt(normal));
    copyWhere(point + Bsdf.lookUp, isCoat, point + Bsdf.coatNormal);
    const alpha = squared(roughness);
    const stretch = hasLobe(material, Lobe.anisotropic)
      ? sub(div(alphaAlongGrain(point, alpha), alpha), splat(1))
      : splat(0);
    putVisibleMicrofacet(
      point,
      direction,
      point + Bsdf.lookUp,
      alpha,
      v128.andnot(stretch, v128.or(isCoat, isCrossing)),
    );
    putTimes(point + Bsdf.direction, point + Bsdf.halfway, splat(1));
    putReflected(point + Bsdf.lookUp, direction, point + Bsdf.halfway);
    copyWhere(point + Bsdf.toLight, isGlossy, point + Bsdf.lookUp);
  }
}

/** Fills `Bsdf.toLight` with each path's new direction, `pdf` with its density, and `value` with its weight. */
export function scatter(rays: usize, material: usize, count: usize): void {
  drawRandoms(rays, Decision.scatter, count);
  chooseDirections(rays, material, count);
  evaluateBrdf(rays, material, count);
  for (let at: usize = 0; at < 4 * count; at += 16) {
    const point = bsdfs(0) + at;
    const toLight = point + Bsdf.toLight;
    const pdf = v128.load(point, Bsdf.pdf);
    scaleAt(point + Bsdf.value, v128.and(div(splat(1), pdf), f32x4.gt(pdf, splat(0))));
    // A smooth normal can send a path into its own triangle. It is turned back, where no light could have been aimed.
    const height = dotColumns(toLight, hits(Hit.facet) + at);
    const isBelow = f32x4.lt(height, splat(0));
    addScaledAt(toLight, hits(Hit.facet) + at, v128.and(mul(height, splat(-2)), isBelow));
    // So it counts in full, unless it is blurred: a little light is then given up to avoid a firefly.
    const isSharp = f32x4.lt(v128.load(rays + at, Queue.roughness), splat(LEAST_EXIT_BLUR));
    v128.store(point, choose(v128.and(isBelow, isSharp), splat(Infinity), pdf), Bsdf.pdf);
  }
  if (!hasLobe(material, Lobe.transmission)) return;
  for (let at: usize = 0; at < 4 * count; at += 4) {
    if (load<f32>(bsdfs(Bsdf.randomChoice) + at) < load<f32>(bsdfs(Bsdf.transmissionChance) + at))
      crossSurface(rays + at, at, material);
  }
  blurExits(rays, count);
}

/** The fraction of the transmission lobe that a microfacet sends back into a volume. */
function fractionKeptIn(ray: usize, at: usize, material: usize, microfacet: v128): f32 {
  if (!hasVolume(material) || !load<i32>(hits(Hit.isBack) + at)) return 0;
  return innerReflectance(
    -dot3(vectorAt(ray + Queue.direction), microfacet),
    iorFor(material, vectorAt(ray + Queue.throughput)),
  );
}

function wayThrough(ray: usize, at: usize, material: usize, microfacet: v128): v128 {
  const direction = vectorAt(ray + Queue.direction);
  // A thin wall blurs what is behind it as much as what it mirrors.
  if (!hasVolume(material)) return mirror(mirror(direction, microfacet), vectorAt(hits(Hit.normal) + at));
  const ior = iorFor(material, vectorAt(ray + Queue.throughput));
  return refracted(direction, microfacet, load<i32>(hits(Hit.isBack) + at) ? ior : 1 / ior);
}

/** What `Bsdf.transmitted` is multiplied by, for a path that goes on to one side: 1 is the side that it came from. */
function crossingWeight(at: usize, onward: v128, side: f32): f32 {
  const cosine = positive(splat(side * dot3(onward, vectorAt(hits(Hit.normal) + at))));
  const root = smithRoot(cosine, squared(squared(splatAt(bsdfs(Bsdf.glassRoughness) + at))));
  const unshadowed = f32x4.extract_lane(div(add(cosine, cosine), add(cosine, root)), 0);
  return unshadowed / load<f32>(bsdfs(Bsdf.transmissionChance) + at);
}

/** Fills the `Bsdf.exit` columns, by the microfacets that `scatter` will choose. */
export function findExits(rays: usize, material: usize, count: usize): void {
  drawRandoms(rays, Decision.scatter, count);
  for (let at: usize = 0; at < 4 * count; at += 16) {
    const point = bsdfs(0) + at;
    v128.store(point, splat(0), Bsdf.exitChance);
    let leaves = v128.and(isUsed(at, count), f32x4.ge(v128.load(rays + at, Queue.roughness), splat(LEAST_EXIT_BLUR)));
    if (hasVolume(material)) leaves = v128.and(leaves, v128.load(hits(Hit.isBack) + at));
    if (!v128.any_true(leaves)) continue;
    const alpha = squared(v128.load(point, Bsdf.glassRoughness));
    putVisibleMicrofacet(point, rays + Queue.direction + at, hits(Hit.normal) + at, alpha, splat(0));
    for (let lanes = i32x4.bitmask(leaves); lanes !== 0; lanes &= lanes - 1) {
      const sample = at + 4 * ctz(lanes);
      const microfacet = vectorAt(bsdfs(Bsdf.halfway) + sample);
      const onward = wayThrough(rays + sample, sample, material, microfacet);
      const fraction: f32 = 1 - fractionKeptIn(rays + sample, sample, material, microfacet);
      storeVector(bsdfs(Bsdf.exit) + sample, onward);
      store<f32>(bsdfs(Bsdf.exitChance) + sample, fraction * load<f32>(bsdfs(Bsdf.transmissionChance) + sample));
      store<f32>(bsdfs(Bsdf.exitWeight) + sample, crossingWeight(sample, onward, -1));
    }
  }
}

/** Each colour bends by its own amount, so a path goes on with one, which then stands for all. */
function keepOneColor(ray: usize, random: f32): void {
  const throughput = vectorAt(ray + Queue.throughput);
  const red = f32x4.extract_lane(throughput, 0);
  const notBlue = red + f32x4.extract_lane(throughput, 1);
  const total = notBlue + f32x4.extract_lane(throughput, 2);
  const color = i32(random * total >= red) + i32(random * total >= notBlue);
  storeVector(ray + Queue.throughput, v128.and(splat(total), channelMask(color)));
}

/** Only a blurred path aims at lights through a surface. Other paths' directions count in full. */
function crossSurface(ray: usize, at: usize, material: usize): void {
  const point = bsdfs(0) + at;
  if (disperses(material) && !load<i32>(hits(Hit.isBack) + at)) {
    keepOneColor(ray, load<f32>(point, Bsdf.randomChoice) / load<f32>(point, Bsdf.transmissionChance));
  }
  const microfacet = vectorAt(point + Bsdf.direction);
  const keptIn = load<f32>(point, Bsdf.transmissionChance) * fractionKeptIn(ray, at, material, microfacet);
  const isReflected = load<f32>(point, Bsdf.randomChoice) < keptIn;
  const side: f32 = isReflected ? 1 : -1;
  const onward = isReflected
    ? mirror(vectorAt(ray + Queue.direction), microfacet)
    : wayThrough(ray, at, material, microfacet);
  storeVector(point + Bsdf.toLight, keepToSide(onward, at, side));
  storeVector(point + Bsdf.value, scaled(vectorAt(point + Bsdf.transmitted), crossingWeight(at, onward, side)));
  store<f32>(point, Infinity, Bsdf.pdf);
}

/** Spreads the blurred paths that have got out of glass. A cosine lobe, squeezed by alpha, is GGX's D cos. */
function blurExits(rays: usize, count: usize): void {
  drawRandoms(rays, Decision.exit, count);
  for (let at: usize = 0; at < 4 * count; at += 16) {
    const point = bsdfs(0) + at;
    const toLight = point + Bsdf.toLight;
    const facet = hits(Hit.facet) + at;
    const isOut = v128.and(
      f32x4.gt(v128.load(point, Bsdf.exitChance), splat(0)),
      f32x4.lt(dotColumns(toLight, facet), splat(0)),
    );
    if (!v128.any_true(isOut)) continue;
    putCosineSample(point + Bsdf.lookUp, point + Bsdf.exit, point);
    squeeze(point + Bsdf.lookUp, point + Bsdf.exit, v128.load(rays + at, Queue.roughness));
    copyWhere(toLight, isOut, point + Bsdf.lookUp);
    v128.store(point, choose(isOut, exitDensity(rays + at, point), v128.load(point, Bsdf.pdf)), Bsdf.pdf);
    addScaledAt(toLight, facet, v128.and(mul(positive(dotColumns(toLight, facet)), splat(-2)), isOut));
  }
}
