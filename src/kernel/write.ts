import { type MemoryWords, writeRecord } from "./records/declare.js";
import { Frame } from "./records/frame.js";

export { writeRecord };

export type FrameValues = Parameters<typeof Frame.type.write>[2];

/** Writes the given fields of the frame record, and leaves the others. */
export function writeFrame(words: MemoryWords, values: FrameValues): void {
  writeRecord(words, Frame, 0, values);
}
