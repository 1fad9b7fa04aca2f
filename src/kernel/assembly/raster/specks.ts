// Specks: triangles that cover one sample at most. In a dense mesh they are nearly all, and filling each would waste
// three lanes of four, so four specks find their samples side by side.
import { laneCount, packLanes } from "../compact";
import { splatAt } from "../lanes";
import { Edge, Frame, Scratch, Setup, Specks } from "../layout";
import { scratch } from "../scratch";
import { depthWithin, isInside, testDepth } from "./depth-test";

function plus(a: v128, b: v128): v128 {
  return i32x4.add(a, b);
}

/** Draws the set-up triangles that cover at most one sample of a box of 2 by 2, and leaves only the others wanted. */
export function plotSpecks(firstSetup: usize, endSetup: usize): void {
  const list = scratch + Scratch.specks;
  let end = list;
  for (let setup = firstSetup; setup < endSetup; setup += Setup.size) {
    const isWanted = v128.load(setup, Setup.isWanted);
    const width = v128.load(setup, Setup.width);
    const height = v128.load(setup, Setup.height);
    const edgeA = v128.load(setup, Setup.edgeA + Edge.first);
    const edgeB = v128.load(setup, Setup.edgeB + Edge.first);
    const edgeC = v128.load(setup, Setup.edgeC + Edge.first);
    const rightA = v128.load(setup, Setup.edgeA + Edge.right);
    const rightB = v128.load(setup, Setup.edgeB + Edge.right);
    const rightC = v128.load(setup, Setup.edgeC + Edge.right);
    const downA = v128.load(setup, Setup.edgeA + Edge.down);
    const downB = v128.load(setup, Setup.edgeB + Edge.down);
    const downC = v128.load(setup, Setup.edgeC + Edge.down);

    const isWide = i32x4.gt_s(width, i32x4.splat(1));
    const isTall = i32x4.gt_s(height, i32x4.splat(1));
    const topLeft = isInside(edgeA, edgeB, edgeC);
    const topRight = v128.and(isWide, isInside(plus(edgeA, rightA), plus(edgeB, rightB), plus(edgeC, rightC)));
    const bottomLeft = v128.and(isTall, isInside(plus(edgeA, downA), plus(edgeB, downB), plus(edgeC, downC)));
    const bottomRight = v128.and(
      v128.and(isWide, isTall),
      isInside(plus(plus(edgeA, downA), rightA), plus(plus(edgeB, downB), rightB), plus(plus(edgeC, downC), rightC)),
    );
    // A true lane is -1, so this is minus the number of samples covered.
    const isRight = plus(topRight, bottomRight);
    const isLower = plus(bottomLeft, bottomRight);
    const covered = plus(plus(topLeft, topRight), isLower);
    const isBigger = v128.or(
      i32x4.gt_s(i32x4.max_s(width, height), i32x4.splat(2)),
      i32x4.lt_s(covered, i32x4.splat(-1)),
    );
    v128.store(setup, v128.and(isWanted, isBigger), Setup.isWanted);
    const lanes = i32x4.bitmask(v128.andnot(v128.and(isWanted, covered), isBigger));

    const depth = depthWithin(
      plus(edgeB, plus(v128.and(isRight, rightB), v128.and(isLower, downB))),
      plus(edgeC, plus(v128.and(isRight, rightC), v128.and(isLower, downC))),
      v128.load(setup, Setup.depthAtA),
      v128.load(setup, Setup.towardsB),
      v128.load(setup, Setup.towardsC),
    );
    const step = plus(v128.and(isRight, i32x4.splat(4)), v128.and(isLower, splatAt(Frame.sampleStride)));
    v128.store(end, packLanes(plus(v128.load(setup, Setup.offset), step), lanes), Specks.offsets);
    v128.store(end, packLanes(v128.load(setup, Setup.id), lanes), Specks.ids);
    v128.store(end, packLanes(depth, lanes), Specks.depths);
    end += 4 * laneCount(lanes);
  }
  for (let speck = list; speck < end; speck += 4)
    testDepth(load<usize>(speck, Specks.offsets), load<i32>(speck, Specks.depths), load<i32>(speck, Specks.ids));
}
