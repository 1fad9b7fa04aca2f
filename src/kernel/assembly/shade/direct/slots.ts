// Which triangles have their planes set up already. A thread keeps them while it shades one row of tiles.
import { firstLanes, laneCount, laneOffsets, packLanes } from "../../compact";
import { nodeOf } from "../../frame";
import { splatAt } from "../../lanes";
import {
  DirectScratch,
  NO_TRIANGLE,
  Node,
  PLANE_SLOTS,
  Queue,
  Scratch,
  SlotOwner,
  TRIANGLE_BITS,
  TrianglePlanes,
} from "../../layout";
import { scratch } from "../../scratch";
import { queueAt } from "../columns";

let runNumber = 0;
/** Where in the list of spans the last run ended, or 0 if they have not been listed. */
let nextSpan: usize = 0;
let newcomersEnd: usize = 0;

function ownerOf(id: i32): usize {
  return scratch + Scratch.direct + DirectScratch.owners + SlotOwner.size * (id & (PLANE_SLOTS - 1));
}

export function firstPlanes(): usize {
  return scratch + Scratch.direct + DirectScratch.planes;
}

/** The planes of the triangle of one of the four entries of a queue at `four`. */
export function planesAt(first: usize, four: usize, lane: i32): usize {
  return first + TrianglePlanes.size * (load<i32>(four + 4 * lane, Queue.id) & (PLANE_SLOTS - 1));
}

export function emptySlots(): void {
  for (let slot = 0; slot < PLANE_SLOTS; slot += 2) v128.store(ownerOf(slot), i32x4.splat(NO_TRIANGLE));
}

/** A queue of the triangles that the last run brought in, whose planes are still to be set up. */
export function newcomers(): usize {
  return queueAt(1);
}

export function newcomerCount(): usize {
  return (newcomersEnd - newcomers()) / 4;
}

/** Before each new queue of samples. */
export function forgetSpans(): void {
  nextSpan = 0;
}

/** A span is a stretch of samples that show one triangle. This lists where each begins, and then `end`. */
function listSpans(samples: usize, end: usize): usize {
  const spans = scratch + Scratch.direct + DirectScratch.spans;
  store<usize>(spans, samples);
  let entry = spans + 4;
  let addresses = i32x4.add(i32x4.splat(i32(samples + 4)), laneOffsets());
  for (let four = samples + 4; four < end; four += 16, addresses = i32x4.add(addresses, i32x4.splat(16))) {
    const isSame = i32x4.eq(v128.load(four, Queue.id), v128.load(four - 4, Queue.id));
    const lanes = ~i32x4.bitmask(isSame) & firstLanes(i32(end - four) >> 2);
    v128.store(entry, packLanes(addresses, lanes));
    entry += 4 * laneCount(lanes);
  }
  store<usize>(entry, end);
  return spans;
}

/**
 * Gives slots to the triangles of the samples, from the first, for as long as they share its instance and material and
 * no two need the same slot. Returns the length of that run.
 */
export function takeSlots(samples: usize, end: usize, instance: usize, material: usize): usize {
  const run = ++runNumber;
  let span = nextSpan || listSpans(samples, end);
  while (load<usize>(span) < samples) span += 4;
  let newcomer = newcomers();
  let sample = samples;
  let cluster = load<i32>(sample, Queue.id) >>> TRIANGLE_BITS;
  do {
    const id = load<i32>(sample, Queue.id);
    if (id >>> TRIANGLE_BITS !== cluster) {
      const node = nodeOf(id);
      if (load<usize>(node, Node.instance) !== instance || load<usize>(node, Node.material) !== material) break;
      cluster = id >>> TRIANGLE_BITS;
    }
    const owner = ownerOf(id);
    const isNew = i32(load<i32>(owner, SlotOwner.id) !== id);
    if (isNew & i32(load<i32>(owner, SlotOwner.run) === run)) break;
    store<i32>(owner, run, SlotOwner.run);
    store<i32>(owner, id, SlotOwner.id);
    // Always written, and kept only if it is new, since a branch on that could not be predicted.
    store<i32>(newcomer, id, Queue.id);
    newcomer += 4 * isNew;
    span += 4;
    sample = load<usize>(span);
  } while (sample < end);
  // The lanes after the last newcomer repeat it.
  if (newcomer > newcomers()) v128.store(newcomer, splatAt(newcomer - 4 + Queue.id), Queue.id);
  nextSpan = span;
  newcomersEnd = newcomer;
  return (sample - samples) / 4;
}
