// Items are the boxes that a tree is built over. Each is known by its address, and a range of them by two addresses.
import { add, sub } from "../../lanes";
import { BvhItem } from "../../layout";
import { dot3 } from "../../vector";

/** Without the value, whose bits as a float could be slow to compute with. */
export function minOf(item: usize): v128 {
  return f32x4.replace_lane(v128.load(item, BvhItem.min), 3, 0);
}

export function maxOf(item: usize): v128 {
  return v128.load(item, BvhItem.max);
}

export function storeItem(item: usize, low: v128, high: v128, value: i32): void {
  v128.store(item, f32x4.replace_lane(high, 3, 0), BvhItem.max);
  v128.store(item, low, BvhItem.min);
  store<i32>(item, value, BvhItem.value);
}

/** Doubled, as all centres here are, since only their order matters. */
export function centerOf(item: usize): v128 {
  return add(minOf(item), maxOf(item));
}

function centerAlong(item: usize, axis: i32): f32 {
  return load<f32>(item + 4 * axis, BvhItem.max) + load<f32>(item + 4 * axis, BvhItem.min);
}

export function countOf(start: usize, end: usize): i32 {
  return i32((end - start) / BvhItem.size);
}

/** Half of a box's surface. The chance that a ray enters the box is in proportion to it. */
export function halfArea(low: v128, high: v128): f32 {
  const size = sub(high, low);
  return dot3(size, v128.shuffle<f32>(size, size, 1, 2, 0, 3));
}

function swapItems(a: usize, b: usize): void {
  const high = v128.load(a, BvhItem.max);
  const low = v128.load(a, BvhItem.min);
  v128.store(a, v128.load(b, BvhItem.max), BvhItem.max);
  v128.store(a, v128.load(b, BvhItem.min), BvhItem.min);
  v128.store(b, high, BvhItem.max);
  v128.store(b, low, BvhItem.min);
}

/**
 * Moves the items from `next` to `end` that are below a plane to `cut`, and returns where they then end. This is
 * Lomuto's partition, which needs no branch that could be mispredicted.
 */
export function partition(cut: usize, next: usize, end: usize, axis: i32, plane: f32): usize {
  for (; next < end; next += BvhItem.size) {
    const isBelow = centerAlong(next, axis) < plane;
    swapItems(cut, next);
    cut += BvhItem.size * usize(isBelow);
  }
  return cut;
}

/** Of the items `stride` bytes apart in a range, moves the lowest to `place`, or with a `sign` of -1 the highest. */
export function moveExtreme(start: usize, end: usize, stride: usize, axis: i32, sign: f32, place: usize): void {
  let best = start;
  let least: f32 = Infinity;
  for (let item = start; item < end; item += stride) {
    const center = sign * centerAlong(item, axis);
    if (!(center < least)) continue;
    least = center;
    best = item;
  }
  swapItems(best, place);
}

/** Quickselect: afterwards no centre before `middle` is greater than any from it on. */
export function selectAround(start: usize, middle: usize, end: usize, axis: i32): void {
  while (min(middle - start, end - middle) > 2 * BvhItem.size) {
    const pivot = centerAlong(middle, axis);
    let cut = partition(start, start, end, axis, pivot);
    if (cut === start) {
      // The pivot is the least, so all that equal it are set apart instead.
      cut = partition(start, start, end, axis, pivot + max<f32>(1e-30, abs(pivot) * 1.2e-7));
      if (cut === start || cut >= middle) return;
    }
    if (cut <= middle) start = cut;
    else end = cut;
  }
  if (middle - start <= end - middle) {
    for (; start < middle; start += BvhItem.size) moveExtreme(start, end, BvhItem.size, axis, 1, start);
  } else {
    for (; end > middle; end -= BvhItem.size) moveExtreme(start, end, BvhItem.size, axis, -1, end - BvhItem.size);
  }
}
