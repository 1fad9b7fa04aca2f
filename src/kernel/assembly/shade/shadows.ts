// A shadow is a ray from the surface to the light.
import { Frame, Instance, Light, NORMAL_SCALE } from "../../layout";
import { add, dot, greater, lesser, mad, mul, saturate, splat, sub } from "../lanes";
import { isBeamClear } from "../rays/beam";
import { lightAlong } from "../rays/trace";
import { COLUMN } from "../scratch";
import { dot3, scaled } from "../vector";
import { dotAt, fillVectors, put, Surface, surface, transformVectors, vectorAt, xAt, yAt, zAt } from "./columns";
import { cornerColumns, packedNormalsAt, unpackAxis } from "./corners";
import { findFacets } from "./surface";

/** A few float32 steps, in scene radii: enough that a ray clears its own triangle, too little to see as a gap. */
export const CLEARANCE: f32 = 4e-6;

/** Neighbouring samples whose rays are first tried as one beam. */
const BUNDLE_BYTES = 4 * 32;

export function litColumn(light: usize): usize {
  return surface(Surface.lit + (i32(light - Frame.lights) / Light.size) * COLUMN);
}

export function castShadows(instance: usize, bytes: usize): void {
  findFacets(instance, bytes);
  liftOrigins(instance, bytes);
  const end = Frame.lights + load<i32>(Frame.lightCount) * Light.size;
  for (let light = Frame.lights; light < end; light += Light.size) {
    if (!load<bool>(light, Light.castsShadows)) continue;
    for (let at: usize = 0; at < bytes; at += BUNDLE_BYTES) castBundle(light, at, min(bytes, at + BUNDLE_BYTES));
  }
}

function castBundle(light: usize, start: usize, end: usize): void {
  const source = v128.load(light, Light.source);
  const isPoint = f32x4.extract_lane(source, 3);
  const length: f32 = isPoint ? 1 : Infinity;
  const origins = surface(Surface.shadowOrigin);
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
    const facesLight = dot3(vectorAt(surface(Surface.normal) + at), toLight) > 0;
    store<f32>(lit + at, facesLight ? lightAlong(origin, toLight, 0, length) : 0);
  }
}

/**
 * Flat triangles lie below the smooth surface that their normals suggest, and would shade each other in steps near
 * the terminator. So rays start from about where that surface would be: each corner lifts the point to its own
 * tangent plane (Johannes Hanika's idea).
 */
function liftOrigins(instance: usize, bytes: usize): void {
  const lift = surface(Surface.shadowOrigin);
  fillVectors(lift, splat(0), bytes);
  for (let at: usize = 0; at < bytes; at += 16) {
    const weights = surface(Surface.weights) + at;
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
  transformVectors(instance + Instance.toRender, 0, lift, lift, bytes);
  for (let at: usize = 0; at < bytes; at += 16) {
    const facet = surface(Surface.facet) + at;
    const position = surface(Surface.position) + at;
    const normal = surface(Surface.normal) + at;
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
