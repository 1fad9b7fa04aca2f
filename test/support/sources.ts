import { readdirSync, readFileSync } from "node:fs";
import path from "node:path";
import { PROJECT } from "./paths.js";

export const readProjectFile = (name: string): string => readFileSync(path.join(PROJECT, name), "utf8");

/** Each TypeScript file in a folder of the project, named from the project's root. */
export function sourcesIn(folder: string): { name: string; text: string }[] {
  const names = readdirSync(path.join(PROJECT, folder), { recursive: true, encoding: "utf8" });
  const files = names.filter((name) => name.endsWith(".ts")).map((name) => path.join(folder, name));
  return files.map((name) => ({ name, text: readProjectFile(name) }));
}
