// Where a plane cuts a closed surface, it leaves closed loops.
import type { Vec2 } from "../../math/vec2.js";
import { nextCorner } from "../../mesh/edges.js";

export interface Loop {
  /** In the plane's own x and y. The inside of a body that faces outwards is on their left. */
  readonly points: readonly Vec2[];
  /** For each point, the vertex next to it that is not cut away. */
  readonly vertices: readonly number[];
}

/** `points` has each vertex's x and y, and its height above the plane. What is below is cut away. */
export function cutShell(corners: Uint32Array, points: Float64Array): Loop[] {
  const vertexCount = points.length / 3;
  const isKept = (corner: number): boolean => points[3 * corners[corner] + 2] > 0;
  // A crossing is named by its edge: the vertex that is kept, and the one that is not.
  const onward = new Map<number, number[]>();
  for (let first = 0; first < corners.length; first += 3) {
    if (isKept(first) === isKept(first + 1) && isKept(first) === isKept(first + 2)) continue;
    let [from, to] = [0, 0];
    for (let corner = first; corner < first + 3; corner++) {
      const next = nextCorner(corner);
      if (isKept(corner) && !isKept(next)) from = corners[corner] * vertexCount + corners[next];
      if (!isKept(corner) && isKept(next)) to = corners[next] * vertexCount + corners[corner];
    }
    onward.set(from, [...(onward.get(from) ?? []), to]);
  }

  const pointAt = (crossing: number): Vec2 => {
    const [kept, lost] = [3 * Math.floor(crossing / vertexCount), 3 * (crossing % vertexCount)];
    const along = points[kept + 2] / (points[kept + 2] - points[lost + 2]);
    const between = (axis: number): number => points[kept + axis] + (points[lost + axis] - points[kept + axis]) * along;
    return [between(0), between(1)];
  };
  const loops: Loop[] = [];
  for (const [start, ways] of onward) {
    while (ways.length > 0) {
      const crossings = [start];
      let next = ways.pop();
      for (; next !== undefined && next !== start; next = onward.get(next)?.pop()) crossings.push(next);
      if (next !== start) continue;
      const vertices = crossings.map((crossing) => Math.floor(crossing / vertexCount));
      loops.push({ points: crossings.map(pointAt), vertices });
    }
  }
  return loops;
}
