// One thread's piece of reading a LAS file: a run of its bytes, turned into packed points.
import { slicePoints } from "../../mesh/cloud-block.js";
import { BATCH_POINTS } from "../../mesh/cloud-pack.js";
import { type PackedPoints, packPoints } from "../cloud/unmeasured.js";
import type { Chunk } from "./chunks.js";
import { type Decoding, decodePoints } from "./points.js";

export interface LasTask extends Decoding {
  readonly bytes: Uint8Array;
  /** For LAZ: the chunks that `bytes` holds, one after another. */
  readonly chunks?: readonly Chunk[];
}

export function packRecords(decoding: Decoding, records: Uint8Array): PackedPoints[] {
  const points = decodePoints(decoding, records);
  const size = Math.ceil(points.count / Math.max(1, Math.round(points.count / BATCH_POINTS))) || 1;
  return Array.from({ length: Math.ceil(points.count / size) }, (_, batch) =>
    packPoints(slicePoints(points, batch * size, Math.min(points.count, (batch + 1) * size))),
  );
}
