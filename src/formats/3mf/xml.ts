import { posix } from "node:path";
import { unescape as unescapeUri } from "node:querystring";
import { checkUnpacked } from "../limits.js";
import { type XmlListener, XmlReader } from "../xml/reader.js";
import type { ZipFolder } from "../zip/folder.js";

/** Names of parts are URIs, and are compared without regard to case. */
export const partKey = (path: string): string => posix.join("/", unescapeUri(path).replaceAll("\\", "/")).toLowerCase();

export interface PartListener extends XmlListener {
  /** Told of each amount of bytes read. */
  advance?(byteCount: number): void | Promise<void>;
}

/** Elements take far more memory than their text, so XML is taken for a bomb sooner than other data. */
const HARMLESS_BYTES = 16 * 2 ** 20;

export async function readXml(archive: ZipFolder, path: string, listener: PartListener): Promise<void> {
  const part = archive.nameOf(path);
  const { compressedSize = 0, uncompressedSize = 0 } = archive.find(path) ?? {};
  checkUnpacked(part, compressedSize, uncompressedSize, HARMLESS_BYTES);
  const reader = new XmlReader(part, listener);
  for await (const chunk of archive.chunksOf(path)) {
    reader.read(chunk);
    await listener.advance?.(chunk.length);
  }
  reader.end();
}
