// From polygons of any size to triangles.

import { triangulateFans } from "../mesh/polygon.js";
import type { LoadObserver } from "../scene/source.js";
import { countInSteps } from "../threads/steps.js";
import { Growing } from "./growing.js";
import { LIMITS, overLimit } from "./limits.js";
import type { Omissions } from "./omissions.js";
import type { FormatError } from "./reader.js";

/** Where the corners of a mesh's triangles come from. */
export interface TriangleCorners {
  readonly vertexCount: number;
  /** For each corner: its vertex, and its place in the file's list of polygons' corners. */
  readonly vertices: Uint32Array;
  readonly places: Uint32Array;
  /** For each triangle. */
  readonly polygons: Uint32Array;
}

export interface Polygons extends TriangleCorners {
  readonly diagonals: Uint8Array;
  /** The vertices of polygons with two corners, and of those with one. */
  readonly lines: Uint32Array;
  readonly points: Uint32Array;
}

const MOST_CORNERS = LIMITS["corners in one face"];

/** The vertices of one polygon after another, and how many each has. */
export interface PolygonList {
  readonly listed: ArrayLike<number>;
  readonly sizes: ArrayLike<number>;
}

/** As `triangulateFans`. A polygon with a NaN corner gives that corner to each of its triangles, so no scrap is drawn. */
export function finishFans(
  positions: ArrayLike<number>,
  indices: Uint32Array,
  fans: Uint32Array,
  omissions: Omissions,
  alsoByCorner: readonly Uint32Array[] = [],
): Uint8Array {
  for (let fan = 0; fan < fans.length && omissions.has("vertices"); fan += 2) {
    const corners = indices.subarray(3 * fans[fan], 3 * (fans[fan] + fans[fan + 1] - 2));
    const lost = corners.find((vertex) => Number.isNaN(positions[3 * vertex]));
    if (lost !== undefined) corners.fill(lost);
  }
  return triangulateFans(positions, indices, fans, alsoByCorner);
}

/** The indices of an attribute that has a value for each polygon. */
export function polygonAtCorners({ polygons }: TriangleCorners): Uint32Array {
  const indices = new Uint32Array(3 * polygons.length);
  for (let at = 0; at < polygons.length; at++)
    indices[3 * at] = indices[3 * at + 1] = indices[3 * at + 2] = polygons[at];
  return indices;
}

function countTriangles(sizes: ArrayLike<number>): number {
  let count = 0;
  for (let polygon = 0; polygon < sizes.length; polygon++) count += Math.max(0, sizes[polygon] - 2);
  return count;
}

export async function readPolygons(
  { listed, sizes }: PolygonList,
  positions: ArrayLike<number>,
  omissions: Omissions,
  fault: (cause: string) => FormatError,
  progress: LoadObserver["progress"],
): Promise<Polygons> {
  const vertexCount = positions.length / 3;
  const most = countTriangles(sizes);
  const [vertices, places, polygons] = [3 * most, 3 * most, most].map((length) => new Uint32Array(length));
  const diagonals = new Uint8Array(most);
  const [lines, points, fans] = [0, 1, 2].map(() => new Growing(Uint32Array));
  let [count, start] = [0, 0];

  /** For a polygon that will give no triangles. */
  const passOver = (first: number, size: number, stray: number): void => {
    if (size > MOST_CORNERS) throw fault(overLimit("corners in one face"));
    if (stray < first + size)
      omissions.add("faces", () => fault(`a face uses vertex ${listed[stray]}, but the mesh has ${vertexCount}`));
    else for (let place = first; place < first + size; place++) (size === 2 ? lines : points).push(listed[place]);
  };
  const addFans = (from: number, to: number): void => {
    let triangle = count;
    let first = start;
    for (let polygon = from; polygon < to; first += sizes[polygon++] | 0) {
      const size = sizes[polygon] | 0;
      let place = first;
      while (place < first + size && listed[place] >= 0 && listed[place] < vertexCount) place++;
      if (place < first + size || size < 3 || size > MOST_CORNERS) {
        passOver(first, size, place);
        continue;
      }
      if (size > 3) {
        fans.push(triangle - count);
        fans.push(size);
      }
      for (place = first + 2; place < first + size; place++, triangle++) {
        polygons[triangle] = polygon;
        places[3 * triangle] = first;
        places[3 * triangle + 1] = place - 1;
        places[3 * triangle + 2] = place;
        vertices[3 * triangle] = listed[first];
        vertices[3 * triangle + 1] = listed[place - 1];
        vertices[3 * triangle + 2] = listed[place];
      }
    }
    [count, start] = [triangle, first];
  };
  await countInSteps(sizes.length, progress, (from, to) => {
    const batch = count;
    addFans(from, to);
    const [added, addedPlaces] = [vertices, places].map((corners) => corners.subarray(3 * batch, 3 * count));
    diagonals.set(finishFans(positions, added, fans.finish(), omissions, [addedPlaces]), batch);
    fans.length = 0;
  });
  return {
    vertexCount,
    vertices: vertices.subarray(0, 3 * count),
    places: places.subarray(0, 3 * count),
    polygons: polygons.subarray(0, count),
    diagonals: diagonals.subarray(0, count),
    lines: lines.finish(),
    points: points.finish(),
  };
}
