import type { Column, Points } from "../../mesh/cloud-block.js";
import { CLASSIFICATION } from "../cloud/classes.js";
import type { LasHeader } from "./header.js";

/** Within a point's record. Formats from 6 on give the class a whole byte. */
enum At {
  intensity = 12,
  legacyClass = 15,
  class = 16,
}
const FIRST_EXTENDED_FORMAT = 6;
const LEGACY_CLASS_BITS = 31;

/** The specification asks for colours up to 65,535, but many programs write them up to 255. */
export function hasDeepColors({ colorAt, pointBytes }: LasHeader, records: Uint8Array): boolean {
  if (colorAt === undefined) return false;
  for (let at = colorAt; at < records.length; at += pointBytes) {
    if (records[at + 1] | records[at + 3] | records[at + 5]) return true;
  }
  return false;
}

/** `areColorsDeep` is what other records of the file have shown. */
export function decodePoints(header: LasHeader, records: Uint8Array, areColorsDeep: boolean): Points {
  const { pointBytes, pointFormat, colorAt = 0 } = header;
  const scale = Float64Array.from(header.scale);
  const offset = Float64Array.from(header.offset);
  const count = Math.floor(records.length / pointBytes);
  const view = new DataView(records.buffer, records.byteOffset, records.length);
  const positions = new Float64Array(3 * count);
  const [intensities, classes] = [new Uint16Array(count), new Uint8Array(count)];
  const colors = colorAt > 0 ? new Uint8Array(3 * count) : undefined;
  const [classAt, classBits] =
    pointFormat < FIRST_EXTENDED_FORMAT ? [At.legacyClass, LEGACY_CLASS_BITS] : [At.class, 255];
  const redAt = colorAt + (areColorsDeep || hasDeepColors(header, records) ? 1 : 0);
  for (let point = 0, at = 0; point < count; point++, at += pointBytes) {
    positions[3 * point] = view.getInt32(at, true) * scale[0] + offset[0];
    positions[3 * point + 1] = view.getInt32(at + 4, true) * scale[1] + offset[1];
    positions[3 * point + 2] = view.getInt32(at + 8, true) * scale[2] + offset[2];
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
  return { count, positions, colors, properties };
}
