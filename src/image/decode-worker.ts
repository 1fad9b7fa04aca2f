// Decodes one large picture and ends, which gives back at once all the memory that its codec took.
import { parentPort, workerData } from "node:worker_threads";
import { decodeImage } from "./decode.js";
import { type Averaging, shrinkTo } from "./mipmaps.js";

export interface DecodeJob {
  readonly bytes: Uint8Array;
  readonly name: string | undefined;
  readonly mostPixels: number;
  readonly averaging: Averaging;
}

const { bytes, name, mostPixels, averaging } = workerData as DecodeJob;
const bitmap = shrinkTo(await decodeImage(bytes, name), mostPixels, averaging);
parentPort?.postMessage(bitmap, [bitmap.data.buffer as ArrayBuffer]);
