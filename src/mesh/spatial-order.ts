// Sorts a mesh's primitives so that neighbours in space are neighbours in the list, and cuts the list into patches.
import { inRanges } from "../kernel/loader.js";
import { Workspace } from "../kernel/workspace.js";
import { sizeOf } from "../math/bounds.js";
import { CORNERS, type Mesh } from "./mesh.js";
import { countIndexed } from "./mesh-input.js";

export interface SpatialOrder {
  /** Primitives by group, and then along a Morton curve. */
  readonly order: Uint32Array;
  /** Where in `order` each patch ends. A patch is up to a cluster's worth of neighbours in one group. */
  readonly patchEnds: Uint32Array;
}

/** The radix sort takes a third of a code at a time, so that all the places that it writes to stay in the cache. */
const DIGIT_BITS = 10;
const DIGITS = 2 ** DIGIT_BITS;
const WHOLE_KEY = -1;

/**
 * A primitive goes where its first vertex is, which keeps the triangles of a polygon together. So it is the vertices
 * that are sorted, of which there are half as many, and the primitives then follow in one pass. `groups` has a number
 * for each primitive, and those with different numbers are kept apart.
 */
export function spatialOrder(mesh: Mesh, groups = mesh.attributes.materialIndices): SpatialOrder {
  const { positions, indices, count, vertexCount } = mesh;
  const groupCount = groups ? countIndexed(groups) : 0;
  const { space, at } = layOutSort(mesh, groups, groupCount);
  const { loader } = space;
  const side = Math.max(...sizeOf(mesh.bounds)) || 1;
  space.stream(positions, 3, (some, length, first) => loader.findCodes(some, length, side, at.codes + 4 * first));
  sortVertices(space, at, vertexCount);

  const corners = CORNERS[mesh.primitive];
  space.stream(indices, corners, (some, length, first) =>
    loader.findFirstVertices(some, length, corners, at.keys + 4 * first),
  );
  space.ints(at.places, vertexCount).fill(0);
  inRanges(count, (first, end) => loader.countKeys(at.keys, 0, WHOLE_KEY, at.places, first, end));
  loader.toPlaces(at.places, at.vertices, vertexCount);
  const alongCurve = at.groups ? at.spare : at.order;
  inRanges(count, (first, end) => loader.placeByKey(at.keys, 0, at.places, alongCurve, first, end));

  let [patchCount, start] = [0, 0];
  for (const end of at.groups ? sortByGroup(space, at, count, groupCount) : [count]) {
    if (end > start)
      patchCount += loader.cutPatches(at.keys, at.order, at.codes, at.spare + 4 * patchCount, start, end);
    start = end;
  }
  return { order: space.ints(at.order, count).slice(), patchEnds: space.ints(at.spare, patchCount).slice() };
}

function layOutSort(mesh: Mesh, groups: Uint32Array | undefined, groupCount: number) {
  const { count, vertexCount } = mesh;
  return Workspace.layOut(mesh, {
    codes: 4 * vertexCount,
    vertices: 4 * vertexCount,
    places: 4 * Math.max(vertexCount, groupCount),
    keys: 4 * Math.max(count, vertexCount),
    order: 4 * Math.max(count, vertexCount),
    digitPlaces: 4 * DIGITS,
    groups,
    spare: 4 * count,
  });
}

type Addresses = ReturnType<typeof layOutSort>["at"];

/** Fills `vertices` in the order of their codes. It works in three blocks that nothing else needs yet. */
function sortVertices(space: Workspace, at: Addresses, count: number): void {
  const { loader } = space;
  const { digitPlaces, places: spareCodes, keys: otherCodes, order: spareVertices } = at;
  const sortByDigit = (digit: number, codes: number, items: number, toCodes: number, toItems: number): void => {
    const [shift, mask] = [digit * DIGIT_BITS, DIGITS - 1];
    space.ints(digitPlaces, DIGITS).fill(0);
    inRanges(count, (first, end) => loader.countKeys(codes, shift, mask, digitPlaces, first, end));
    loader.toPlaces(digitPlaces, 0, DIGITS);
    inRanges(count, (first, end) =>
      loader.moveByDigit(codes, items, shift, mask, digitPlaces, toCodes, toItems, first, end),
    );
  };
  inRanges(count, (first, end) => loader.writeSequence(spareVertices, first, end));
  sortByDigit(0, at.codes, spareVertices, spareCodes, at.vertices);
  sortByDigit(1, spareCodes, at.vertices, otherCodes, spareVertices);
  sortByDigit(2, otherCodes, spareVertices, spareCodes, at.vertices);
}

/** Moves the primitives from `spare` to `order`, and returns where each group's end. */
function sortByGroup(space: Workspace, at: Addresses, count: number, groupCount: number): Uint32Array {
  const { loader } = space;
  const places = space.ints(at.places, groupCount).fill(0);
  inRanges(count, (first, end) => loader.countKeys(at.groups, 0, WHOLE_KEY, at.places, first, end));
  loader.toPlaces(at.places, 0, places.length);
  inRanges(count, (first, end) => loader.placeByKey(at.groups, at.spare, at.places, at.order, first, end));
  return places;
}
