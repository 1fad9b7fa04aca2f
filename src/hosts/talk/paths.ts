// From the names in a talk to the paths of files.

import { homedir } from "node:os";
import { basename, dirname, isAbsolute, join } from "node:path";
import { namesIn, naturalOrder, statOf } from "../paths.js";

export function pathFrom(folder: string, name: string): string {
  const placed = (text: string): string =>
    text.startsWith("~/") ? join(homedir(), text.slice(2)) : isAbsolute(text) ? text : join(folder, text);
  // A talk that was written on Windows opens anywhere.
  return statOf(placed(name)) ? placed(name) : placed(name.replaceAll("\\", "/"));
}

export const isPattern = (path: string): boolean => basename(path).includes("*") && !statOf(path);

/** The files whose names fit a pattern, in natural order. Each `*` stands for any characters. */
export async function matchesOf(pattern: string): Promise<string[]> {
  const [first, ...pieces] = basename(pattern).split("*");
  const last = pieces.pop() ?? "";
  const fits = (name: string): boolean => {
    let at = first.length;
    for (const piece of pieces) at = name.includes(piece, at) ? name.indexOf(piece, at) + piece.length : Infinity;
    return name.startsWith(first) && name.endsWith(last) && at + last.length <= name.length;
  };
  const names = await namesIn(dirname(pattern)).catch(() => []);
  return names
    .filter((name) => !name.startsWith(".") && fits(name))
    .sort(naturalOrder)
    .map((name) => join(dirname(pattern), name));
}
