import { hasRawBytes } from "./paths.js";

/** Stands for a run of characters outside ASCII. No name holds it. */
const GAP = "/";
/** A name has twice as many loose outlines for each gap that a letter follows. */
const MAX_OUTLINES = 32;

/** The names in one folder, to be found by the spellings that they have on other systems. */
export class FolderNames {
  readonly #exact: ReadonlySet<string>;
  readonly #folded: ReadonlyMap<string, string>;
  #outlines: Map<string, string[]>[] | undefined;

  constructor(names: readonly string[]) {
    this.#exact = new Set(names);
    this.#folded = new Map(names.map((name) => [fold(name), name]));
  }

  /** Without regard to case, as on Windows and macOS. */
  spelled(name: string): string | undefined {
    return this.#exact.has(name) ? name : this.#folded.get(fold(name));
  }

  /** The names that agree with this one in their ASCII letters, where one of the two is in an unknown encoding. */
  fitting(name: string): string[] {
    this.#outlines ??= OUTLINES.map((outlinesOf) => indexBy(outlinesOf, this.#exact));
    for (const [at, index] of this.#outlines.entries()) {
      const alike = OUTLINES[at](name).flatMap((outline) => index.get(outline) ?? []);
      const fits = new Set(alike.filter((other) => isGarbled(name) || isGarbled(other)));
      if (fits.size > 0) return [...fits];
    }
    return [];
  }
}

export const isAscii = (name: string): boolean => !/\P{ASCII}/u.test(name);

const isGarbled = (name: string): boolean => name.includes("\ufffd") || hasRawBytes(name);

const fold = (name: string): string => name.normalize().toLowerCase();

/** A name with gaps for all but its ASCII. */
const strictOutlines = (name: string): string[] => [fold(name).replace(/\P{ASCII}+/gu, GAP)];

/** In encodings of two bytes a character, the second byte may pass for a letter, so a letter after a gap may be none. */
function looseOutlines(name: string): string[] {
  if (!isGarbled(name)) return strictOutlines(name);
  let outlines = [""];
  const pieces = strictOutlines(name)[0]
    .replace(/\/[@-~](?=\/)/g, "")
    .split(GAP);
  for (const [at, piece] of pieces.entries()) {
    const endings = at === 0 ? [piece] : /^[@-~]/.test(piece) ? [GAP + piece, GAP + piece.slice(1)] : [GAP + piece];
    outlines = outlines.flatMap((start) => endings.map((ending) => start + ending)).slice(-MAX_OUTLINES);
  }
  return outlines;
}

const OUTLINES = [strictOutlines, looseOutlines];

function indexBy(outlinesOf: (name: string) => string[], names: Iterable<string>): Map<string, string[]> {
  const index = new Map<string, string[]>();
  for (const name of names) {
    for (const outline of isAscii(name) ? [] : outlinesOf(name)) {
      if (!index.get(outline)?.push(name)) index.set(outline, [name]);
    }
  }
  return index;
}
