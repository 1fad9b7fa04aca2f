// Tests a packet of neighbouring rays at once, as a beam: a box that moves and grows so as to hold them all. Most rays
// of a frame pass nowhere near anything, and need never be traced one by one.

import { add, allX, allY, allZ, choose, div, greater, lesser, mad, splat, splatAt, sub } from "../lanes";
import { Beam, BvhLink, BvhNode, BvhScratch, BvhTree, Frame, Instance } from "../layout";
import { scaled, transformDirection, transformPoint, transformReach } from "../vector";
import { bvhScratch, isUpright, kindOf, targetOf } from "./links";

/** A box that is under this many times as wide as the beam counts as hit, since the beam would hardly pass between its children. */
const SMALL_BOX: f32 = 2;
/** A few float32 steps. */
const ROUNDING: f32 = 5e-7;

/**
 * True only if nothing at all is in the way. At distance t, from `from` to `to`, the beam's corners are
 * `low + t * lowStep` and `high + t * highStep`.
 */
export function isBeamClear(
  low: v128,
  lowStep: v128,
  high: v128,
  highStep: v128,
  from: f32,
  to: f32,
  ofScenery: bool,
): bool {
  const beam = bvhScratch(BvhScratch.beam);
  storeBeam(beam, low, lowStep, high, highStep, from, to);
  return !touches(load<usize>(Frame.bvh), beam, ofScenery);
}

export function awayFromZero(direction: v128): v128 {
  return choose(f32x4.lt(f32x4.abs(direction), splat(1e-20)), splat(1e-20), direction);
}

function storeBeam(beam: usize, low: v128, lowStep: v128, high: v128, highStep: v128, from: f32, to: f32): void {
  v128.store(beam + Beam.low, low);
  v128.store(beam + Beam.lowStep, lowStep);
  v128.store(beam + Beam.high, high);
  v128.store(beam + Beam.highStep, highStep);
  v128.store(beam + Beam.lowInverse, div(splat(1), awayFromZero(lowStep)));
  v128.store(beam + Beam.highInverse, div(splat(1), awayFromZero(highStep)));
  store<f32>(beam + Beam.from, from);
  store<f32>(beam + Beam.to, to);
}

/** The lanes of a node's children that the beam enters, and above those four bits the ones that are small beside it. */
function enteredChildren(node: usize, beam: usize): i32 {
  let enter = splatAt(beam + Beam.from);
  let leave = splatAt(beam + Beam.to);
  let size = splat(0);
  // Along each axis, the beam's high side must be past a box's least, and its low side short of the greatest.
  for (let axis = 0; axis < 3; axis++) {
    const side = beam + 4 * axis;
    const least = v128.load(node + 16 * axis + BvhNode.min);
    const greatest = v128.load(node + 16 * axis + BvhNode.max);
    const highInverse = load<f32>(side + Beam.highInverse);
    const lowInverse = load<f32>(side + Beam.lowInverse);
    const highPasses = scaled(sub(least, splatAt(side + Beam.high)), highInverse);
    const lowPasses = scaled(sub(greatest, splatAt(side + Beam.low)), lowInverse);
    if (highInverse > 0) enter = greater(enter, highPasses);
    else leave = lesser(leave, highPasses);
    if (lowInverse > 0) leave = lesser(leave, lowPasses);
    else enter = greater(enter, lowPasses);
    size = greater(size, sub(greatest, least));
  }
  const spread = sub(v128.load(beam + Beam.highStep), v128.load(beam + Beam.lowStep));
  const width = mad(
    longestSide(spread),
    enter,
    longestSide(sub(v128.load(beam + Beam.high), v128.load(beam + Beam.low))),
  );
  const isEntered = f32x4.le(enter, mad(f32x4.abs(leave), splat(ROUNDING), leave));
  return i16x8.bitmask(i16x8.narrow_i32x4_s(isEntered, f32x4.lt(size, scaled(width, SMALL_BOX))));
}

function longestSide(size: v128): v128 {
  return greater(allX(size), greater(allY(size), allZ(size)));
}

function touches(node: usize, beam: usize, countsScenery: bool): bool {
  const entered = enteredChildren(node, beam);
  for (let lanes = entered & 15; lanes !== 0; lanes &= lanes - 1) {
    const child = load<usize>(node + 4 * ctz(lanes), BvhNode.children);
    if (child === 0) continue;
    const isInstance = kindOf(child) === BvhLink.instance;
    if (isInstance && !countsScenery && load<bool>(targetOf(child), Instance.scenery)) continue;
    if ((entered >> (4 + ctz(lanes))) & 1) return true;
    if (
      isInstance
        ? touchesMesh(targetOf(child), beam)
        : !isUpright(child) || touches(targetOf(child), beam, countsScenery)
    )
      return true;
  }
  return false;
}

/** Goes on with a beam that holds this one in the instance's own space. */
function touchesMesh(instance: usize, beam: usize): bool {
  const root = load<usize>(load<usize>(instance, Instance.bvh), BvhTree.root);
  if (!isUpright(root)) return true;
  if (load<bool>(instance, Instance.unmoved)) return touches(targetOf(root), beam, true);
  const matrix = instance + Instance.toObject;
  const middle = scaled(add(v128.load(beam + Beam.low), v128.load(beam + Beam.high)), 0.5);
  const step = scaled(add(v128.load(beam + Beam.lowStep), v128.load(beam + Beam.highStep)), 0.5);
  const reach = transformReach(
    matrix,
    padded(sub(v128.load(beam + Beam.high), middle), add(f32x4.abs(middle), splat(1))),
  );
  const spread = transformReach(matrix, padded(sub(v128.load(beam + Beam.highStep), step), f32x4.abs(step)));
  const localMiddle = transformPoint(matrix, middle);
  const localStep = transformDirection(matrix, step);
  const local = bvhScratch(BvhScratch.localBeam);
  storeBeam(
    local,
    sub(localMiddle, reach),
    sub(localStep, spread),
    add(localMiddle, reach),
    add(localStep, spread),
    load<f32>(beam + Beam.from),
    load<f32>(beam + Beam.to),
  );
  return touches(targetOf(root), local, true);
}

function padded(reach: v128, magnitude: v128): v128 {
  return mad(magnitude, splat(ROUNDING), reach);
}
