// From a cluster's vertices to the screen.
import { add, allW, allX, allY, allZ, div, dot, firsts, fourths, mul, seconds, splat, splatAt, thirds } from "../lanes";
import { Frame, Instance, Node, Scratch, SUBPIXEL_BITS, SUBPIXELS, VERTEX_BYTES } from "../layout";
import { scratch } from "../scratch";

/** Adding this to a float below 2^22 rounds it to a whole number, which is then found in its low bits. */
const ROUNDER: f32 = 12582912;

function snap(position: v128, middle: v128): v128 {
  return i32x4.add(add(position, splat(ROUNDER)), i32x4.sub(middle, splat(ROUNDER)));
}

/** The first sample whose centre is at or after a snapped position. */
export function firstSample(position: v128): v128 {
  return i32x4.shr_s(i32x4.add(position, i32x4.splat(SUBPIXELS - 1)), SUBPIXEL_BITS);
}

/** One point of clip space as a screen vertex. It rounds just as `projectVertices` does, or edges would crack. */
export function toScreen(point: v128): v128 {
  const divided = mul(point, div(splat(1), allW(point)));
  return v128.bitselect(snap(divided, v128.load(Frame.middle)), divided, i32x4(-1, -1, 0, 0));
}

/**
 * Fills the screen vertices and cells, four vertices at a time. It takes two loops, since the processor overlaps the
 * rounds of a loop only if they are short.
 */
export function projectVertices(node: usize): void {
  const end = scratch + Scratch.screenVertices + 16 * load<i32>(node, Node.vertexCount);
  transformVertices(node, end);
  snapVertices(end);
}

/** Leaves X, Y, 1/W and the depth, each of four vertices, in the room of those four screen vertices. */
function transformVertices(node: usize, end: usize): void {
  const matrix = load<usize>(node, Node.instance) + Instance.toClip;
  const perX = v128.load(matrix);
  const perY = v128.load(matrix, 16);
  const perZ = v128.load(matrix, 32);
  // Loaded rather than derived, since V8 would derive them again in each round of the loop.
  const offsetX = splatAt(matrix + 48);
  const offsetY = splatAt(matrix + 52);
  const offsetDepth = splatAt(matrix + 56);
  const offsetW = splatAt(matrix + 60);
  const isOrthographic = load<f32>(Frame.orthographicDepth) > 0;
  let vertex = load<usize>(node, Node.vertices);
  let screen = scratch + Scratch.screenVertices;
  do {
    const d = v128.load(vertex, 48);
    const c = v128.load(vertex, 32);
    const b = v128.load(vertex, 16);
    const a = v128.load(vertex);
    const x = firsts(a, b, c, d);
    const y = seconds(a, b, c, d);
    const z = thirds(a, b, c, d);
    v128.store(screen, div(splat(1), add(dot(allW(perX), allW(perY), allW(perZ), x, y, z), offsetW)), 32);
    v128.store(screen, add(dot(allY(perX), allY(perY), allY(perZ), x, y, z), offsetY), 16);
    v128.store(screen, add(dot(allX(perX), allX(perY), allX(perZ), x, y, z), offsetX));
    if (isOrthographic) v128.store(screen, add(dot(allZ(perX), allZ(perY), allZ(perZ), x, y, z), offsetDepth), 48);
    vertex += 4 * VERTEX_BYTES;
    screen += 64;
  } while (screen < end);
}

function snapVertices(end: usize): void {
  const isOrthographic = load<f32>(Frame.orthographicDepth) > 0;
  const middleX = splatAt(Frame.middle);
  const middleY = splatAt(Frame.middle + 4);
  let screen = scratch + Scratch.screenVertices;
  let cell = scratch + Scratch.cells;
  do {
    const shrink = v128.load(screen, 32);
    const screenY = snap(mul(v128.load(screen, 16), shrink), middleY);
    const screenX = snap(mul(v128.load(screen), shrink), middleX);
    const depth = isOrthographic ? mul(v128.load(screen, 48), shrink) : shrink;
    v128.store(screen, fourths(screenX, screenY, depth, depth), 48);
    v128.store(screen, thirds(screenX, screenY, depth, depth), 32);
    v128.store(screen, seconds(screenX, screenY, depth, depth), 16);
    v128.store(screen, firsts(screenX, screenY, depth, depth));
    // A row's low four bits are already in the high half of the byte.
    const rows = i32x4.add(screenY, i32x4.splat(SUBPIXELS - 1));
    const cells = v128.and(v128.bitselect(firstSample(screenX), rows, i32x4.splat(15)), i32x4.splat(255));
    const halves = i16x8.narrow_i32x4_u(cells, cells);
    v128.store32_lane(cell, i8x16.narrow_i16x8_u(halves, halves), 0);
    screen += 64;
    cell += 4;
  } while (screen < end);
}

export function screenVertex(index: u32): v128 {
  return v128.load(scratch + 16 * index, Scratch.screenVertices);
}
