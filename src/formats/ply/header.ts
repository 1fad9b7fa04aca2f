import type { NumberType } from "../binary-number.js";
import { Byte } from "../byte.js";
import type { Head } from "../head.js";
import { checkLimit } from "../limits.js";
import type { FileBytes, NamedFile } from "../reader.js";
import { quote, Scanner } from "../scanner.js";

/** Both are by type. The 64-bit integers are not in the format, but tools built on NumPy write them. */
const OLD_NAMES = ["char", "uchar", "short", "ushort", "int", "uint", "float", "double"];
const NEW_NAMES = ["int8", "uint8", "int16", "uint16", "int32", "uint32", "float32", "float64", "int64", "uint64"];

const ENCODINGS = ["ascii", "binary_little_endian", "binary_big_endian"] as const;
const LONGEST_HEADER = 2 ** 20;
/** As Brush and Postshot write it. */
const ANTIALIASED = /^(splatrendermode:\s*mip|postshot\.anti_aliasing=1)$/;

export interface PlyProperty {
  readonly name: string;
  readonly type: NumberType;
  /** For a list, the type of the length that comes before its items. */
  readonly lengthType: NumberType | undefined;
}

export interface Element {
  readonly name: string;
  readonly count: number;
  readonly properties: PlyProperty[];
}

export interface PlyHeader {
  readonly encoding: (typeof ENCODINGS)[number];
  readonly elements: readonly Element[];
  /** From MeshLab's `comment TextureFile NAME`. */
  readonly textures: readonly string[];
  /** From `comment Vertical axis: ...`, which some trainers of splats write. */
  readonly verticalAxis: string | undefined;
  /** For splats: whether a comment says that they were trained with anti-aliasing. */
  readonly isAntialiased: boolean;
  readonly dataStart: number;
}

/** A header that does not end within the head is judged once the file is read. */
export function checkPlyHead({ name, text }: Head): void {
  if (/^[ \t]*end_header\s/im.test(text)) readPlyHeader({ name, bytes: Buffer.from(text, "latin1") });
}

export function readPlyHeader({ name, bytes }: FileBytes): PlyHeader {
  const scanner = new Scanner({ name, bytes: bytes.subarray(0, LONGEST_HEADER) });
  scanner.skipBlankLines();
  if (scanner.word().toLowerCase() !== "ply") throw scanner.fault('not a PLY model: it does not start with "ply"');
  scanner.nextLine();
  const endsInCr = scanner.bytes[scanner.at - 1] === Byte.carriageReturn;
  let encoding: PlyHeader["encoding"] | undefined;
  const comments: string[] = [];
  const elements: Element[] = [];
  const textures: string[] = [];
  // Any other line is a comment, since some programs leave that keyword out.
  for (let keyword = ""; keyword !== "end_header"; scanner.nextLine()) {
    if (scanner.done) throw scanner.fault('the header has no "end_header"');
    keyword = scanner.word().toLowerCase();
    if (keyword === "format") encoding = readEncoding(scanner);
    else if (keyword === "element") elements.push(readElement(scanner));
    else if (keyword === "comment" && scanner.accept("texturefile")) textures.push(scanner.rest());
    else if (keyword === "comment") comments.push(scanner.rest().toLowerCase());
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
  const verticalAxis = comments.map((comment) => /^vertical axis:\s*(.+)/.exec(comment)?.[1]).find(Boolean);
  const isAntialiased = comments.some((comment) => ANTIALIASED.test(comment));
  return { encoding, elements, textures, verticalAxis, isAntialiased, dataStart: scanner.at };
}

function checkCounts(file: NamedFile, elements: readonly Element[]): void {
  const filled = elements.filter(hasData);
  const loneVertices = splatKindOf(elements) ? "splats" : isCloud(elements) ? "points" : "vertices";
  for (const { name, count } of filled) {
    if (name === "face") checkLimit(file, "triangles", count);
    else if (name === "edge") checkLimit(file, "lines", count);
    else checkLimit(file, name === "vertex" ? loneVertices : "vertices", count);
  }
}

export const hasData = ({ count, properties }: Element): boolean => count > 0 && properties.length > 0;

const isCloud = (elements: readonly Element[]): boolean =>
  !elements.some((element) => hasData(element) && ["face", "tristrips", "edge"].includes(element.name));

/** The properties that make vertices Gaussian splats: as trainers write them, and as SuperSplat compresses them. */
const SPLAT_PROPERTIES = {
  trained: ["f_dc_0 f_dc_1 f_dc_2", "red green blue"].map(
    (color) => `x y z ${color} opacity scale_0 scale_1 rot_0 rot_1 rot_2 rot_3`,
  ),
  packed: ["packed_position packed_rotation packed_scale packed_color"],
};

export function splatKindOf(elements: readonly Element[]): keyof typeof SPLAT_PROPERTIES | undefined {
  const vertices = elements.find((element) => element.name === "vertex" && hasData(element));
  if (!vertices || !isCloud(elements)) return undefined;
  const scalars = vertices.properties.filter(({ lengthType }) => lengthType === undefined);
  const names = new Set(scalars.map(({ name }) => name.toLowerCase()));
  return (["trained", "packed"] as const).find((kind) =>
    SPLAT_PROPERTIES[kind].some((set) => set.split(" ").every((name) => names.has(name))),
  );
}

function readEncoding(scanner: Scanner): PlyHeader["encoding"] {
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

function readProperty(scanner: Scanner): PlyProperty {
  const lengthType = scanner.accept("list") ? readType(scanner) : undefined;
  const type = readType(scanner);
  const name = scanner.rest();
  if (name === "") throw scanner.fault("property has no name");
  return { name, type, lengthType };
}

function readType(scanner: Scanner): NumberType {
  const word = scanner.word();
  const type = Math.max(OLD_NAMES.indexOf(word.toLowerCase()), NEW_NAMES.indexOf(word.toLowerCase()));
  if (type < 0) throw scanner.fault(`unknown type ${quote(word)}`);
  return type;
}
