// What `{name}` stands for in the name of an output.

import { extname, sep } from "node:path";
import { printable } from "../../terminal/text.js";
import type { ListedInput } from "../listed-input.js";
import { distinctNames } from "../listed-input.js";
import { numbered } from "./numbering.js";

export const NAME = "{name}";

/** The number goes in first, so that a `%d` in a model's own name stays as it is. */
export function outputPath({ output, name }: { output: string; name?: string }, frame: number): string {
  const path = numbered(output, frame);
  return name === undefined ? path : path.replaceAll(NAME, () => name);
}

/** An input's path below the folder that was given, less the extension. */
export function plainName({ name }: ListedInput): string {
  const unpacked = name.replace(/(?<=[^/\\])\.gz$/i, "");
  return confined(unpacked.slice(0, unpacked.length - extname(unpacked).length));
}

/** Each input's plain name. Where two are the same they keep their extensions or, failing that, the folders above. */
export function outputNames(inputs: readonly ListedInput[]): string[] {
  const names = inputs.map(plainName);
  for (const longer of [inputs.map(({ name }) => name), distinctNames(inputs)]) {
    const counts = new Map<string, number>();
    for (const name of names) counts.set(name, (counts.get(name) ?? 0) + 1);
    for (const [at, name] of names.entries()) if (counts.get(name) !== 1) names[at] = confined(longer[at]);
  }
  return names;
}

/** A path that leads only downwards, whatever an archive or a file calls itself. */
function confined(name: string): string {
  const steps = printable(name).split(sep).filter(Boolean);
  // On Windows a colon would name a drive or a stream.
  const harmless = (step: string): string => (sep === "\\" ? step.replaceAll(":", "_") : step);
  return steps.map((step) => (/^\.+$/.test(step) ? "_" : harmless(step))).join(sep);
}
