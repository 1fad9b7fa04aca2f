/** Up to `most` places from all through a list. Evenly spaced ones could all fall in one column of a grid. */
export function spreadPlaces(length: number, most: number): number[] {
  const count = Math.min(most, length);
  return Array.from({ length: count }, (_, at) => Math.floor(((at + ((at * 0.618034) % 1)) * length) / count));
}
