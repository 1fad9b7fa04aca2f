// The depth buffer holds the nearest triangle, even where that is clear glass or a hole in a cut-out.
import {
  bottomOf,
  distanceAt,
  flagsOf,
  leftOf,
  nodeOf,
  rightOf,
  sampleOffset,
  tileArea,
  topOf,
  triangleOf,
  vertexOf,
} from "../frame";
import { mad, splat, sub } from "../lanes";
import { Frame, Instance, Material, MaterialFlag, NO_TRIANGLE, Node } from "../layout";
import { unproject } from "../rays/primary";
import { firstHit, hitDistance } from "../rays/trace";
import { opacityAt } from "../shade/opacity";
import { dot3, transformPoint } from "../vector";

const MOST_LAYERS = 16;
/** In scene radii: far enough past a surface that a ray does not meet it again. */
const PAST: f32 = 1e-5;
/** Anything more opaque than this is seen, and has an outline. */
const FAINTEST: f32 = 0.05;

function hasFlagsAt(id: i32, flags: i32): bool {
  return (flagsOf(load<usize>(nodeOf(id), Node.material)) & flags) !== 0;
}

/** The fraction of light that a surface lets through by refraction. */
function transmissionAt(id: i32): f32 {
  if (!hasFlagsAt(id, MaterialFlag.transmissive)) return 0;
  const material = load<usize>(nodeOf(id), Node.material);
  return load<f32>(material, Material.transmission) * (1 - load<f32>(material, Material.metallic));
}

function opacityAtPoint(id: i32, point: v128): f32 {
  const node = nodeOf(id);
  const triangle = triangleOf(node, id);
  const corner = v128.load(vertexOf(node, triangle, 0));
  // A vertex's fourth lane is its packed normal, which as a float could be slow to compute with.
  const xyz = i32x4(-1, -1, -1, 0);
  const a = v128.and(corner, xyz);
  const toB = sub(v128.and(v128.load(vertexOf(node, triangle, 1)), xyz), a);
  const toC = sub(v128.and(v128.load(vertexOf(node, triangle, 2)), xyz), a);
  const offset = sub(transformPoint(load<usize>(node, Node.instance) + Instance.toObject, point), a);
  const bb = dot3(toB, toB);
  const bc = dot3(toB, toC);
  const cc = dot3(toC, toC);
  const scale: f32 = 1 / max<f32>(1e-36, bb * cc - bc * bc);
  const weightB = min<f32>(1, max<f32>(0, (cc * dot3(offset, toB) - bc * dot3(offset, toC)) * scale));
  const weightC = min<f32>(1 - weightB, max<f32>(0, (bb * dot3(offset, toC) - bc * dot3(offset, toB)) * scale));
  return opacityAt(id, weightB, weightC);
}

/** The depth at a sample of the first surface that is at least this opaque, or 0. With `passesGlass`, transmission counts too. */
export function solidDepth(x: i32, y: i32, leastOpacity: f32, passesGlass: bool): f32 {
  const depth = load<f32>(load<usize>(Frame.depths) + sampleOffset(x, y));
  if (depth === 0) return 0;
  const id = load<i32>(load<usize>(Frame.ids) + sampleOffset(x, y));
  const mayBeClear = hasFlagsAt(id, MaterialFlag.seeThrough | (passesGlass ? MaterialFlag.transmissive : 0));
  return mayBeClear ? depthBehind(x, y, id, depth, leastOpacity, passesGlass) : depth;
}

function depthBehind(x: i32, y: i32, id: i32, depth: f32, leastOpacity: f32, passesGlass: bool): f32 {
  const origin = unproject(Frame.rayOrigin, x, y);
  const direction = unproject(Frame.rayDirection, x, y);
  let distance = distanceAt(depth);
  for (let layer = 0; layer < MOST_LAYERS; layer++) {
    const stopped: f32 = passesGlass ? 1 - transmissionAt(id) : 1;
    if (stopped * opacityAtPoint(id, mad(direction, splat(distance), origin)) >= leastOpacity) break;
    const gap = PAST * (1 + abs(distance));
    id = firstHit(origin, direction, distance + gap, load<f32>(Frame.far), 2 * gap);
    // Looking back finds what the surface rests on, but to a ray glass that refracts is solid too.
    const isBack = id !== NO_TRIANGLE && hitDistance() < distance + gap && hasFlagsAt(id, MaterialFlag.transmissive);
    if (isBack && passesGlass) id = firstHit(origin, direction, distance + gap, load<f32>(Frame.far), 0);
    if (id === NO_TRIANGLE) return 0;
    distance = hitDistance();
    depth = distanceAt(distance);
  }
  return depth;
}

/** Gives the samples in the holes of cut-outs the depth of what shows through them. */
export function openHoles(column: i32, row: i32): void {
  const area = tileArea(column, row);
  for (let y = topOf(area); y < bottomOf(area); y++) {
    for (let x = leftOf(area); x < rightOf(area); x++) {
      store<f32>(load<usize>(Frame.depths) + sampleOffset(x, y), solidDepth(x, y, FAINTEST, false));
    }
  }
}
