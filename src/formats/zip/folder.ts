import { isUtf8 } from "node:buffer";
import { posix } from "node:path";
import type { Entry } from "yauzl";
import type { LoadObserver } from "../../scene/source.js";
import type { FileBytes } from "../reader.js";
import { FormatError } from "../reader.js";
import { yauzl, ZipFile } from "./zip-file.js";

const UTF8_NAMES = 0x800;
/** A file's type, in the upper half of the attributes that Unix programs write. */
const UNIX = { type: 0xf000, link: 0xa000 };
const THREE_MF_MODEL = /^3D\/[^/]*\.model$/i;

/** A ZIP archive as a tree of files. */
export class ZipFolder {
  private constructor(private readonly zip: ZipFile) {}

  static async open(file: FileBytes): Promise<ZipFolder> {
    return new ZipFolder(await ZipFile.open(file, pathOfFile));
  }

  /** By paths such as `a/b.obj`, which never lead above the top. */
  get files(): ZipFile["entries"] {
    return this.zip.entries;
  }

  get is3mf(): boolean {
    return this.files.has("_rels/.rels") && [...this.files.keys()].some((path) => THREE_MF_MODEL.test(path));
  }

  /** `name` is what messages call it. With `most`, only about that much of its start is unpacked. */
  async read(path: string, name: string, progress?: LoadObserver["progress"], most = Infinity): Promise<Uint8Array> {
    const entry = this.files.get(path);
    if (!entry) throw new FormatError({ name }, "no such file in the archive");
    const chunks: Buffer[] = [];
    let size = 0;
    for await (const chunk of this.zip.read(entry, { name })) {
      chunks.push(chunk);
      size += chunk.length;
      if (size >= most) break;
      await progress?.(size / entry.uncompressedSize);
    }
    return Buffer.concat(chunks);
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
