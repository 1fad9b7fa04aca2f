// From the loops of a cut to the triangles that fill them.
import { createRequire } from "node:module";
import { type Box, boxOfPoints } from "../../math/bounds.js";
import type { Vec2 } from "../../math/vec2.js";
import { Bvh } from "../../mesh/bvh/bvh.js";

type Contour = readonly Vec2[];

/** Positive if it runs counter-clockwise. */
function areaOf(contour: Contour): number {
  return contour.reduce((sum, [x, y], at) => {
    const [nextX, nextY] = contour[(at + 1) % contour.length];
    return sum + (x * nextY - nextX * y) / 2;
  }, 0);
}

const boxOf = (points: Contour): Box => boxOfPoints(Float64Array.from(points.flatMap(([x, y]) => [x, y, 0])));
const reversed = (contour: Contour): Contour => contour.toReversed();

/**
 * Triangles for each solid, as x and y of each corner, counter-clockwise. A solid's holes run the other way from its
 * outlines. Where solids overlap the smaller one is kept, so that a pin shows within a plate, and no two triangles fight
 * over a sample.
 */
export function fillCuts(solids: readonly (readonly Contour[])[]): number[][] {
  const cuts = solids.map((contours) => {
    const widest = contours.map(areaOf).reduce((a, b) => (Math.abs(b) > Math.abs(a) ? b : a));
    // In a mirror image the outlines run clockwise.
    return { size: Math.abs(widest), contours: widest > 0 ? contours : contours.map(reversed) };
  });
  const bvh = Bvh.ofBoxes(solids.map((contours) => boxOf(contours.flat())));
  return cuts.map(({ size, contours }, at) => {
    const taken: (readonly Contour[])[] = [];
    bvh.search(bvh.triangles.points.subarray(6 * at), (other) => {
      if ((cuts[other].size - size || other - at) < 0) taken.push(cuts[other].contours);
    });
    return triangulate([...contours, ...taken.flat().map(reversed)]);
  });
}

let libtess: ReturnType<NodeJS.Require>;

/** Covers all that the contours wind round counter-clockwise. The library is loaded with the first cut. */
export function triangulate(contours: readonly Contour[]): number[] {
  libtess ??= createRequire(import.meta.url)("libtess");
  const { GluTesselator, gluEnum, windingRule } = libtess;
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
