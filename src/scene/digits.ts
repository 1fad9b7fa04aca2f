// Rounding for numbers that people read.

/** To so many significant digits. */
export const toDigits = (value: number, digits = 4): number => Number(value.toPrecision(digits));

/** To as many decimals as give `scale` that many digits. So a place far from zero keeps the digits that matter. */
export function rounded(value: number, scale: number, digits: number): number {
  const decimals = digits - 1 - Math.floor(Math.log10(Math.abs(scale) || 1));
  return Number(value.toFixed(Math.max(0, Math.min(100, decimals))));
}

/** The greatest of 1, 2 or 5 times a power of ten that is no more than `most`. */
export function roundStep(most: number): number {
  const power = 10 ** Math.floor(Math.log10(most));
  return power * ([5, 2].find((multiple) => multiple * power <= most) ?? 1);
}

/** How many digits to show of a value that is right to this fraction. The last of them may be off. */
export const digitsFor = (accuracy: number): number => 1 - Math.round(Math.log10(accuracy));
