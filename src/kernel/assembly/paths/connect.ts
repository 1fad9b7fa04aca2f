// Light can be found in two ways: by aiming at it, and by following the BSDF until a ray meets it. Multiple importance
// sampling uses both, and weighs each by how likely it was to find that direction.

import { add, div, mad, splat } from "../lanes";
import { Bsdf, CLEARANCE, Hit, Lobe, Queue, RAY_BATCH, SHORT_OF_LIGHT } from "../layout";
import { evaluateBrdf } from "../physical/brdf";
import { expose } from "../physical/film";
import { brightestAt, bsdfs, dotColumns, hasLobe, positive, putProduct, scaleAt, squared } from "../physical/lanes";
import { aimShadowRay, lightOf, rayAt } from "../rays/ray";
import { traceRays } from "../rays/trace";
import { hits, isUsed, vectorAt } from "../shade/columns";
import { dot3, scaled } from "../vector";
import { evaluateExits } from "./blur";

/** Veach's weight for a direction that was found with density `own`. An infinite density means that there was no choice. */
export function powerHeuristic(own: v128, other: v128): v128 {
  return div(splat(1), add(splat(1), squared(positive(div(other, own)))));
}

/** Adds the light in the `Bsdf` columns to a field of each path's `PathResult`, where nothing is in its way. */
export function connectToLight(rays: usize, material: usize, field: usize, count: usize): void {
  evaluateBrdf(rays, material, count);
  const transmits = hasLobe(material, Lobe.transmission);
  if (transmits) evaluateExits(rays, count);
  let aimed = 0;
  for (let at: usize = 0; at < 4 * count; at += 16) {
    const point = bsdfs(0) + at;
    const value = point + Bsdf.value;
    putProduct(value, value, point + Bsdf.radiance);
    putProduct(value, value, rays + Queue.throughput + at);
    scaleAt(value, powerHeuristic(v128.load(point, Bsdf.lightPdf), v128.load(point, Bsdf.pdf)));
    const isAbove = f32x4.gt(dotColumns(hits(Hit.facet) + at, point + Bsdf.toLight), splat(0));
    const isReached = transmits ? isUsed(at, count) : v128.and(isAbove, isUsed(at, count));
    const counts = v128.and(isReached, f32x4.gt(brightestAt(value), splat(0)));
    for (let lanes = i32x4.bitmask(counts); lanes !== 0; lanes &= lanes - 1) {
      const sample = at + 4 * ctz(lanes);
      const distance = SHORT_OF_LIGHT * load<f32>(bsdfs(Bsdf.lightDistance) + sample);
      aimShadowRay(
        rayAt(aimed),
        i32x4.bitmask(isAbove) & (1 << ctz(lanes)) ? vectorAt(hits(Hit.shadowOrigin) + sample) : behindSurface(sample),
        vectorAt(bsdfs(Bsdf.toLight) + sample),
        0,
        distance,
      );
      store<usize>(bsdfs(Bsdf.aimedSamples) + 4 * aimed++, sample);
    }
    if (aimed + 4 <= RAY_BATCH && at + 16 < 4 * count) continue;
    exposeUnblocked(rays, field, aimed);
    aimed = 0;
  }
}

function behindSurface(at: usize): v128 {
  const position = vectorAt(hits(Hit.position) + at);
  return mad(vectorAt(hits(Hit.facet) + at), splat(-CLEARANCE * (1 + sqrt(dot3(position, position)))), position);
}

function exposeUnblocked(rays: usize, field: usize, aimed: i32): void {
  traceRays(aimed);
  for (let index = 0; index < aimed; index++) {
    const sample = load<usize>(bsdfs(Bsdf.aimedSamples) + 4 * index);
    expose(
      load<usize>(rays + sample, Queue.pixel) + field,
      scaled(vectorAt(bsdfs(Bsdf.value) + sample), lightOf(rayAt(index))),
    );
  }
}
