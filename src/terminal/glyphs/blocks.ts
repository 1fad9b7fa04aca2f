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

const FIRST_OCTANT = 0x1cd00;
/** The shapes of 2x4 that Unicode had already, or put elsewhere, besides the quadrants. */
const OTHER_EIGHTHS: Readonly<Record<number, number>> = {
  1: 0x1cea8,
  2: 0x1ceab,
  3: 0x1fb82,
  20: 0x1fbe6,
  40: 0x1fbe7,
  63: 0x1fb85,
  64: 0x1cea3,
  128: 0x1cea0,
  192: 0x2582,
  252: 0x2586,
};

/** Unicode 16 lists the other octants in mask order. */
export const OCTANTS: readonly number[] = (() => {
  let next = FIRST_OCTANT;
  return Array.from({ length: 256 }, (_, mask) => {
    const isQuadrant = (mask & 0x33) === ((mask >> 2) & 0x33);
    return isQuadrant ? QUADRANTS[(mask & 3) | ((mask >> 2) & 12)] : (OTHER_EIGHTHS[mask] ?? next++);
  });
})();

const COMPLEMENTS = new Map(OCTANTS.map((block, mask) => [block, OCTANTS[255 - mask]]));

/** The block that covers just what this one leaves bare. Not for the space or the full block. */
export function complementOf(block: number): number {
  // Nearly every cell has this one.
  if (block === UPPER_HALF) return HALVES[2];
  return COMPLEMENTS.get(block) ?? FIRST_SEXTANT + LAST_SEXTANT - block;
}
