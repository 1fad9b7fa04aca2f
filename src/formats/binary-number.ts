// The types of number that binary files store.

export enum NumberType {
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
  float16,
}

/** By type. */
export const TYPE_BYTES = [1, 1, 2, 2, 4, 4, 4, 8, 8, 8, 2];

export const isInteger = (type: NumberType): boolean =>
  type !== NumberType.float32 && type !== NumberType.float64 && type !== NumberType.float16;

export function readNumberAt(view: DataView, at: number, type: NumberType, littleEndian: boolean): number {
  if (type === NumberType.float32) return view.getFloat32(at, littleEndian);
  if (type === NumberType.int32) return view.getInt32(at, littleEndian);
  if (type === NumberType.uint8) return view.getUint8(at);
  if (type === NumberType.uint32) return view.getUint32(at, littleEndian);
  return readRare(view, at, type, littleEndian);
}

/** Apart, so that `readNumberAt` is small enough to be inlined. */
function readRare(view: DataView, at: number, type: NumberType, littleEndian: boolean): number {
  if (type === NumberType.float64) return view.getFloat64(at, littleEndian);
  if (type === NumberType.int8) return view.getInt8(at);
  if (type === NumberType.int16) return view.getInt16(at, littleEndian);
  if (type === NumberType.uint16) return view.getUint16(at, littleEndian);
  if (type === NumberType.float16) return fromHalfFloat(view.getUint16(at, littleEndian));
  // In two words, since a BigInt would be allocated.
  const [lowAt, highAt] = littleEndian ? [at, at + 4] : [at + 4, at];
  const high = type === NumberType.int64 ? view.getInt32(highAt, littleEndian) : view.getUint32(highAt, littleEndian);
  return high * 2 ** 32 + view.getUint32(lowAt, littleEndian);
}

export function fromHalfFloat(bits: number): number {
  const [sign, exponent, fraction] = [bits & 0x8000 ? -1 : 1, (bits >> 10) & 31, (bits & 1023) / 1024];
  if (exponent === 31) return fraction === 0 ? sign * Infinity : Number.NaN;
  return sign * (exponent === 0 ? fraction * 2 ** -14 : (1 + fraction) * 2 ** (exponent - 15));
}
