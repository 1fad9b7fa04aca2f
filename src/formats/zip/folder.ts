import { isUtf8 } from "node:buffer";
import { posix } from "node:path";
import { crc32 } from "node:zlib";
import yauzl, { type Entry, type ZipFile } from "yauzl";
import type { LoadObserver } from "../../scene/source.js";
import { bufferOf } from "../byte.js";
import { checkLimit, checkUnpacked } from "../limits.js";
import { FormatError, type InputFile } from "../reader.js";

const UTF8_NAMES = 0x800;
/** A file's type, in the upper half of the attributes that Unix programs write. */
const UNIX = { type: 0xf000, link: 0xa000 };
const THREE_MF_MODEL = /^3D\/[^/]*\.model$/i;

/** A ZIP archive as a tree of files. Nothing is written to disk, and each file is unpacked only when it is read. */
export class ZipFolder {
  private constructor(
    private readonly zip: ZipFile,
    /** By paths such as `a/b.obj`, which never lead above the top. */
    readonly files: ReadonlyMap<string, Entry>,
  ) {}

  static async open(file: Pick<InputFile, "name" | "bytes">): Promise<ZipFolder> {
    const damaged = (error: Error): never => {
      throw new FormatError(file, `the zip archive is damaged or cut short: ${error.message}`);
    };
    // Names stay raw because the library refuses some that matter only when unpacking to disk.
    const zip = await yauzl.fromBufferPromise(bufferOf(file.bytes), { decodeStrings: false }).catch(damaged);
    checkLimit(file, "files in an archive", zip.entryCount);
    const files = new Map<string, Entry>();
    const list = async (): Promise<void> => {
      for await (const entry of zip.eachEntry()) {
        const path = pathOf(entry);
        const isLink = ((entry.externalFileAttributes >>> 16) & UNIX.type) === UNIX.link;
        if (path && !path.endsWith("/") && !isLink && !/(^|\/)__MACOSX\//.test(path)) files.set(path, entry);
      }
    };
    await list().catch(damaged);
    // The library stops any file that runs past its stated size, so the stated sizes can be trusted.
    let total = 0;
    for (const { compressedSize, uncompressedSize } of files.values()) {
      checkUnpacked(file, compressedSize, uncompressedSize);
      total += uncompressedSize;
    }
    checkUnpacked(file, file.bytes.length, total);
    return new ZipFolder(zip, files);
  }

  get is3mf(): boolean {
    return this.files.has("_rels/.rels") && [...this.files.keys()].some((path) => THREE_MF_MODEL.test(path));
  }

  /** `name` is what messages call it. With `most`, only about that much of its start is unpacked. */
  async read(path: string, name: string, progress?: LoadObserver["progress"], most = Infinity): Promise<Uint8Array> {
    const fault = (cause: string): Error => new FormatError({ name }, cause);
    const entry = this.files.get(path);
    if (!entry) throw fault("no such file in the archive");
    if (entry.isEncrypted()) throw fault("it is protected by a password; unpack the archive first");
    if (!entry.canDecodeFileData())
      throw fault("it is packed by a method other than deflate; unpack the archive first");
    const damaged = (error: Error): never => {
      throw fault(`cannot be unpacked: ${error.message}`);
    };
    const stream = await this.zip.openReadStreamPromise(entry).catch(damaged);
    const reading = stream[Symbol.asyncIterator]();
    const chunks: Buffer[] = [];
    try {
      for (let size = 0; size < most; ) {
        const { done, value } = await reading.next().catch(damaged);
        if (done) break;
        size += value.length;
        chunks.push(value);
        await progress?.(size / entry.uncompressedSize);
      }
    } finally {
      stream.destroy();
    }
    const bytes = Buffer.concat(chunks);
    if (most === Infinity && crc32(bytes) !== entry.crc32) throw fault("is damaged: its checksum is wrong");
    return bytes;
  }
}

/** Windows writes names in code page 437 or a local one, sometimes with backslashes, and macOS in UTF-8 without saying so. */
function pathOf({ generalPurposeBitFlag, fileNameRaw, extraFields }: Entry): string {
  const flags = generalPurposeBitFlag | (isUtf8(fileNameRaw) ? UTF8_NAMES : 0);
  return posix.join("/", yauzl.getFileNameLowLevel(flags, fileNameRaw, extraFields, false)).slice(1);
}
