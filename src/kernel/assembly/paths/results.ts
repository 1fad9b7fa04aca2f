// Each path gathers into a record of its own, so that the spread of a pixel's paths is known as well as their sum.

import { add, allW, choose, div, firsts, fourths, mad, mul, seconds, splat, sub, thirds } from "../lanes";
import {
  Bsdf,
  CLEAR_DIFFUSE,
  CLEAR_ROUGHNESS,
  COLUMN,
  Frame,
  Guides,
  Hit,
  LEAST_ALBEDO,
  Lobe,
  PathResult,
  Physical,
  Queue,
  Scratch,
} from "../layout";
import { brightestAt, bsdfs, hasLobe, positive } from "../physical/lanes";
import { glows } from "../physical/material";
import { scratch } from "../scratch";
import { hits, isUsed, xAt, yAt, zAt } from "../shade/columns";
import { distanceAlong } from "../shade/hit";
import { addTo, dot3 } from "../vector";

function resultAt(index: usize): usize {
  return scratch + Scratch.pathResults + index * PathResult.size;
}

/** Division by a variable is slow, and `aa` is 1, 2, 3 or 4. */
function pixelOf(sample: u32, aa: u32): u32 {
  return aa === 3 ? sample / 3 : sample >>> (aa >>> 1);
}

/** The address of the guides of the pixel that a ray from the eye is in. */
export function guidesOf(ray: usize): usize {
  const place = load<u32>(ray, Queue.place);
  const aa = load<u32>(Frame.aa);
  const pixel = pixelOf(place >>> 16, aa) * load<u32>(Frame.width) + pixelOf(place & 0xffff, aa);
  return load<usize>(Physical.guides) + pixel * Guides.size;
}

/** A pixel's sums on the film, less its exact light. */
export function noisyPartOf(sum: v128, guides: usize): v128 {
  return positive(sub(sum, v128.load(guides, Guides.exactLight)));
}

/** The variance of a pixel's mean noisy light over albedo. Each channel is weighed by its sum in `Guides.albedo`. */
export function varianceOf(sum: v128, albedo: v128): f32 {
  const paths = f32x4.extract_lane(sum, 3);
  const squaredMean = dot3(sum, div(sum, albedo));
  const spread = max<f32>(0, f32x4.extract_lane(albedo, 3) - squaredMean) / max<f32>(1, paths - 1);
  // A few paths mostly miss the rare bright ones, so they understate the error. Many overstate it, since a lattice is
  // more even than chance. This factor is a rough fit.
  const correction: f32 = 0.2 + 4 / sqrt(paths);
  // One path tells nothing of the spread, so some is added.
  return (correction * (spread + squaredMean / (paths * paths * paths * paths))) / dot3(albedo, splat(1));
}

/** Points each ray from the eye at an empty record, in place of its pixel. */
export function startResults(rays: usize, count: usize): void {
  for (let index: usize = 0; index < count; index++) {
    const ray = rays + 4 * index;
    const result = resultAt(index);
    v128.store(result, splat(0), PathResult.light);
    v128.store(result, splat(0), PathResult.exactLight);
    store<usize>(result, load<usize>(ray, Queue.pixel), PathResult.pixel);
    store<usize>(ray, result, Queue.pixel);
    if (!load<usize>(Physical.guides)) continue;
    v128.store(result, splat(1), PathResult.albedo);
    v128.store(result, splat(0), PathResult.shape);
    store<usize>(result, guidesOf(ray), PathResult.guides);
    store<i32>(ray, -1, Queue.isGuiding);
  }
}

/** The albedo of four points, over all lobes. Their glow counts too, so that the denoiser keeps its pattern sharp. */
function albedoOf(channel: usize, point: usize, material: usize): v128 {
  let albedo = v128.load(channel, Bsdf.diffuse);
  if (hasLobe(material, Lobe.specular)) albedo = add(albedo, v128.load(channel, Bsdf.specularAlbedo));
  if (hasLobe(material, Lobe.transmission)) albedo = add(albedo, v128.load(channel, Bsdf.transmitted));
  if (hasLobe(material, Lobe.clearcoat)) albedo = add(albedo, v128.load(point, Bsdf.coatAlbedo));
  if (hasLobe(material, Lobe.sheen))
    albedo = mad(v128.load(channel, Bsdf.sheen), v128.load(point, Bsdf.sheenAlbedo), albedo);
  return glows(material) ? add(albedo, v128.load(channel, Bsdf.emitted)) : albedo;
}

