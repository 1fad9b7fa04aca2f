// Block characters by mask. Bit n of a mask is the cell's nth pixel, in reading order.

export const UPPER_HALF = 0x2580;
export const FULL_BLOCK = 0x2588;

const codePointsOf = (characters: string): number[] => Array.from(characters, (character) => character.charCodeAt(0));

export const HALVES: readonly number[] = codePointsOf(" ▀▄█");
export const QUADRANTS: readonly number[] = codePointsOf(" ▘▝▀▖▌▞▛▗▚▐▜▄▙▟█");

const FIRST_SEXTANT = 0x1fb00;
const LAST_SEXTANT = 0x1fb3b;

/** Unicode lists the sextants in mask order, but leaves out the four that it already had. */
export const SEXTANTS: readonly number[] = Array.from({ length: 64 }, (_, mask) =>
  mask % 21 === 0 ? " ▌▐█".charCodeAt(mask / 21) : FIRST_SEXTANT + mask - 1 - Math.floor(mask / 21),
);

const COMPLEMENTS = new Int32Array(32);
for (let mask = 1; mask < 15; mask++) COMPLEMENTS[QUADRANTS[mask] - UPPER_HALF] = QUADRANTS[15 - mask];

/** The block that covers just what this one leaves bare. Not for the space or the full block. */
export function complementOf(block: number): number {
  return block >= FIRST_SEXTANT ? FIRST_SEXTANT + LAST_SEXTANT - block : COMPLEMENTS[block - UPPER_HALF];
}
