// Prusa's binary G-code: a header of 10 bytes, and then blocks of metadata, thumbnails and text. A block is
//   type u16, compression u16, size u32, packed size u32 if compressed, parameters, data, CRC-32 if the header says so.
import { crc32, inflateSync } from "node:zlib";
import type { LoadObserver } from "../../scene/source.js";
import { bufferOf } from "../byte.js";
import { checkUnpacked } from "../limits.js";
import { FormatError, type InputFile } from "../reader.js";
import { unshrink } from "./heatshrink.js";
import { unpackMeat } from "./meatpack.js";

const HEADER_BYTES = 10;
const GCODE_BLOCK = 1;
const THUMBNAIL_BLOCK = 5;
const MOST_METADATA = 2 ** 18;

/** By a block's `compression`. */
const UNPACKERS: readonly ((data: Uint8Array, size: number) => Uint8Array)[] = [
  (data) => data,
  (data, size) => inflateSync(data, { maxOutputLength: Math.max(1, size) }),
  (data, size) => unshrink(data, 11, size),
  (data, size) => unshrink(data, 12, size),
];
/** By a block's `encoding`. MeatPack may keep comments or not, which makes no difference to reading it. */
const DECODERS: readonly ((data: Uint8Array) => Uint8Array)[] = [(data) => data, unpackMeat, unpackMeat];

/** The text that a binary file holds, and its metadata as the comments that a text file would have. */
export async function unpackGcode(
  file: InputFile,
  observer: LoadObserver,
): Promise<{ text: Uint8Array; metadata: string }> {
  const bytes = bufferOf(file.bytes);
  const need = (end: number, what: string): void => {
    if (end > bytes.length) throw new FormatError(file, `cut short at byte ${bytes.length}, in ${what}`);
  };
  need(HEADER_BYTES, "the header");
  const [version, checksumType] = [bytes.readUInt32LE(4), bytes.readUInt16LE(8)];
  if (version !== 1)
    throw new FormatError(file, `this is binary G-code version ${version}, but rastty reads version 1`);
  if (checksumType > 1) throw new FormatError(file, `the header names an unknown checksum, ${checksumType}`);

  const pieces: Uint8Array[] = [];
  let [total, metadata] = [0, ""];
  for (let at = HEADER_BYTES; at < bytes.length; ) {
    const [start, block] = [at, `the block at byte ${at}`];
    need(start + 10, block);
    const [type, compression, size] = [bytes.readUInt16LE(at), bytes.readUInt16LE(at + 2), bytes.readUInt32LE(at + 4)];
    const parameters = start + (compression === 0 ? 8 : 12);
    const data = parameters + (type === THUMBNAIL_BLOCK ? 6 : 2);
    need(data, block);
    const end = data + (compression === 0 ? size : bytes.readUInt32LE(start + 8));
    at = end + 4 * checksumType;
    need(at, block);
    const damaged = (cause: string): Error => new FormatError(file, `${block} is damaged: ${cause}`);
    if (checksumType && crc32(bytes.subarray(start, end)) !== bytes.readUInt32LE(end)) {
      throw damaged("its checksum is wrong");
    }
    if (type !== GCODE_BLOCK && type !== THUMBNAIL_BLOCK && size + metadata.length <= MOST_METADATA) {
      const lines = attempt(() => UNPACKERS[compression](bytes.subarray(data, end), size));
      if (lines)
        metadata += `\n${bufferOf(lines)
          .toString("latin1")
          .replace(/^(.*?)=/gm, "; $1 = ")}`;
    }
    if (type !== GCODE_BLOCK) continue;

    await observer.progress(start / bytes.length);
    const [unpack, decode] = [UNPACKERS[compression], DECODERS[bytes.readUInt16LE(parameters)]];
    if (!unpack || !decode) throw damaged("its compression or encoding is unknown");
    checkUnpacked(file, bytes.length, total + size);
    const unpacked = attempt(() => unpack(bytes.subarray(data, end), size));
    if (unpacked?.length !== size) throw damaged("it does not unpack to the size that it states");
    pieces.push(decode(unpacked));
    total += pieces[pieces.length - 1].length;
  }
  checkUnpacked(file, bytes.length, total);
  return { text: Buffer.concat(pieces), metadata };
}

function attempt(unpack: () => Uint8Array): Uint8Array | undefined {
  try {
    return unpack();
  } catch {
    return undefined;
  }
}
