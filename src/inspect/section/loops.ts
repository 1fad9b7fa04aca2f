// Where a plane cuts a closed surface, it leaves closed loops.
import type { Vec2 } from "../../math/vec2.js";
import { nextCorner } from "../../mesh/edges.js";

export interface Loop {
  /** The plane's own x and y of each point in turn. The inside of a body that faces outwards is on their left. */
  readonly points: readonly number[];
  /** For each point, the vertex next to it that is not cut away. */
  readonly vertices: readonly number[];
}

/**
 * `heights` has each vertex's height, and `placeOf` gives its x and y, which few are asked for. What is below `level` is
 * cut away.
 */
export function cutShell(
  corners: Uint32Array,
  heights: Float64Array,
  level: number,
  placeOf: (vertex: number) => Vec2,
): Loop[] {
  const vertexCount = heights.length;
  const isKept = (corner: number): boolean => heights[corners[corner]] > level;
  // A crossing is named by its edge: the vertex that is kept, and the one that is not.
  const onward = new Map<number, number[]>();
  for (const first of crossedFaces(corners, heights, level)) {
    let [from, to] = [0, 0];
    for (let corner = first; corner < first + 3; corner++) {
      const next = nextCorner(corner);
      if (isKept(corner) && !isKept(next)) from = corners[corner] * vertexCount + corners[next];
      if (!isKept(corner) && isKept(next)) to = corners[next] * vertexCount + corners[corner];
    }
    if (!onward.get(from)?.push(to)) onward.set(from, [to]);
  }

  const pointAt = (crossing: number): Vec2 => {
    const [kept, lost] = [Math.floor(crossing / vertexCount), crossing % vertexCount];
    const along = (heights[kept] - level) / (heights[kept] - heights[lost]);
    const [from, to] = [placeOf(kept), placeOf(lost)];
    return [from[0] + (to[0] - from[0]) * along, from[1] + (to[1] - from[1]) * along];
  };
  return loopsIn(onward).map((crossings) => {
    const points = new Array<number>(2 * crossings.length);
    for (const [at, crossing] of crossings.entries()) [points[2 * at], points[2 * at + 1]] = pointAt(crossing);
    return { points, vertices: crossings.map((crossing) => Math.floor(crossing / vertexCount)) };
  });
}

/**
 * The closed loops in some edges, which it uses up. `onward` has the ends of those that leave each point, and the last
 * is taken first. `order` may sort them, given the loop so far.
 */
export function loopsIn<Point>(onward: ReadonlyMap<Point, Point[]>, order?: (ways: Point[], loop: Point[]) => void) {
  const loops: Point[][] = [];
  for (const [start, first] of onward) {
    while (first.length > 0) {
      const loop = [start];
      let next = first.pop();
      for (; next !== undefined && next !== start; next = onward.get(next)?.pop()) {
        loop.push(next);
        order?.(onward.get(next) ?? [], loop);
      }
      if (next === start) loops.push(loop);
    }
  }
  return loops;
}

/** The first corner of each face that has vertices on both sides. */
function crossedFaces(corners: Uint32Array, heights: Float64Array, level: number): number[] {
  const crossed: number[] = [];
  for (let first = 0; first < corners.length; first += 3) {
    const isKept = heights[corners[first]] > level;
    if (isKept !== heights[corners[first + 1]] > level || isKept !== heights[corners[first + 2]] > level)
      crossed.push(first);
  }
  return crossed;
}
