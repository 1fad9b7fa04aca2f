// A gap is a vertex with no place: one of its coordinates is NaN or infinite, as where a survey has no reading.
import { type Attribute, CORNERS, type IndexedData } from "./mesh-data.js";

const isGap = (positions: ArrayLike<number>, vertex: number): boolean =>
  !Number.isFinite(positions[3 * vertex] + positions[3 * vertex + 1] + positions[3 * vertex + 2]);

export function findGaps(positions: ArrayLike<number>, used: Uint8Array): Uint32Array {
  const gaps: number[] = [];
  for (let vertex = 0; vertex < used.length; vertex++) if (used[vertex] && isGap(positions, vertex)) gaps.push(vertex);
  return Uint32Array.from(gaps);
}

export function areGaps(positions: ArrayLike<number>, vertices: Uint32Array): boolean {
  return vertices.every((vertex) => isGap(positions, vertex));
}

/** Leaves out the primitives that use any of `gaps`, from every list that has entries for them. Vertices keep their numbers. */
export function withoutGaps(data: IndexedData, gaps: Uint32Array): IndexedData {
  const corners = CORNERS[data.primitive];
  const isMissing = new Uint8Array(data.positions.length / 3);
  for (const vertex of gaps) isMissing[vertex] = 1;
  const isLeftOut = new Uint8Array(data.indices.length / corners);
  data.indices.forEach((vertex, corner) => {
    isLeftOut[Math.floor(corner / corners)] |= isMissing[vertex];
  });

  const kept = <List extends Uint32Array | Uint8Array>(list: List, perPrimitive = 1): List =>
    list.filter((_, at) => isLeftOut[Math.floor(at / perPrimitive)] === 0) as List;
  const keptCorners = <Values>(attribute: Attribute<Values> | undefined): Attribute<Values> | undefined =>
    attribute?.indices ? { values: attribute.values, indices: kept(attribute.indices, corners) } : attribute;
  const { materialIndices, diagonals, smoothingGroups, parts } = data;
  return {
    ...data,
    indices: kept(data.indices, corners),
    normals: keptCorners(data.normals),
    uvs: keptCorners(data.uvs),
    secondUvs: keptCorners(data.secondUvs),
    tangents: keptCorners(data.tangents),
    colors: keptCorners(data.colors),
    materialIndices: materialIndices && kept(materialIndices),
    diagonals: diagonals && kept(diagonals),
    smoothingGroups: smoothingGroups && kept(smoothingGroups),
    parts: parts && { ...parts, indices: kept(parts.indices) },
    bulges: undefined,
    // The inside shows through the holes.
    solid: false,
  };
}
