import { createRequire } from "node:module";

/** The way to package.json is the same from this file and from dist/command/. */
export const version = (): string => createRequire(import.meta.url)("../../package.json").version;
