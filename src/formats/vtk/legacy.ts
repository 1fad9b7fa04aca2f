// VTK's first format: lines of keywords, each followed by its numbers as text or as big-endian bytes.
import { unescape as decodePercents } from "node:querystring";
import type { GridNumbers } from "../../mesh/cells/grid.js";
import type { LoadObserver } from "../../scene/source.js";
import { NumberType, TYPE_BYTES } from "../binary-number.js";
import { Byte, bufferOf } from "../byte.js";
import { FormatError, type InputFile } from "../reader.js";
import { quote } from "../scanner.js";
import {
  type CellList,
  type DataArray,
  type Dataset,
  imageVolume,
  rectilinearPoints,
  structuredCells,
  surfaceCells,
} from "./dataset.js";
import { binaryNumbers, textNumbers, typeNamed } from "./numbers.js";

const POLY_KEYWORDS = ["VERTICES", "LINES", "POLYGONS", "TRIANGLE_STRIPS"];
/** The attributes whose line has a name and a type, with the numbers that they have for each point or cell. */
const WIDTHS: ReadonlyMap<string, number> = new Map(
  Object.entries({ VECTORS: 3, TENSORS: 9, TENSORS6: 6, GLOBAL_IDS: 1, PEDIGREE_IDS: 1, EDGE_FLAGS: 1 }),
);
const LONGEST_LINE = 4096;

export async function readLegacy(file: InputFile, observer: LoadObserver): Promise<Dataset> {
  const reader = new LegacyReader(file);
  while (reader.readSection()) await observer.progress(reader.at / file.bytes.length);
  return reader.finish();
}

class LegacyReader {
  at = 0;
  readonly #bytes: Buffer;
  readonly #isBinary: boolean;
  readonly #lists = new Map<string, CellList>();
  readonly #axes: GridNumbers[] = [];
  readonly #arrays: DataArray[] = [];
  #points: GridNumbers | undefined;
  #types: Uint8Array | undefined;
  #sizes: number[] | undefined;
  /** Whose values are being read. */
  #owners: { count: number; isPerCell: boolean } | undefined;

  constructor(private readonly file: InputFile) {
    this.#bytes = bufferOf(file.bytes);
    // The version, and a title that may be empty.
    this.#words();
    this.#line();
    const [encoding = ""] = this.#words();
    if (!/^(ascii|binary)$/i.test(encoding)) throw this.#fault("the third line must be ASCII or BINARY");
    this.#isBinary = /^b/i.test(encoding);
  }

  /** False at the end of the file. */
  readSection(): boolean {
    const [first, ...words] = this.#words();
    if (first === undefined) return false;
    const keyword = first.toUpperCase();
    if (keyword === "DATASET") {
      if (/^structured_points$/i.test(words[0])) throw imageVolume(this.file);
    } else if (keyword === "POINTS") this.#points = this.#numbers(this.#count(words[0]), 3, words[1]);
    else if (keyword === "DIMENSIONS") this.#sizes = words.slice(0, 3).map((word) => this.#count(word));
    else if (/^[XYZ]_COORDINATES$/.test(keyword)) this.#axes.push(this.#numbers(this.#count(words[0]), 1, words[1]));
    else if (keyword === "CELLS" || POLY_KEYWORDS.includes(keyword)) this.#lists.set(keyword, this.#cellList(words));
    else if (keyword === "CELL_TYPES") this.#types = new Uint8Array(this.#indices(this.#count(words[0]), "int"));
    else if (/^(POINT|CELL)_DATA$/.test(keyword))
      this.#owners = { count: this.#count(words[0]), isPerCell: keyword[0] === "C" };
    else if (keyword === "FIELD") this.#readField(this.#count(words[1]));
    else this.#readAttribute(keyword, words);
    return true;
  }

