// A layer element gives a mesh normals, texture coordinates, colours or materials: for each corner, vertex or polygon.
import type { LoadObserver } from "../../scene/source.js";
import { countInSteps } from "../../threads/steps.js";
import { Growing } from "../growing.js";
import { arrayIn, type FbxRecord, type NumberArray, textIn } from "./records.js";

/** Where the corners of a mesh's triangles come from. */
export interface Corners {
  readonly vertexCount: number;
  /** For each corner: its vertex, and its place in the file's list of polygons' corners. */
  readonly vertices: Uint32Array;
  readonly places: Uint32Array;
  /** For each triangle. */
  readonly polygons: Uint32Array;
}

/** A value for each vertex, and after those one for each corner that differs, as along a hard edge or a seam. */
export interface SharedValues {
  readonly values: Float32Array;
  readonly indices?: Uint32Array;
  /** The vertex that each of those further values is at. */
  readonly splitVertices: Uint32Array;
}

/** At a vertex that has more values than this, some may be kept twice. */
const MOST_COMPARED = 8;

/** Which entry of the element each corner has. Undefined if the element is mapped in no way that applies. */
export function mappingOf(element: FbxRecord, corners: Corners): ((corner: number) => number) | undefined {
  const { vertices, places, polygons } = corners;
  const mapping = textIn(element, "MappingInformationType");
  if (mapping === "ByPolygonVertex") return (corner) => places[corner];
  if (mapping === "ByPolygon") return (corner) => polygons[(corner / 3) | 0];
  if (/^By(Vertice|Vertex|ControlPoint)$/.test(mapping)) return (corner) => vertices[corner];
  return mapping === "AllSame" ? () => 0 : undefined;
}

/** Reads an array whose values have `size` numbers. Undefined if it is missing, or after `tooShort` if it ends too soon. */
export async function readAttribute(
  element: FbxRecord | undefined,
  [name, indexName]: readonly string[],
  size: number,
  corners: Corners,
  progress: LoadObserver["progress"],
  tooShort: () => void,
): Promise<SharedValues | undefined> {
  const [values, indices] = [arrayIn(element, name), arrayIn(element, indexName)];
  const entryOf = element && mappingOf(element, corners);
  if (!entryOf || values.length === 0) return undefined;
  const isIndexed = indices.length > 0 && textIn(element, "ReferenceInformationType") !== "Direct";
  const count = Math.floor(values.length / size);
  let isWhole = true;
  const indexOf = (corner: number): number => {
    // An index of -1 is how a file says that a corner has no value.
    const index = isIndexed ? indices[entryOf(corner)] : entryOf(corner);
    if (!(index < count)) isWhole = false;
    return index;
  };
  const shared = await shareByVertex(values, size, indexOf, corners, progress);
  if (isWhole) return shared;
  tooShort();
  return undefined;
}

/** Files repeat a value at every corner that has it. Numbers that are missing or not finite become zero. */
export async function shareByVertex(
  source: NumberArray,
  size: number,
  indexOf: (corner: number) => number,
  { vertices, vertexCount }: Corners,
  progress: LoadObserver["progress"],
): Promise<SharedValues> {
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
  await countInSteps(vertices.length, progress, (first, end) => {
    for (let corner = first; corner < end; corner++) {
      const start = size * indexOf(corner);
      for (let part = 0; part < size; part++) {
        value[part] = source[start + part];
        if (!Number.isFinite(value[part])) value[part] = 0;
      }
      indices[corner] = find(vertices[corner]);
    }
  });
  return {
    values: values.finish(size * (vertexCount + splitVertices.length)),
    indices: splitVertices.length > 0 ? indices : undefined,
    splitVertices: splitVertices.finish(),
  };
}
