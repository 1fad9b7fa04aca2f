import { posix } from "node:path";
import { unescape as unescapeUri } from "node:querystring";
import { FormatError, type InputFile } from "../reader.js";
import { ZipFile } from "../zip/zip-file.js";

/** Names of parts are URIs, and are compared without regard to case. */
export const partKey = (path: string): string => posix.join("/", unescapeUri(path).replaceAll("\\", "/")).toLowerCase();

/** A zip file whose parts are unpacked as streams, so that a large model is never in memory as text. */
export class Archive {
  private constructor(
    readonly file: InputFile,
    private readonly zip: ZipFile,
  ) {}

  static async open(file: InputFile): Promise<Archive> {
    return new Archive(file, await ZipFile.open(file, ({ fileNameRaw }) => partKey(fileNameRaw.toString())));
  }

  get entries(): ZipFile["entries"] {
    return this.zip.entries;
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

  read(path: string): AsyncGenerator<Buffer> {
    const entry = this.entries.get(partKey(path));
    if (!entry) throw new FormatError(this.nameOf(path), "no such part in the archive");
    return this.zip.read(entry, this.nameOf(path));
  }
}
