import { getBOMEncoding } from "@exodus/bytes/encoding-lite.js";
import { Parser } from "saxen";
import { checkLimit } from "../limits.js";
import { FormatError } from "../reader.js";

export type Attributes = Readonly<Record<string, string | undefined>>;

export interface XmlElement {
  /** Less its prefix. */
  readonly name: string;
  readonly namespace: string | undefined;
  readonly attributes: Attributes;
  readonly parent: XmlElement | undefined;
  /** By prefix, where the default has the empty one. */
  readonly namespaces: Attributes;
}

/** A place in some bytes, and how many lines were passed on the way to it. */
export interface Cursor {
  at: number;
  lines: number;
}

/** Reads as many elements as it can straight from the bytes. It leaves the cursor between two. `end` is the last `<`. */
export type RunReader = (bytes: Buffer, cursor: Cursor, end: number) => void;

export interface XmlListener {
  /** `fault` makes an error at the element's line. The result, if any, may read the siblings that follow. */
  open(element: XmlElement, fault: (cause: string) => FormatError): RunReader | undefined;
  text?(text: string, within: XmlElement): void;
  /** How the tags that may have a run begin. */
  readonly runsStartWith?: readonly string[];
  /** Its format keeps whole arrays as text, and it has limited the file's size itself. */
  readonly expectsLongText?: boolean;
}

/** Text between elements is held in memory, so a stretch without end must be cut off. */
const LONGEST_GAP = 16 * 2 ** 20;

/** The parser counts lines afresh for each fault, from the start of what was last written, so that is kept short. */
const SLICE_BYTES = 2 ** 14;
const SEARCH_BYTES = 2 ** 11;

/** After this many runs of nothing, the rest of a chunk goes to the parser without a search. */
const MOST_MISSES = 4;

/** Gives the XML parser all but the long runs of like elements, which a listener can read ten times as fast. */
export class XmlReader {
  readonly #parser = new Parser();
  #decoder: TextDecoder | undefined;
  #pending = "";
  /** How much of it the last flush left. */
  #heldBack = 0;
  #line = 1;
  #depth = 0;
  #bytesSinceTag = 0;
  #open: XmlElement | undefined;
  /** What the listener gave for the last tag, if that was a whole element. */
  #run: RunReader | undefined;

  constructor(
    private readonly part: { name: string },
    private readonly listener: XmlListener,
  ) {
    const onText = (text: string): void => this.#open && listener.text?.(text, this.#open);
    this.#parser
      .on("openTag", (tag, attributes, _decode, isEmpty, at) => {
        this.#bytesSinceTag = 0;
        checkLimit(part, "levels of nesting", ++this.#depth);
        this.#open = elementOf(tag, attributes(), this.#open);
        const run = listener.open(this.#open, (cause) => new FormatError(part, cause, this.#line + at().line));
        this.#run = isEmpty ? run : undefined;
      })
      .on("closeTag", () => {
        this.#depth--;
        this.#open = this.#open?.parent;
      })
      .on("text", onText)
      .on("cdata", onText)
      .on("error", ({ message }, at) => {
        throw new FormatError(part, `not valid XML: ${message}`, this.#line + at().line);
      });
  }

  read(chunk: Buffer): void {
    this.#decoder ??= new TextDecoder(getBOMEncoding(chunk) ?? "utf-8");
    const end = chunk.lastIndexOf("<");
    const cursor = { at: 0, lines: 0 };
    let misses = 0;
    for (let start = this.#findRun(chunk, 0); start >= 0; start = this.#findRun(chunk, cursor.at)) {
      const after = chunk.indexOf(">", start) + 1;
      if (after === 0 || after > end) break;
      // The parser gets a run's first element by itself, which shows whether it is one or is, say, in a comment.
      this.#write(chunk.subarray(cursor.at, start));
      this.#flushBefore(Infinity);
      this.#run = undefined;
      this.#write(chunk.subarray(start, after));
      this.#flushBefore(Infinity);
      Object.assign(cursor, { at: after, lines: 0 });
      (this.#run as RunReader | undefined)?.(chunk, cursor, end);
      this.#line += cursor.lines;
      if (cursor.at === after && ++misses > MOST_MISSES) break;
    }
    this.#write(chunk.subarray(cursor.at));
  }

  end(): void {
    this.#parser.write(this.#pending).end();
  }

  /** Searches a little at a time, since most chunks lack one kind of run, and the other is usually close. */
  #findRun(chunk: Buffer, from: number): number {
    for (let at = from; at < chunk.length; at += SEARCH_BYTES) {
      const window = chunk.subarray(at, at + SEARCH_BYTES);
      const found = (this.listener.runsStartWith ?? [])
        .map((text) => window.indexOf(text))
        .filter((index) => index >= 0);
      if (found.length > 0) return at + Math.min(...found);
    }
    return -1;
  }

  /** What follows the last whole tag waits, so that the parser holds nothing back and its line numbers are ours. */
  #write(bytes: Buffer): void {
    for (let at = 0; at < bytes.length; at += SLICE_BYTES) {
      const slice = bytes.subarray(at, at + SLICE_BYTES);
      this.#pending += this.#decoder?.decode(slice, { stream: true });
      this.#bytesSinceTag += slice.length;
      if (this.#bytesSinceTag > LONGEST_GAP && !this.listener.expectsLongText)
        throw new FormatError(this.part, "over 16 MB with no element in it", this.#line);
      // An unfinished comment is scanned afresh with each write, so the writes grow with it.
      if (this.#pending.length >= Math.max(this.#bytesSinceTag / 4, 2 * this.#heldBack)) {
        this.#flushBefore(this.#pending.lastIndexOf("<"));
      }
    }
  }

  #flushBefore(place: number): void {
    const whole = this.#pending.slice(0, this.#pending.lastIndexOf(">", place) + 1);
    this.#pending = this.#pending.slice(whole.length);
    this.#heldBack = this.#pending.length;
    if (whole) this.#parser.write(whole);
    for (let at = whole.indexOf("\n"); at >= 0; at = whole.indexOf("\n", at + 1)) this.#line++;
  }
}

function elementOf(tag: string, attributes: Attributes, parent: XmlElement | undefined): XmlElement {
  const inherited = parent?.namespaces ?? Object.create(null);
  let namespaces = inherited;
  for (const key in attributes) {
    if (key !== "xmlns" && !key.startsWith("xmlns:")) continue;
    if (namespaces === inherited) namespaces = Object.create(inherited);
    namespaces[key.slice("xmlns:".length)] = attributes[key];
  }
  const colon = tag.indexOf(":");
  return {
    name: tag.slice(colon + 1),
    namespace: namespaces[tag.slice(0, Math.max(0, colon))],
    attributes,
    parent,
    namespaces,
  };
}

/** NaN if there is no number. Some exporters write them in their user's locale, with a decimal comma. */
export const numberOf = (text = ""): number => (text.trim() ? Number(text.replace(",", ".")) : Number.NaN);

/** The numbers in an attribute that lists several. */
export const numbersOf = (text = ""): number[] => (text.match(/\S+/g) ?? []).map((word) => numberOf(word));

/** Why an attribute is of no use. */
export const whyNoNumber = (attributes: Attributes, key: string): string =>
  attributes[key] ? `${key}="${attributes[key].slice(0, 40)}" is not a finite number` : `${key} is missing`;
