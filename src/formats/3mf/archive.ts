import { createRequire } from "node:module";
import { posix } from "node:path";
import { unescape as unescapeUri } from "node:querystring";
import { crc32, createInflateRaw } from "node:zlib";
import type { Entry, ZipFile } from "yauzl";
import { bufferOf } from "../byte.js";
import { checkUnpacked } from "../limits.js";
import { FormatError, type InputFile } from "../reader.js";

// Importing a CommonJS package starts a lexer, which takes four times as long as loading this one.
const yauzl: typeof import("yauzl") = createRequire(import.meta.url)("yauzl");

/** Names of parts are URIs, and are compared without regard to case. */
export const partKey = (path: string): string => posix.join("/", unescapeUri(path).replaceAll("\\", "/")).toLowerCase();

/** Large enough that the thread which inflates seldom waits for this one, which reads the chunk before. */
const CHUNK_BYTES = 2 ** 19;
const [STORED, DEFLATED] = [0, 8];

/** A zip file whose parts are unpacked as streams, so that a large model is never in memory as text. */
export class Archive {
  private constructor(
    readonly file: InputFile,
    private readonly zip: ZipFile,
    readonly entries: ReadonlyMap<string, Entry>,
  ) {}

  static async open(file: InputFile): Promise<Archive> {
    const bytes = bufferOf(file.bytes);
    const entries = new Map<string, Entry>();
    let zip: ZipFile;
    try {
      // Names stay raw because the library refuses a leading slash, which only matters when unpacking to disk.
      zip = await yauzl.fromBufferPromise(bytes, { decodeStrings: false });
      for await (const entry of zip.eachEntry()) entries.set(partKey(entry.fileNameRaw.toString()), entry);
    } catch (error) {
      throw new FormatError(file, `the zip archive is damaged: ${(error as Error).message}`);
    }
    // `read` stops any part that runs past its stated size, so the stated sizes can be trusted.
    let total = 0;
    for (const { compressedSize, uncompressedSize } of entries.values()) {
      checkUnpacked(file, compressedSize, uncompressedSize);
      total += uncompressedSize;
    }
    checkUnpacked(file, bytes.length, total);
    return new Archive(file, zip, entries);
  }

  /** How messages name a part. */
  nameOf(path: string): { name: string } {
    return { name: `${this.file.name}: ${path.replace(/^\//, "")}` };
  }

  async readWhole(path: string): Promise<Buffer> {
    const chunks: Buffer[] = [];
    for await (const chunk of this.read(path)) chunks.push(chunk);
    return Buffer.concat(chunks);
  }

  async *read(path: string): AsyncGenerator<Buffer> {
    const entry = this.entries.get(partKey(path));
    if (!entry) throw new FormatError(this.nameOf(path), "no such part in the archive");
    let [checksum, size] = [0, 0];
    try {
      for await (const chunk of this.#unpack(entry)) {
        size += chunk.length;
        if (size > entry.uncompressedSize) throw new Error("too many bytes for its stated size");
        checksum = crc32(chunk, checksum);
        yield chunk;
      }
    } catch (error) {
      throw new FormatError(this.nameOf(path), `cannot be unpacked: ${(error as Error).message}`);
    }
    if (checksum !== entry.crc32) throw new FormatError(this.nameOf(path), "is damaged: its checksum is wrong");
  }

  /** The library's own stream inflates 16 kB at a time, which takes longer than reading the XML does. */
  async *#unpack(entry: Entry): AsyncGenerator<Buffer> {
    const { compressionMethod, compressedSize, uncompressedSize } = entry;
    if (entry.isEncrypted()) throw new Error("it is encrypted");
    const { fileDataStart } = await this.zip.readLocalFileHeaderPromise(entry, { minimal: true });
    const packed = bufferOf(this.file.bytes).subarray(fileDataStart, fileDataStart + compressedSize);
    if (compressionMethod === STORED) {
      for (let at = 0; at < packed.length; at += CHUNK_BYTES) yield packed.subarray(at, at + CHUNK_BYTES);
    } else if (compressionMethod === DEFLATED) {
      yield* createInflateRaw({ chunkSize: Math.min(CHUNK_BYTES, uncompressedSize + 1024) }).end(packed);
    } else throw new Error(`compression method ${compressionMethod} is not supported`);
  }
}
