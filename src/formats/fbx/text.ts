// A record in text is `Name: value, value`, and may go on with `{ children }`. An array is `Name: *3 { a: 1,2,3 }`.

import type { LoadObserver } from "../../scene/source.js";
import { Byte, bufferOf } from "../byte.js";
import { Decimal, readDecimal } from "../decimal.js";
import { Growing } from "../growing.js";
import { type FileBytes, FormatError } from "../reader.js";
import { quote, Scanner } from "../scanner.js";
import {
  BYTES_A_STEP,
  checkFbxVersion,
  type FbxRecord,
  isPropertyType,
  LONGEST_STRING,
  narrowed,
  RecordTree,
  UNUSED_ARRAYS,
  type Value,
} from "./records.js";

enum Mark {
  quote = 34,
  star = 42,
  colon = 58,
  comment = 59,
  open = 123,
  close = 125,
}

/** 1 for each byte that ends a word. */
const ENDS_WORD = Uint8Array.from({ length: 256 }, (_, byte) =>
  Number(byte <= Byte.space || ',:;{}"'.includes(String.fromCharCode(byte))),
);
const NUMBER = new Float64Array(1);
const ENTITIES: Readonly<Record<string, string>> = { "&quot;": '"', "&cr;": "\r", "&lf;": "\n" };

export async function readFbxText(file: FileBytes, observer: LoadObserver): Promise<FbxRecord> {
  const text = new Tokens(file);
  const version = /FBXVersion:\s*(\d+)/.exec(text.bytes.toString("latin1", 0, 65_536))?.[1];
  if (!version) throw new FormatError(file, "the FBX header is missing or damaged");
  checkFbxVersion(file, Number(version));
  const tree = new RecordTree(file);
  /** Of the record whose values are being read. */
  let name: string | undefined;
  let [count, reportAt] = [0, 0];

  const report = () => {
    reportAt = text.at + BYTES_A_STEP;
    return observer.progress(text.at / text.bytes.length);
  };
  const endRecord = (hasChildren: boolean): void => {
    if (name !== undefined) tree.add(name, hasChildren);
    [name, count] = [undefined, 0];
  };
  const readArray = async (): Promise<Value> => {
    const stated = Number(text.word().slice(1));
    if (text.peek() !== Mark.open) throw text.fault("an array has no opening brace");
    text.at++;
    if (text.peek() === Byte.a) text.at += "a:".length;
    const numbers = new Growing(Float64Array, Math.min(stated || 0, (text.bytes.length - text.at) / 2));
    if (UNUSED_ARRAYS.test(name ?? "")) text.at = Math.max(text.at, text.bytes.indexOf(Mark.close, text.at));
    while (text.readNumbers(numbers, reportAt)) await report();
    text.at++;
    // A wrong count must not keep memory that the array does not use.
    return numbers.length < stated ? numbers.finish().slice() : numbers.finish();
  };

  for (let byte = text.peek(); byte >= 0; byte = text.peek()) {
    if (text.at >= reportAt) await report();
    if (byte === Mark.open || byte === Mark.close) {
      if (byte === Mark.open ? name === undefined : tree.depth === 0) throw text.fault("a brace is out of place");
      endRecord(byte === Mark.open);
      if (byte === Mark.close) tree.close();
      text.at++;
      continue;
    }
    let value: Value;
    if (byte === Mark.star) value = await readArray();
    else if (byte === Mark.quote) value = name === "Content" ? text.base64() : text.string();
    else {
      const word = text.word();
      if (text.bytes[text.at] === Mark.colon) {
        endRecord(false);
        name = word;
        text.at++;
        continue;
      }
      value = valueOfWord(word);
    }
    if (name !== undefined && !isPropertyType(name, count++)) tree.addValue(value);
  }
  if (tree.depth > 0) throw text.fault("cut short: a block is not closed");
  endRecord(false);
  return tree.root;
}

/** A word that is no number, such as the `T` of `Shading: T`, stays text. */
function valueOfWord(word: string): Value {
  if (/^-?\d{16,20}$/.test(word)) return narrowed(BigInt(word));
  return Number.isNaN(Number(word)) ? word : Number(word);
}

class Tokens {
  readonly bytes: Buffer;
  at = 0;

  constructor(private readonly file: FileBytes) {
    this.bytes = bufferOf(file.bytes);
  }

  /** Passes spaces, commas and comments. Returns the first byte of the next token, or -1 at the end. */
  peek(): number {
    const { bytes } = this;
    let isComment = false;
    for (; this.at < bytes.length; this.at++) {
      const byte = bytes[this.at];
      if (byte === Byte.lineFeed || byte === Byte.carriageReturn) isComment = false;
      else if (byte === Mark.comment) isComment = true;
      else if (!isComment && byte > Byte.space && byte !== Byte.comma) return byte;
    }
    return -1;
  }

  word(): string {
    const { bytes, at: start } = this;
    while (this.at < bytes.length && !ENDS_WORD[bytes[this.at]]) this.at++;
    return bytes.toString("latin1", start, Math.min(this.at, start + LONGEST_STRING));
  }

  string(): string {
    const start = this.#passString();
    const text = this.bytes.toString("utf8", start, Math.min(this.at - 1, start + LONGEST_STRING));
    return text.replace(/&(quot|cr|lf);/g, (entity) => ENTITIES[entity]);
  }

  base64(): Buffer {
    return Buffer.from(this.bytes.toString("latin1", this.#passString(), this.at - 1), "base64");
  }

  /** Reads an array's numbers as far as `end`, or stops at its closing brace. Returns whether there are more. */
  readNumbers(numbers: Growing<Float64Array>, end: number): boolean {
    const { bytes } = this;
    while (this.at < end) {
      const first = this.peek();
      if (first === Mark.close) return false;
      if (first < 0) throw this.fault("cut short: an array is not closed");
      const at = readDecimal(bytes, this.at, NUMBER, 0, Decimal.exponent);
      if (at > this.at && ENDS_WORD[bytes[at]]) {
        numbers.push(NUMBER[0]);
        this.at = at;
      } else numbers.push(this.#unusualNumber());
    }
    return true;
  }

  fault(cause: string): FormatError {
    return new Scanner(this.file).fault(cause, this.at);
  }

  #unusualNumber(): number {
    const word = this.word();
    const number = Number.parseFloat(word);
    if (/nan|inf|#/i.test(word)) return Number.NaN;
    if (!Number.isNaN(number)) return number;
    const cause = `${quote(word || String.fromCharCode(this.bytes[this.at]))} is not a number`;
    throw this.fault(this.at < this.bytes.length ? cause : `cut short: ${cause}`);
  }

  /** Returns where the string's content begins. */
  #passString(): number {
    const start = this.at + 1;
    const end = this.bytes.indexOf(Mark.quote, start);
    if (end < 0) throw this.fault("cut short: a string is not closed");
    this.at = end + 1;
    return start;
  }
}
