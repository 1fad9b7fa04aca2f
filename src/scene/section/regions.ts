// From the loops of a cut to the flat regions that they bound, and those to triangles.
import { createRequire } from "node:module";
import type { Vec2 } from "../../math/vec2.js";

export interface Ring {
  readonly points: readonly Vec2[];
  /** Rings of one shell have the same. */
  readonly shell: unknown;
}

/** An outline and the holes in it. */
export interface Region<Item extends Ring> {
  readonly outline: Measured<Item>;
  readonly holes: Measured<Item>[];
}

interface Measured<Item extends Ring = Ring> {
  readonly ring: Item;
  /** Positive if it runs counter-clockwise. */
  readonly area: number;
  readonly min: Vec2;
  readonly max: Vec2;
}

function measure<Item extends Ring>(ring: Item): Measured<Item> {
  const { points } = ring;
  let [area, left, bottom, right, top] = [0, Infinity, Infinity, -Infinity, -Infinity];
  points.forEach(([x, y], index) => {
    const [nextX, nextY] = points[(index + 1) % points.length];
    area += (x * nextY - nextX * y) / 2;
    [left, bottom, right, top] = [Math.min(left, x), Math.min(bottom, y), Math.max(right, x), Math.max(top, y)];
  });
  return { ring, area, min: [left, bottom], max: [right, top] };
}

const boxesMeet = (a: Measured, b: Measured): boolean =>
  a.min[0] < b.max[0] && b.min[0] < a.max[0] && a.min[1] < b.max[1] && b.min[1] < a.max[1];

function encloses(outer: Measured, inner: Measured): boolean {
  if ([0, 1].some((axis) => inner.min[axis] < outer.min[axis] || inner.max[axis] > outer.max[axis])) return false;
  const { points } = outer.ring;
  const [x, y] = inner.ring.points[0];
  let isInside = false;
  points.forEach(([fromX, fromY], index) => {
    const [toX, toY] = points[(index + 1) % points.length];
    if (fromY > y !== toY > y && x < fromX + ((toX - fromX) * (y - fromY)) / (toY - fromY)) isInside = !isInside;
  });
  return isInside;
}

/**
 * A ring is a hole where it lies within a region that runs the other way round, so a body that is inside out is still
 * solid. Where bodies overlap, a bore belongs to its own shell's region.
 */
export function regionsOf<Item extends Ring>(rings: readonly Item[]): Region<Item>[] {
  // By the way that they run, counter-clockwise first.
  const regions: Region<Item>[][] = [[], []];
  const measured = rings.map(measure).filter(({ area }) => area !== 0);
  for (const inner of measured.sort((a, b) => Math.abs(b.area) - Math.abs(a.area))) {
    const around = regions[inner.area > 0 ? 1 : 0].filter(
      ({ outline, holes }) => encloses(outline, inner) && !holes.some((hole) => encloses(hole, inner)),
    );
    const owner = around.findLast(({ outline }) => outline.ring.shell === inner.ring.shell) ?? around.at(-1);
    if (owner) owner.holes.push(inner);
    else regions[inner.area > 0 ? 0 : 1].push({ outline: inner, holes: [] });
  }
  return regions.flat();
}

/**
 * Triangles for each region, as x and y of each corner, counter-clockwise. Where regions overlap the smaller one is
 * kept, so that a pin shows within a plate, and no two triangles fight over a sample.
 */
export function fillRegions(regions: readonly Region<Ring>[]): number[][] {
  const order = [...regions.keys()].sort(
    (a, b) => Math.abs(regions[a].outline.area) - Math.abs(regions[b].outline.area),
  );
  const filled: number[][] = [];
  order.forEach((index, rank) => {
    const region = regions[index];
    const contours = contoursOf(region, 1);
    for (let smaller = 0; smaller < rank; smaller++) {
      const other = regions[order[smaller]];
      if (boxesMeet(other.outline, region.outline)) contours.push(...contoursOf(other, -1));
    }
    filled[index] = triangulate(contours);
  });
  return filled;
}

/** Wound so as to go round the region's inside `winding` times. */
function contoursOf({ outline, holes }: Region<Ring>, winding: number): (readonly Vec2[])[] {
  return [outline, ...holes].map(({ ring: { points } }) => (outline.area * winding > 0 ? points : points.toReversed()));
}

/** Covers all that the contours wind round counter-clockwise. The library is loaded with the first cut. */
export function triangulate(contours: readonly (readonly Vec2[])[]): number[] {
  const { GluTesselator, gluEnum, windingRule } = createRequire(import.meta.url)("libtess");
  const corners: number[] = [];
  const tessellator = new GluTesselator();
  tessellator.gluTessCallback(gluEnum.GLU_TESS_VERTEX, (point: Vec2) => corners.push(point[0], point[1]));
  tessellator.gluTessCallback(gluEnum.GLU_TESS_COMBINE, ([x, y]: Vec2) => [x, y]);
  tessellator.gluTessProperty(gluEnum.GLU_TESS_WINDING_RULE, windingRule.GLU_TESS_WINDING_POSITIVE);
  tessellator.gluTessNormal(0, 0, 1);
  tessellator.gluTessBeginPolygon();
  for (const contour of contours) {
    tessellator.gluTessBeginContour();
    for (const point of contour) tessellator.gluTessVertex([...point, 0], point);
    tessellator.gluTessEndContour();
  }
  tessellator.gluTessEndPolygon();
  return corners;
}
