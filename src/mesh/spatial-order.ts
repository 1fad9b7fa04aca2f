// Sorts a mesh's primitives so that neighbours in space are neighbours in the list.
import { sizeOf } from "../math/bounds.js";
import { CORNERS, type Mesh } from "./mesh.js";

export interface SpatialOrder {
  /** Primitives by material, and then along a Morton curve. */
  readonly order: Uint32Array;
  /** Their Morton codes: two share as many leading bits as they share halvings of the mesh's cube. */
  readonly codes: Uint32Array;
}

const BITS = 10;
const CELLS = 1 << BITS;

/** A cell's number with two zeros after each bit. */
const SPREAD = new Int32Array(CELLS);
for (let cell = 1; cell < CELLS; cell++) SPREAD[cell] = (SPREAD[cell >> 1] << 3) | (cell & 1);

export function spatialOrder(mesh: Mesh): SpatialOrder {
  let sorted: SpatialOrder = { order: new Uint32Array(mesh.count), codes: new Uint32Array(mesh.count) };
  let spare: SpatialOrder = { order: new Uint32Array(mesh.count), codes: new Uint32Array(mesh.count) };
  findCodes(mesh, sorted);
  for (let shift = 0; shift < 3 * BITS; shift += BITS) {
    sortByDigit(sorted, spare, sorted.codes, shift);
    [sorted, spare] = [spare, sorted];
  }
  const { materialIndices } = mesh.attributes;
  const lastMaterial = materialIndices?.reduce((most, material) => Math.max(most, material), 0) ?? 0;
  for (let shift = 0; materialIndices && 2 ** shift <= lastMaterial; shift += BITS) {
    const materials = sorted.order.map((primitive) => materialIndices[primitive]);
    sortByDigit(sorted, spare, materials, shift);
    [sorted, spare] = [spare, sorted];
  }
  return sorted;
}

function findCodes(mesh: Mesh, { order, codes }: SpatialOrder): void {
  const { positions, indices } = mesh;
  const corners = CORNERS[mesh.primitive];
  const scale = (CELLS - 1) / (Math.max(...sizeOf(mesh.bounds)) || 1) / 2;
  // Midway between the first corner and the last is near enough to the centre.
  for (let primitive = 0; primitive < order.length; primitive++) {
    const a = 3 * indices[corners * primitive];
    const b = 3 * indices[corners * primitive + corners - 1];
    const x = SPREAD[((positions[a] + positions[b]) * scale + CELLS / 2) & (CELLS - 1)];
    const y = SPREAD[((positions[a + 1] + positions[b + 1]) * scale + CELLS / 2) & (CELLS - 1)];
    const z = SPREAD[((positions[a + 2] + positions[b + 2]) * scale + CELLS / 2) & (CELLS - 1)];
    order[primitive] = primitive;
    codes[primitive] = x | (y << 1) | (z << 2);
  }
}

/** One stable pass of a radix sort. */
function sortByDigit(from: SpatialOrder, to: SpatialOrder, keys: Uint32Array, shift: number): void {
  const places = new Int32Array(CELLS + 1);
  countDigits(keys, shift, places);
  for (let digit = 0; digit < CELLS; digit++) places[digit + 1] += places[digit];
  scatter(from, to, keys, shift, places);
}

function countDigits(keys: Uint32Array, shift: number, counts: Int32Array): void {
  for (let index = 0; index < keys.length; index++) counts[((keys[index] >>> shift) & (CELLS - 1)) + 1]++;
}

function scatter(from: SpatialOrder, to: SpatialOrder, keys: Uint32Array, shift: number, places: Int32Array): void {
  const { order, codes } = from;
  const { order: sortedOrder, codes: sortedCodes } = to;
  for (let index = 0; index < keys.length; index++) {
    const place = places[(keys[index] >>> shift) & (CELLS - 1)]++;
    sortedOrder[place] = order[index];
    sortedCodes[place] = codes[index];
  }
}