  finish(): Dataset {
    const points = this.#axes.length > 0 ? rectilinearPoints(this.file, this.#axes) : this.#points;
    if (!points) throw this.#fault("the file has no POINTS");
    const listed = this.#lists.get("CELLS");
    if (listed && !this.#types) throw this.#fault("cut short: the CELLS have no CELL_TYPES");
    const cells = this.#sizes
      ? structuredCells(this.file, this.#sizes, points.length / 3)
      : listed && this.#types
        ? { ...listed, types: this.#types }
        : surfaceCells(POLY_KEYWORDS.map((keyword) => this.#lists.get(keyword)));
    return { points, cells, arrays: this.#arrays };
  }

  #cellList([first, second]: readonly string[]): CellList {
    const [count, size] = [this.#count(first), this.#count(second)];
    const offsets = this.#accept("OFFSETS");
    if (offsets) {
      const starts = this.#indices(count, offsets[0]);
      const nodes = this.#indices(size, this.#accept("CONNECTIVITY")?.[0]);
      return { starts: count > 0 ? starts : new Uint32Array(1), nodes };
    }
    // Before version 5, each cell is its size and then its points. The sizes are taken out in place.
    const nodes = this.#indices(size, "int");
    const starts = new Uint32Array(Math.min(count, size) + 1);
    for (let cell = 0, from = 0, to = 0; cell < count; starts[++cell] = to) {
      const end = from + nodes[from++];
      if (!(end < size)) throw this.#fault(`cell ${cell} runs past the ${size} numbers of its list`);
      while (from <= end) nodes[to++] = nodes[from++];
    }
    return { starts, nodes };
  }

  #readAttribute(keyword: string, [name = "", ...words]: readonly string[]): void {
    const count = this.#owners?.count ?? 0;
    const colorType = this.#isBinary ? "unsigned_char" : "float";
    const add = (width: number, type: string, isColor = false): void =>
      this.#add(name, width, this.#numbers(count, width, type), isColor);
    if (keyword === "SCALARS") {
      this.#accept("LOOKUP_TABLE");
      add(this.#count(words[1] ?? "1"), words[0]);
    } else if (keyword === "COLOR_SCALARS") add(this.#count(words[0]), colorType, true);
    else if (keyword === "TEXTURE_COORDINATES") this.#numbers(count, this.#count(words[0]), words[1]);
    else if (keyword === "NORMALS") this.#numbers(count, 3, words[0]);
    else if (keyword === "LOOKUP_TABLE") this.#numbers(this.#count(words[0]), 4, colorType);
    else if (WIDTHS.has(keyword)) add(WIDTHS.get(keyword) ?? 1, words[0]);
    else throw this.#fault(`${quote(keyword)} is not a keyword of VTK`);
  }

  #readField(arrayCount: number): void {
    for (let array = 0; array < arrayCount; array++) {
      const [name, width, count, type] = this.#words();
      if (name === "NULL_ARRAY") continue;
      if (/string$/i.test(type)) this.#skipStrings(this.#count(width) * this.#count(count));
      else {
        const values = this.#numbers(this.#count(count), this.#count(width), type);
        // A field may also belong to the whole dataset, as its time does.
        if (Number(count) === this.#owners?.count) this.#add(name, Number(width), values);
      }
    }
  }

  /** As text, each is a line. In binary, the top two bits of its length say how many bytes that takes. */
  #skipStrings(count: number): void {
    for (let index = 0; index < count && this.at < this.#bytes.length; index++) {
      if (!this.#isBinary) this.#line();
      else {
        const size = 2 ** (3 - (this.#bytes[this.at] >> 6));
        const length = this.#bytes
          .subarray(this.at, this.at + size)
          .reduce((sum, byte, at) => 256 * sum + (at ? byte : byte & 63), 0);
        this.at += size + length;
      }
    }
    this.#skipMetadata(1);
  }

  #add(name: string, width: number, values: GridNumbers, isColor = false): void {
    if (this.#owners)
      this.#arrays.push({ name: decodePercents(name), width, values, isColor, isPerCell: this.#owners.isPerCell });
  }

  #indices(count: number, typeName: string | undefined): Uint32Array {
    return this.#numbers(count, 1, typeName, true) as Uint32Array;
  }

  #numbers(rows: number, width: number, typeName = "", areIndices = false): GridNumbers {
    const count = rows * width;
    const isBits = typeName.toLowerCase() === "bit";
    const type = isBits ? NumberType.uint8 : typeNamed(typeName);
    if (type === undefined)
      throw this.#fault(typeName ? `${quote(typeName)} is not a type of number` : "cut short: a type is missing");
    let list: GridNumbers;
    if (this.#isBinary) {
      const end = this.at + (isBits ? Math.ceil(count / 8) : count * TYPE_BYTES[type]);
      if (end > this.#bytes.length) throw this.#fault(`cut short: ${count.toLocaleString("en")} numbers were expected`);
      const bytes = this.#bytes.subarray(this.at, end);
      list = isBits
        ? new Uint8Array(count).map((_, bit) => (bytes[bit >> 3] >> (7 - (bit & 7))) & 1)
        : binaryNumbers(bytes, { type, areIndices }, false);
      this.at = end;
    } else ({ list, end: this.at } = textNumbers(this.file, this.#bytes, this.at, count, { type, areIndices }));
    this.#skipMetadata(width);
    return list;
  }

  /** It may follow any array, and ends at an empty line. A component without a name is an empty line too. */
  #skipMetadata(width: number): void {
    if (!this.#accept("METADATA")) return;
    for (let line = this.#line().trim(); line; line = this.#line().trim()) {
      for (let name = 0; line === "COMPONENT_NAMES" && name < Math.min(width, this.#bytes.length); name++) this.#line();
    }
  }

  /** The rest of the next line, if that begins with this keyword. */
  #accept(keyword: string): string[] | undefined {
    const before = this.at;
    const [first, ...rest] = this.#words();
    if (first?.toUpperCase() === keyword) return rest;
    this.at = before;
    return undefined;
  }

  /** Of the next line that has any. */
  #words(): string[] {
    while (this.#bytes[this.at] <= Byte.space) this.at++;
    return this.#line().match(/\S+/g) ?? [];
  }

  #line(): string {
    const ahead = this.#bytes.subarray(this.at, this.at + LONGEST_LINE);
    const length = ahead.indexOf(Byte.lineFeed) + 1 || ahead.length;
    this.at += length;
    return ahead.toString("utf8", 0, length);
  }

  #count(word: string | undefined): number {
    if (word !== undefined && /^\d+$/.test(word)) return Number(word);
    throw this.#fault(word === undefined ? "cut short: a count is missing" : `${quote(word)} is not a count`);
  }

  #fault(cause: string): FormatError {
    return new FormatError(this.file, cause);
  }
}
