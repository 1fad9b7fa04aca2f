// The splat pass. A region takes its clusters from front to back, a slab at a time, and passes over each one that is
// hidden by then. The splats ahead of the next slab are sorted and blended, and the others wait for a later one. So each
// sample meets its splats in the order of their distance, though most of the hidden ones are never looked at.
import { firstLanes } from "../compact";
import { SortEntry, SPLAT_BATCH, SplatPass, SplatWorkspace } from "../layout";
import { blendBatch } from "./blend";
import { isClusterHidden, listClusters } from "./clusters";
import { beginRegion, endRegion } from "./composite";
import { fillBatch } from "./footprint";
import { projectCluster } from "./project";
import { appendEntries, idsOf, keysOf, sortEntries } from "./sort";

/** A slab adds at least this many splats. Thinner ones hide more clusters, but the waiting list is gone over for each. */
const SLAB_SPLATS = 4096;
/** The bits of infinity, which is past every key. */
const BEYOND_ALL: u32 = 0x7f800000;
/** Appending writes this far past a list's end. */
const OVERRUN: usize = 4 * SortEntry.size;

/** One job for each thread, which then takes regions until none is left. */
export function blendRegions(job: i32): void {
  const workspace = load<usize>(SplatPass.workspaces) + job * SplatWorkspace.size;
  for (;;) {
    const index = atomic.add<i32>(SplatPass.regionsTaken, 1);
    if (index >= load<i32>(SplatPass.regionCount)) return;
    const region = v128.load(load<usize>(SplatPass.regions) + 16 * index);
    beginRegion(workspace, region);
    blendSlabs(workspace, region);
    endRegion(workspace, region);
  }
}

function blendSlabs(workspace: usize, region: v128): void {
  const clusters = load<usize>(workspace, SplatWorkspace.clusters);
  const waiting = load<usize>(workspace, SplatWorkspace.waiting);
  const bytes = listClusters(clusters, region) - clusters;
  if (bytes === 0) return;
  const sorted = sortEntries(clusters, bytes, waiting, workspace + SplatWorkspace.digitCounts, 0, BEYOND_ALL);
  for (let at: usize = 0; at < bytes; at += SortEntry.size) store<u64>(clusters + at, load<u64>(sorted + at));
  let waitingEnd = waiting;
  for (let next = clusters; next < clusters + bytes; ) {
    const least = load<u32>(next, SortEntry.key);
    const enough = waitingEnd + max<usize>(SLAB_SPLATS * SortEntry.size, (waitingEnd - waiting) / 2);
    for (; next < clusters + bytes && waitingEnd < enough; next += SortEntry.size) {
      if (isClusterHidden(load<i32>(next, SortEntry.id), workspace, region)) continue;
      waitingEnd = projectCluster(next, waitingEnd, workspace, region);
    }
    const limit = next < clusters + bytes ? load<u32>(next, SortEntry.key) : BEYOND_ALL;
    if (limit > least) waitingEnd = blendAhead(least, limit, waitingEnd, workspace, region);
  }
}

/** Blends the waiting splats whose keys are from `least` to before `limit`, and returns the new end of the others. */
function blendAhead(least: u32, limit: u32, waitingEnd: usize, workspace: usize, region: v128): usize {
  const ready = load<usize>(workspace, SplatWorkspace.ready);
  let readyEnd = ready;
  let keptEnd = load<usize>(workspace, SplatWorkspace.waiting);
  for (let entries = keptEnd; entries < waitingEnd; entries += 4 * SortEntry.size) {
    const high = v128.load(entries, 16);
    const low = v128.load(entries);
    const keys = keysOf(low, high);
    const ids = idsOf(low, high);
    const lanes = firstLanes(i32((waitingEnd - entries) / SortEntry.size));
    const isAhead = i32x4.bitmask(i32x4.lt_u(keys, i32x4.splat(limit)));
    readyEnd = appendEntries(readyEnd, keys, ids, lanes & isAhead);
    keptEnd = appendEntries(keptEnd, keys, ids, lanes & ~isAhead);
  }
  const bytes = readyEnd - ready;
  if (bytes === 0) return keptEnd;

  const sorted = sortEntries(ready, bytes, keptEnd, workspace + SplatWorkspace.digitCounts, least, limit);
  // The last four are made up with copies of the first entry, which are fetched but not blended.
  for (let spare: usize = 0; spare < OVERRUN; spare += SortEntry.size)
    store<u64>(sorted + bytes + spare, load<u64>(sorted));
  for (let entries = sorted; entries < sorted + bytes; entries += SPLAT_BATCH * SortEntry.size) {
    const count = min<usize>(SPLAT_BATCH, (sorted + bytes - entries) / SortEntry.size);
    fillBatch(entries, count, workspace, region);
    blendBatch(entries, count, workspace, region);
  }
  return keptEnd;
}
