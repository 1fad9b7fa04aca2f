// At terminal sizes most triangles fall between the samples. These are dropped before any set-up.
import { Node } from "../../layout";
import { firstLanes, laneBytes, packLanes } from "../compact";
import { Scratch, scratch } from "../scratch";

/** The cell at the same corner of four triangles. */
function cellsAt(cells: usize, corner: usize): v128 {
  let found = v128.load32_zero(cells + 4 * load<u8>(corner));
  found = v128.load32_lane(cells + 4 * load<u8>(corner, 4), found, 1);
  found = v128.load32_lane(cells + 4 * load<u8>(corner, 8), found, 2);
  return v128.load32_lane(cells + 4 * load<u8>(corner, 12), found, 3);
}

/** Lists the triangles whose box holds a sample, each as its vertex numbers with its own number in the top byte. */
export function findCandidates(node: usize): i32 {
  const cells = scratch + Scratch.cells;
  const triangles = load<usize>(node, Node.triangles);
  const list = scratch + Scratch.candidates;
  let end = list;
  const count = load<i32>(node, Node.triangleCount);
  for (let number = 0; number < count; number += 4) {
    const four = triangles + 4 * number;
    const a = cellsAt(cells, four);
    // All three corners lie between the same two columns of samples, or between the same two rows.
    const slipsThrough = v128.and(i16x8.eq(a, cellsAt(cells, four + 1)), i16x8.eq(a, cellsAt(cells, four + 2)));
    const kept = i32x4.bitmask(i32x4.eq(slipsThrough, i32x4.splat(0))) & firstLanes(count - number);
    const numbers = i32x4.shl(i32x4.add(i32x4.splat(number), i32x4(0, 1, 2, 3)), 24);
    v128.store(end, packLanes(v128.bitselect(v128.load(four), numbers, i32x4.splat(0xffffff)), kept));
    end += laneBytes(kept);
  }
  v128.store(end, i32x4.splat(0));
  return i32(end - list) / 4;
}
