// UTIF's own reader of fields follows a loop of directories for ever, and allocates whatever a count states.

export const FIELD = {
  width: 256,
  height: 257,
  bitsASample: 258,
  compression: 259,
  photometric: 262,
  stripOffsets: 273,
  samplesAPixel: 277,
  rowsAStrip: 278,
  stripLengths: 279,
  planar: 284,
  predictor: 317,
  colorMap: 320,
  tileWidth: 322,
  tileHeight: 323,
  tileOffsets: 324,
  tileLengths: 325,
  extraSamples: 338,
  sampleFormat: 339,
  jpegTables: 347,
} as const;
export type TiffFields = Partial<Record<keyof typeof FIELD, number[]>>;

const NAMES = new Map<number, keyof TiffFields>(
  Object.entries(FIELD).map(([name, tag]) => [tag, name as keyof TiffFields]),
);
/** The size of a value of each type that those fields can have: byte, short, long and undefined. */
const SIZES: Readonly<Record<number, number>> = { 1: 1, 3: 2, 4: 4, 7: 1 };
/** Enough for a palette of 16 bits, or for the smallest tiles of the largest picture. */
const MOST_VALUES = 2 ** 22;

export const isLittleEndian = (bytes: Buffer): boolean => bytes[0] === 0x49;

/** Those of the first picture. Each entry is a tag, a type, a count, and the values or, if they are longer than 4 bytes, where they are. */
export function readFields(bytes: Buffer): TiffFields {
  const read = (at: number, size: number): number =>
    isLittleEndian(bytes) ? bytes.readUIntLE(at, size) : bytes.readUIntBE(at, size);
  const fields: TiffFields = {};
  const directory = read(4, 4);
  for (let left = read(directory, 2), at = directory + 2; left > 0; left--, at += 12) {
    const [name, size, count] = [NAMES.get(read(at, 2)), SIZES[read(at + 2, 2)], read(at + 4, 4)];
    if (!name || name in fields || !size || count === 0) continue;
    if (count > MOST_VALUES) throw new Error("its header is wrong");
    const start = size * count > 4 ? read(at + 8, 4) : at + 8;
    fields[name] = Array.from({ length: count }, (_, index) => read(start + size * index, size));
  }
  return fields;
}
