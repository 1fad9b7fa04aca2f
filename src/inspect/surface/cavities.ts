// The rule for cavities, which the volume, the print check, measuring and sections all follow.

export interface Nest {
  /** The smallest solid that the shell is buried in. */
  readonly holder?: number;
  readonly isCavity: boolean;
}

/**
 * A cavity is a closed shell that lies wholly in solid, and faces the other way from the smallest solid that holds it.
 * A shell's `volume` is negative if the file has it facing inwards. `holdersOf` gives the larger shells that it is in.
 */
export function findNests(
  shells: readonly { readonly volume: number; readonly isClosed: boolean }[],
  holdersOf: (inner: number) => readonly number[],
): Nest[] {
  const sizes = shells.map(({ volume }) => Math.abs(volume));
  const nests: Nest[] = Array(shells.length);
  for (const inner of [...shells.keys()].sort((a, b) => sizes[b] - sizes[a])) {
    const holders = holdersOf(inner);
    const solids = holders.filter((outer) => !nests[outer].isCavity).sort((a, b) => sizes[a] - sizes[b]);
    // Each cavity round it cancels one solid.
    const holder = 2 * solids.length > holders.length ? solids[0] : undefined;
    const isCavity = holder !== undefined && shells[inner].isClosed && shells[holder].volume * shells[inner].volume < 0;
    nests[inner] = { holder, isCavity };
  }
  return nests;
}
