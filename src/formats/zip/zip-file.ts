import { createRequire } from "node:module";
import { crc32, createInflateRaw } from "node:zlib";
import type { ZipFile as Directory, Entry } from "yauzl";
import { bufferOf } from "../byte.js";
import { checkLimit, checkUnpacked } from "../limits.js";
import type { FileBytes, NamedFile } from "../reader.js";
import { FormatError } from "../reader.js";

// Importing a CommonJS package starts a lexer, which takes four times as long as loading this one.
export const yauzl: typeof import("yauzl") = createRequire(import.meta.url)("yauzl");

/** Large enough that the thread which inflates seldom waits for this one, which reads the chunk before. */
const CHUNK_BYTES = 2 ** 19;
const STORED = 0;

/** A ZIP archive within the limits. Nothing is written to disk, and each entry is unpacked only as it is read. */
export class ZipFile {
  private constructor(
    private readonly bytes: Buffer,
    private readonly directory: Directory,
    readonly entries: ReadonlyMap<string, Entry>,
  ) {}

  /** `keyOf` names an entry, or leaves it out. */
  static async open(file: FileBytes, keyOf: (entry: Entry) => string | undefined): Promise<ZipFile> {
    const damaged = (error: Error): never => {
      throw new FormatError(file, `the zip archive is damaged or cut short: ${error.message}`);
    };
    const bytes = bufferOf(file.bytes);
    // Names stay raw because the library refuses some that matter only when unpacking to disk.
    const directory = await yauzl.fromBufferPromise(bytes, { decodeStrings: false }).catch(damaged);
    checkLimit(file, "files in an archive", directory.entryCount);
    const entries = new Map<string, Entry>();
    const list = async (): Promise<void> => {
      for await (const entry of directory.eachEntry()) {
        const key = keyOf(entry);
        if (key) entries.set(key, entry);
      }
    };
    await list().catch(damaged);
    // `read` stops any entry that runs past its stated size, so the stated sizes can be trusted.
    let total = 0;
    for (const { compressedSize, uncompressedSize } of entries.values()) {
      checkUnpacked(file, compressedSize, uncompressedSize);
      total += uncompressedSize;
    }
    checkUnpacked(file, bytes.length, total);
    return new ZipFile(bytes, directory, entries);
  }

  /** `named` is what messages call the entry. */
  async *read(entry: Entry, named: NamedFile): AsyncGenerator<Buffer> {
    const refusal = entry.isEncrypted()
      ? "protected by a password"
      : !entry.canDecodeFileData() && "packed by a method other than deflate";
    if (refusal) throw new FormatError(named, `it is ${refusal}; unpack the archive first`);
    let [checksum, size] = [0, 0];
    try {
      for await (const chunk of this.#unpack(entry)) {
        size += chunk.length;
        if (size > entry.uncompressedSize) throw new Error("too many bytes for its stated size");
        checksum = crc32(chunk, checksum);
        yield chunk;
      }
    } catch (error) {
      throw new FormatError(named, `cannot be unpacked: ${(error as Error).message}`);
    }
    if (checksum !== entry.crc32) throw new FormatError(named, "is damaged: its checksum is wrong");
  }

  /** The library's own stream inflates 16 kB at a time, which takes longer than reading a model's XML does. */
  async *#unpack(entry: Entry): AsyncGenerator<Buffer> {
    const { compressionMethod, compressedSize, uncompressedSize } = entry;
    const { fileDataStart } = await this.directory.readLocalFileHeaderPromise(entry, { minimal: true });
    const packed = this.bytes.subarray(fileDataStart, fileDataStart + compressedSize);
    if (compressionMethod === STORED) {
      for (let at = 0; at < packed.length; at += CHUNK_BYTES) yield packed.subarray(at, at + CHUNK_BYTES);
    } else yield* createInflateRaw({ chunkSize: Math.min(CHUNK_BYTES, uncompressedSize + 1024) }).end(packed);
  }
}
