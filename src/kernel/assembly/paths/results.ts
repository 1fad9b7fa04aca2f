// Each path gathers into a record of its own, so that the spread of a pixel's paths is known as well as their sum.
import { add, allW, div, mad, mul, splat, splatAt, sub } from "../lanes";
import { Bsdf, Frame, Guides, Hit, Lobe, PathResult, Physical, Queue, Scratch } from "../layout";
import { bsdfs, hasLobe } from "../physical/lanes";
import { glows } from "../physical/material";
import { scratch } from "../scratch";
import { hits, vectorAt } from "../shade/columns";
import { dot3 } from "../vector";

/** It is added to every albedo, since light is divided by that. */
const LEAST_ALBEDO: f32 = 0.01;
/** The guides describe what is seen in a surface that is smoother than this, and scatters less than this. */
const CLEAR_ROUGHNESS: f32 = 0.1;
const CLEAR_DIFFUSE: f32 = 0.02;

function resultAt(index: usize): usize {
  return scratch + Scratch.pathResults + index * PathResult.size;
}

/** The address of the guides of the pixel that a ray from the eye is in. */
export function guidesOf(ray: usize): usize {
  const place = load<u32>(ray, Queue.place);
  const aa = load<u32>(Frame.aa);
  const pixel = ((place >>> 16) / aa) * load<u32>(Frame.width) + (place & 0xffff) / aa;
  return load<usize>(Physical.guides) + pixel * Guides.size;
}

/** Of a pixel's mean light over albedo, with each channel weighed by its albedo. `albedo` is that of its `Guides`. */
export function varianceOf(sum: v128, albedo: v128): f32 {
  const paths = f32x4.extract_lane(sum, 3);
  const squaredMean = dot3(sum, div(sum, albedo));
  const spread = max<f32>(0, f32x4.extract_lane(albedo, 3) - squaredMean) / max<f32>(1, paths - 1);
  // One or two paths tell nothing of the spread, so some is added.
  return (spread + squaredMean / (paths * paths * paths * paths)) / dot3(albedo, splat(1));
}

/** Points each ray from the eye at an empty record, in place of its pixel. */
export function startResults(rays: usize, count: usize): void {
  for (let index: usize = 0; index < count; index++) {
    const ray = rays + 4 * index;
    const result = resultAt(index);
    v128.store(result, splat(0), PathResult.light);
    store<usize>(result, load<usize>(ray, Queue.pixel), PathResult.pixel);
    store<usize>(ray, result, Queue.pixel);
    if (!load<usize>(Physical.guides)) continue;
    v128.store(result, splat(1), PathResult.albedo);
    v128.store(result, splat(0), PathResult.shape);
    store<usize>(result, guidesOf(ray), PathResult.guides);
    store<i32>(result, 1, PathResult.isGuiding);
  }
}

/** All that a surface sends on. Its own glow counts too, so that the pattern of that is kept as a texture is. */
function albedoAt(point: usize, material: usize): v128 {
  let albedo = vectorAt(point + Bsdf.diffuse);
  if (hasLobe(material, Lobe.specular)) albedo = add(albedo, vectorAt(point + Bsdf.specularAlbedo));
  if (hasLobe(material, Lobe.transmission)) albedo = add(albedo, vectorAt(point + Bsdf.transmitted));
  if (hasLobe(material, Lobe.clearcoat)) albedo = add(albedo, splatAt(point + Bsdf.coatAlbedo));
  if (hasLobe(material, Lobe.sheen))
    albedo = mad(vectorAt(point + Bsdf.sheen), splatAt(point + Bsdf.sheenAlbedo), albedo);
  return glows(material) ? add(albedo, vectorAt(point + Bsdf.emitted)) : albedo;
}

function isClear(point: usize, material: usize): bool {
  if (!hasLobe(material, Lobe.specular) || hasLobe(material, Lobe.sheen) || glows(material)) return false;
  const scatters = v128.any_true(f32x4.gt(vectorAt(point + Bsdf.diffuse), splat(CLEAR_DIFFUSE)));
  return !scatters && load<f32>(point, Bsdf.roughness) < CLEAR_ROUGHNESS;
}

/** Notes the surface that a run of paths has met, for those that are still guiding. */
export function noteGuides(rays: usize, material: usize, isUnlit: bool, count: usize): void {
  if (!load<usize>(Physical.guides)) return;
  for (let at: usize = 0; at < 4 * count; at += 4) {
    const ray = rays + at;
    const result = load<usize>(ray, Queue.pixel);
    // One that has no throughput here has passed through a hole.
    if (!load<i32>(result, PathResult.isGuiding) || !v128.any_true(vectorAt(ray + Queue.throughput))) continue;
    const albedo = isUnlit ? vectorAt(hits(Hit.color) + at) : albedoAt(bsdfs(0) + at, material);
    const offset = sub(vectorAt(hits(Hit.position) + at), vectorAt(ray + Queue.origin));
    const depth = load<f32>(ray, Queue.travelled) + sqrt(dot3(offset, offset));
    v128.store(result, mul(v128.load(result, PathResult.albedo), albedo), PathResult.albedo);
    v128.store(result, f32x4.replace_lane(vectorAt(hits(Hit.normal) + at), 3, depth), PathResult.shape);
    store<i32>(result, i32(!isUnlit && isClear(bsdfs(0) + at, material)), PathResult.isGuiding);
  }
}

function addTo(sum: usize, value: v128): void {
  v128.store(sum, add(v128.load(sum), value));
}

export function addResultsToFilm(count: usize): void {
  for (let result = resultAt(0); result < resultAt(count); result += PathResult.size) {
    const light = v128.load(result, PathResult.light);
    addTo(load<usize>(result, PathResult.pixel), light);
    if (!load<usize>(Physical.guides)) continue;
    const guides = load<usize>(result, PathResult.guides);
    const albedo = add(v128.load(result, PathResult.albedo), splat(LEAST_ALBEDO));
    addTo(guides + Guides.albedo, f32x4.replace_lane(mul(albedo, allW(light)), 3, dot3(light, div(light, albedo))));
    addTo(guides + Guides.shape, mul(v128.load(result, PathResult.shape), allW(light)));
  }
}
