import { existsSync } from "node:fs";
import path from "node:path";
import { fileURLToPath } from "node:url";

export const PROJECT = fileURLToPath(new URL("../..", import.meta.url));

/** The launcher. It runs dist/, so build first. */
export const RASTTY = path.join(PROJECT, "bin/rastty.js");

/** A path in the folder of public models that may sit beside the checkout. */
export const sharedPath = (...parts: string[]): string => path.join(PROJECT, "../shared", ...parts);

/** For `it.skipIf(!hasShared)`. */
export const hasShared = existsSync(sharedPath("models"));
