// The header of the Point Cloud Library's format.
import { type NumberType, TYPE_BYTES } from "../binary-number.js";
import { bufferOf } from "../byte.js";
import type { Head } from "../head.js";
import { checkLimit } from "../limits.js";
import { FormatError } from "../reader.js";
import { quote, textOf } from "../scanner.js";

const ENCODINGS = ["ascii", "binary", "binary_compressed"] as const;
/** Signed, unsigned or floating, and its bytes, in the order of `NumberType`. */
const TYPES = ["I1", "U1", "I2", "U2", "I4", "U4", "F4", "F8", "I8", "U8"];
const HEADER_BYTES = 2 ** 16;
/** The longest descriptors have two thousand. */
const MOST_NUMBERS = 2 ** 14;

export interface PcdField {
  readonly name: string;
  readonly type: NumberType;
  readonly count: number;
  /** Where it starts within a point: in bytes, and among the numbers of a line of text. */
  readonly offset: number;
  readonly column: number;
}

export interface PcdHeader {
  readonly encoding: (typeof ENCODINGS)[number];
  readonly fields: readonly PcdField[];
  readonly pointBytes: number;
  readonly columns: number;
  readonly count: number;
  readonly dataStart: number;
  readonly lines: number;
}

export const bytesOf = ({ type, count }: PcdField): number => TYPE_BYTES[type] * count;

/** Refuses a header that claims more than a file of this size holds. */
export function readPcdHeader(head: Pick<Head, "name" | "size"> & { bytes: Uint8Array }): PcdHeader {
  const text = bufferOf(head.bytes).toString("latin1", 0, HEADER_BYTES);
  const fault = (cause: string): FormatError => new FormatError(head, cause);
  // Binary data may begin with a byte that looks like more of a line's end.
  const data = /^[ \t]{0,99}DATA[ \t]+(\S+)[ \t]*(\r\n|\n|\r)/im.exec(text);
  if (!data) throw fault("the header is cut short, or has no DATA line");
  const lines = text.slice(0, data.index).split(/\r\n?|\n/);
  const entries = new Map(
    lines.map((line) => line.trim().split(/\s+/)).map(([key, ...words]) => [key.toUpperCase(), words]),
  );
  const encoding = ENCODINGS.find((known) => known === data[1].toLowerCase());
  if (!encoding) throw fault(`${quote(textOf(data[1]))} is not an encoding of PCD`);
  const whole = (key: string, at: number, otherwise: number): number => {
    const word = entries.get(key)?.[at];
    if (word !== undefined && !/^\d+$/.test(word))
      throw fault(`${key} must be whole numbers, not ${quote(textOf(word))}`);
    return word === undefined ? otherwise : Number(word);
  };

  let [pointBytes, columns] = [0, 0];
  const fields = (entries.get("FIELDS") ?? entries.get("COLUMNS") ?? []).map((name, at): PcdField => {
    const stated = `${entries.get("TYPE")?.[at]?.toUpperCase() ?? "F"}${whole("SIZE", at, 4)}`;
    const type = TYPES.indexOf(stated);
    if (type < 0) throw fault(`the field ${quote(textOf(name))} has a TYPE and SIZE that PCD lacks`);
    const field = { name: textOf(name), type, count: whole("COUNT", at, 1), offset: pointBytes, column: columns };
    pointBytes += bytesOf(field);
    // Padding is left out of text.
    if (name !== "_") columns += field.count;
    return field;
  });
  if (pointBytes > 8 * MOST_NUMBERS || columns > MOST_NUMBERS)
    throw fault("a point has more than the limit of 16,384 numbers");
  if (!["x", "y", "z"].every((axis) => fields.some(({ name, count }) => name.toLowerCase() === axis && count > 0))) {
    throw fault("the header lacks one of the fields x, y and z");
  }
  const count = whole("POINTS", 0, whole("WIDTH", 0, 0) * whole("HEIGHT", 0, 1));
  const dataStart = data.index + data[0].length;
  const leastBytes = { ascii: 2 * columns * count - 1, binary: pointBytes * count, binary_compressed: 0 }[encoding];
  if (leastBytes > head.size - dataStart)
    throw fault(`cut short: the header states ${count.toLocaleString("en")} points`);
  checkLimit(head, "points in a cloud", count);
  return { encoding, fields, pointBytes, columns, count, dataStart, lines: lines.length };
}
