// Simpler versions of a mesh of lines, by vertex clustering: each vertex moves to the middle of its cell in a grid, and
// of the lines that then join the same two cells one is kept.
import { VERTEX_BYTES } from "../../kernel/layout.js";
import type { Original, Simplified } from "./simplify.js";

/** Cells across the mesh's bounding sphere, for each level. */
const GRIDS = [384, 256, 192, 128, 64];
/** A level is worth keeping if it has under this fraction of the lines of the one before. */
const WORTHWHILE = 0.7;
/** Lines are drawn between whole pixels, so cells may be a pixel wide. An error is held to an eighth of a pixel. */
const ERROR_A_CELL = 1 / 8;
/** A Set holds at most 2 ** 24 entries. Past this many, long lines are kept without looking for repeats. */
const MOST_REMEMBERED = 2 ** 22;
/** The bit of a cell's own place among its neighbours. */
const REACHED = 1 << 13;

export function* simplifyLines(original: Original, memory: ArrayBufferLike): Generator<Simplified> {
  let before = original.firstPrimitives[original.materials.length];
  for (const side of GRIDS) {
    const level = onGrid(original, memory, side);
    const count = (level.data.indices?.length ?? 0) / 2;
    if (count === 0 || count > WORTHWHILE * before) continue;
    yield level;
    before = count;
  }
}

/** Clusters come in the order of their materials, so a cell takes its colour from the first material that reaches it. */
function onGrid(original: Original, memory: ArrayBufferLike, side: number): Simplified {
  const { firstPrimitives, firstVertices, materials, origin, radius } = original;
  const [floats, words] = [new Float32Array(memory), new Uint32Array(memory)];
  const most = firstVertices[materials.length];
  // Pages of these that are never written take no memory.
  const vertexInCell = new Uint32Array(side ** 3);
  const [positions, colors, cells] = [new Float64Array(3 * most), new Uint32Array(most), new Int32Array(most)];
  /** For each new vertex, a bit for each of the 27 cells about it that a line goes to. */
  const joined = new Uint32Array(most);
  const longLines = new Set<number>();
  const lineCount = firstPrimitives[materials.length];
  const [indices, materialIndices] = [new Uint32Array(2 * lineCount), new Uint32Array(lineCount)];
  const moved = new Uint32Array(256);
  let [vertexCount, kept] = [0, 0];

  const place = (stored: number): number => {
    const at = (original.vertices + VERTEX_BYTES * stored) / 4;
    let cell = 0;
    for (let axis = 0; axis < 3; axis++) {
      const step = Math.min(side - 1, Math.max(0, ((floats[at + axis] + 1) * side) >> 1));
      positions[3 * vertexCount + axis] = origin[axis] + radius * ((2 * step + 1) / side - 1);
      cell = cell * side + step;
    }
    if (vertexInCell[cell] === 0) {
      cells[vertexCount] = cell;
      if (original.colors) colors[vertexCount] = words[original.colors / 4 + stored];
      vertexInCell[cell] = ++vertexCount;
    }
    return vertexInCell[cell] - 1;
  };
  const bitOfOffset = new Map<number, number>();
  for (let bit = 0; bit < 27; bit++) {
    bitOfOffset.set(
      (Math.floor(bit / 9) - 1) * side * side + ((Math.floor(bit / 3) % 3) - 1) * side + (bit % 3) - 1,
      1 << bit,
    );
  }
  const isNew = (a: number, b: number): boolean => {
    const bit = bitOfOffset.get(cells[b] - cells[a]);
    if (bit === undefined)
      return longLines.size >= MOST_REMEMBERED || longLines.size < longLines.add(a * most + b).size;
    const known = joined[a];
    joined[a] |= bit;
    return (known & bit) === 0;
  };

  for (const [cluster, material] of materials.entries()) {
    const first = firstVertices[cluster];
    for (let stored = first; stored < firstVertices[cluster + 1]; stored++) moved[stored - first] = place(stored);
    for (let line = firstPrimitives[cluster]; line < firstPrimitives[cluster + 1]; line++) {
      const ends = words[original.triangles / 4 + line];
      const a = Math.min(moved[ends & 255], moved[(ends >> 8) & 255]);
      const b = Math.max(moved[ends & 255], moved[(ends >> 8) & 255]);
      // A line within one cell is needed only while no other reaches that cell.
      if (a === b ? joined[a] !== 0 : !isNew(a, b)) continue;
      joined[a] |= REACHED;
      joined[b] |= REACHED;
      indices[2 * kept] = a;
      indices[2 * kept + 1] = b;
      materialIndices[kept++] = material;
    }
  }
  const data = {
    primitive: "lines" as const,
    positions: positions.slice(0, 3 * vertexCount),
    indices: indices.slice(0, 2 * kept),
    materialIndices: materialIndices.slice(0, kept),
    colors: original.colors ? { values: new Uint8Array(colors.slice(0, vertexCount).buffer) } : undefined,
  };
  return { data, error: (ERROR_A_CELL * 2) / side };
}
