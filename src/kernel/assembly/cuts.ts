// Tests against a `Cuts` record.
import { add, allW, allX, allY, allZ, dot, splat } from "./lanes";
import { Cuts } from "./layout";

export function cutCount(cuts: usize): i32 {
  return load<i32>(cuts, Cuts.count);
}

export function cutAt(cuts: usize, index: i32): v128 {
  return v128.load(cuts + 16 * index, Cuts.planes);
}

/** One row of a matrix, or a plane, applied to four points. */
export function applyRow(row: v128, x: v128, y: v128, z: v128): v128 {
  return add(dot(allX(row), allY(row), allZ(row), x, y, z), allW(row));
}

/** Which of four points are behind none of the planes. */
export function areUncut(cuts: usize, x: v128, y: v128, z: v128): v128 {
  let isKept = i32x4.splat(-1);
  for (let index = 0; index < cutCount(cuts); index++) {
    isKept = v128.and(isKept, f32x4.ge(applyRow(cutAt(cuts, index), x, y, z), splat(0)));
  }
  return isKept;
}
