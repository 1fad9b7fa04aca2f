import { Byte } from "../byte.js";
import { checkLimit } from "../limits.js";
import type { InputFile } from "../reader.js";
import { quote, Scanner } from "../scanner.js";
import type { Head } from "../table.js";

/** The 64-bit integers are not in the format, but tools built on NumPy write them. */
export enum Type {
  int8,
  uint8,
  int16,
  uint16,
  int32,
  uint32,
  float32,
  float64,
  int64,
  uint64,
}

/** These three are by type. */
export const TYPE_BYTES = [1, 1, 2, 2, 4, 4, 4, 8, 8, 8];
const OLD_NAMES = ["char", "uchar", "short", "ushort", "int", "uint", "float", "double"];
const NEW_NAMES = ["int8", "uint8", "int16", "uint16", "int32", "uint32", "float32", "float64", "int64", "uint64"];

const ENCODINGS = ["ascii", "binary_little_endian", "binary_big_endian"] as const;
const LONGEST_HEADER = 2 ** 20;

export interface Property {
  readonly name: string;
  readonly type: Type;
  /** For a list, the type of the length that comes before its items. */
  readonly lengthType: Type | undefined;
}

export interface Element {
  readonly name: string;
  readonly count: number;
  readonly properties: Property[];
}

export interface Header {
  readonly encoding: (typeof ENCODINGS)[number];
  readonly elements: readonly Element[];
  /** From MeshLab's `comment TextureFile NAME`. */
  readonly textures: readonly string[];
  readonly dataStart: number;
}

/** A header that does not end within the head is judged once the file is read. */
export function checkPlyHead({ name, text }: Head): void {
  if (/^[ \t]*end_header\s/im.test(text)) readHeader({ name, bytes: Buffer.from(text, "latin1") });
}

export function readHeader({ name, bytes }: Pick<InputFile, "name" | "bytes">): Header {
  const scanner = new Scanner({ name, bytes: bytes.subarray(0, LONGEST_HEADER) });
  while (!scanner.done && scanner.peek() === 0) scanner.nextLine();
  if (scanner.word().toLowerCase() !== "ply") throw scanner.fault('not a PLY model: it does not start with "ply"');
  scanner.nextLine();
  const endsInCr = scanner.bytes[scanner.at - 1] === Byte.carriageReturn;
  let encoding: Header["encoding"] | undefined;
  const elements: Element[] = [];
  const textures: string[] = [];
  // Any other line is a comment, since some programs leave that keyword out.
  for (let keyword = ""; keyword !== "end_header"; scanner.nextLine()) {
    if (scanner.done) throw scanner.fault('the header has no "end_header"');
    keyword = scanner.word().toLowerCase();
    if (keyword === "format") encoding = readEncoding(scanner);
    else if (keyword === "element") elements.push(readElement(scanner));
    else if (keyword === "comment" && scanner.accept("texturefile")) textures.push(scanner.rest());
    else if (keyword === "property") {
      if (elements.length === 0) throw scanner.fault("property comes before any element");
      elements[elements.length - 1].properties.push(readProperty(scanner));
    }
  }
  if (!encoding) throw scanner.fault('the header has no "format" line', 0);
  checkCounts(scanner.file, elements);
  // Where lines end in CR alone, an LF after the last one is the first byte of the data.
  if (
    endsInCr &&
    scanner.bytes[scanner.at - 2] === Byte.carriageReturn &&
    scanner.bytes[scanner.at - 1] === Byte.lineFeed
  )
    scanner.at--;
  return { encoding, elements, textures, dataStart: scanner.at };
}

function checkCounts(file: Pick<InputFile, "name">, elements: readonly Element[]): void {
  const filled = elements.filter(hasData);
  const isCloud = !filled.some(({ name }) => name === "face" || name === "tristrips" || name === "edge");
  for (const { name, count } of filled) {
    if (name === "face") checkLimit(file, "triangles", count);
    else if (name === "edge") checkLimit(file, "lines", count);
    else checkLimit(file, name === "vertex" && isCloud ? "points" : "vertices", count);
  }
}

export const hasData = ({ count, properties }: Element): boolean => count > 0 && properties.length > 0;

function readEncoding(scanner: Scanner): Header["encoding"] {
  const word = scanner.word();
  const encoding = ENCODINGS.find((name) => name === word.toLowerCase());
  if (!encoding) throw scanner.fault(`unknown format ${quote(word)}`);
  return encoding;
}

function readElement(scanner: Scanner): Element {
  const [name, count] = [scanner.word().toLowerCase(), scanner.word()];
  if (!/^\d+$/.test(count)) throw scanner.fault(`the count of ${quote(name)} is ${quote(count)}, not a whole number`);
  return { name, count: Number(count), properties: [] };
}

function readProperty(scanner: Scanner): Property {
  const lengthType = scanner.accept("list") ? readType(scanner) : undefined;
  const type = readType(scanner);
  const name = scanner.rest();
  if (name === "") throw scanner.fault("property has no name");
  return { name, type, lengthType };
}

function readType(scanner: Scanner): Type {
  const word = scanner.word();
  const type = Math.max(OLD_NAMES.indexOf(word.toLowerCase()), NEW_NAMES.indexOf(word.toLowerCase()));
  if (type < 0) throw scanner.fault(`unknown type ${quote(word)}`);
  return type;
}

export const isInteger = (type: Type): boolean => type !== Type.float32 && type !== Type.float64;
