// Finds the faces of a grid's solid cells that no second cell shares.
//
// A face is known by a 64-bit hash of its points. To match all faces in one table would take far more time and memory
// than the grid does, so each hash is first XORed into the face's lowest point. Shared faces cancel there, and only
// those at a point where something is left have to be matched.
import type { Vec3 } from "../../math/vec3.js";
import * as vec3 from "../../math/vec3.js";
import type { UnstructuredGrid } from "./grid.js";
import { CellType, faceListOf, facesIn, isSolid } from "./shapes.js";

const CELLS_A_STEP = 2 ** 15;

/** Of the face that was last hashed: two words, and its lowest point. */
const hashed = new Int32Array(3);

function mixed(word: number, seed: number): number {
  const once = Math.imul(word ^ seed ^ (word >>> 16), 0x7feb352d);
  const twice = Math.imul(once ^ (once >>> 15), 0x846ca68b);
  return twice ^ (twice >>> 16);
}

/** False for a face with no area. Meshers make a wedge from a hexahedron by repeating points, which count once. */
function hashFace(list: Uint32Array, at: number): boolean {
  const end = at + list[at];
  let low = 0;
  let high = 0;
  let lowest = list[end];
  let distinct = 0;
  for (let before = list[end]; ++at <= end; before = list[at]) {
    const point = list[at];
    if (point === before) continue;
    low = (low + mixed(point, 0x2545f491)) | 0;
    high = (high + mixed(point, 0x5bd1e995)) | 0;
    if (point < lowest) lowest = point;
    distinct++;
  }
  hashed[0] = low;
  hashed[1] = high;
  hashed[2] = lowest;
  return distinct > 2;
}

interface Pass {
  takes(cell: number): boolean;
  /** Called once a face is hashed, with its place among its cell's faces. */
  visit(cell: number, face: number): void;
}

function forFaces(grid: UnstructuredGrid, first: number, end: number, { takes, visit }: Pass): void {
  for (let cell = first; cell < end; cell++) {
    if (!takes(cell) || !isSolid(grid.types[cell])) continue;
    const list = faceListOf(grid, cell);
    for (let face = 0, at = 1; face < list[0]; face++, at += list[at] + 1) if (hashFace(list, at)) visit(cell, face);
  }
}

/** Gives each outer face to `found`, wound to face outwards. Yields the fraction that is done. */
export function* findOuterFaces(
  grid: UnstructuredGrid,
  found: (points: number[], cell: number) => void,
): Generator<number, void> {
  const cellCount = grid.types.length;
  function* pass(from: number, takes: Pass["takes"], visit: Pass["visit"]): Generator<number, void> {
    for (let first = 0; first < cellCount; first += CELLS_A_STEP) {
      forFaces(grid, first, Math.min(cellCount, first + CELLS_A_STEP), { takes, visit });
      yield from + (0.4 * first) / cellCount;
    }
  }
  // For each point: two words of hash, and how many faces it is the lowest of.
  const left = new Int32Array(grid.points.length);
  yield* pass(
    0,
    () => true,
    () => {
      const at = 3 * hashed[2];
      left[at] ^= hashed[0];
      left[at + 1] ^= hashed[1];
      left[at + 2]++;
    },
  );
  let candidates = 0;
  for (let at = 0; at < left.length; at += 3) if (left[at] | left[at + 1]) candidates += left[at + 2];
  const table = new FaceTable(candidates);
  const isLeft = (point: number): boolean => (left[3 * point] | left[3 * point + 1]) !== 0;
  const mayBeOuter = (cell: number): boolean => {
    for (let at = grid.starts[cell]; at < grid.starts[cell + 1]; at++) if (isLeft(grid.nodes[at])) return true;
    return false;
  };
  yield* pass(0.4, mayBeOuter, (cell, face) => {
    if (isLeft(hashed[2])) table.toggle(cell, face);
  });
  const { entries, count } = table;
  let [lastCell, faces] = [-1, [] as number[][]];
  for (let at = 0; at < 4 * count; at += 4) {
    if (at % CELLS_A_STEP === 0) yield 0.8 + (0.05 * at) / count;
    const [cell, face] = [entries[at + 2], entries[at + 3]];
    if (face === SHARED) continue;
    if (cell !== lastCell) [lastCell, faces] = [cell, outwardFaces(grid, cell)];
    found(faces[face], cell);
  }
}

const SHARED = -1;

class FaceTable {
  /** In the order of their cells: two words of hash, the cell, and the face or `SHARED`. */
  readonly entries: Int32Array;
  count = 0;
  /** One more than an entry's number. */
  readonly #slots: Uint32Array;

  constructor(capacity: number) {
    this.entries = new Int32Array(4 * capacity);
    this.#slots = new Uint32Array(2 ** Math.ceil(Math.log2(1.5 * capacity + 1)));
  }

  /** Adds the face that was last hashed or, if it is there, marks it as shared. */
  toggle(cell: number, face: number): void {
    const [entries, slots, mask] = [this.entries, this.#slots, this.#slots.length - 1];
    let slot = hashed[0] & mask;
    for (; slots[slot] !== 0; slot = (slot + 1) & mask) {
      const at = 4 * (slots[slot] - 1);
      if (entries[at] !== hashed[0] || entries[at + 1] !== hashed[1]) continue;
      entries[at + 3] = SHARED;
      return;
    }
    const at = 4 * this.count;
    slots[slot] = ++this.count;
    entries[at] = hashed[0];
    entries[at + 1] = hashed[1];
    entries[at + 2] = cell;
    entries[at + 3] = face;
  }
}

/** Solvers differ in which way they wind a cell, and a polyhedron's faces may each be wound either way. */
function outwardFaces(grid: UnstructuredGrid, cell: number): number[][] {
  const faces = facesIn(faceListOf(grid, cell));
  const places = faces.map((face) => face.map((point) => vec3.at(grid.points, point)));
  const all = places.flat();
  const middle = vec3.scale(all.reduce(vec3.add), 1 / all.length);
  const volumes = places.map((corners) => volumeBelow(corners.map((corner) => vec3.subtract(corner, middle))));
  const whole = volumes.reduce((a, b) => a + b);
  return faces.map((face, at) =>
    (grid.types[cell] === CellType.polyhedron ? volumes[at] : whole) < 0 ? face.reverse() : face,
  );
}

/** Six times that of the cone from the origin to a polygon. */
function volumeBelow(corners: readonly Vec3[]): number {
  let volume = 0;
  for (let at = 2; at < corners.length; at++) volume += vec3.dot(corners[0], vec3.cross(corners[at - 1], corners[at]));
  return volume;
}
