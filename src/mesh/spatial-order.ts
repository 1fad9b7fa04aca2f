// Sorts a mesh's primitives so that neighbours in space are neighbours in the list, and cuts the list into patches.
import { inRanges } from "../kernel/loader.js";
import { Workspace } from "../kernel/workspace.js";
import { sizeOf } from "../math/bounds.js";
import { CORNERS, type Mesh } from "./mesh.js";
import { countIndexed } from "./mesh-input.js";

export interface SpatialOrder {
  /** Primitives by material, and then along a Morton curve. */
  readonly order: Uint32Array;
  /** Where in `order` each patch ends. A patch is up to a cluster's worth of neighbours with one material. */
  readonly patchEnds: Uint32Array;
}

/** The radix sort takes a third of a code at a time, so that all the places that it writes to stay in the cache. */
const DIGIT_BITS = 10;
const DIGITS = 2 ** DIGIT_BITS;
const WHOLE_KEY = -1;

/**
 * A primitive goes where its first vertex is, which keeps the triangles of a polygon together. So it is the vertices
 * that are sorted, of which there are half as many, and the primitives then follow in one pass.
 */
export function spatialOrder(mesh: Mesh): SpatialOrder {
  const { count, vertexCount } = mesh;
  const corners = CORNERS[mesh.primitive];
  const materialCount = mesh.attributes.materialIndices ? countIndexed(mesh.attributes.materialIndices) : 0;
  const { space, at } = layOutSort(mesh, materialCount);
  const { loader } = space;
  const side = Math.max(...sizeOf(mesh.bounds)) || 1;
  inRanges(vertexCount, (first, end) => loader.findCodes(at.positions, side, at.codes, first, end));
  sortVertices(space, at, vertexCount);

  const places = at.spareCodes;
  space.ints(places, vertexCount).fill(0);
  inRanges(count, (first, end) => loader.countKeys(at.indices, corners, 0, WHOLE_KEY, places, first, end));
  loader.toPlaces(places, at.vertices, vertexCount);
  const alongCurve = at.materials ? at.spare : at.order;
  inRanges(count, (first, end) => loader.placeByKey(at.indices, corners, 0, places, alongCurve, first, end));

  let [patchCount, start] = [0, 0];
  for (const end of at.materials ? groupByMaterial(space, at, count, materialCount) : [count]) {
    if (end > start)
      patchCount += loader.cutPatches(at.indices, corners, at.order, at.codes, at.spare + 4 * patchCount, start, end);
    start = end;
  }
  return { order: space.ints(at.order, count).slice(), patchEnds: space.ints(at.spare, patchCount).slice() };
}

function layOutSort(mesh: Mesh, materialCount: number) {
  const { indices, positions, attributes, count, vertexCount } = mesh;
  return Workspace.layOut(mesh, {
    indices,
    positions,
    codes: 4 * vertexCount,
    vertices: 4 * vertexCount,
    spareCodes: 4 * vertexCount,
    spareVertices: 4 * vertexCount,
    order: 4 * count,
    spare: 4 * Math.max(count, vertexCount),
    places: 4 * Math.max(DIGITS, materialCount),
    materials: attributes.materialIndices,
  });
}

type Addresses = ReturnType<typeof layOutSort>["at"];

/** Fills `vertices` in the order of their codes. */
function sortVertices(space: Workspace, at: Addresses, count: number): void {
  const { loader } = space;
  const sortByDigit = (digit: number, codes: number, items: number, toCodes: number, toItems: number): void => {
    const [shift, mask] = [digit * DIGIT_BITS, DIGITS - 1];
    space.ints(at.places, DIGITS).fill(0);
    inRanges(count, (first, end) => loader.countKeys(codes, 1, shift, mask, at.places, first, end));
    loader.toPlaces(at.places, 0, DIGITS);
    inRanges(count, (first, end) =>
      loader.moveByDigit(codes, items, shift, mask, at.places, toCodes, toItems, first, end),
    );
  };
  inRanges(count, (first, end) => loader.writeSequence(at.spareVertices, first, end));
  sortByDigit(0, at.codes, at.spareVertices, at.spareCodes, at.vertices);
  sortByDigit(1, at.spareCodes, at.vertices, at.spare, at.spareVertices);
  sortByDigit(2, at.spare, at.spareVertices, at.spareCodes, at.vertices);
}

/** Moves the primitives from `spare` to `order`, and returns where each material's end. */
function groupByMaterial(space: Workspace, at: Addresses, count: number, materialCount: number): Uint32Array {
  const { loader } = space;
  const places = space.ints(at.places, materialCount).fill(0);
  inRanges(count, (first, end) => loader.countKeys(at.materials, 1, 0, WHOLE_KEY, at.places, first, end));
  loader.toPlaces(at.places, 0, places.length);
  inRanges(count, (first, end) => loader.placeByKey(at.materials, 1, at.spare, at.places, at.order, first, end));
  return places;
}
