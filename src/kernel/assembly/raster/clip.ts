// Cuts triangles and lines at the near and far planes, a guard band around the picture, a mirror and the clip planes.
import { cornerOf } from "../frame";
import { allW, allX, allY, allZ, dot, mad, mix, splat, sub } from "../lanes";
import { Frame, Instance, Node, PlaneGroup, POLYGON_BYTES, Scratch, VERTEX_BYTES, VIEW_PLANES } from "../layout";
import { scratch } from "../scratch";
import { transformPoint } from "../vector";
import { fillLargeTriangle } from "./large";
import { toScreen } from "./project";

/** A point's heights above a group of four planes. */
function heights(group: i32, point: v128): v128 {
  const planes = Frame.planeGroups + group * PlaneGroup.size;
  const partial = dot(
    v128.load(planes, PlaneGroup.x),
    v128.load(planes, PlaneGroup.y),
    v128.load(planes, PlaneGroup.depth),
    allX(point),
    allY(point),
    allZ(point),
  );
  return mad(v128.load(planes, PlaneGroup.w), allW(point), partial);
}

/** How far a box of clip space can reach from its centre towards each plane of a group. */
function reaches(group: i32, reach: v128): v128 {
  const planes = Frame.planeGroups + group * PlaneGroup.size;
  const x = f32x4.abs(v128.load(planes, PlaneGroup.x));
  const y = f32x4.abs(v128.load(planes, PlaneGroup.y));
  const depth = f32x4.abs(v128.load(planes, PlaneGroup.depth));
  return mad(
    f32x4.abs(v128.load(planes, PlaneGroup.w)),
    allW(reach),
    dot(x, y, depth, allX(reach), allY(reach), allZ(reach)),
  );
}

function isClearOf(group: i32, center: v128, reach: v128): v128 {
  return f32x4.gt(heights(group, center), reaches(group, reach));
}

export function isBoxUncut(center: v128, reach: v128): bool {
  let isClear = v128.and(isClearOf(0, center, reach), isClearOf(1, center, reach));
  for (let group = 2; group < load<i32>(Frame.planeGroupCount); group++)
    isClear = v128.and(isClear, isClearOf(group, center, reach));
  return i32x4.all_true(isClear);
}

function outcodeIn(group: i32, point: v128): i32 {
  return (i32x4.bitmask(f32x4.ge(heights(group, point), splat(0))) ^ 15) << (4 * group);
}

/** A bit for each plane that the point is behind. */
export function outcodeOf(point: v128): i32 {
  let outcode = outcodeIn(0, point) | outcodeIn(1, point);
  for (let group = 2; group < load<i32>(Frame.planeGroupCount); group++) outcode |= outcodeIn(group, point);
  return outcode;
}

/** For the floor and for guides, which only the view's own planes cut. */
export function withoutCuts(outcode: i32): i32 {
  return outcode & ((1 << VIEW_PLANES) - 1);
}

function heightAbovePlane(plane: i32, point: v128): f32 {
  const spare = scratch + Scratch.lanes;
  v128.store(spare, heights(plane >> 2, point));
  return load<f32>(spare + 4 * (plane & 3));
}

/** Fills the clip vertices and their outcodes. */
export function classifyVertices(node: usize): void {
  const instance = load<usize>(node, Node.instance);
  const vertices = load<usize>(node, Node.vertices);
  const isScenery = load<bool>(instance, Instance.scenery);
  for (let index = 0; index < load<i32>(node, Node.vertexCount); index++) {
    const point = transformPoint(instance + Instance.toClip, v128.load(vertices + VERTEX_BYTES * index));
    const outcode = outcodeOf(point);
    v128.store(scratch + 16 * index, point, Scratch.clipVertices);
    store<i32>(scratch + 4 * index, isScenery ? withoutCuts(outcode) : outcode, Scratch.outcodes);
  }
}

export function clipVertex(index: u32): v128 {
  return v128.load(scratch + 16 * index, Scratch.clipVertices);
}

export function outcodeAt(index: u32): i32 {
  return load<i32>(scratch + 4 * index, Scratch.outcodes);
}

/** Always found from the inner end, so that two triangles cut their shared edge at the very same point. */
function crossing(inner: v128, innerHeight: f32, outer: v128, outerHeight: f32): v128 {
  return mix(inner, outer, splat(innerHeight / (innerHeight - outerHeight)));
}

/** One step of Sutherland and Hodgman's algorithm. Returns how many corners are left. */
function cutPolygon(from: usize, count: i32, plane: i32, to: usize): i32 {
  let kept = 0;
  let previous = v128.load(from + 16 * (count - 1));
  let previousHeight = heightAbovePlane(plane, previous);
  for (let index = 0; index < count && kept < POLYGON_BYTES / 16 - 1; index++) {
    const point = v128.load(from + 16 * index);
    const height = heightAbovePlane(plane, point);
    if (previousHeight >= 0 && height < 0)
      v128.store(to + 16 * kept++, crossing(previous, previousHeight, point, height));
    if (previousHeight < 0 && height >= 0)
      v128.store(to + 16 * kept++, crossing(point, height, previous, previousHeight));
    if (height >= 0) v128.store(to + 16 * kept++, point);
    previous = point;
    previousHeight = height;
  }
  return kept;
}

export function fillClippedTriangle(triangle: u32, planes: i32, id: i32, culledSign: i32, area: v128): void {
  let polygon = scratch + Scratch.polygons;
  let other = polygon + POLYGON_BYTES;
  let count = 3;
  for (let corner = 0; corner < 3; corner++) v128.store(polygon + 16 * corner, clipVertex(cornerOf(triangle, corner)));
  for (let plane = 0; planes >> plane !== 0 && count >= 3; plane++) {
    if ((planes & (1 << plane)) === 0) continue;
    count = cutPolygon(polygon, count, plane, other);
    const cut = other;
    other = polygon;
    polygon = cut;
  }
  for (let corner = 2; corner < count; corner++) {
    const first = toScreen(v128.load(polygon));
    const second = toScreen(v128.load(polygon + 16 * (corner - 1)));
    fillLargeTriangle(first, second, toScreen(v128.load(polygon + 16 * corner)), id, culledSign, area);
  }
}

/** The part of a line in front of the given planes, as fractions of its length in lanes 0 and 1. It may be empty. */
export function clipLine(from: v128, to: v128, planes: i32): v128 {
  let start: f32 = 0;
  let end: f32 = 1;
  for (let plane = 0; planes >> plane !== 0; plane++) {
    if ((planes & (1 << plane)) === 0) continue;
    const height = heightAbovePlane(plane, from);
    const fall = heightAbovePlane(plane, sub(from, to));
    if (height < 0) start = max(start, height / fall);
    else end = min(end, height / fall);
  }
  return f32x4(start, end, 0, 0);
}
