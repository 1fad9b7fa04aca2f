import { HarmonicGroup, SPLAT_BITS, Splat, SplatCluster } from "../../../kernel/layout.js";
import { writeRecord } from "../../../kernel/write.js";
import { boxOfPoints, centerOf, reachOfPoints } from "../../../math/bounds.js";
import * as mat4 from "../../../math/mat4.js";
import * as vec3 from "../../../math/vec3.js";
import { sizeAtRank } from "../../../mesh/splat-core.js";
import type { SplatSet } from "../../../mesh/splat-set.js";
import { LEAST_OPACITY, type Splats } from "../../../mesh/splats.js";
import { type Steps, stretch } from "../../../threads/steps.js";
import type { Heap } from "../../heap.js";
import { mergeSplats } from "./merge.js";
import { placeSplats } from "./order.js";
import { CLUSTER_SPLATS, MERGED, type SplatLevel, StoredSplats } from "./stored.js";

const SPLATS_A_STEP = 2 ** 15;
const CLUSTERS_A_STEP = SPLATS_A_STEP / CLUSTER_SPLATS;
/** How far an upload has got after each stage. */
const DONE = { sorting: 0.3, copying: 0.7 };

/** `begin` is given the records before they are filled, so that they can be freed if the upload is never finished. */
export function* uploadSplats(
  heap: Heap,
  { splats, subject }: SplatSet,
  begin: (stored: StoredSplats) => void,
): Steps<void> {
  const { origin: middle, radius } = subject;
  const visible = splats.select(LEAST_OPACITY);
  const places = yield* stretch(placeSplats(splats, visible, { center: middle, radius: radius || 1 }), 0, DONE.sorting);
  const stored = new StoredSplats(heap, visible.length, splats.harmonicGroups, sizeAtRank(splats, visible, 0.5));
  begin(stored);
  const largest = new Float32Array(stored.clusterCount);
  // In the file's order: the processor waits for scattered reads, but not for scattered writes.
  for (let first = 0; first < visible.length; first += SPLATS_A_STEP) {
    yield DONE.sorting + ((DONE.copying - DONE.sorting) * first) / visible.length;
    const indices = visible.subarray(first, first + SPLATS_A_STEP);
    copySplats(heap, stored, splats, indices, places, largest);
    copyHarmonics(heap, stored, splats, indices, places);
  }
  yield* stretch(buildClusters(heap, stored, largest), DONE.copying, 1);
  stored.isComplete = true;
}

/** Also notes the largest size in each cluster. */
function copySplats(
  heap: Heap,
  stored: StoredSplats,
  splats: Splats,
  indices: Uint32Array,
  places: Uint32Array,
  largest: Float32Array,
): void {
  const { floats, ints } = heap;
  const { centers, covariances, opacities, colors, sizes } = splats;
  const { size, center, covariance, opacity, redAndGreen, blueAndScale } = Splat;
  for (let at = 0; at < indices.length; at++) {
    const index = indices[at];
    const record = (stored.splats + places[index] * size) >>> 2;
    for (let axis = 0; axis < 3; axis++) floats[record + (center >> 2) + axis] = centers[3 * index + axis];
    for (let term = 0; term < 6; term++) floats[record + (covariance >> 2) + term] = covariances[6 * index + term];
    floats[record + (opacity >> 2)] = opacities[index];
    ints[record + (redAndGreen >> 2)] = (colors[4 * index] & 0xffff) | (colors[4 * index + 1] << 16);
    ints[record + (blueAndScale >> 2)] = (colors[4 * index + 2] & 0xffff) | (colors[4 * index + 3] << 16);
    const cluster = places[index] >>> SPLAT_BITS;
    if (sizes[index] > largest[cluster]) largest[cluster] = sizes[index];
  }
}

function copyHarmonics(
  { ints }: Heap,
  stored: StoredSplats,
  splats: Splats,
  indices: Uint32Array,
  places: Uint32Array,
): void {
  const words = new Int32Array(splats.harmonics.buffer);
  const [start, each] = [stored.harmonics >>> 2, (stored.harmonicGroups * HarmonicGroup.size) >> 2];
  for (let at = 0; at < indices.length; at++) {
    const from = indices[at] * each;
    const to = start + places[indices[at]] * each;
    for (let word = 0; word < each; word++) ints[to + word] = words[from + word];
  }
}

/** Bounds the clusters of each level in turn, after merging its splats from those of the level before. */
function* buildClusters(heap: Heap, stored: StoredSplats, largest: Float32Array): Steps<void> {
  const centers = new Float32Array(3 * CLUSTER_SPLATS);
  let finer: SplatLevel | undefined;
  for (const level of stored.levels) {
    for (let index = 0; index < level.clusterCount; index++) {
      const cluster = level.firstCluster + index;
      if (index % CLUSTERS_A_STEP === 0) yield cluster / stored.clusterCount;
      const count = Math.min(CLUSTER_SPLATS, level.splatCount - index * CLUSTER_SPLATS);
      if (finer) {
        const firstChild = finer.firstCluster + MERGED * index;
        const childCount = Math.min(MERGED, finer.clusterCount - MERGED * index);
        const childSplats = Math.min(MERGED * CLUSTER_SPLATS, finer.splatCount - MERGED * index * CLUSTER_SPLATS);
        mergeSplats(heap, stored, firstChild * CLUSTER_SPLATS, childSplats, cluster * CLUSTER_SPLATS);
        largest[cluster] = Math.max(...largest.subarray(firstChild, firstChild + childCount));
        writeRecord(heap, SplatCluster, stored.clusterAt(cluster), { firstChild, childCount });
      }
      const sphere = sphereOf(
        heap,
        stored.splats + cluster * CLUSTER_SPLATS * Splat.size,
        centers.subarray(0, 3 * count),
      );
      writeRecord(heap, SplatCluster, stored.clusterAt(cluster), { ...sphere, count, largest: largest[cluster] });
    }
    finer = level;
  }
}

/** Around the centres of as many consecutive splats as `centers` has room for. */
function sphereOf({ floats }: Heap, splats: number, centers: Float32Array) {
  const stride = Splat.size >> 2;
  for (let to = 0, from = (splats + Splat.center) >>> 2; to < centers.length; to += 3, from += stride) {
    for (let axis = 0; axis < 3; axis++) centers[to + axis] = floats[from + axis];
  }
  const center = vec3.at(Float32Array.from(centerOf(boxOfPoints(centers))), 0);
  return { center, radius: reachOfPoints(centers, undefined, mat4.translation(vec3.scale(center, -1))) };
}
