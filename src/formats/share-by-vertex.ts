import type { Steps } from "../threads/steps.js";
import { Growing } from "./growing.js";

/** A value for each vertex, and after those one for each corner that differs, as along a hard edge or a seam. */
export interface SharedValues {
  readonly values: Float32Array;
  readonly indices?: Uint32Array;
  /** The vertex that each of those further values is at. */
  readonly splitVertices: Uint32Array;
}

/** At a vertex that has more values than this, some may be kept twice. */
const MOST_COMPARED = 8;
const CORNERS_A_STEP = 2 ** 14;

/** Files repeat a value at every corner that has it. Numbers that are missing or not finite become zero. */
export function* shareByVertex(
  source: ArrayLike<number>,
  size: number,
  indexOf: (corner: number) => number,
  { vertices, vertexCount }: { readonly vertices: Uint32Array; readonly vertexCount: number },
): Steps<SharedValues> {
  const values = new Growing(Float32Array, size * vertexCount);
  const splitVertices = new Growing(Uint32Array);
  const indices = new Uint32Array(vertices.length);
  // The values at one vertex form a chain, from the newest back. Each link is an index plus one.
  const newest = new Uint32Array(vertexCount);
  const earlier = new Growing(Uint32Array);
  const value = new Float32Array(size);
  values.reserve(size * vertexCount);
  const find = (vertex: number): number => {
    const known = values.values;
    for (let index = newest[vertex] - 1, tries = 0; index >= 0 && tries < MOST_COMPARED; tries++) {
      let same = 0;
      while (same < size && known[size * index + same] === value[same]) same++;
      if (same === size) return index;
      index = index < vertexCount ? -1 : earlier.values[index - vertexCount] - 1;
    }
    let added = vertex;
    if (newest[vertex] > 0) {
      added = vertexCount + splitVertices.length;
      splitVertices.push(vertex);
      earlier.push(newest[vertex]);
    }
    newest[vertex] = added + 1;
    const kept = values.reserve(size * (added + 1));
    for (let part = 0; part < size; part++) kept[size * added + part] = value[part];
    return added;
  };
  const read = (first: number, end: number): void => {
    for (let corner = first; corner < end; corner++) {
      const start = size * indexOf(corner);
      for (let part = 0; part < size; part++) {
        value[part] = source[start + part];
        if (!Number.isFinite(value[part])) value[part] = 0;
      }
      indices[corner] = find(vertices[corner]);
    }
  };
  for (let first = 0; first < vertices.length; first += CORNERS_A_STEP) {
    yield first / vertices.length;
    read(first, Math.min(vertices.length, first + CORNERS_A_STEP));
  }
  return {
    values: values.finish(size * (vertexCount + splitVertices.length)),
    indices: splitVertices.length > 0 ? indices : undefined,
    splitVertices: splitVertices.finish(),
  };
}
