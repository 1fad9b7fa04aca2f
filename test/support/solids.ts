// Solids as lists of triangles, each of three points, with z up.
import { Mesh } from "../../src/mesh/mesh.js";

export const reversed = (triangles) => triangles.map((triangle) => triangle.toReversed());
export const mapped = (triangles, move) => triangles.map((triangle) => triangle.map(move));
export const shifted = (triangles, by) => mapped(triangles, (point) => point.map((value, axis) => value + by[axis]));
const quad = (a, b, c, d) => [
  [a, b, c],
  [a, c, d],
];

/** The side between two rings of points, which run counter-clockwise. */
const band = (low, high) =>
  low.flatMap((point, at) => quad(point, low[(at + 1) % low.length], high[(at + 1) % low.length], high[at]));
const fan = (ring) => ring.slice(2).map((last, at) => [ring[0], ring[at + 1], last]);
const raised = (outline, z) => outline.map(([x, y]) => [x, y, z]);

/** A convex outline, from one height to another. The bottom's triangles come first, and the top's last. */
export function prism(outline, bottom, top) {
  const [low, high] = [raised(outline, bottom), raised(outline, top)];
  return [...reversed(fan(low)), ...band(low, high), ...fan(high)];
}

export const box = ([x, y, z], [farX, farY, farZ]) =>
  prism(
    [
      [x, y],
      [farX, y],
      [farX, farY],
      [x, farY],
    ],
    z,
    farZ,
  );

export const circle = (radius, sides) =>
  Array.from({ length: sides }, (_, at) => [Math.cos, Math.sin].map((of) => radius * of((2 * Math.PI * at) / sides)));

/** Turns a closed profile of radii and heights, which runs counter-clockwise, about z. */
export function lathe(profile, sides) {
  const rings = profile.map(([radius, z]) => raised(circle(radius, sides), z));
  const isWhole = (triangle) => new Set(triangle.map(String)).size === 3;
  return rings.flatMap((ring, at) => band(ring, rings[(at + 1) % rings.length])).filter(isWhole);
}

/** For `lathe`: a ring 14 high, with each of its four edges filleted by 1 in so many steps. */
export const filletedRing = (inner, outer, steps) =>
  [
    [outer - 1, 1],
    [outer - 1, 13],
    [inner + 1, 13],
    [inner + 1, 1],
  ].flatMap(([radius, z], corner) =>
    Array.from({ length: steps + 1 }, (_, at) => {
      const angle = ((corner - 1 + at / steps) * Math.PI) / 2;
      return [radius + Math.cos(angle), z + Math.sin(angle)];
    }),
  );

export const tube = (outer, inner, height, sides) =>
  lathe(
    [
      [inner, 0],
      [outer, 0],
      [outer, height],
      [inner, height],
    ],
    sides,
  );

/** With no vertex shared, as in STL. */
export const soup = (...parts) => new Mesh({ positions: parts.flat(3) });

export function stlOf(...parts): Buffer {
  const triangles = parts.flat();
  const bytes = Buffer.alloc(84 + 50 * triangles.length);
  bytes.writeUInt32LE(triangles.length, 80);
  for (const [at, triangle] of triangles.entries()) {
    for (const [index, value] of triangle.flat().entries()) bytes.writeFloatLE(value, 96 + 50 * at + 4 * index);
  }
  return bytes;
}
