// Turns a tile's covered samples into rays from the eye, and has them shaded.
import { firstLanes, laneCount, packLanes } from "../compact";
import {
  bottomOf,
  hasEffect,
  leftOf,
  needsFilm,
  rightOf,
  sampleOffset,
  tileArea,
  tileIndex,
  tileSampleHeight,
  tileSampleWidth,
  topOf,
} from "../frame";
import { add, allX, allY, allZ, choose, laneNumbers, mad, mul, splat, splatAt, toFloats, truncate } from "../lanes";
import {
  Effect,
  FILM_TILE_BYTES,
  Frame,
  Gradient,
  NO_TRIANGLE,
  QUEUE_LENGTH,
  Queue,
  Scratch,
  Shading,
  TILE_HEIGHT,
  TILE_WIDTH,
} from "../layout";
import { tracePaths } from "../paths/path";
import { startThroughputs } from "../physical/pbr";
import { scratch } from "../scratch";
import { shadeQueue } from "./batch";
import { put, putNormalized, queueAt } from "./columns";
import { takeMirrorsSeen } from "./onward";
import { addUnderlay, pixelAt } from "./underlay";

export function filmTile(column: i32, row: i32): usize {
  const film = load<usize>(Frame.film);
  return film ? film + tileIndex(column, row) * FILM_TILE_BYTES : scratch + Scratch.filmTile;
}

/** Which of four samples wait for the mirror pass being drawn. */
function awaitsThisMirror(offset: usize): v128 {
  return i32x4.eq(v128.load(load<usize>(Frame.mirrorKeys) + offset), splatAt(Frame.passKey));
}

/** Before a mirror pass: samples outside the mirror become infinitely near, so that nothing is drawn on them. */
export function maskTile(column: i32, row: i32): void {
  const area = tileArea(column, row);
  for (let y = topOf(area); y < bottomOf(area); y++) {
    for (let x = leftOf(area); x < rightOf(area); x += 4) {
      v128.store(
        load<usize>(Frame.depths) + sampleOffset(x, y),
        v128.andnot(splat(Infinity), awaitsThisMirror(sampleOffset(x, y))),
      );
    }
  }
}

/** Adds the underlay to the samples that wait for this mirror, and leaves them the weight that gets past it. */
export function reflectUnderlay(column: i32, row: i32): void {
  const area = tileArea(column, row);
  const aa = load<i32>(Frame.aa);
  for (let y = topOf(area); y < bottomOf(area); y++) {
    for (let x = leftOf(area); x < rightOf(area); x++) {
      if (load<i32>(load<usize>(Frame.mirrorKeys) + sampleOffset(x, y)) !== load<i32>(Frame.passKey)) continue;
      const weight = load<usize>(Frame.mirrorWeights) + sampleOffset(x, y);
      const sum = filmTile(column, row) + 16 * (((y / aa) % TILE_HEIGHT) * TILE_WIDTH + ((x / aa) % TILE_WIDTH));
      store<f32>(weight, load<f32>(weight) * addUnderlay(pixelAt(x, y), sum, splatAt(weight)));
    }
  }
}

/** Appends the samples of a row that are to be shaded to the first queue, and returns its new length. */
function queueRow(y: i32, left: i32, right: i32, queued: usize): usize {
  const isMirrorPass = load<i32>(Frame.passKey) !== 0;
  const depths = load<usize>(Frame.depths);
  const idBuffer = load<usize>(Frame.ids);
  let end = queueAt(0) + 4 * queued;
  let offset = sampleOffset(left, y);
  let places = i32x4.add(i32x4.splat((y << 16) | left), laneNumbers());
  for (let rest = right - left; rest > 0; rest -= 4, offset += 16, places = i32x4.add(places, i32x4.splat(4))) {
    let wanted = f32x4.gt(v128.load(depths + offset), splat(0));
    let ids = v128.load(idBuffer + offset);
    if (isMirrorPass) {
      ids = choose(wanted, ids, i32x4.splat(NO_TRIANGLE));
      wanted = awaitsThisMirror(offset);
    }
    if (i32x4.all_true(wanted) && rest >= 4) {
      v128.store(end + Queue.place, places);
      v128.store(end + Queue.id, ids);
      end += 16;
    } else if (v128.any_true(wanted)) {
      const lanes = i32x4.bitmask(wanted) & firstLanes(rest);
      v128.store(end + Queue.place, packLanes(places, lanes));
      v128.store(end + Queue.id, packLanes(ids, lanes));
      end += 4 * laneCount(lanes);
    }
  }
  return (end - queueAt(0)) / 4;
}

