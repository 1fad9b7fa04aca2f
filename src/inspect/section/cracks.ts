// Exporters mesh each face of a solid by itself, which can leave hairline cracks along curves. It is a solid all the same.
import type { Vec3 } from "../../math/vec3.js";
import * as vec3 from "../../math/vec3.js";
import { concatenate } from "../../mesh/compact.js";
import { nextCorner } from "../../mesh/edges.js";
import type { JoinedFaces, WeightedFaces } from "../../mesh/topology/faces.js";
import { loopsIn } from "./loops.js";

/** Filling a loop takes time by the square of its corners, and no crack has this many. */
const MOST_CORNERS = 400;

/** The faces and further ones that fill each hole which is on average narrower than `width`; or the same, if none is. */
export function withCracksFilled(faces: JoinedFaces, width: number): WeightedFaces {
  const pointAt = (vertex: number): Vec3 => vec3.at(faces.points, vertex);
  const fill = rimLoops(faces, pointAt).flatMap((loop) =>
    loop.length > MOST_CORNERS ? [] : fillOf(loop, pointAt, width),
  );
  if (fill.length === 0) return faces;
  const weights = concatenate(faces.weights, Array(fill.length / 3).fill(1));
  return { ...faces, corners: concatenate(faces.corners, fill), weights };
}

/** Where cracks meet at a vertex, the sharpest turn keeps to the same one. */
function rimLoops({ open, corners }: JoinedFaces, pointAt: (vertex: number) => Vec3): number[][] {
  const onward = new Map<number, number[]>();
  for (const edge of open) onward.set(corners[edge], [...(onward.get(corners[edge]) ?? []), corners[nextCorner(edge)]]);
  return loopsIn(onward, (ways, loop) => {
    const [before, here] = loop.slice(-2).map(pointAt);
    const turn = (way: number): number => vec3.cosine(vec3.subtract(before, here), vec3.subtract(pointAt(way), here));
    ways.sort((a, b) => turn(a) - turn(b));
  });
}

/** Zips a loop shut from its tips, by cutting off the corner whose neighbours are closest. Nothing, if it is too wide. */
function fillOf(loop: number[], pointAt: (vertex: number) => Vec3, width: number): number[] {
  const points = loop.map(pointAt);
  const around = <Item>(items: Item[], at: number): Item => items[(at + items.length) % items.length];
  let areaLeft = (width / 2) * points.reduce((sum, point, at) => sum + vec3.distance(point, around(points, at + 1)), 0);
  const areaAt = (at: number): number => {
    const [before, after] = [-1, 1].map((step) => vec3.subtract(around(points, at + step), points[at]));
    return vec3.length(vec3.cross(before, after)) / 2;
  };
  const gapAt = (at: number): number => vec3.distance(around(points, at - 1), around(points, at + 1));
  const costAt = (at: number): number => areaAt(at) + width * gapAt(at);
  const costs = points.map((_, at) => costAt(at));
  const fill: number[] = [];
  while (loop.length >= 3) {
    const tip = costs.indexOf(Math.min(...costs));
    areaLeft -= areaAt(tip);
    if (areaLeft < 0) return [];
    fill.push(around(loop, tip + 1), loop[tip], around(loop, tip - 1));
    for (const items of [loop, points, costs]) items.splice(tip, 1);
    for (const at of [(tip + loop.length - 1) % loop.length, tip % loop.length]) costs[at] = costAt(at);
  }
  return fill;
}
