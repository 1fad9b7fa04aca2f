import { isUtf8 } from "node:buffer";
import { createRequire } from "node:module";
import { posix } from "node:path";
import { crc32, createInflateRaw } from "node:zlib";
import type { ZipFile as Directory, Entry } from "yauzl";
import type { Progress } from "../../threads/steps.js";
import { bufferOf } from "../byte.js";
import { checkLimit, checkUnpacked } from "../limits.js";
import { type FileBytes, FormatError, type NamedFile } from "../reader.js";

// Importing a CommonJS package starts a lexer, which takes four times as long as loading this one.
const yauzl: typeof import("yauzl") = createRequire(import.meta.url)("yauzl");

/** Large enough that the thread which inflates seldom waits for this one, which reads the chunk before. */
const CHUNK_BYTES = 2 ** 19;
const STORED = 0;
const UTF8_NAMES = 0x800;
/** A file's type, in the upper half of the attributes that Unix programs write. */
const UNIX = { type: 0xf000, link: 0xa000 };
const THREE_MF_MODEL = /^3D\/[^/]*\.model$/i;

/** A ZIP archive within the limits. Nothing is written to disk, and each entry is unpacked only as it is read. */
export class ZipFolder {
  private constructor(
    readonly file: FileBytes,
    private readonly directory: Directory,
    /** By paths such as `a/b.obj`, which never lead above the top, as `keyOf` changes them. */
    readonly files: ReadonlyMap<string, Entry>,
    private readonly keyOf: (path: string) => string,
  ) {}

  /** `keyOf` is for a format in which several spellings of a path name one file. */
  static async open(file: FileBytes, keyOf = (path: string) => path): Promise<ZipFolder> {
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
        const path = pathOfFile(entry);
        if (path) entries.set(keyOf(path), entry);
      }
    };
    await list().catch(damaged);
    // `chunksOf` stops any entry that runs past its stated size, so the stated sizes can be trusted.
    let total = 0;
    for (const { compressedSize, uncompressedSize } of entries.values()) {
      checkUnpacked(file, compressedSize, uncompressedSize);
      total += uncompressedSize;
    }
    checkUnpacked(file, bytes.length, total);
    return new ZipFolder(file, directory, entries, keyOf);
  }

  get is3mf(): boolean {
    return this.files.has("_rels/.rels") && [...this.files.keys()].some((path) => THREE_MF_MODEL.test(path));
  }

  find(path: string): Entry | undefined {
    return this.files.get(this.keyOf(path));
  }

  /** How messages name one of its files. */
  nameOf(path: string): NamedFile {
    return { name: `${this.file.name}: ${path.replace(/^\//, "")}` };
  }

  /** `name` is what messages call it. With `most`, only about that much of its start is unpacked. */
  async read(path: string, name = this.nameOf(path).name, progress?: Progress, most = Infinity): Promise<Buffer> {
    const chunks: Buffer[] = [];
    let size = 0;
    for await (const chunk of this.chunksOf(path, { name })) {
      chunks.push(chunk);
      size += chunk.length;
      if (size >= most) break;
      await progress?.(size / (this.find(path) as Entry).uncompressedSize);
    }
    return Buffer.concat(chunks);
  }

  async *chunksOf(path: string, named = this.nameOf(path)): AsyncGenerator<Buffer> {
    const entry = this.find(path);
    if (!entry) throw new FormatError(named, "no such file in the archive");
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
    const packed = bufferOf(this.file.bytes).subarray(fileDataStart, fileDataStart + compressedSize);
    if (compressionMethod === STORED) {
      for (let at = 0; at < packed.length; at += CHUNK_BYTES) yield packed.subarray(at, at + CHUNK_BYTES);
    } else yield* createInflateRaw({ chunkSize: Math.min(CHUNK_BYTES, uncompressedSize + 1024) }).end(packed);
  }
}

/** Windows writes names in code page 437 or a local one, sometimes with backslashes, and macOS in UTF-8 without saying so. */
function pathOfFile({
  generalPurposeBitFlag,
  fileNameRaw,
  extraFields,
  externalFileAttributes,
}: Entry): string | undefined {
  const flags = generalPurposeBitFlag | (isUtf8(fileNameRaw) ? UTF8_NAMES : 0);
  const path = posix.join("/", yauzl.getFileNameLowLevel(flags, fileNameRaw, extraFields, false)).slice(1);
  const isLink = ((externalFileAttributes >>> 16) & UNIX.type) === UNIX.link;
  return isLink || path.endsWith("/") || /(^|\/)__MACOSX\//.test(path) ? undefined : path;
}