export function shadeTile(column: i32, row: i32): void {
  const area = tileArea(column, row);
  let queued: usize = 0;
  for (let y = topOf(area); y < bottomOf(area); y++) {
    queued = queueRow(y, leftOf(area), rightOf(area), queued);
    // Another row may not fit.
    if (i32(queued) + tileSampleWidth() > QUEUE_LENGTH || y === bottomOf(area) - 1) {
      castFromEye(queued);
      if (needsFilm() || hasEffect(Effect.occlusion)) aimAtFilm(queued, column, row);
      shadeFromEye(queued);
      queued = 0;
    }
  }
  store<i32>(load<usize>(Frame.tileMirrors) + 4 * tileIndex(column, row), takeMirrorsSeen());
}

/** Unprojection is linear across the picture: one component of a ray, from its first value and its two steps. */
function across(first: v128, perX: v128, perY: v128, x: v128, y: v128): v128 {
  return mad(perY, y, mad(perX, x, first));
}

function castFromEye(count: usize): void {
  const queue = queueAt(0);
  const isPerspective = load<f32>(Frame.orthographicDepth) === 0;
  // Across the picture, a perspective view varies its rays' direction and an orthographic one their origin.
  const varying = isPerspective ? Frame.rayDirection : Frame.rayOrigin;
  const fixed = isPerspective ? Frame.rayOrigin : Frame.rayDirection;
  const fixedX = splatAt(fixed + Gradient.first);
  const fixedY = splatAt(fixed + Gradient.first + 4);
  const fixedZ = splatAt(fixed + Gradient.first + 8);
  const firstX = splatAt(varying + Gradient.first);
  const firstY = splatAt(varying + Gradient.first + 4);
  const firstZ = splatAt(varying + Gradient.first + 8);
  const perX = v128.load(varying + Gradient.perX);
  const perY = v128.load(varying + Gradient.perY);
  const firstRow = splatAt(Frame.firstRow);
  for (let rays = queue; rays < queue + 4 * count; rays += 16) {
    const place = v128.load(rays + Queue.place);
    const column = toFloats(v128.and(place, i32x4.splat(0xffff)));
    const row = toFloats(i32x4.add(i32x4.shr_u(place, 16), firstRow));
    const x = across(firstX, allX(perX), allX(perY), column, row);
    const y = across(firstY, allY(perX), allY(perY), column, row);
    const z = across(firstZ, allZ(perX), allZ(perY), column, row);
    v128.store(rays + Queue.travelled, splat(0));
    if (isPerspective) {
      put(rays + Queue.origin, fixedX, fixedY, fixedZ);
      putNormalized(rays + Queue.direction, x, y, z);
    } else {
      put(rays + Queue.origin, x, y, z);
      putNormalized(rays + Queue.direction, fixedX, fixedY, fixedZ);
    }
  }
}

/** Gives each ray from the eye its pixel on the film, its weight there, and the turns that it has taken so far. */
function aimAtFilm(count: usize, column: i32, row: i32): void {
  const toPixels = splat(1 / f32(load<i32>(Frame.aa)));
  const fromLeft = splat(0.5 - f32(column * tileSampleWidth()));
  const fromTop = splat(0.5 - f32(row * tileSampleHeight()));
  const sums = i32x4.splat(i32(filmTile(column, row)));
  const end = queueAt(0) + 4 * count;
  for (let rays = queueAt(0); rays < end; rays += 16) {
    const place = v128.load(rays, Queue.place);
    const x = toFloats(v128.and(place, i32x4.splat(0xffff)));
    const y = toFloats(i32x4.shr_u(place, 16));
    const pixel = mad(
      f32x4.floor(mul(add(y, fromTop), toPixels)),
      splat(f32(TILE_WIDTH)),
      f32x4.floor(mul(add(x, fromLeft), toPixels)),
    );
    v128.store(rays + Queue.bounces, splatAt(Frame.bounces));
    v128.store(rays + Queue.bends, splat(0));
    v128.store(rays + Queue.pixel, i32x4.add(sums, i32x4.shl(truncate(pixel), 4)));
    v128.store(rays + Queue.weight, mul(toPixels, toPixels));
  }
  if (load<i32>(Frame.passKey) === 0) return;
  for (let ray = queueAt(0); ray < end; ray += 4) {
    const offset = sampleOffset(load<u16>(ray, Queue.place), load<u16>(ray, Queue.place + 2));
    store<f32>(ray, load<f32>(load<usize>(Frame.mirrorWeights) + offset), Queue.weight);
  }
}

function shadeFromEye(count: usize): void {
  const shading = load<i32>(Frame.shading);
  if (shading === Shading.pbr) startThroughputs(queueAt(0), count);
  if (shading === Shading.paths) tracePaths(count);
  else shadeQueue(0, count);
}
