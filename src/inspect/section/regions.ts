// From the loops of a cut to the triangles that fill them.
import { createRequire } from "node:module";
import type { Box } from "../../math/bounds.js";
import type { Vec2 } from "../../math/vec2.js";
import * as vec2 from "../../math/vec2.js";
import { Bvh } from "../../mesh/bvh/bvh.js";

type Contour = readonly Vec2[];
/** The x and y of each point in turn, which takes a quarter of the memory. */
export type FlatContour = readonly number[];

function contourOf(flat: FlatContour): Contour {
  const contour: Vec2[] = [];
  for (let at = 0; at < flat.length; at += 2) contour.push([flat[at], flat[at + 1]]);
  return contour;
}

/** Positive if it runs counter-clockwise. */
function areaOf(contour: Contour): number {
  return contour.reduce((sum, point, at) => {
    const next = contour[(at + 1) % contour.length];
    return sum + (point[0] * next[1] - next[0] * point[1]) / 2;
  }, 0);
}

function boxOf(contours: readonly FlatContour[]): Box {
  const [min, max]: [number, number, number][] = [
    [Infinity, Infinity, 0],
    [-Infinity, -Infinity, 0],
  ];
  for (const contour of contours) {
    for (let at = 0; at < contour.length; at++) {
      min[at % 2] = Math.min(min[at % 2], contour[at]);
      max[at % 2] = Math.max(max[at % 2], contour[at]);
    }
  }
  return { min, max };
}

const reversed = (contour: Contour): Contour => contour.toReversed();

/**
 * Triangles for each solid, as x and y of each corner, counter-clockwise. A solid's holes run the other way from its
 * outlines. Where solids overlap the smaller one is kept, so that a pin shows within a plate, and no two triangles fight
 * over a sample.
 */
export function* fillCuts(solids: readonly (readonly FlatContour[])[]): Generator<number[]> {
  const areas = solids.map((contours) =>
    contours.map((flat) => areaOf(contourOf(flat))).reduce((a, b) => (Math.abs(b) > Math.abs(a) ? b : a)),
  );
  // In a mirror image the outlines run clockwise.
  const contoursOf = (solid: number): Contour[] =>
    solids[solid].map((flat) => (areas[solid] > 0 ? contourOf(flat) : reversed(contourOf(flat))));
  const bvh = Bvh.ofBoxes(solids, boxOf);
  for (let at = 0; at < solids.length; at++) {
    const [contours, size] = [contoursOf(at), Math.abs(areas[at])];
    const smaller = bvh.neighborsOf(at).filter((other) => (Math.abs(areas[other]) - size || other - at) < 0);
    const taken = smaller.flatMap(contoursOf);
    const isPlain = contours.length === 1 && taken.length === 0;
    yield (isPlain && fillConvex(contours[0], size)) || triangulate([...contours, ...taken.map(reversed)]);
  }
}

/** In radians, and as a fraction of the area. With less, a contour runs straight on, as where it crosses a face's diagonal. */
const STRAIGHT = 1e-9;
const MOST_CORNERS = 32;

function isConvex(contour: Contour): boolean {
  let turned = 0;
  for (let at = 0; at < contour.length; at++) {
    const into = vec2.subtract(contour[at], contour[(at || contour.length) - 1]);
    const onward = vec2.subtract(contour[(at + 1) % contour.length], contour[at]);
    const turn = Math.atan2(into[0] * onward[1] - into[1] * onward[0], vec2.dot(into, onward));
    if (turn < -STRAIGHT) return false;
    turned += turn;
  }
  // A star goes round twice, and a point that is repeated hides a turn.
  return Math.abs(turned - 2 * Math.PI) < STRAIGHT;
}

/**
 * Clips the ears of a small convex contour, as most cuts of small parts are, far sooner than libtess could. Undefined for
 * any other. Points on a straight side are kept, or the cap would not meet the walls and their insides would show through.
 */
function fillConvex(contour: Contour, area: number): number[] | undefined {
  if (contour.length > MOST_CORNERS || !isConvex(contour)) return undefined;
  const [left, corners] = [contour.slice(), [] as number[]];
  for (let at = 0, tries = 0, rest = area; left.length >= 3; at = (at + 1) % left.length) {
    if (tries++ > left.length) return undefined;
    const ear = [left[(at || left.length) - 1], left[at], left[(at + 1) % left.length]];
    const size = areaOf(ear.map((point) => vec2.subtract(point, left[at])));
    if (size < STRAIGHT * area || (left.length > 3 && rest - size < MOST_CORNERS * STRAIGHT * area)) continue;
    for (const point of ear) corners.push(point[0], point[1]);
    left.splice(at, 1);
    [tries, rest] = [0, rest - size];
  }
  return corners;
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
