import { laneNumbers } from "../lanes";
import { Node, Scratch } from "../layout";
import { scratch } from "../scratch";

/** A cell keeps four bits of a vertex's column and four of its row, which tells vertices apart within this many samples. */
export const CELL_RANGE = 15;

function evenBytes(a: v128, b: v128): v128 {
  return i8x16.shuffle(a, b, 0, 2, 4, 6, 8, 10, 12, 14, 16, 18, 20, 22, 24, 26, 28, 30);
}

function oddBytes(a: v128, b: v128): v128 {
  return i8x16.shuffle(a, b, 1, 3, 5, 7, 9, 11, 13, 15, 17, 19, 21, 23, 25, 27, 29, 31);
}

/** A bit for each of sixteen triangles whose box holds a sample. */
function findKept(triangles: usize, vertexCount: i32): i32 {
  const fourth = v128.load(triangles, 48);
  const third = v128.load(triangles, 32);
  const second = v128.load(triangles, 16);
  const first = v128.load(triangles);
  let a = evenBytes(evenBytes(first, second), evenBytes(third, fourth));
  let b = evenBytes(oddBytes(first, second), oddBytes(third, fourth));
  let c = oddBytes(evenBytes(first, second), evenBytes(third, fourth));
  // A swizzle looks up sixteen bytes in a table of sixteen, and gives 0 for any index outside it.
  let cellA = i8x16.splat(0);
  let cellB = cellA;
  let cellC = cellA;
  const cells = scratch + Scratch.cells;
  let table = cells;
  do {
    const sixteen = v128.load(table);
    cellA = v128.or(cellA, i8x16.swizzle(sixteen, a));
    cellB = v128.or(cellB, i8x16.swizzle(sixteen, b));
    cellC = v128.or(cellC, i8x16.swizzle(sixteen, c));
    a = i8x16.sub(a, i8x16.splat(16));
    b = i8x16.sub(b, i8x16.splat(16));
    c = i8x16.sub(c, i8x16.splat(16));
    table += 16;
  } while (table < cells + vertexCount);
  // Unless its corners differ in both, it lies between two columns of samples or between two rows.
  const differences = v128.or(v128.xor(cellA, cellB), v128.xor(cellA, cellC));
  const least = i8x16.min_u(v128.and(differences, i8x16.splat(15)), i8x16.shr_u(differences, 4));
  return i8x16.bitmask(i8x16.ne(least, i8x16.splat(0)));
}

// These two list the triangles to set up, each as its vertex numbers with its own number in the top byte, and return how
// many there are. Zeros follow the list.

export function listAll(node: usize): i32 {
  const triangles = load<usize>(node, Node.triangles);
  const count = load<i32>(node, Node.triangleCount);
  const list = scratch + Scratch.candidates;
  let numbers = i32x4.shl(laneNumbers(), 24);
  for (let at = 0; at < 4 * count; at += 16, numbers = i32x4.add(numbers, i32x4.splat(4 << 24)))
    v128.store(list + at, v128.bitselect(v128.load(triangles + at), numbers, i32x4.splat(0xffffff)));
  v128.store(list + 4 * count, i32x4.splat(0));
  return count;
}

/** For a cluster within the cells' range: only those whose box holds a sample. */
export function listNearSamples(node: usize): i32 {
  const triangles = load<usize>(node, Node.triangles);
  const count = load<i32>(node, Node.triangleCount);
  const masks = scratch + Scratch.lanes;
  v128.store(masks, i32x4.splat(0));
  for (let first = 0; first < count; first += 16) {
    const kept = findKept(triangles + 4 * first, load<i32>(node, Node.vertexCount));
    store<u16>(masks + (first >> 3), kept & ((1 << min(16, count - first)) - 1));
  }
  const list = scratch + Scratch.candidates;
  let end = list;
  for (let first = 0; first < count; first += 64) {
    for (let kept = load<u64>(masks + (first >> 3)); kept !== 0; kept &= kept - 1, end += 4) {
      const number = first + i32(ctz(kept));
      store<u32>(end, (load<u32>(triangles + 4 * number) & 0xffffff) | (number << 24));
    }
  }
  v128.store(end, i32x4.splat(0));
  return i32(end - list) / 4;
}
