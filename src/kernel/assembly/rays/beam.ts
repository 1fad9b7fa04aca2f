// Tests many rays at once against the instances' boxes. Most rays of a frame pass nowhere near any.
import { choose, div, greater, lesser, splat, splatAt, sub } from "../lanes";
import { Beam, BvhNode, Frame, Instance, Link, Scratch } from "../layout";
import { scratch } from "../scratch";
import { kindOf, targetOf } from "./links";

export function isBeamClear(
  low: v128,
  lowStep: v128,
  high: v128,
  highStep: v128,
  from: f32,
  to: f32,
  ofScenery: bool,
): bool {
  const beam = scratch + Scratch.beam;
  v128.store(beam, low, Beam.low);
  v128.store(beam, awayFromZero(lowStep), Beam.lowStep);
  v128.store(beam, high, Beam.high);
  v128.store(beam, awayFromZero(highStep), Beam.highStep);
  return !touches(load<usize>(Frame.bvh), beam, from, to, ofScenery);
}

export function awayFromZero(direction: v128): v128 {
  return choose(f32x4.lt(f32x4.abs(direction), splat(1e-20)), splat(1e-20), direction);
}

function touches(node: usize, beam: usize, from: f32, to: f32, countsScenery: bool): bool {
  let enter = splat(from);
  let leave = splat(to);
  // Along each axis, the beam's high side must be past a box's least, and its low side short of the greatest.
  for (let axis = 0; axis < 3; axis++) {
    const side = beam + 4 * axis;
    const highPasses = div(
      sub(v128.load(node + 16 * axis, BvhNode.min), splatAt(side + Beam.high)),
      splatAt(side + Beam.highStep),
    );
    const lowPasses = div(
      sub(v128.load(node + 16 * axis, BvhNode.max), splatAt(side + Beam.low)),
      splatAt(side + Beam.lowStep),
    );
    if (load<f32>(side, Beam.highStep) > 0) enter = greater(enter, highPasses);
    else leave = lesser(leave, highPasses);
    if (load<f32>(side, Beam.lowStep) > 0) leave = lesser(leave, lowPasses);
    else enter = greater(enter, lowPasses);
  }
  for (let children = i32x4.bitmask(f32x4.le(enter, leave)); children !== 0; children &= children - 1) {
    const child = load<usize>(node + 4 * ctz(children), BvhNode.children);
    if (child === 0) continue;
    if (
      kindOf(child) === Link.instance
        ? countsScenery || !load<bool>(targetOf(child), Instance.scenery)
        : touches(child, beam, from, to, countsScenery)
    )
      return true;
  }
  return false;
}
