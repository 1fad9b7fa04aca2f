// Pictures come back from the GPU's process by a pipe of their own, straight into their framebuffers. In a message, each
// would be copied several times more, which at a screen's size takes longer than a frame may.
import type { Readable, Writable } from "node:stream";

/** The pipe's number in the GPU's process. */
export const READ_BACK_FD = 4;

/** Each run of bytes follows two numbers: the id of the call that it answers, and its length. */
const HEADER_BYTES = 8;

/** Resolves once `bytes` are no longer needed. */
export function sendBytes(pipe: Writable, id: number, bytes: Uint8Array): Promise<void> {
  pipe.write(new Uint8Array(Uint32Array.of(id, bytes.length).buffer));
  return new Promise((resolve, reject) => pipe.write(bytes, (error) => (error ? reject(error) : resolve())));
}

/** `receive` gets each piece as it arrives. */
export function receiveBytes(pipe: Readable, receive: (id: number, piece: Uint8Array) => void): void {
  const header = new Uint32Array(HEADER_BYTES / 4);
  /** Of the header and the run after it, how many bytes have arrived. */
  let arrived = 0;
  pipe.on("data", (chunk: Uint8Array) => {
    for (let at = 0; at < chunk.length; ) {
      const isHeader = arrived < HEADER_BYTES;
      const piece = chunk.subarray(at, at + HEADER_BYTES + (isHeader ? 0 : header[1]) - arrived);
      if (isHeader) new Uint8Array(header.buffer).set(piece, arrived);
      else receive(header[0], piece);
      at += piece.length;
      arrived += piece.length;
      if (arrived === HEADER_BYTES + header[1]) arrived = 0;
    }
  });
}
