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

export async function readPolygons(
  { listed, sizes }: PolygonList,
  positions: ArrayLike<number>,
  omissions: Omissions,
  fault: (cause: string) => FormatError,
  progress: LoadObserver["progress"],
): Promise<Polygons> {
  const vertexCount = positions.length / 3;
  let most = 0;
  for (let polygon = 0; polygon < sizes.length; polygon++) most += Math.max(0, sizes[polygon] - 2);
  const [vertices, places, polygons] = [3 * most, 3 * most, most].map((length) => new Uint32Array(length));
  const diagonals = new Uint8Array(most);
  const [lines, points, fans] = [0, 1, 2].map(() => new Growing(Uint32Array));
  let [count, first] = [0, 0];

  /** `batch` is the first triangle of those that are triangulated together. */
  const add = (polygon: number, size: number, batch: number): void => {
    const end = first + size;
    if (size > LIMITS["corners in one face"]) throw fault(overLimit("corners in one face"));
    for (let place = first; place < end; place++) {
      if (listed[place] >= 0 && listed[place] < vertexCount) continue;
      omissions.add("faces", () => fault(`a face uses vertex ${listed[place]}, but the mesh has ${vertexCount}`));
      return;
    }
    for (let place = first; size < 3 && place < end; place++) (size === 2 ? lines : points).push(listed[place]);
    if (size > 3) {
      fans.push(count - batch);
      fans.push(size);
    }
    for (let place = first + 2; place < end; place++, count++) {
      polygons[count] = polygon;
      for (let corner = 0; corner < 3; corner++) {
        places[3 * count + corner] = corner === 0 ? first : place + corner - 2;
        vertices[3 * count + corner] = listed[places[3 * count + corner]];
      }
    }
  };
  await countInSteps(sizes.length, progress, (from, to) => {
    const batch = count;
    for (let polygon = from; polygon < to; first += sizes[polygon++]) add(polygon, sizes[polygon], batch);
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