/** Which of four points are mirrors or clear glass. */
function areClear(point: usize, material: usize): v128 {
  if (!hasLobe(material, Lobe.specular) || hasLobe(material, Lobe.sheen) || glows(material)) return splat(0);
  const isSmooth = f32x4.lt(v128.load(point, Bsdf.roughness), splat(CLEAR_ROUGHNESS));
  return v128.and(isSmooth, f32x4.le(brightestAt(point + Bsdf.diffuse), splat(CLEAR_DIFFUSE)));
}

function note(result: usize, albedo: v128, shape: v128): void {
  v128.store(result, mul(v128.load(result, PathResult.albedo), albedo), PathResult.albedo);
  v128.store(result, shape, PathResult.shape);
}

/** Notes the surface that a run of paths has met, for those that are still guiding. */
export function noteGuides(rays: usize, material: usize, isUnlit: bool, count: usize): void {
  if (!load<usize>(Physical.guides)) return;
  for (let at: usize = 0; at < 4 * count; at += 16) {
    const ray = rays + at;
    // One that has no throughput here has passed through a hole.
    const isHere = v128.and(isUsed(at, count), f32x4.gt(brightestAt(ray + Queue.throughput), splat(0)));
    const isGuiding = v128.load(ray, Queue.isGuiding);
    const lanes = i32x4.bitmask(v128.and(isHere, isGuiding));
    if (lanes === 0) continue;
    const point = bsdfs(0) + at;
    const color = hits(Hit.color) + at;
    const red = isUnlit ? xAt(color) : albedoOf(point, point, material);
    const green = isUnlit ? yAt(color) : albedoOf(point + COLUMN, point, material);
    const blue = isUnlit ? zAt(color) : albedoOf(point + 2 * COLUMN, point, material);
    const x = xAt(hits(Hit.normal) + at);
    const y = yAt(hits(Hit.normal) + at);
    const z = zAt(hits(Hit.normal) + at);
    const depth = add(v128.load(ray, Queue.travelled), distanceAlong(rays, at));
    if (lanes & 1) note(load<usize>(ray, Queue.pixel), firsts(red, green, blue, blue), firsts(x, y, z, depth));
    if (lanes & 2) note(load<usize>(ray + 4, Queue.pixel), seconds(red, green, blue, blue), seconds(x, y, z, depth));
    if (lanes & 4) note(load<usize>(ray + 8, Queue.pixel), thirds(red, green, blue, blue), thirds(x, y, z, depth));
    if (lanes & 8) note(load<usize>(ray + 12, Queue.pixel), fourths(red, green, blue, blue), fourths(x, y, z, depth));
    if (!isUnlit)
      v128.store(ray, choose(isHere, v128.and(isGuiding, areClear(point, material)), isGuiding), Queue.isGuiding);
  }
}

export function addResultsToFilm(count: usize): void {
  for (let result = resultAt(0); result < resultAt(count); result += PathResult.size) {
    const light = v128.load(result, PathResult.light);
    const exactLight = v128.load(result, PathResult.exactLight);
    addTo(load<usize>(result, PathResult.pixel), add(light, exactLight));
    if (!load<usize>(Physical.guides)) continue;
    const guides = load<usize>(result, PathResult.guides);
    const albedo = add(v128.load(result, PathResult.albedo), splat(LEAST_ALBEDO));
    addTo(guides + Guides.albedo, f32x4.replace_lane(mul(albedo, allW(light)), 3, dot3(light, div(light, albedo))));
    addTo(guides + Guides.shape, mul(v128.load(result, PathResult.shape), allW(light)));
    if (v128.any_true(exactLight)) addTo(guides + Guides.exactLight, exactLight);
  }
}
