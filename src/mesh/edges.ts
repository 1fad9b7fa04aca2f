export const NO_MATE = -1;

/** How triangles join. Each has three half-edges, named by the corner that they start from and ending at `nextCorner`. */
export interface Edges {
  /** For each half-edge, the next of those that join the same two vertices. They form a ring. */
  readonly around: Uint32Array;
  /** The half-edges that are alone: the rims of holes. */
  readonly open: readonly number[];
  /** One half-edge of each edge where three or more triangles meet. */
  readonly junctions: readonly number[];
}

export const nextCorner = (corner: number): number => (corner % 3 === 2 ? corner - 2 : corner + 1);
export const previousCorner = (corner: number): number => (corner % 3 === 0 ? corner + 2 : corner - 1);
export const triangleOf = (corner: number): number => (corner / 3) | 0;

/** The other half-edge, where exactly two triangles meet; else `NO_MATE`. */
export function mateOf(around: Uint32Array, edge: number): number {
  const other = around[edge];
  return other !== edge && around[other] === edge ? other : NO_MATE;
}

/** Every half-edge that joins the same two vertices as this one. */
export function ringOf(around: Uint32Array, edge: number): number[] {
  const ring = [edge];
  for (let other = around[edge]; other !== edge; other = around[other]) ring.push(other);
  return ring;
}

/**
 * Sorts triangles into regions. `joins` says whether a region spreads over a half-edge to its mate, given the triangle that it began at.
 * The triangles of region r are in `members` from `starts[r]` up to `starts[r + 1]`.
 */
export function floodFill(around: Uint32Array, joins: (edge: number, mate: number, seed: number) => boolean) {
  const regionOf = new Int32Array(around.length / 3).fill(-1);
  const [members, starts] = [new Uint32Array(regionOf.length), new Uint32Array(regionOf.length + 1)];
  let count = 0;
  for (let seed = 0, end = 0; seed < regionOf.length; seed++) {
    if (regionOf[seed] >= 0) continue;
    regionOf[seed] = count;
    members[end] = seed;
    for (let at = end++; at < end; at++) {
      for (let edge = 3 * members[at]; edge < 3 * members[at] + 3; edge++) {
        const mate = mateOf(around, edge);
        if (mate === NO_MATE || regionOf[triangleOf(mate)] >= 0 || !joins(edge, mate, seed)) continue;
        regionOf[triangleOf(mate)] = regionOf[seed];
        members[end++] = triangleOf(mate);
      }
    }
    starts[++count] = end;
  }
  return { regionOf, members, starts: starts.subarray(0, count + 1) };
}

/** Takes linear time, however many triangles meet at a vertex. Each triangle must have three different vertices. */
export function findEdges(corners: Uint32Array, vertexCount: number): Edges {
  const { starts, edges, ends } = groupByLowerVertex(corners, vertexCount);
  const around = new Uint32Array(corners.length);
  const open: number[] = [];
  const junctions: number[] = [];
  // Within one vertex's group, by the vertex at the other end.
  const uses = new Uint32Array(vertexCount);
  const firstUse = new Uint32Array(vertexCount);
  for (let vertex = 0; vertex < vertexCount; vertex++) {
    for (let at = starts[vertex]; at < starts[vertex + 1]; at++) {
      const edge = edges[at];
      if (uses[ends[at]]++ === 0) firstUse[ends[at]] = edge;
      const first = firstUse[ends[at]];
      around[edge] = around[first];
      around[first] = edge;
    }
    for (let at = starts[vertex]; at < starts[vertex + 1]; at++) {
      if (uses[ends[at]] === 1) open.push(edges[at]);
      else if (uses[ends[at]] > 2) junctions.push(edges[at]);
      uses[ends[at]] = 0;
    }
  }
  return { around, open, junctions };
}

/** A counting sort. The half-edges of vertex v, and their higher vertices, are from `starts[v]` up to `starts[v + 1]`. */
function groupByLowerVertex(corners: Uint32Array, vertexCount: number) {
  const starts = new Uint32Array(vertexCount + 1);
  const edges = new Uint32Array(corners.length);
  const ends = new Uint32Array(corners.length);
  for (let edge = 0; edge < corners.length; edge++) starts[Math.min(corners[edge], corners[nextCorner(edge)])]++;
  for (let vertex = 0; vertex < vertexCount; vertex++) starts[vertex + 1] += starts[vertex];
  for (let edge = 0; edge < corners.length; edge++) {
    const end = corners[nextCorner(edge)];
    const at = --starts[Math.min(corners[edge], end)];
    edges[at] = edge;
    ends[at] = Math.max(corners[edge], end);
  }
  return { starts, edges, ends };
}
