// Lists of sort entries. Every step here keeps equal keys in order, so that all regions blend them in the same one.
import { laneCount, packLanes } from "../compact";
import { SORT_DIGIT_BITS, SortEntry } from "../layout";

/** Appends the lanes whose bit is set, and returns the list's new end. It writes four entries whatever the mask. */
export function appendEntries(end: usize, keys: v128, ids: v128, mask: i32): usize {
  const packedKeys = packLanes(keys, mask);
  const packedIds = packLanes(ids, mask);
  v128.store(end, v128.shuffle<i32>(packedKeys, packedIds, 2, 6, 3, 7), 16);
  v128.store(end, v128.shuffle<i32>(packedKeys, packedIds, 0, 4, 1, 5));
  return end + laneCount(mask) * SortEntry.size;
}

export function keysOf(low: v128, high: v128): v128 {
  return v128.shuffle<i32>(low, high, 0, 2, 4, 6);
}

export function idsOf(low: v128, high: v128): v128 {
  return v128.shuffle<i32>(low, high, 1, 3, 5, 7);
}

function digitAt(key: u32, least: u32, shift: u32, mask: u32, counts: usize): usize {
  return counts + 4 * (((key - least) >> shift) & mask);
}

function sortByDigit(from: usize, bytes: usize, to: usize, counts: usize, least: u32, shift: u32, bits: u32): void {
  const mask = (u32(1) << bits) - 1;
  for (let digit = counts; digit < counts + (4 << bits); digit += 16) v128.store(digit, i32x4.splat(0));
  for (let entry = from; entry < from + bytes; entry += SortEntry.size) {
    const digit = digitAt(load<u32>(entry, SortEntry.key), least, shift, mask, counts);
    store<u32>(digit, load<u32>(digit) + SortEntry.size);
  }
  for (let digit = counts, place = to; digit < counts + (4 << bits); digit += 4) {
    const length = load<u32>(digit);
    store<usize>(digit, place);
    place += length;
  }
  for (let entry = from; entry < from + bytes; entry += SortEntry.size) {
    const whole = load<u64>(entry);
    const digit = digitAt(u32(whole >> (8 * SortEntry.key)), least, shift, mask, counts);
    const place = load<usize>(digit);
    store<usize>(digit, place + SortEntry.size);
    store<u64>(place, whole);
  }
}

/**
 * A radix sort of keys whose bits lie from `least` to `most`, which needs the fewer passes the closer those are. It goes
 * back and forth between the list and `spare`, and returns whichever holds the result.
 */
export function sortEntries(list: usize, bytes: usize, spare: usize, counts: usize, least: u32, most: u32): usize {
  const keyBits: u32 = 32 - clz(most - least);
  const passes: u32 = (keyBits + SORT_DIGIT_BITS - 1) / SORT_DIGIT_BITS;
  for (let pass: u32 = 0; pass < passes; pass++) {
    const bits = (keyBits + passes - 1) / passes;
    sortByDigit(list, bytes, spare, counts, least, pass * bits, bits);
    const sorted = spare;
    spare = list;
    list = sorted;
  }
  return list;
}
