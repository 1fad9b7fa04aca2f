// A shadow is a ray from the surface to the light.

import { isPhysical, lightsEnd } from "../frame";
import { add, dot, greater, lesser, mad, mul, saturate, splat, sub } from "../lanes";
import { CLEARANCE, COLUMN, Frame, Hit, Instance, Light, NORMAL_SCALE, RAY_BATCH, Ray } from "../layout";
import { isBeamClear } from "../rays/beam";
import { aimShadowRay, lightOf, rayAt } from "../rays/ray";
import { traceRays } from "../rays/trace";
import { dot3, scaled } from "../vector";
import { dotAt, fillVectors, hits, put, transformVectors, vectorAt, xAt, yAt, zAt } from "./columns";
import { cornerColumns, packedNormalsAt, unpackAxis } from "./corners";
import { findFacets } from "./hit";

/** Neighbouring samples whose rays are first tried as one beam. */
const BUNDLE = 32;

/** How many rays of the batch have been aimed. */
let aimed = 0;

export function litColumn(light: usize): usize {
  return hits(Hit.lit + (i32(light - Frame.lights) / Light.size) * COLUMN);
}

export function castShadows(instance: usize, count: usize): void {
  findFacets(instance, count);
  liftOrigins(instance, count);
  for (let light = Frame.lights; light < lightsEnd(); light += Light.size) {
    if (!load<bool>(light, Light.castsShadows)) continue;
    for (let at: usize = 0; at < 4 * count; at += 4 * BUNDLE) {
      aimBundle(light, at, min(4 * count, at + 4 * BUNDLE));
      if (aimed > RAY_BATCH - BUNDLE) traceAimed();
    }
  }
  if (aimed > 0) traceAimed();
}

function traceAimed(): void {
  traceRays(aimed);
  for (let ray = rayAt(0); ray < rayAt(aimed); ray += Ray.size) store<f32>(load<usize>(ray, Ray.owner), lightOf(ray));
  aimed = 0;
}

function aimBundle(light: usize, start: usize, end: usize): void {
  const source = v128.load(light, Light.source);
  const isPoint = f32x4.extract_lane(source, 3);
  const length: f32 = isPoint ? 1 : Infinity;
  const radius: f32 = isPhysical() ? load<f32>(light, Light.radius) : 0;
  const origins = hits(Hit.shadowOrigin);
  const lit = litColumn(light);
  let low = splat(Infinity);
  let high = splat(-Infinity);
  for (let at = start; at < end; at += 4) {
    low = lesser(low, vectorAt(origins + at));
    high = greater(high, vectorAt(origins + at));
  }
  if (isBeamClear(low, sub(source, scaled(low, isPoint)), high, sub(source, scaled(high, isPoint)), 0, length, false)) {
    for (let at = start; at < end; at += 16) v128.store(lit + at, splat(1));
    return;
  }
  for (let at = start; at < end; at += 4) {
    const origin = vectorAt(origins + at);
    const toLight = sub(source, scaled(origin, isPoint));
    const facesLight = dot3(vectorAt(hits(Hit.normal) + at), toLight) > 0;
    const reach = radius > 0 ? length - radius / sqrt(dot3(toLight, toLight)) : length;
    store<f32>(lit + at, 0);
    if (!facesLight) continue;
    store<usize>(rayAt(aimed), lit + at, Ray.owner);
    aimShadowRay(rayAt(aimed++), origin, toLight, 0, reach);
  }
}

/**
 * Flat triangles lie below the smooth surface that their normals suggest, and would shade each other in steps near
 * the terminator. So rays start from about where that surface would be: each corner lifts the point to its own
 * tangent plane (Johannes Hanika's idea).
 */
export function liftOrigins(instance: usize, count: usize): void {
  const lift = hits(Hit.shadowOrigin);
  fillVectors(lift, splat(0), count);
  for (let at: usize = 0; at < 4 * count; at += 16) {
    // A mesh that is shaded flat has no normals of its own.
    const normals = v128.or(packedNormalsAt(cornerColumns(0) + at), packedNormalsAt(cornerColumns(1) + at));
    if (!v128.any_true(v128.or(normals, packedNormalsAt(cornerColumns(2) + at)))) continue;
    const weights = hits(Hit.weights) + at;
    const x = dotAt(weights, xAt(cornerColumns(0) + at), xAt(cornerColumns(1) + at), xAt(cornerColumns(2) + at));
    const y = dotAt(weights, yAt(cornerColumns(0) + at), yAt(cornerColumns(1) + at), yAt(cornerColumns(2) + at));
    const z = dotAt(weights, zAt(cornerColumns(0) + at), zAt(cornerColumns(1) + at), zAt(cornerColumns(2) + at));
    for (let index = 0; index < 3; index++) {
      const corner = cornerColumns(index) + at;
      const packed = packedNormalsAt(corner);
      const below = dot(
        unpackAxis(packed, 0),
        unpackAxis(packed, 1),
        unpackAxis(packed, 2),
        sub(xAt(corner), x),
        sub(yAt(corner), y),
        sub(zAt(corner), z),
      );
      const amount = mul(
        mul(below, v128.load(weights + index * COLUMN)),
        splat(0.5 / f32(NORMAL_SCALE * NORMAL_SCALE)),
      );
      put(
        lift + at,
        mad(unpackAxis(packed, 0), amount, xAt(lift + at)),
        mad(unpackAxis(packed, 1), amount, yAt(lift + at)),
        mad(unpackAxis(packed, 2), amount, zAt(lift + at)),
      );
    }
  }
  transformVectors(instance + Instance.toRender, 0, lift, lift, count);
  for (let at: usize = 0; at < 4 * count; at += 16) {
    const facet = hits(Hit.facet) + at;
    const position = hits(Hit.position) + at;
    const normal = hits(Hit.normal) + at;
    // A flat face has its facet for a normal, and must not be lifted by the rounding of its packed ones.
    const isCurved = f32x4.lt(dotAt(normal, xAt(facet), yAt(facet), zAt(facet)), splat(1 - 1e-6));
    const bulge = v128.and(isCurved, saturate(dotAt(lift + at, xAt(facet), yAt(facet), zAt(facet))));
    const distance = f32x4.sqrt(dotAt(position, xAt(position), yAt(position), zAt(position)));
    const height = mad(add(splat(1), distance), splat(CLEARANCE), bulge);
    put(
      lift + at,
      mad(xAt(facet), height, xAt(position)),
      mad(yAt(facet), height, yAt(position)),
      mad(zAt(facet), height, zAt(position)),
    );
  }
}
