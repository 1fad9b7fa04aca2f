/** Eases from 0 to 1 as `value` goes from `from` to `to`. */
export function smoothStep(from: number, to: number, value: number): number {
  const along = Math.min(1, Math.max(0, (value - from) / (to - from)));
  return along * along * (3 - 2 * along);
}
