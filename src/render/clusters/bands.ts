// Divides the visible clusters among threads, as bands of rows with about equal work. No two write one sample.
import { Band, Frame, SUBPIXELS } from "../../kernel/layout.js";
import { writeRecord } from "../../kernel/write.js";
import type { SlotList } from "../../list/multi-link-list.js";
import * as mat4 from "../../math/mat4.js";
import type { Drawing } from "../drawing.js";
import type { Heap } from "../heap.js";
import type { ResidentInstance } from "../resident/instance.js";
import type { Pass } from "../view/pass.js";
import { clearanceOf, cull, pulledBack, strokeMargin } from "./cull.js";

const STRIPS = 256;
/** How many clusters of an instance, or instances of one cluster, are looked at, at most, to judge where its work lies. */
const SAMPLED = 512;

/** Writes the pass's record, and for each thread a band with the clusters that may show in it. */
export function selectClusters(drawing: Drawing, pass: Pass): void {
  const { heap, threads, resident } = drawing;
  pass.write(heap);
  const instances = cull(drawing, pass);
  const { visible, bands } = resident.clusters;
  if (threads === 1) {
    writeBand(heap, 0, pass.area.top, pass.area.bottom, visible);
    return;
  }
  const borders = findBorders(drawing, pass, instances);
  for (let band = 0; band < threads; band++) {
    const [top, bottom] = [borders[band], borders[band + 1]];
    const [, , above, below] = pass.lens.planesAround({ ...pass.area, top, bottom }, strokeMargin(drawing));
    bands[band].clear();
    const walls = [pulledBack(pass.toClip, above), pulledBack(pass.toClip, below)];
    for (const instance of instances) {
      const { toRender, radius, firstNode, clusterCount } = instance;
      if (clearanceOf(instance, walls) < -radius) continue;
      if (clusterCount > 1) {
        linkBetween(bands[band], visible, instance, pulledBack(toRender, walls[0]), pulledBack(toRender, walls[1]));
      } else if (visible.has(firstNode)) bands[band].append(firstNode);
    }
    writeBand(heap, band, top, bottom, bands[band]);
  }
}

function linkBetween(
  band: SlotList,
  visible: SlotList,
  { mesh, firstNode }: ResidentInstance,
  above: readonly number[],
  below: readonly number[],
): void {
  const { spheres } = mesh.bounds;
  const [aboveX, aboveY, aboveZ, aboveOffset] = above;
  const [belowX, belowY, belowZ, belowOffset] = below;
  for (let node = firstNode, at = 0; at < spheres.length; node++, at += 4) {
    if (!visible.has(node)) continue;
    const fromAbove = aboveX * spheres[at] + aboveY * spheres[at + 1] + aboveZ * spheres[at + 2] + aboveOffset;
    const fromBelow = belowX * spheres[at] + belowY * spheres[at + 1] + belowZ * spheres[at + 2] + belowOffset;
    if (Math.min(fromAbove, fromBelow) >= -spheres[at + 3]) band.append(node);
  }
}

/** The first row of each band, and the end of the last. They fall between pixels. */
function findBorders(
  { threads, plan, resident }: Drawing,
  pass: Pass,
  instances: readonly ResidentInstance[],
): number[] {
  const { top, bottom } = pass.area;
  const work = new Float64Array(STRIPS).fill(1e-6);
  const stride = Math.ceil(instances.length / SAMPLED);
  for (let index = 0; index < instances.length; index++) {
    const weight = instances[index].clusterCount > 1 ? 1 : stride;
    if (index % weight !== 0) continue;
    const { mesh, firstNode, toRender } = instances[index];
    const toClip = mat4.multiply(pass.toClip, toRender);
    const { spheres } = mesh.bounds;
    const { firstPrimitives } = mesh.stored;
    const step = Math.ceil(mesh.clusterCount / SAMPLED);
    for (let cluster = 0; cluster < mesh.clusterCount; cluster += step) {
      if (!resident.clusters.visible.has(firstNode + cluster)) continue;
      const [, y, , w] = mat4.transform(toClip, [
        spheres[4 * cluster],
        spheres[4 * cluster + 1],
        spheres[4 * cluster + 2],
        1,
      ]);
      const strip = (((y / w + pass.lens.middle[1]) / SUBPIXELS - top) / (bottom - top)) * STRIPS;
      work[Math.max(0, Math.min(STRIPS - 1, strip)) | 0] +=
        weight * step * (firstPrimitives[cluster + 1] - firstPrimitives[cluster]);
    }
  }
  const total = work.reduce((sum, amount) => sum + amount);
  const borders = [top];
  for (let strip = 0, done = 0; strip < STRIPS; strip++) {
    done += work[strip];
    const row = top + Math.round((((strip + 1) / STRIPS) * (bottom - top)) / plan.aa) * plan.aa;
    while (borders.length < threads && done >= (total * borders.length) / threads) borders.push(row);
  }
  return [...borders, bottom];
}

function writeBand(heap: Heap, index: number, top: number, bottom: number, clusters: SlotList): void {
  const { next, head, size: count } = clusters;
  writeRecord(heap, Band, Frame.bands + index * Band.size, { top, bottom, links: next.byteOffset, head, count });
}
