// The prims that are given by a few sizes.
import type { Mat4 } from "../../math/mat4.js";
import * as mat4 from "../../math/mat4.js";
import type { Mesh } from "../../mesh/mesh.js";
import { cone, cube, cylinder, plane, sphere } from "../../mesh/shapes.js";
import type { Prim } from "./prim.js";
import { sound } from "./transforms.js";

/** Our shapes reach 1 from the origin, and stand along y. */
type Piece = readonly [shape: () => Mesh, placed: Mat4];
type Size = (attribute: string, standard: number) => number;

const upright = (radius: number, height: number): Mat4 => mat4.scaling([radius, height / 2, radius]);
const ball = (radius: number, y = 0): Mat4 => mat4.thenMoved(upright(radius, 2 * radius), [0, y, 0]);

export const SOLIDS = new Map<string, (size: Size) => Piece[]>([
  ["Cube", (size) => [[cube, ball(size("size", 2) / 2)]]],
  ["Sphere", (size) => [[sphere, ball(size("radius", 1))]]],
  ["Cylinder", (size) => [[cylinder, upright(size("radius", 1), size("height", 2))]]],
  ["Cone", (size) => [[cone, upright(size("radius", 1), size("height", 2))]]],
  ["Plane", (size) => [[plane, mat4.scaling([size("width", 2) / 2, 1, size("length", 2) / 2])]]],
  [
    "Capsule",
    (size) => {
      const [radius, height] = [size("radius", 0.5), size("height", 1)];
      const ends = [-1, 1].map((side): Piece => [sphere, ball(radius, (side * height) / 2)]);
      return [[cylinder, upright(radius, height)], ...ends];
    },
  ],
]);

/** From y to a prim's `axis`. Along x, a plane's width is in z. */
const TURNS = new Map([
  ["X", mat4.fromColumns([0, 0, 1], [1, 0, 0], [0, 1, 0])],
  ["Z", mat4.fromColumns([1, 0, 0], [0, 0, 1], [0, -1, 0])],
]);

export function piecesOfSolid(prim: Prim): Piece[] {
  const turn = TURNS.get(prim.text("axis") ?? "Z") ?? mat4.IDENTITY;
  const pieces = SOLIDS.get(prim.type)?.((attribute, standard) => prim.number(attribute) ?? standard) ?? [];
  return pieces.map(([shape, placed]) => [shape, sound(mat4.multiply(turn, placed))]);
}
