// One thread's piece of reading a LAS file: a run of its bytes, turned into packed points.
import { slicePoints } from "../../mesh/cloud-block.js";
import { BATCH_POINTS, type Batch, packBatch } from "../../mesh/cloud-pack.js";
import type { Chunk } from "./chunks.js";
import type { LasHeader } from "./header.js";
import { decodePoints } from "./points.js";

export interface LasTask {
  readonly header: LasHeader;
  readonly bytes: Uint8Array;
  /** For LAZ: the chunks that `bytes` holds, one after another. */
  readonly chunks?: readonly Chunk[];
  readonly areColorsDeep: boolean;
}

export function packRecords({ header, areColorsDeep }: LasTask, records: Uint8Array): Batch[] {
  const points = decodePoints(header, records, areColorsDeep);
  const size = Math.ceil(points.count / Math.max(1, Math.round(points.count / BATCH_POINTS)));
  return Array.from({ length: Math.ceil(points.count / size) }, (_, batch) =>
    packBatch(slicePoints(points, batch * size, Math.min(points.count, (batch + 1) * size))),
  );
}
