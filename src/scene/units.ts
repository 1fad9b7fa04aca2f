const MILLIMETRES = new Map(
  Object.entries({ µm: 1e-3, mm: 1, cm: 10, dm: 100, m: 1e3, km: 1e6, in: 25.4, ft: 304.8, yd: 914.4 }),
);

/** Of a unit as `Provenance` abbreviates it. */
export const millimetresIn = (unit: string | undefined): number | undefined => MILLIMETRES.get(unit ?? "");

/** The unit that is about so many metres long, if it has a name. */
export const unitOfLength = (metres = 0): string | undefined =>
  [...MILLIMETRES].find(([, length]) => Math.abs((1000 * metres) / length - 1) < 1e-4)?.[0];

/** What lengths are multiplied by to go from one unit to another. It is 1 unless both are known. */
export const unitScale = (from: string | undefined, to: string | undefined): number =>
  Number(millimetresIn(from)) / Number(millimetresIn(to)) || 1;
