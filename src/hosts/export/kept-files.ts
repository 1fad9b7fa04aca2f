import type { BigIntStats } from "node:fs";
import { followLinks, identityOf, statOf } from "../paths.js";

/** The files that no export may replace: those that the command reads, and what it has written already. */
export class KeptFiles {
  /** Why each is kept. The keys are device and inode, not names, because of links and file systems that ignore case. */
  readonly #present = new Map<string, string>();
  /** A picture that was written to one of these would become the model's texture. */
  readonly #absent = new Set<string | undefined>();

  constructor(paths: Iterable<string> = []) {
    this.addInputs(paths);
  }

  addInputs(paths: Iterable<string>): void {
    for (const path of paths) {
      const stats = statOf(path);
      if (stats) this.#present.set(identityOf(stats), "it is an input");
      else this.#absent.add(followLinks(path));
    }
  }

  addOutput(path: string, inputName: string): void {
    const stats = statOf(path);
    if (stats?.isFile()) this.#present.set(identityOf(stats), `it is the picture of ${inputName}`);
  }

  /** Throws one line if `path` is one of them. `existing` is what is there. */
  check(path: string, existing: BigIntStats | undefined): void {
    const reason = existing && this.#present.get(identityOf(existing));
    if (reason) throw new Error(`will not overwrite ${path}: ${reason}`);
    if (!existing && this.#absent.size > 0 && this.#absent.has(followLinks(path))) {
      throw new Error(`will not write ${path}: the model names a file that would be looked for there`);
    }
  }
}
