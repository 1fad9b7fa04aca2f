// The parts that a name on the command line stands for.
import type { Branch, PartTree } from "../../../scene/part-tree.js";

const MOST_SUGGESTED = 4;
/** Names are compared, and suggested, up to this many characters. */
const LONGEST_NAME = 48;

/** The same for names that differ only in case, or in how their accents are encoded. */
const caseless = (name: string): string => name.normalize().toLowerCase();

/** Those with exactly that name; or else those that it matches as a glob, in any case; or else the part with that number. */
export function branchesNamed({ branches, leaves }: PartTree, pattern: string): Branch[] {
  const exact = branches.filter(({ name }) => name === pattern);
  if (exact.length > 0) return exact;
  const glob = globOf(caseless(pattern));
  const matched = branches.filter(({ name }) => glob.test(caseless(name)));
  const number = /^(?:part )?([1-9]\d*)$/.exec(pattern)?.[1];
  return matched.length > 0 || !number ? matched : leaves.slice(Number(number) - 1, Number(number));
}

/** A name is no path, so `*` matches a slash too. Brackets are common in names, so they stand for themselves. */
function globOf(pattern: string): RegExp {
  const escaped = pattern.replace(/[$()+.[\\\]^{|}]/g, "\\$&");
  const [first, ...rest] = escaped.replaceAll("?", ".").split(/\*+/);
  const last = rest.length > 0 ? `.*${rest.pop()}` : "";
  // Each piece takes its earliest match and keeps it. Otherwise a few stars, which a visitor may type, could take hours.
  const middle = rest.map((piece, at) => `(?=(.*?${piece}))(?:\\${at + 1})`).join("");
  return new RegExp(`^${first}${middle}${last}$`, "su");
}

export function noSuchPart({ branches, leaves }: PartTree, pattern: string): string {
  const names = [...new Set(branches.map(({ name }) => name))].filter(Boolean);
  if (names.length === 0) {
    const numbers = leaves.length > 1 ? `, so give a number from 1 to ${leaves.length}` : "";
    return `no part "${pattern}"; the model has no named parts${numbers}`;
  }
  const wanted = caseless(pattern).replace(/[*?]/g, "").slice(0, LONGEST_NAME);
  const nearest = names
    .map((name) => ({ name, distance: distanceTo(wanted, caseless(name).slice(0, LONGEST_NAME)) }))
    .sort((a, b) => a.distance - b.distance)
    .slice(0, MOST_SUGGESTED)
    .map(({ name }) => `"${name.length > LONGEST_NAME ? `${name.slice(0, LONGEST_NAME)}*` : name}"`);
  return `no part "${pattern}"; the nearest ${nearest.length > 1 ? "names are" : "name is"} ${nearest.join(", ")}`;
}

/** Levenshtein's edit distance, as a fraction of the longer name. A name that contains what is wanted comes before all others. */
function distanceTo(wanted: string, name: string): number {
  const row = Array.from({ length: name.length + 1 }, (_, at) => at);
  for (let letter = 0; letter < wanted.length; letter++) {
    let diagonal = row[0]++;
    for (let at = 1; at <= name.length; at++) {
      const replaced = diagonal + Number(wanted[letter] !== name[at - 1]);
      diagonal = row[at];
      row[at] = Math.min(replaced, row[at] + 1, row[at - 1] + 1);
    }
  }
  return row[name.length] / Math.max(wanted.length, name.length) - Number(name.includes(wanted));
}
