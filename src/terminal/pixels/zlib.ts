import { createRequire } from "node:module";

/** Not imported, because start-up would load it for every terminal. */
export const zlib = (): typeof import("node:zlib") => createRequire(import.meta.url)("node:zlib");
