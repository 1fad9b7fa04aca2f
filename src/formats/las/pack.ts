import { slicePoints } from "../../mesh/cloud-block.js";
import { BATCH_POINTS } from "../../mesh/cloud-pack.js";
import { type PackedPoints, packPoints } from "../cloud/unmeasured.js";
import { type Decoding, decodePoints } from "./points.js";

/** Turns a run of point records into packed points. */
export function packRecords(decoding: Decoding, records: Uint8Array): PackedPoints[] {
  const points = decodePoints(decoding, records);
  const size = Math.ceil(points.count / Math.max(1, Math.round(points.count / BATCH_POINTS))) || 1;
  return Array.from({ length: Math.ceil(points.count / size) }, (_, batch) =>
    packPoints(slicePoints(points, batch * size, Math.min(points.count, (batch + 1) * size))),
  );
}
