// A layer element gives a mesh normals, texture coordinates, colours or materials: for each corner, vertex or polygon.

import type { LoadObserver } from "../../scene/source.js";
import { runSteps } from "../../threads/steps.js";
import type { TriangleCorners } from "../polygons.js";
import { type SharedValues, shareByVertex } from "../share-by-vertex.js";
import { arrayIn, type FbxRecord, textIn } from "./records.js";

/** Which entry of the element each corner has. Undefined if the element is mapped in no way that applies. */
export function mappingOf(element: FbxRecord, corners: TriangleCorners): ((corner: number) => number) | undefined {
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
  corners: TriangleCorners,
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
  const shared = await runSteps(shareByVertex(values, size, indexOf, corners), progress);
  if (isWhole) return shared;
  tooShort();
  return undefined;
}
