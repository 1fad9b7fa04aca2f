// Polygons as FBX lists them: the vertex at each corner, with the bits of each polygon's last one inverted.

import { gather } from "../mesh/compact.js";
import { sequence } from "../mesh/mesh.js";
import { triangulateFans } from "../mesh/polygon.js";
import type { LoadObserver } from "../scene/source.js";
import { countInSteps, runSteps } from "../threads/steps.js";
import { omitWholeFans, zeroNonFinite } from "./finite.js";
import { Growing } from "./growing.js";
import { LIMITS, overLimit } from "./limits.js";
import type { Omissions } from "./omissions.js";
import type { FormatError } from "./reader.js";
import { type SharedValues, shareByVertex } from "./share-by-vertex.js";

/** Where the corners of a mesh's triangles come from. */
export interface Corners {
  readonly vertexCount: number;
  /** For each corner: its vertex, and its place in the file's list of polygons' corners. */
  readonly vertices: Uint32Array;
  readonly places: Uint32Array;
  /** For each triangle. */
  readonly polygons: Uint32Array;
}

export interface Polygons extends Corners {
  readonly diagonals: Uint8Array;
  /** The vertices of polygons with two corners, and of those with one. */
  readonly lines: Uint32Array;
  readonly points: Uint32Array;
}

const unmarked = (index: number): number => (index < 0 ? -1 - Math.floor(index) : index);

export function countFanTriangles(listed: ArrayLike<number>): number {
  let triangles = 0;
  for (let at = 0, first = 0; at < listed.length; at++) {
    if (at - first >= 2) triangles++;
    if (listed[at] < 0) first = at + 1;
  }
  return triangles;
}

export async function readPolygons(
  listed: ArrayLike<number>,
  positions: ArrayLike<number>,
  omissions: Omissions,
  fault: (cause: string) => FormatError,
  progress: LoadObserver["progress"],
): Promise<Polygons> {
  const vertexCount = positions.length / 3;
  const most = countFanTriangles(listed);
  const [vertices, places, polygons] = [3 * most, 3 * most, most].map((length) => new Uint32Array(length));
  const diagonals = new Uint8Array(most);
  const [lines, points, fans] = [0, 1, 2].map(() => new Growing(Uint32Array));
  const vertexAt = (place: number): number => unmarked(listed[place]);
  let [count, polygon, first] = [0, 0, 0];

  /** `batch` is the first triangle of those that are triangulated together. */
  const add = (end: number, batch: number): void => {
    const size = end - first;
    if (size > LIMITS["corners in one face"]) throw fault(overLimit("corners in one face"));
    for (let place = first; place < end; place++) {
      if (vertexAt(place) < vertexCount) continue;
      omissions.add("faces", () => fault(`a face uses vertex ${vertexAt(place)}, but the mesh has ${vertexCount}`));
      return;
    }
    for (let place = first; size < 3 && place < end; place++) (size === 2 ? lines : points).push(vertexAt(place));
    if (size > 3) {
      fans.push(count - batch);
      fans.push(size);
    }
    for (let place = first + 2; place < end; place++, count++) {
      polygons[count] = polygon;
      for (let corner = 0; corner < 3; corner++) {
        places[3 * count + corner] = corner === 0 ? first : place + corner - 2;
        vertices[3 * count + corner] = vertexAt(places[3 * count + corner]);
      }
    }
  };
  await countInSteps(listed.length, progress, (from, to) => {
    const batch = count;
    for (let at = from; at < to; at++) {
      if (listed[at] >= 0 && at < listed.length - 1) continue;
      add(at + 1, batch);
      first = at + 1;
      polygon++;
    }
    const added = vertices.subarray(3 * batch, 3 * count);
    if (omissions.has("vertices")) omitWholeFans(positions, added, fans.finish());
    diagonals.set(triangulateFans(positions, added, fans.finish(), [places.subarray(3 * batch, 3 * count)]), batch);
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

/** The two ends of each line of a Line geometry, whose paths are listed as polygons are. */
export function readPaths(listed: ArrayLike<number>, vertexCount: number): Uint32Array {
  const ends = new Growing(Uint32Array);
  for (let at = 1; at < listed.length; at++) {
    const [from, to] = [listed[at - 1], unmarked(listed[at])];
    if (from >= 0 && from < vertexCount && to < vertexCount) ends.append([from, to]);
  }
  return ends.finish();
}

export async function tangentsFor(
  corners: Corners,
  positions: Float64Array,
  normals: SharedValues,
  uvs: SharedValues,
  progress: LoadObserver["progress"],
): Promise<SharedValues | undefined> {
  const { generateTangents } = await import("./tangents.js");
  const { vertices } = corners;
  const atCorners = (values: Float32Array, size: number, indices = vertices) => gather(values, size, indices);
  const tangents = generateTangents(
    sequence(vertices.length),
    atCorners(zeroNonFinite(new Float32Array(positions)), 3),
    atCorners(normals.values, 3, normals.indices),
    atCorners(uvs.values, 2, uvs.indices),
  );
  return runSteps(
    shareByVertex(tangents, 4, (corner) => corner, corners),
    progress,
  );
}
