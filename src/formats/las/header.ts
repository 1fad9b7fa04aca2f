// The public header block of the ASPRS LAS specification, versions 1.0 to 1.4.
import type { Vec3 } from "../../math/vec3.js";
import { bufferOf } from "../byte.js";
import type { Head } from "../head.js";
import { checkLimit, isPlace } from "../limits.js";
import { FormatError } from "../reader.js";

enum At {
  globalEncoding = 6,
  major = 24,
  minor = 25,
  headerBytes = 94,
  pointsStart = 96,
  recordCount = 100,
  pointFormat = 104,
  pointBytes = 105,
  legacyCount = 107,
  scale = 131,
  offset = 155,
  /** The greatest and the least x, and then the same for y. */
  bounds = 179,
  end = 227,
  extendedStart = 235,
  extendedCount = 243,
  count = 247,
  endOfVersion14 = 375,
}

/** For each point format: its length before any extra bytes, and where its colour is. */
const POINT_FORMATS: readonly (readonly [bytes: number, colorAt?: number])[] = [
  [20],
  [28],
  [26, 20],
  [34, 28],
  [57],
  [63, 28],
  [30],
  [36, 30],
  [38, 30],
  [59],
  [67, 30],
];
/** LASzip sets one of these in the point format. */
const COMPRESSED_BITS = 0xc0;
/** In the global encoding. */
const WKT_BIT = 16;

/** Plain data, so that it can be sent to another thread. */
export interface LasHeader {
  readonly version: string;
  readonly headerBytes: number;
  /** How many variable-length records follow the header. */
  readonly recordCount: number;
  /** The extended records of version 1.4, which follow the points. */
  readonly extended: { readonly start: number; readonly count: number };
  readonly prefersWkt: boolean;
  readonly pointsStart: number;
  readonly pointFormat: number;
  readonly pointBytes: number;
  readonly colorAt: number | undefined;
  readonly count: number;
  readonly isCompressed: boolean;
  readonly scale: Vec3;
  readonly offset: Vec3;
  /** Of the stated bounds, the x and the y that are farthest from 0. */
  readonly farCorner: readonly number[];
}

/** Refuses a header that claims more than a file of this size holds. */
export function readLasHeader(head: Pick<Head, "name" | "size"> & { bytes: Uint8Array }): LasHeader {
  const bytes = bufferOf(head.bytes);
  const fault = (cause: string): FormatError => new FormatError(head, cause);
  if (bytes.toString("latin1", 0, 4) !== "LASF") throw fault('a LAS file must begin with "LASF"');
  if (bytes.length < At.end) throw fault("the header is cut short");
  const version = `${bytes[At.major]}.${bytes[At.minor]}`;
  if (bytes[At.major] !== 1) throw fault(`this is LAS ${version}, and only version 1 can be read`);
  const [headerBytes, pointsStart] = [bytes.readUInt16LE(At.headerBytes), bytes.readUInt32LE(At.pointsStart)];
  if (headerBytes < At.end || pointsStart < headerBytes)
    throw fault("the header is damaged: its points start within it");
  if (pointsStart > head.size) throw fault("the file is cut short before its points start");

  const pointFormat = bytes[At.pointFormat] & ~COMPRESSED_BITS;
  const pointBytes = bytes.readUInt16LE(At.pointBytes);
  if (!POINT_FORMATS[pointFormat]) throw fault(`there is no point format ${pointFormat} in LAS`);
  const [leastBytes, colorAt] = POINT_FORMATS[pointFormat];
  if (pointBytes < leastBytes)
    throw fault(`points of format ${pointFormat} take ${leastBytes} bytes, not ${pointBytes}`);

  const isVersion14 = bytes[At.minor] >= 4 && Math.min(headerBytes, bytes.length) >= At.endOfVersion14;
  const count = (isVersion14 && Number(bytes.readBigUInt64LE(At.count))) || bytes.readUInt32LE(At.legacyCount);
  const isCompressed = (bytes[At.pointFormat] & COMPRESSED_BITS) !== 0;
  const room = Math.floor((head.size - pointsStart) / pointBytes);
  if (!isCompressed && count > room) {
    throw fault(
      `cut short: the header states ${count.toLocaleString("en")} points, but there is room for ${room.toLocaleString("en")}`,
    );
  }
  checkLimit(head, "points in a cloud", count);

  const vectorAt = (at: number): Vec3 => [
    bytes.readDoubleLE(at),
    bytes.readDoubleLE(at + 8),
    bytes.readDoubleLE(at + 16),
  ];
  const [scale, offset] = [vectorAt(At.scale), vectorAt(At.offset)];
  const [x, y, z] = scale.map((step, axis) => Math.abs(step) * 2 ** 31 + Math.abs(offset[axis]));
  if (!isPlace(x, y, z) || scale.includes(0)) throw fault("the header's scales or offsets are damaged");
  const farCorner = [At.bounds, At.bounds + 16].map((at) => {
    const [max, min] = [bytes.readDoubleLE(at), bytes.readDoubleLE(at + 8)];
    return max > -min ? max : min;
  });
  const recordCount = bytes.readUInt32LE(At.recordCount);
  return {
    version,
    headerBytes,
    recordCount,
    extended: isVersion14
      ? { start: Number(bytes.readBigUInt64LE(At.extendedStart)), count: bytes.readUInt32LE(At.extendedCount) }
      : { start: 0, count: 0 },
    prefersWkt: (bytes[At.globalEncoding] & WKT_BIT) !== 0,
    pointsStart,
    pointFormat,
    pointBytes,
    colorAt,
    count,
    isCompressed,
    scale,
    offset,
    farCorner,
  };
}
