import { posix } from "node:path";
import { unescape as unescapeUri } from "node:querystring";
import { buffer } from "node:stream/consumers";
import { crc32 } from "node:zlib";
import yauzl, { type Entry, type ZipFile } from "yauzl";
import { checkUnpacked } from "../limits.js";
import { FormatError, type InputFile } from "../reader.js";

/** Names of parts are URIs, and are compared without regard to case. */
export const partKey = (path: string): string => posix.join("/", unescapeUri(path).replaceAll("\\", "/")).toLowerCase();

/** A zip file whose parts are unpacked as streams, so that a large model is never in memory as text. */
export class Archive {
  private constructor(
    readonly file: InputFile,
    private readonly zip: ZipFile,
    readonly entries: ReadonlyMap<string, Entry>,
  ) {}

  static async open(file: InputFile): Promise<Archive> {
    const bytes = Buffer.from(file.bytes.buffer, file.bytes.byteOffset, file.bytes.length);
    const entries = new Map<string, Entry>();
    let zip: ZipFile;
    try {
      // Names stay raw because the library refuses a leading slash, which only matters when unpacking to disk.
      zip = await yauzl.fromBufferPromise(bytes, { decodeStrings: false });
      for await (const entry of zip.eachEntry()) entries.set(partKey(entry.fileNameRaw.toString()), entry);
    } catch (error) {
      throw new FormatError(file, `the zip archive is damaged: ${(error as Error).message}`);
    }
    // The library stops any part that runs past its stated size, so the stated sizes can be trusted.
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

  readWhole(path: string): Promise<Buffer> {
    return buffer(this.read(path));
  }

  async *read(path: string): AsyncGenerator<Buffer> {
    const entry = this.entries.get(partKey(path));
    if (!entry) throw new FormatError(this.nameOf(path), "no such part in the archive");
    let checksum = 0;
    try {
      for await (const chunk of await this.zip.openReadStreamPromise(entry)) {
        checksum = crc32(chunk, checksum);
        yield chunk;
      }
    } catch (error) {
      throw new FormatError(this.nameOf(path), `cannot be unpacked: ${(error as Error).message}`);
    }
    if (checksum !== entry.crc32) throw new FormatError(this.nameOf(path), "is damaged: its checksum is wrong");
  }
}
