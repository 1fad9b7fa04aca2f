import { constants, deflateRawSync } from "node:zlib";
import type { Connection as Client } from "ssh2";

/** What ssh2 wants from its compressor. */
type Compressed = Buffer & { totalLen: number };

/** The part of ssh2 that compresses what it sends. It has no public way to set the compressor. */
interface Internals {
  readonly _protocol?: {
    readonly _packetRW?: { readonly write?: { _zlib?: { writeSync(payload: Buffer): Compressed }; cleanup(): void } };
  };
}

/** RFC 1950: deflate with a 32 kB window, and no dictionary. */
const ZLIB_HEADER = Buffer.from([0x78, 0x9c]);
const MAX_KEPT_BYTES = 2 ** 20;

const withLength = (bytes: Buffer): Compressed => Object.assign(bytes, { totalLen: bytes.length });

/**
 * Compresses a packet once for all the clients that are sent it. SSH gives each client a zlib stream of their own, and
 * such streams take two thirds of the time of sending to a crowd. But deflate blocks that end on a byte and refer to
 * nothing before them are valid at any point of any stream, so each packet is compressed alone and kept for a moment.
 */
export class SharedCompression {
  /** By payload. */
  readonly #kept = new Map<string, Compressed>();
  #keptBytes = 0;

  /**
   * Call as the client logs in, which is when its stream starts. Returns false if it keeps ssh2's own compressor, as it
   * also does again after its keys are renewed.
   */
  serve(client: Client): boolean {
    const writer = (client as Internals)._protocol?._packetRW?.write;
    if (!writer?._zlib?.writeSync) return false;
    let hasBegun = false;
    writer.cleanup();
    writer._zlib = {
      writeSync: (payload) => {
        const blocks = this.#compress(payload);
        if (hasBegun) return blocks;
        hasBegun = true;
        return withLength(Buffer.concat([ZLIB_HEADER, blocks]));
      },
    };
    return true;
  }

  #compress(payload: Buffer): Compressed {
    const key = payload.toString("latin1");
    const kept = this.#kept.get(key);
    if (kept) return kept;
    if (this.#keptBytes > MAX_KEPT_BYTES) {
      this.#kept.clear();
      this.#keptBytes = 0;
    }
    // A copy, since zlib's result holds on to a far larger buffer.
    const blocks = withLength(Buffer.from(deflateRawSync(payload, { finishFlush: constants.Z_SYNC_FLUSH })));
    this.#kept.set(key, blocks);
    this.#keptBytes += payload.length;
    return blocks;
  }
}
