const MILLIMETRES = new Map(Object.entries({ µm: 1e-3, mm: 1, cm: 10, dm: 100, m: 1e3, km: 1e6, in: 25.4, ft: 304.8 }));

/** Of a unit as `Provenance` abbreviates it. */
export const millimetresIn = (unit: string | undefined): number | undefined => MILLIMETRES.get(unit ?? "");

/** What lengths are multiplied by to go from one unit to another. It is 1 unless both are known. */
export const unitScale = (from: string | undefined, to: string | undefined): number =>
  Number(millimetresIn(from)) / Number(millimetresIn(to)) || 1;
