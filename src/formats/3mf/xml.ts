import { Parser } from "saxen";
import { checkLimit, checkUnpacked } from "../limits.js";
import { FormatError } from "../reader.js";
import { type Archive, partKey } from "./archive.js";

export type Attributes = Readonly<Record<string, string | undefined>>;

/** Thrown by an element's listener, to be given the part and the line. */
export class ElementError extends Error {}

/** Text between elements is held in memory, so a stretch without end must be cut off. */
const LONGEST_GAP = 16 * 2 ** 20;

/** Elements take far more memory than their text, so XML is taken for a bomb sooner than other data. */
const HARMLESS_BYTES = 16 * 2 ** 20;

/** Calls `onElement` with each start tag's name, less its prefix, and `onChunk` with each amount of bytes read. */
export async function readXml(
  archive: Archive,
  path: string,
  onElement: (name: string, attributes: Attributes) => void,
  onChunk?: (bytes: number) => void | Promise<void>,
): Promise<void> {
  const part = archive.nameOf(path);
  const { compressedSize = 0, uncompressedSize = 0 } = archive.entries.get(partKey(path)) ?? {};
  checkUnpacked(part, compressedSize, uncompressedSize, HARMLESS_BYTES);
  let [line, depth, sinceTag] = [1, 0, 0];
  const parser = new Parser()
    .on("openTag", (name, attributes, _decode, _empty, at) => {
      sinceTag = 0;
      checkLimit(part, "levels of nesting", ++depth);
      try {
        onElement(name.slice(name.indexOf(":") + 1), attributes());
      } catch (error) {
        throw error instanceof ElementError ? new FormatError(part, error.message, line + at().line) : error;
      }
    })
    .on("closeTag", () => depth--)
    .on("error", ({ message }, at) => {
      throw new FormatError(part, `not valid XML: ${message}`, line + at().line);
    });

  const decoder = new TextDecoder();
  let pending = "";
  for await (const chunk of archive.read(path)) {
    const text = decoder.decode(chunk, { stream: true });
    // Written up to the end of a tag, so that the parser holds nothing back and its line numbers are ours.
    const end = text.lastIndexOf(">", text.lastIndexOf("<")) + 1;
    sinceTag += chunk.length;
    if (sinceTag > LONGEST_GAP) throw new FormatError(part, "over 16 MB with no element in it", line);
    // An unfinished comment is scanned afresh with each write, so the writes grow with it.
    if (end > 0 && 4 * (pending.length + text.length) >= sinceTag) {
      const whole = pending + text.slice(0, end);
      parser.write(whole);
      for (let at = whole.indexOf("\n"); at >= 0; at = whole.indexOf("\n", at + 1)) line++;
      pending = text.slice(end);
    } else pending += text;
    await onChunk?.(chunk.length);
  }
  parser.write(pending).end();
}

export function numberIn(attributes: Attributes, key: string): number {
  const text = attributes[key];
  if (!text) throw new ElementError(`${key} is missing`);
  const value = Number(text);
  if (Number.isFinite(value)) return value;
  // Some exporters write numbers in their user's locale.
  const localized = Number(text.replace(",", "."));
  if (Number.isFinite(localized)) return localized;
  throw new ElementError(`${key}="${text.slice(0, 40)}" is not a finite number`);
}

/** The numbers in an attribute that lists several. */
export function numbersIn(attributes: Attributes, key: string): number[] {
  return (attributes[key]?.match(/\S+/g) ?? []).map((text) => numberIn({ [key]: text }, key));
}
