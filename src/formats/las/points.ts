import { type Column, type Points, slicePoints } from "../../mesh/cloud-block.js";
import type { Place } from "../../scene/scene.js";
import { CLASSIFICATION } from "../cloud/classes.js";
import { projectPoints } from "../cloud/geographic.js";
import type { LasHeader } from "./header.js";

/** Within a point's record. Before format 6, the class shares the byte of the flags. */
enum At {
  intensity = 12,
  flags = 15,
  class = 16,
}
const FIRST_EXTENDED_FORMAT = 6;
const LEGACY_CLASS_BITS = 31;
/** The flag of a point that counts as deleted. Version 1.0 has none. */
const WITHHELD = { legacy: 128, extended: 4 };

/** How a file's records become points. Plain data, so that it can be sent to another thread. */
export interface Decoding {
  /** Its scales and offsets give the units that are wanted. */
  readonly header: LasHeader;
  /** What other records of the file have shown. */
  readonly areColorsDeep: boolean;
  /** Set if x and y are degrees. */
  readonly origin?: Place;
}

/** The specification asks for colours up to 65,535, but many programs write them up to 255. */
export function hasDeepColors({ colorAt, pointBytes }: LasHeader, records: Uint8Array): boolean {
  if (colorAt === undefined) return false;
  for (let at = colorAt; at < records.length; at += pointBytes) {
    if (records[at + 1] | records[at + 3] | records[at + 5]) return true;
  }
  return false;
}

/** Withheld points are left out. */
export function decodePoints({ header, areColorsDeep, origin }: Decoding, records: Uint8Array): Points {
  const { pointBytes, pointFormat, colorAt = 0 } = header;
  const scale = Float64Array.from(header.scale);
  const offset = Float64Array.from(header.offset);
  const count = Math.floor(records.length / pointBytes);
  const view = new DataView(records.buffer, records.byteOffset, records.length);
  const positions = new Float64Array(3 * count);
  const [intensities, classes] = [new Uint16Array(count), new Uint8Array(count)];
  const colors = colorAt > 0 ? new Uint8Array(3 * count) : undefined;
  const [classAt, classBits] = pointFormat < FIRST_EXTENDED_FORMAT ? [At.flags, LEGACY_CLASS_BITS] : [At.class, 255];
  const redAt = colorAt + (areColorsDeep || hasDeepColors(header, records) ? 1 : 0);
  const withheld =
    pointFormat >= FIRST_EXTENDED_FORMAT ? WITHHELD.extended : header.version === "1.0" ? 0 : WITHHELD.legacy;
  // The steps nearest to 0 must give exactly that, whatever the offsets are, for unmeasured points to be known.
  const zero = offset.map((value, axis) => Math.round(-value / scale[axis]));
  let kept = 0;
  for (let at = 0; at < count * pointBytes; at += pointBytes) {
    if (view.getUint8(at + At.flags) & withheld) continue;
    const point = kept++;
    const x = view.getInt32(at, true);
    const y = view.getInt32(at + 4, true);
    const z = view.getInt32(at + 8, true);
    if (x !== zero[0] || y !== zero[1]) {
      positions[3 * point] = x * scale[0] + offset[0];
      positions[3 * point + 1] = y * scale[1] + offset[1];
    }
    if (x !== zero[0] || y !== zero[1] || z !== zero[2]) positions[3 * point + 2] = z * scale[2] + offset[2];
    intensities[point] = view.getUint16(at + At.intensity, true);
    classes[point] = view.getUint8(at + classAt) & classBits;
    if (!colors) continue;
    colors[3 * point] = view.getUint8(at + redAt);
    colors[3 * point + 1] = view.getUint8(at + redAt + 2);
    colors[3 * point + 2] = view.getUint8(at + redAt + 4);
  }
  const properties = new Map<string, Column>([
    ["intensity", intensities],
    [CLASSIFICATION, classes],
  ]);
  const points = slicePoints({ count, positions, colors, properties }, 0, kept);
  return origin ? projectPoints(points, origin) : points;
}
