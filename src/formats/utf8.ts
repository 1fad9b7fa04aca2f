import { getBOMEncoding, legacyHookDecode } from "@exodus/bytes/encoding-lite.js";
import { checkLimit } from "./limits.js";
import type { FileBytes } from "./reader.js";

const UTF8_MARK_BYTES = 3;

/**
 * A text file as UTF-8 with no byte order mark, by the WHATWG Encoding Standard's "decode". Readers work on bytes, since a
 * model may be longer than any string, so what is UTF-8 already is not copied.
 */
export function asUtf8(file: FileBytes): Uint8Array {
  const marked = getBOMEncoding(file.bytes);
  if (!marked || marked === "utf-8") return file.bytes.subarray(marked ? UTF8_MARK_BYTES : 0);
  checkLimit(file, "bytes of UTF-16 text", file.bytes.length);
  return Buffer.from(legacyHookDecode(file.bytes));
}
