// Sorts a mesh's primitives so that neighbours in space are neighbours in the list.
import { sizeOf } from "../math/bounds.js";
import { CORNERS, type Mesh, sequence } from "./mesh.js";

export interface SpatialOrder {
  /** Primitives by material, and then along a Morton curve. */
  readonly order: Uint32Array;
  /** The Morton code at a place in `order`: two share as many leading bits as they share halvings of the mesh's cube. */
  codeAt(index: number): number;
}

/** An enum, so that the hot loops get literals: bundling turns a module's constants into variables. */
enum Grid {
  /** Cells along each side of the cube. */
  cells = 1024,
  /** The sort takes half of a code at a time. */
  digitBits = 15,
  digits = 1 << 15,
}

/** A cell's number with two zeros after each bit. */
const SPREAD = new Int32Array(Grid.cells);
for (let cell = 1; cell < Grid.cells; cell++) SPREAD[cell] = (SPREAD[cell >> 1] << 3) | (cell & 1);

/**
 * A primitive goes where its first vertex is, which keeps the triangles of a polygon together. So it is the vertices
 * that are sorted, of which there are half as many, and the primitives then follow in one pass.
 */
export function spatialOrder(mesh: Mesh): SpatialOrder {
  const { indices, attributes, count, vertexCount } = mesh;
  const corners = CORNERS[mesh.primitive];
  const codes = findCodes(mesh);
  const owned = countByKey(indices, corners, vertexCount);
  const places = toPlaces(owned, sortVertices(codes));
  let order = placeByKey(indices, corners, places, count);
  if (attributes.materialIndices) order = groupByMaterial(order, attributes.materialIndices);
  return { order, codeAt: (index) => codes[indices[corners * order[index]]] };
}

function findCodes({ positions, bounds, vertexCount }: Mesh): Uint32Array {
  const codes = new Uint32Array(vertexCount);
  const scale = (Grid.cells - 1) / (Math.max(...sizeOf(bounds)) || 1);
  const spread = SPREAD;
  for (let vertex = 0; vertex < codes.length; vertex++) {
    const x = spread[(positions[3 * vertex] * scale + Grid.cells / 2) & (Grid.cells - 1)];
    const y = spread[(positions[3 * vertex + 1] * scale + Grid.cells / 2) & (Grid.cells - 1)];
    const z = spread[(positions[3 * vertex + 2] * scale + Grid.cells / 2) & (Grid.cells - 1)];
    codes[vertex] = x | (y << 1) | (z << 2);
  }
  return codes;
}

/** A radix sort in two passes, or for a few vertices one by comparison, which needs no tables. */
function sortVertices(codes: Uint32Array): Uint32Array {
  if (codes.length < Grid.digits / 16) return sequence(codes.length).sort((a, b) => codes[a] - codes[b]);
  return sortByDigit(codes, Grid.digitBits, sortByDigit(codes, 0, sequence(codes.length)));
}

function sortByDigit(codes: Uint32Array, shift: number, vertices: Uint32Array): Uint32Array {
  const places = toPlaces(countDigits(codes, shift), sequence(Grid.digits));
  const sorted = new Uint32Array(codes.length);
  for (let index = 0; index < codes.length; index++) {
    const vertex = vertices[index];
    sorted[places[(codes[vertex] >>> shift) & (Grid.digits - 1)]++] = vertex;
  }
  return sorted;
}

function countDigits(codes: Uint32Array, shift: number): Uint32Array {
  const counts = new Uint32Array(Grid.digits);
  for (let index = 0; index < codes.length; index++) counts[(codes[index] >>> shift) & (Grid.digits - 1)]++;
  return counts;
}

// The three steps of a counting sort, over every `step`th of `keys`.

function countByKey(keys: Uint32Array, step: number, keyCount: number): Uint32Array {
  const counts = new Uint32Array(keyCount);
  for (let at = 0; at < keys.length; at += step) counts[keys[at]]++;
  return counts;
}

/** Turns each key's count into where its items begin, with the keys in the given order. */
function toPlaces(counts: Uint32Array, keys: Uint32Array): Uint32Array {
  for (let index = 0, place = 0; index < counts.length; index++) {
    const key = keys[index];
    const count = counts[key];
    counts[key] = place;
    place += count;
  }
  return counts;
}

function placeByKey(keys: Uint32Array, step: number, places: Uint32Array, count: number): Uint32Array {
  const items = new Uint32Array(count);
  for (let item = 0; item < count; item++) items[places[keys[item * step]]++] = item;
  return items;
}

function groupByMaterial(order: Uint32Array, materialIndices: Uint32Array): Uint32Array {
  const materials = new Uint32Array(order.length);
  let last = 0;
  for (let at = 0; at < order.length; at++) {
    materials[at] = materialIndices[order[at]];
    if (materials[at] > last) last = materials[at];
  }
  const places = toPlaces(countByKey(materials, 1, last + 1), sequence(last + 1));
  const grouped = new Uint32Array(order.length);
  for (let at = 0; at < order.length; at++) grouped[places[materials[at]]++] = order[at];
  return grouped;
}
