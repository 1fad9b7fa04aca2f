import { resolve, sep } from "node:path";
import type { ListedInput } from "./inputs.js";

/** Each input's name, led by as many of the folders above it as tell it from the others. For the user's eyes only. */
export function distinctNames(inputs: readonly ListedInput[]): string[] {
  const names = inputs.map(({ name }) => name);
  const paths = inputs.map(({ path, name, demo }) => (demo || path === "-" ? name : resolve(path)));
  for (let isGrowing = true; isGrowing; ) {
    const owners = new Map(names.map((name, at) => [name, paths[at]]));
    const shared = new Set(names.filter((name, at) => owners.get(name) !== paths[at]));
    isGrowing = false;
    for (const [at, name] of names.entries()) {
      if (!shared.has(name)) continue;
      const longer = paths[at].split(sep).slice(-name.split(sep).length - 1);
      names[at] = longer.join(sep);
      isGrowing ||= names[at] !== name;
    }
  }
  return names;
}
