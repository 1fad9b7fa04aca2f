// Colouring by a value: height, or a number that the file gives each vertex.
import { vertexNumber } from "../frame";
import { mix, splat } from "../lanes";
import { COLUMN, Frame, Hit, Instance, RAMP_STEPS } from "../layout";
import { heightAbove, transformPoint } from "../vector";
import { hits, storeVector } from "./columns";

/** The linear colour for a value from 0 to 1, or for NaN. */
export function rampColor(value: f32): v128 {
  if (F32.isNaN(value)) return v128.load(Frame.ramp + 16 * RAMP_STEPS);
  const place = max<f32>(0, min<f32>(1, value)) * f32(RAMP_STEPS - 1);
  const step = min(i32(place), RAMP_STEPS - 2);
  const below = Frame.ramp + 16 * step;
  return mix(v128.load(below), v128.load(below, 16), splat(place - f32(step)));
}

export function valueAtVertex(instance: usize, vertex: usize): f32 {
  const values = load<usize>(instance, Instance.values);
  if (values) {
    const value = load<f32>(values + 4 * vertexNumber(instance, vertex));
    return value * load<f32>(Frame.rampScale) + load<f32>(Frame.rampOffset);
  }
  return heightAbove(v128.load(Frame.rampPlane), transformPoint(instance + Instance.toRender, v128.load(vertex)));
}

/**
 * It is the value that is blended across a triangle, since blending its corners' colours would skip those between.
 * A class is taken from the nearest corner.
 */
export function colorByValue(instance: usize, count: usize): void {
  const hasClasses = load<i32>(Frame.rampHasClasses) !== 0;
  for (let at: usize = 0; at < 4 * count; at += 4) {
    let value: f32 = 0;
    let greatest: f32 = -1;
    for (let corner = 0; corner < 3 * COLUMN; corner += COLUMN) {
      const vertex = load<usize>(hits(Hit.vertices + corner) + at);
      const weight = load<f32>(hits(Hit.weights + corner) + at);
      if (!hasClasses) value += weight * valueAtVertex(instance, vertex);
      else if (weight > greatest) value = valueAtVertex(instance, vertex);
      greatest = max(greatest, weight);
    }
    storeVector(hits(Hit.color) + at, rampColor(value));
  }
}
