/** The length in metres of each unit that has a name. */
export const METRES: Readonly<Record<string, number>> = { m: 1, cm: 0.01, mm: 0.001, in: 0.0254, ft: 0.3048, km: 1000 };

/** A unit with no name is converted to metres, by `scale`. */
export function unitFor(stated: number): { unit: string; scale: number } {
  const metres = stated > 1e-30 && stated < 1e30 ? stated : 1;
  const unit = Object.keys(METRES).find((name) => Math.abs(metres / METRES[name] - 1) < 1e-4);
  return unit ? { unit, scale: 1 } : { unit: "m", scale: metres };
}
