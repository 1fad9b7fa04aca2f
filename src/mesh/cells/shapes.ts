// The faces of each type of cell.
import type { UnstructuredGrid } from "./grid.js";

/** The types that are treated apart. `SHAPES` has the others. */
export enum CellType {
  empty = 0,
  points = 2,
  polyline = 4,
  strip = 6,
  polygon = 7,
  quad = 9,
  hexahedron = 12,
  polyhedron = 42,
  firstOfAnyOrder = 68,
}

export interface CellShape {
  readonly dimension: 0 | 1 | 2 | 3;
  /** The fewest points that it can have. */
  readonly size: number;
  /** Of a fixed shape, as places among its points. A solid's are all wound one way. A curve has one, which is its path. */
  readonly faces?: readonly (readonly number[])[];
}

const ring = (size: number): number[] => [...Array(size).keys()];
const sides = (size: number, side: (corner: number, next: number) => number[]): number[][] =>
  ring(size).map((corner) => side(corner, (corner + 1) % size));

const flat = (...corners: number[]): CellShape => ({ dimension: 2, size: corners.length, faces: [corners] });
const curve = (...path: number[]): CellShape => ({ dimension: 1, size: path.length, faces: [path] });

const cone = (size: number): CellShape => ({
  dimension: 3,
  size: size + 1,
  faces: [ring(size).reverse(), ...sides(size, (corner, next) => [corner, next, size])],
});

const prism = (size: number, order = ring(2 * size)): CellShape => ({
  dimension: 3,
  size: 2 * size,
  faces: [
    ring(size).reverse(),
    ring(size).map((corner) => corner + size),
    ...sides(size, (corner, next) => [corner, next, next + size, corner + size]),
  ].map((face) => face.map((corner) => order[corner])),
});

/** With a point on each of `edges`, in that order. Each face becomes a triangle at each corner, and what lies between. */
function quadratic({ dimension, size, faces = [] }: CellShape, edges: string): CellShape {
  const pairs = edges.split(" ");
  const middleOf = (a: number, b: number): number =>
    size + pairs.findIndex((pair) => [`${a}${b}`, `${b}${a}`].includes(pair));
  const split = faces.flatMap((face) => {
    const middles = face.map((corner, at) => middleOf(corner, face[(at + 1) % face.length]));
    return [middles, ...face.map((corner, at) => [middles.at(at - 1) as number, corner, middles[at]])];
  });
  return { dimension, size: size + pairs.length, faces: split };
}

const [LINE, TRIANGLE, QUAD] = [curve(0, 1), flat(0, 1, 2), flat(0, 1, 2, 3)];
const [TETRAHEDRON, PYRAMID, WEDGE, HEXAHEDRON] = [cone(3), cone(4), prism(3), prism(4)];
const CURVED = {
  triangle: quadratic(TRIANGLE, "01 12 20"),
  quad: quadratic(QUAD, "01 12 23 30"),
  hexahedron: quadratic(HEXAHEDRON, "01 12 23 30 45 56 67 74 04 15 26 37"),
  wedge: quadratic(WEDGE, "01 12 20 34 45 53 03 14 25"),
  pyramid: quadratic(PYRAMID, "01 12 23 30 04 14 24 34"),
};
/** Cells of any order begin with their corners. Lagrange's are types 68 to 74, and Bezier's follow. */
const ANY_ORDER = [LINE, TRIANGLE, QUAD, TETRAHEDRON, HEXAHEDRON, WEDGE, PYRAMID];

const BY_TYPE: Readonly<Record<number, CellShape>> = {
  1: { dimension: 0, size: 1 },
  2: { dimension: 0, size: 0 },
  3: LINE,
  4: { dimension: 1, size: 0 },
  5: TRIANGLE,
  6: { dimension: 2, size: 0 },
  7: { dimension: 2, size: 0 },
  8: flat(0, 1, 3, 2),
  9: QUAD,
  10: TETRAHEDRON,
  11: prism(4, [0, 1, 3, 2, 4, 5, 7, 6]),
  12: HEXAHEDRON,
  13: WEDGE,
  14: PYRAMID,
  15: prism(5),
  16: prism(6),
  21: curve(0, 2, 1),
  22: CURVED.triangle,
  23: CURVED.quad,
  24: quadratic(TETRAHEDRON, "01 12 20 03 13 23"),
  25: CURVED.hexahedron,
  26: CURVED.wedge,
  27: CURVED.pyramid,
  28: CURVED.quad,
  29: CURVED.hexahedron,
  30: QUAD,
  31: WEDGE,
  32: CURVED.wedge,
  33: CURVED.hexahedron,
  34: CURVED.triangle,
  35: curve(0, 2, 3, 1),
  37: CURVED.pyramid,
  42: { dimension: 3, size: 1 },
  ...Object.fromEntries([...ANY_ORDER, ...ANY_ORDER].map((shape, at) => [CellType.firstOfAnyOrder + at, shape])),
};

/** By type. */
export const SHAPES: readonly (CellShape | undefined)[] = Array.from({ length: 256 }, (_, type) => BY_TYPE[type]);

/** By type, laid out as a polyhedron's faces are. */
const FACE_LISTS = SHAPES.map((shape) =>
  shape?.faces
    ? Uint32Array.from([shape.faces.length, ...shape.faces.flatMap((face) => [face.length, ...face])])
    : undefined,
);
const LONGEST_LIST = Math.max(...FACE_LISTS.map((list) => list?.length ?? 0));
const scratch = new Uint32Array(LONGEST_LIST);

/** Of a solid or a fixed shape: how many faces it has, then each one's size and points. The next call overwrites it. */
export function faceListOf({ types, starts, nodes }: UnstructuredGrid, cell: number): Uint32Array {
  const list = FACE_LISTS[types[cell]];
  const first = starts[cell];
  if (!list) return nodes.subarray(first, starts[cell + 1]);
  scratch[0] = list[0];
  for (let at = 1; at < list.length; ) {
    scratch[at] = list[at];
    for (const end = at + list[at++]; at <= end; at++) scratch[at] = nodes[first + list[at]];
  }
  return scratch;
}

export const isSolid = (type: number): boolean => SHAPES[type]?.dimension === 3;

/** A face list as arrays of its own. */
export function facesIn(list: Uint32Array): number[][] {
  const faces: number[][] = [];
  for (let at = 1; faces.length < list[0]; at += list[at] + 1)
    faces.push([...list.subarray(at + 1, at + 1 + list[at])]);
  return faces;
}
