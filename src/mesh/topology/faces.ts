import type { Vec3 } from "../../math/vec3.js";
import { type Edges, findEdges, previousCorner } from "../edges.js";
import type { Triangles } from "../measure.js";
import { hash } from "../weld.js";

/** Triangles in which one may stand for several copies that a file holds. It is wound like the first of them. */
export interface WeightedFaces extends Triangles {
  /** For each face, its copies that are wound this way less those that are wound the other. */
  readonly weights: Int32Array;
  /** What `points` are relative to. */
  readonly origin: Vec3;
  /** How far apart narrowing to float32 may have put two points that were as good as one. */
  readonly rounding: number;
  /** The three vertices of each copy that has been dropped. */
  readonly repeats?: readonly number[];
}

/** Faces of which none is repeated and none has two corners in one place, and their edges. */
export type JoinedFaces = WeightedFaces & Edges;

export function joinFaces(given: WeightedFaces): JoinedFaces {
  const { corners } = given;
  const faces = keepFaces(given, (face) => !isCollapsed(corners, face));
  const edges = findEdges(faces.corners, faces.points.length / 3);
  const distinct = mayRepeat(faces.corners, edges) ? withoutRepeats(faces) : faces;
  // With spreads, Node 20 would make a hidden class for each of thousands of small parts.
  return Object.assign({}, distinct, distinct === faces ? edges : findEdges(distinct.corners, faces.points.length / 3));
}

function isCollapsed(corners: Uint32Array, face: number): boolean {
  const a = corners[3 * face];
  const b = corners[3 * face + 1];
  const c = corners[3 * face + 2];
  return a === b || b === c || c === a;
}

/** The same object if all are kept. */
export function keepFaces(faces: WeightedFaces, isKept: (face: number) => boolean): WeightedFaces {
  const count = faces.weights.length;
  let kept = 0;
  while (kept < count && isKept(kept)) kept++;
  if (kept === count) return faces;
  const [corners, weights] = [faces.corners.slice(), faces.weights.slice()];
  for (let face = kept + 1; face < count; face++) {
    if (!isKept(face)) continue;
    for (let corner = 0; corner < 3; corner++) corners[3 * kept + corner] = corners[3 * face + corner];
    weights[kept++] = weights[face];
  }
  return { ...faces, corners: corners.subarray(0, 3 * kept), weights: weights.subarray(0, kept) };
}

/** A repeated face makes a junction, unless it and its copy are all alone. */
function mayRepeat(corners: Uint32Array, { around, junctions }: Edges): boolean {
  if (junctions.length > 0) return true;
  for (let edge = 0; edge < corners.length; edge += 3) {
    if (around[edge] !== edge && corners[previousCorner(around[edge])] === corners[edge + 2]) return true;
  }
  return false;
}

const NONE = -1;

function withoutRepeats(faces: WeightedFaces): WeightedFaces {
  const { corners } = faces;
  const weights = faces.weights.slice();
  const isRepeat = new Uint8Array(weights.length);
  const table = new Int32Array(2 ** Math.ceil(Math.log2(2 * weights.length))).fill(NONE);
  const mask = table.length - 1;
  for (let face = 0; face < weights.length; face++) {
    const a = corners[3 * face];
    const b = corners[3 * face + 1];
    const c = corners[3 * face + 2];
    let slot = hash(Math.min(a, b, c), Math.max(a, b, c), a + b + c) & mask;
    for (; table[slot] !== NONE && !isRepeat[face]; slot = (slot + 1) & mask) {
      const agreement = compareWinding(corners, table[slot], a, b, c);
      weights[table[slot]] += agreement * weights[face];
      isRepeat[face] = Math.abs(agreement);
    }
    if (!isRepeat[face]) table[slot] = face;
  }
  return isRepeat.includes(1) ? dropRepeats({ ...faces, weights }, (face) => isRepeat[face] === 1) : faces;
}

/** Moves faces to `repeats`. Their weights must have been added to those of the faces that stay. */
export function dropRepeats(faces: WeightedFaces, isRepeat: (face: number) => boolean): WeightedFaces {
  const { corners } = faces;
  const repeats = faces.repeats?.slice() ?? [];
  for (let at = 0; at < corners.length; at += 3) {
    if (isRepeat(at / 3)) repeats.push(corners[at], corners[at + 1], corners[at + 2]);
  }
  return keepFaces({ ...faces, repeats }, (face) => !isRepeat(face));
}

/** 1 if a face has these vertices in this order, -1 if in the reverse order, and 0 if it has others. */
function compareWinding(corners: Uint32Array, face: number, a: number, b: number, c: number): number {
  for (let corner = 0; corner < 3; corner++) {
    if (corners[3 * face + corner] !== a) continue;
    const next = corners[3 * face + ((corner + 1) % 3)];
    const last = corners[3 * face + ((corner + 2) % 3)];
    return next === b && last === c ? 1 : next === c && last === b ? -1 : 0;
  }
  return 0;
}
