import { Mesh } from "../../../src/mesh/mesh.js";

type Ring = (angle: number) => number[];

export const circle =
  (radius: number, z: number, twist = 0): Ring =>
  (angle) => [radius * Math.cos(angle + twist), radius * Math.sin(angle + twist), z];

export const square =
  (half: number, z: number): Ring =>
  (angle) =>
    circle(half / Math.max(Math.abs(Math.cos(angle)), Math.abs(Math.sin(angle))), z)(angle);

/** Joins each ring to the next, with vertices of its own for each triangle, as an STL has. */
export function loft(rings: Ring[], sides: number, place = (point: number[]) => point): Mesh {
  const at = (ring: number, step: number) => place(rings[ring]((2 * Math.PI * (step % sides)) / sides));
  const positions = [];
  for (let ring = 0; ring + 1 < rings.length; ring++) {
    for (let step = 0; step < sides; step++) {
      const [a, b, c, d] = [at(ring, step), at(ring, step + 1), at(ring + 1, step + 1), at(ring + 1, step)];
      positions.push(...a, ...b, ...c, ...a, ...c, ...d);
    }
  }
  return new Mesh({ positions: Float64Array.from(positions) });
}

/** A plate 40 across and 6 high. `bore` lists the rings of a hole in it, from the top down. */
export const plate = (bore: Ring[], bottom = bore.at(-1)): Ring[] => [bottom, square(20, 0), square(20, 6), ...bore];

export const drilled = (radius: number): Ring[] => plate([circle(radius, 6), circle(radius, 0)]);

export const tube = (outer: number, inner: number, height: number): Ring[] => [
  circle(inner, 0),
  circle(outer, 0),
  circle(outer, height),
  circle(inner, height),
  circle(inner, 0),
];

/** With its rings where OpenSCAD puts them, so that an even number of them gives a band that is a true cylinder. */
export function ball(radius: number, count: number): Ring[] {
  const rings = Array.from({ length: count }, (_, at) => (Math.PI * (at + 0.5)) / count);
  const end = radius * Math.cos(rings[0]);
  return [circle(0, -end), ...rings.map((at) => circle(radius * Math.sin(at), -radius * Math.cos(at))), circle(0, end)];
}
