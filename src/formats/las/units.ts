// The units of a LAS file's coordinates, from its coordinate system as GeoTIFF keys or as well-known text.
import { METRES_A_FOOT } from "../cloud/geographic.js";
import type { LasHeader } from "./header.js";
import { type Units, unitsInWkt } from "./wkt.js";

enum Key {
  modelType = 1024,
  geographicSystem = 2048,
  angularUnit = 2054,
  projectedSystem = 3072,
  linearUnit = 3076,
  verticalSystem = 4096,
  verticalUnit = 4099,
}
const GEOGRAPHIC_MODEL = 2;

const SURVEY_FOOT = 1200 / 3937;
/** These are by EPSG's codes. */
const LENGTHS: Readonly<Record<number, number>> = { 9001: 1, 9002: METRES_A_FOOT, 9003: SURVEY_FOOT };
const ANGLES: Readonly<Record<number, number>> = { 9101: 180 / Math.PI, 9105: 0.9 };
/** Many files name their systems and leave the units out. These are NGVD29 and NAVD88, and UTM on the common datums. */
const HEIGHTS: Readonly<Record<number, number>> = {
  5702: SURVEY_FOOT,
  5703: 1,
  6360: SURVEY_FOOT,
  8228: METRES_A_FOOT,
};
const UTM_ZONES = [
  [25828, 25838],
  [26901, 26923],
  [32601, 32660],
  [32701, 32760],
];

function unitsInKeys(directory: Buffer = Buffer.alloc(0)): Units {
  const keys = new Map<number, number>();
  for (let at = 8; at + 8 <= directory.length; at += 8)
    keys.set(directory.readUInt16LE(at), directory.readUInt16LE(at + 6));
  const codeOf = (key: Key): number => keys.get(key) ?? 0;
  const height = LENGTHS[codeOf(Key.verticalUnit)] ?? HEIGHTS[codeOf(Key.verticalSystem)];
  const projected = codeOf(Key.projectedSystem);
  const isGeographic = keys.has(Key.modelType)
    ? codeOf(Key.modelType) === GEOGRAPHIC_MODEL
    : keys.has(Key.geographicSystem) && !projected && !keys.has(Key.linearUnit);
  if (isGeographic) return { degrees: ANGLES[codeOf(Key.angularUnit)] ?? 1, height };
  const isUtm = UTM_ZONES.some(([first, last]) => projected >= first && projected <= last);
  return { length: LENGTHS[codeOf(Key.linearUnit)] ?? (isUtm ? 1 : undefined), height };
}

/** A file may have both forms. The header says which counts, and the other fills in what that leaves out. */
export function unitsOf(records: ReadonlyMap<string, Buffer>, { prefersWkt, farCorner }: LasHeader): Units {
  const keys = unitsInKeys(records.get("LASF_Projection 34735"));
  const text = unitsInWkt(
    (records.get("LASF_Projection 2112") ?? records.get("liblas 2112"))?.toString("latin1") ?? "",
    farCorner[1],
  );
  const [first, second] = prefersWkt ? [text, keys] : [keys, text];
  const { length, degrees } = (first.length ?? first.degrees) ? first : second;
  return { length, degrees, height: first.height ?? second.height };
}
