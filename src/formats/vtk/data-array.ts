// The numbers of a `DataArray`: text, or bytes that may be in base64, compressed, or appended to the file.

import { promisify } from "node:util";
import { inflate } from "node:zlib";
import type { GridNumbers } from "../../mesh/cells/grid.js";
import { NumberType, TYPE_BYTES } from "../binary-number.js";
import { Byte } from "../byte.js";
import { checkUnpacked } from "../limits.js";
import { unpackLz4 } from "../lz4.js";
import { FormatError, type InputFile, type NamedFile } from "../reader.js";
import { quote } from "../scanner.js";
import { childOf } from "../tree.js";
import type { VtkElement } from "./document.js";
import { binaryNumbers, countWords, textNumbers, typeNamed } from "./numbers.js";

/** Gives the next so many bytes, or undefined if there are fewer. */
type Take = (length: number) => Buffer | undefined;

/** A multiple of four that is far shorter than the longest string. */
const BASE64_SLICE = 2 ** 24;
/** Blocks are small, and this many keep Node's threads busy. */
const BLOCKS_AT_ONCE = 64;

/** Each returns how many bytes a block came to, unless it is damaged. */
const UNPACKERS = new Map<string, (block: Buffer, output: Buffer) => Promise<number | undefined> | number | undefined>([
  ["vtkZLibDataCompressor", inflateInto],
  ["vtkLZ4DataCompressor", unpackLz4],
]);

async function inflateInto(block: Buffer, output: Buffer): Promise<number | undefined> {
  const limits = { maxOutputLength: Math.max(1, output.length), chunkSize: output.length + 1024 };
  return (await promisify(inflate)(block, limits).catch(() => undefined))?.copy(output);
}

function takeRaw(bytes: Buffer): Take {
  let at = 0;
  return (length) => {
    at += length;
    return at <= bytes.length ? bytes.subarray(at - length, at) : undefined;
  };
}

/** A header and its data may be encoded as one or apart, so padding can come in the middle. */
function takeBase64(text: Buffer): Take {
  let [at, spare]: [number, Buffer] = [0, Buffer.alloc(0)];
  return (length) => {
    const end = at + 4 * Math.ceil(Math.max(0, length - spare.length) / 3);
    if (!(end <= text.length)) return undefined;
    const bytes = Buffer.allocUnsafe(length + 2);
    let filled = spare.copy(bytes);
    for (; at < end; at = Math.min(end, at + BASE64_SLICE)) {
      filled += bytes.write(text.toString("latin1", at, Math.min(end, at + BASE64_SLICE)), filled, "base64");
    }
    spare = bytes.subarray(length, Math.max(length, filled));
    return filled >= length ? bytes.subarray(0, length) : undefined;
  };
}

/** Some writers break it into lines. */
function withoutSpace(text: Buffer): Buffer {
  const isInk = (byte: number): boolean => byte > Byte.space;
  const trimmed = text.subarray(text.findIndex(isInk), text.findLastIndex(isInk) + 1);
  return trimmed.includes(Byte.lineFeed) ? (trimmed.filter(isInk) as Buffer) : trimmed;
}

export class ArrayReader {
  readonly #isLittleEndian: boolean;
  readonly #headerType: NumberType;
  /** All that has been unpacked, since many arrays could name the same bytes. */
  #unpacked = 0;

  constructor(
    private readonly file: InputFile,
    private readonly root: VtkElement,
  ) {
    this.#isLittleEndian = root.attributes.byte_order !== "BigEndian";
    this.#headerType = /64$/.test(root.attributes.header_type ?? "") ? NumberType.uint64 : NumberType.uint32;
  }

  async read({ attributes, content = Buffer.alloc(0) }: VtkElement, areIndices = false): Promise<GridNumbers> {
    const named = { name: `${this.file.name}: the array ${quote(attributes.Name ?? "Points")}` };
    const type = typeNamed(attributes.type);
    if (type === undefined) throw new FormatError(named, `${quote(attributes.type ?? "")} is not a type of number`);
    const wanted = { type, areIndices };
    if (attributes.format === "ascii") return textNumbers(named, content, 0, countWords(content), wanted).list;
    const take =
      attributes.format === "appended" ? this.#appended(Number(attributes.offset)) : takeBase64(withoutSpace(content));
    return binaryNumbers(await this.#bytes(named, take), wanted, this.#isLittleEndian);
  }

  #appended(offset: number): Take {
    const { attributes, content = Buffer.alloc(0) } = childOf(this.root, "AppendedData") ?? {};
    return (attributes?.encoding === "raw" ? takeRaw : takeBase64)(content.subarray(offset >= 0 ? offset : Infinity));
  }

  async #bytes(named: NamedFile, take: Take): Promise<Buffer> {
    const exactly = (length: number): Buffer => {
      const bytes = take(length);
      if (!bytes) throw new FormatError(named, "it is cut short");
      return bytes;
    };
    const type = this.#headerType;
    const header = (count: number): GridNumbers =>
      binaryNumbers(exactly(count * TYPE_BYTES[type]), { type }, this.#isLittleEndian);
    const spend = (size: number): void => {
      this.#unpacked += size;
      checkUnpacked(named, this.file.bytes.length, this.#unpacked);
    };
    const { compressor } = this.root.attributes;
    if (!compressor) {
      const bytes = exactly(header(1)[0]);
      spend(bytes.length);
      return bytes;
    }
    const unpackInto = UNPACKERS.get(compressor);
    if (!unpackInto) {
      throw new FormatError(
        this.file,
        `it is packed by ${quote(compressor)}; save it with ZLib or LZ4, or uncompressed`,
      );
    }
    const [blockCount, blockSize, lastSize] = header(3);
    const sizes = header(blockCount);
    const total = blockCount > 0 ? (blockCount - 1) * blockSize + (lastSize || blockSize) : 0;
    spend(total);
    const takeBlock = takeRaw(exactly((sizes as Float64Array).reduce((sum, size) => sum + size, 0)));
    const bytes = Buffer.allocUnsafe(total);
    const unpack = async (block: number): Promise<void> => {
      const output = bytes.subarray(block * blockSize, (block + 1) * blockSize);
      if ((await unpackInto(takeBlock(sizes[block]) as Buffer, output)) !== output.length || lastSize > blockSize)
        throw new FormatError(named, "its compressed data is damaged");
    };
    for (let first = 0; first < blockCount; first += BLOCKS_AT_ONCE) {
      await Promise.all(
        Array.from({ length: Math.min(BLOCKS_AT_ONCE, blockCount - first) }, (_, at) => unpack(first + at)),
      );
    }
    return bytes;
  }
}
