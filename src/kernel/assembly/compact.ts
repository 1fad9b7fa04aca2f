// Appending only some of four lanes to a list, with no branch to mispredict.
import { Tables } from "./layout";

export function prepareSwizzles(): void {
  v128.store(Tables.laneOffsets, i32x4(0, 4, 8, 12));
  for (let mask = 0; mask < 16; mask++) {
    store<u8>(mask, popcnt(mask), Tables.laneCounts);
    let entry = Tables.swizzles + 16 * mask;
    for (let lane = 0; lane < 4; lane++) {
      if ((mask & (1 << lane)) === 0) continue;
      store<u32>(entry, 0x03020100 + 0x04040404 * lane);
      entry += 4;
    }
  }
}

/** 0, 4, 8, 12. A load, since building a vector constant takes ten instructions on Arm. */
export function laneOffsets(): v128 {
  return v128.load(Tables.laneOffsets);
}

/** Moves the lanes whose bit is set to the front. */
export function packLanes(values: v128, mask: i32): v128 {
  return i8x16.swizzle(values, v128.load(16 * (mask & 15), Tables.swizzles));
}

/** How many lanes have their bit set. A table is quicker than `popcnt` on Arm. */
export function laneCount(mask: i32): usize {
  return load<u8>(mask & 15, Tables.laneCounts);
}

/** The mask of the first `count` lanes, or of all four. */
export function firstLanes(count: i32): i32 {
  return (1 << min(4, count)) - 1;
}
