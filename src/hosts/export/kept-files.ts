import type { BigIntStats } from "node:fs";
import { followLinks, statOf } from "../paths.js";

/** The files of a model, which no export may replace. */
export class KeptFiles {
  /** Told as files, not by name, to see through links and file systems that ignore case. */
  readonly #present = new Set<string>();
  /** A picture that was written to one of these would become the model's texture. */
  readonly #absent = new Set<string | undefined>();

  constructor(paths: Iterable<string>) {
    for (const path of paths) {
      const stats = statOf(path);
      if (stats) this.#present.add(identityOf(stats));
      else this.#absent.add(followLinks(path));
    }
  }

  /** Throws one line if `path` is one of them. `existing` is what is there. */
  check(path: string, existing: BigIntStats | undefined): void {
    if (existing && this.#present.has(identityOf(existing))) {
      throw new Error(`will not overwrite ${path}: it is an input`);
    }
    if (!existing && this.#absent.size > 0 && this.#absent.has(followLinks(path))) {
      throw new Error(`will not write ${path}: the model names a file that would be looked for there`);
    }
  }
}

const identityOf = ({ dev, ino }: BigIntStats): string => `${dev} ${ino}`;
