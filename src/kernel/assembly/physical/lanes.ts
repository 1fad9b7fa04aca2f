// Small steps on columns that the physically based stages have in common.

import { greater, mad, mul, splat, sub } from "../lanes";
import { Material, Scratch } from "../layout";
import { scratch } from "../scratch";
import { dotAt, put, putTimes, xAt, yAt, zAt } from "../shade/columns";

export const PI: f32 = f32(Math.PI);

/** The address of a column of `Bsdf`. */
export function bsdfs(column: usize): usize {
  return scratch + Scratch.bsdf + column;
}

export function hasLobe(material: usize, lobes: i32): bool {
  return (load<i32>(material, Material.lobes) & lobes) !== 0;
}

export function squared(value: v128): v128 {
  return mul(value, value);
}

export function fifthPower(value: v128): v128 {
  return mul(squared(squared(value)), value);
}

export function complement(value: v128): v128 {
  return sub(splat(1), value);
}

export function positive(value: v128): v128 {
  return greater(splat(0), value);
}

export function dotColumns(a: usize, b: usize): v128 {
  return dotAt(a, xAt(b), yAt(b), zAt(b));
}

export function brightestAt(color: usize): v128 {
  return greater(xAt(color), greater(yAt(color), zAt(color)));
}

export function scaleAt(vector: usize, factor: v128): void {
  putTimes(vector, vector, factor);
}

/** to = a * b, channel by channel. */
export function putProduct(to: usize, a: usize, b: usize): void {
  put(to, mul(xAt(a), xAt(b)), mul(yAt(a), yAt(b)), mul(zAt(a), zAt(b)));
}

/** sum += vector * factor */
export function addScaledAt(sum: usize, vector: usize, factor: v128): void {
  put(sum, mad(xAt(vector), factor, xAt(sum)), mad(yAt(vector), factor, yAt(sum)), mad(zAt(vector), factor, zAt(sum)));
}

/** sum += a * b, channel by channel. */
export function addProduct(sum: usize, a: usize, b: usize): void {
  put(sum, mad(xAt(a), xAt(b), xAt(sum)), mad(yAt(a), yAt(b), yAt(sum)), mad(zAt(a), zAt(b), zAt(sum)));
}

/** Mirrors directions in the plane at right angles to `normal`. */
export function putReflected(to: usize, direction: usize, normal: usize): void {
  const push = mul(dotColumns(direction, normal), splat(-2));
  put(
    to,
    mad(xAt(normal), push, xAt(direction)),
    mad(yAt(normal), push, yAt(direction)),
    mad(zAt(normal), push, zAt(direction)),
  );
}

/** The sine of pi times a number from -0.5 to 0.5, to within a millionth. */
export function halfTurnSine(turns: v128): v128 {
  const square = squared(turns);
  const high = mad(mad(splat(-0.5546), square, splat(2.542)), square, splat(-5.167143));
  return mul(turns, mad(high, square, splat(3.141582)));
}
