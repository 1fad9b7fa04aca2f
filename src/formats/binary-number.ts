// The types of number that PLY and PCD store.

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
}

/** By type. */
export const TYPE_BYTES = [1, 1, 2, 2, 4, 4, 4, 8, 8, 8];

export const isInteger = (type: NumberType): boolean => type !== NumberType.float32 && type !== NumberType.float64;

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
  return Number(type === NumberType.int64 ? view.getBigInt64(at, littleEndian) : view.getBigUint64(at, littleEndian));
}
