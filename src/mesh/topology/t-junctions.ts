// A T-junction is a vertex that lies on another face's edge. The surface is closed there, though its edges do not pair up.
import { concatenate } from "../compact.js";
import { nextCorner, triangleOf } from "../edges.js";
import { distanceBetween, dotOfSteps } from "../measure.js";
import { type JoinedFaces, keepFaces, type WeightedFaces } from "./faces.js";
import { slackAt } from "./seams.js";

/** Each open edge at a vertex is compared with this many others at most, so that time stays linear. */
const MOST_COMPARED = 64;
const NONE = -1;

/** Splits each open edge at the vertices that lie on it. */
export function closeTJunctions(faces: JoinedFaces): WeightedFaces {
  const splits = findSplits(faces);
  return splits.size === 0 ? faces : splitFaces(faces, splits);
}

/**
 * Works like a zip. Where two open stretches leave a vertex in the same direction, the shorter covers the start of the
 * longer, and what is left of the longer goes on from the shorter's far end. Returns the vertices on each half-edge.
 */
function findSplits(faces: JoinedFaces): Map<number, number[]> {
  const { points, corners, open } = faces;
  const stretches = new Stretches(points.length / 3);
  for (const edge of open) stretches.add(corners[edge], corners[nextCorner(edge)], edge);
  const splits = new Map<number, number[]>();
  const waiting = stretches.vertices();

  const zip = (vertex: number, one: number, other: number): boolean => {
    const [oneEnd, otherEnd] = [stretches.farEnd(one), stretches.farEnd(other)];
    if (oneEnd === otherEnd) return true;
    const isShorter = distanceBetween(points, vertex, oneEnd) < distanceBetween(points, vertex, otherEnd);
    const [near, far] = isShorter ? [oneEnd, otherEnd] : [otherEnd, oneEnd];
    const edge = stretches.edgeOf(isShorter ? other : one);
    const isAhead = dotOfSteps(points, vertex, near, near, far) > 0;
    if (!isAhead || !liesOn(faces, edge, near)) return false;
    if (!splits.get(edge)?.push(near)) splits.set(edge, [near]);
    stretches.add(near, far, edge);
    waiting.push(near);
    return true;
  };

  for (let vertex = waiting.pop(); vertex !== undefined; vertex = waiting.pop()) {
    const ends = stretches.endsAt(vertex);
    for (let one = 0; one < ends.length; one++) {
      for (let other = one + 1; other < Math.min(ends.length, one + MOST_COMPARED); other++) {
        if (stretches.isClosed(ends[one]) || stretches.isClosed(ends[other])) continue;
        if (!zip(vertex, ends[one], ends[other])) continue;
        stretches.close(ends[one]);
        stretches.close(ends[other]);
      }
    }
  }
  return splits;
}

/** Open edges and what is left of them. Stretch n has the ends 2n and 2n + 1, and each vertex has a list of its ends. */
class Stretches {
  readonly #vertices: number[] = [];
  readonly #next: number[] = [];
  /** The half-edge that each lies on; `NONE` once it is closed. */
  readonly #edges: number[] = [];
  readonly #first: Int32Array;

  constructor(vertexCount: number) {
    this.#first = new Int32Array(vertexCount).fill(NONE);
  }

  add(from: number, to: number, edge: number): void {
    this.#edges.push(edge);
    this.#link(from);
    this.#link(to);
  }

  vertices(): number[] {
    const vertices: number[] = [];
    for (let vertex = 0; vertex < this.#first.length; vertex++) if (this.#first[vertex] !== NONE) vertices.push(vertex);
    return vertices;
  }

  /** Forgets the closed ones on the way. */
  endsAt(vertex: number): number[] {
    const ends: number[] = [];
    for (let end = this.#first[vertex]; end !== NONE; end = this.#next[end]) if (!this.isClosed(end)) ends.push(end);
    this.#first[vertex] = ends[0] ?? NONE;
    for (let at = 0; at < ends.length; at++) this.#next[ends[at]] = at + 1 < ends.length ? ends[at + 1] : NONE;
    return ends;
  }

  farEnd(end: number): number {
    return this.#vertices[end ^ 1];
  }

  edgeOf(end: number): number {
    return this.#edges[end >> 1];
  }

  isClosed(end: number): boolean {
    return this.#edges[end >> 1] === NONE;
  }

  close(end: number): void {
    this.#edges[end >> 1] = NONE;
  }

  #link(vertex: number): void {
    this.#next.push(this.#first[vertex]);
    this.#first[vertex] = this.#vertices.push(vertex) - 1;
  }
}

function liesOn(faces: WeightedFaces, edge: number, vertex: number): boolean {
  const { points, corners } = faces;
  const [from, to] = [corners[edge], corners[nextCorner(edge)]];
  const length = distanceBetween(points, from, to);
  const along = dotOfSteps(points, from, vertex, from, to);
  const offSquared = distanceBetween(points, from, vertex) ** 2 - (along / length) ** 2;
  return offSquared <= slackAt(faces, vertex, length) ** 2;
}

/** Each face with a split edge becomes a fan about a new vertex in its middle, so that no new edge meets an old one. */
function splitFaces(faces: WeightedFaces, splits: Map<number, number[]>): WeightedFaces {
  const { points, corners, sources } = faces;
  const split = new Set([...splits.keys()].map(triangleOf));
  const added = { points: [] as number[], corners: [] as number[], weights: [] as number[] };
  for (const face of split) {
    const edges = [3 * face, 3 * face + 1, 3 * face + 2];
    const outline = edges.flatMap((edge) => {
      const along = (vertex: number): number => distanceBetween(points, corners[edge], vertex);
      return [corners[edge]].concat(splits.get(edge)?.sort((a, b) => along(a) - along(b)) ?? []);
    });
    const middle = (points.length + added.points.length) / 3;
    for (let axis = 0; axis < 3; axis++) {
      added.points.push(edges.reduce((sum, edge) => sum + points[3 * corners[edge] + axis], 0) / 3);
    }
    outline.forEach((vertex, at) => {
      added.corners.push(middle, vertex, outline[(at + 1) % outline.length]);
      added.weights.push(faces.weights[face]);
    });
  }
  const kept = keepFaces(faces, (face) => !split.has(face));
  const middles = Array.from(split, (face) => sources?.[corners[3 * face]] ?? 0);
  return {
    ...kept,
    points: concatenate(points, added.points),
    corners: concatenate(kept.corners, added.corners),
    weights: concatenate(kept.weights, added.weights),
    sources: sources && concatenate(sources, middles),
  };
}
