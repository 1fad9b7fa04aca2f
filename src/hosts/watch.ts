import { type Stats, statSync, unwatchFile, watchFile } from "node:fs";
import type { SceneSource } from "../scene/source.js";
import type { Input } from "./inputs.js";

// In milliseconds.
const POLL = 200;
/** A save is often several writes, so a change counts once the files have been left alone this long. */
const SETTLE = 100;
/** File times come from a coarser clock than `Date.now`. */
const CLOCK_TICK = 10;

/**
 * Tells when a file that the latest input read, or looked for, changes. It asks after paths rather than waiting for
 * events, so it follows saves by rename, links, folders that are made anew, and network file systems alike.
 */
export class InputWatcher {
  readonly #onChange: () => void;
  #files: readonly string[] = [];
  #seen = "";
  #opening: symbol | undefined;
  #timer: NodeJS.Timeout | undefined;

  constructor(onChange: () => void) {
    this.#onChange = onChange;
  }

  /** The same input, which becomes the watched one whenever it is opened. */
  wrap(input: Input): SceneSource {
    const open: SceneSource["open"] = (observer) => {
      this.close();
      const [opening, readAt] = [Symbol(), Date.now()];
      this.#opening = opening;
      return input.open(observer).finally(() => this.#opening === opening && this.#follow(input.files, readAt));
    };
    return { name: input.name, open };
  }

  close(): void {
    for (const file of this.#files) unwatchFile(file, this.#settle);
    clearTimeout(this.#timer);
    this.#files = [];
    this.#opening = undefined;
  }

  #follow(files: ReadonlySet<string>, readAt: number): void {
    // A pipe's times change as it is read, and it cannot be read again.
    this.#files = [...files].filter((file) => !statOf(file)?.isFIFO());
    for (const file of this.#files) watchFile(file, { interval: POLL }, this.#settle);
    // A time in the future comes from another machine's clock, and would never stop being news.
    const duringRead = (time = 0): boolean => time > readAt - CLOCK_TICK && time < Date.now() + CLOCK_TICK;
    this.#seen = this.#files.some((file) => duringRead(statOf(file)?.ctimeMs)) ? "" : this.#fingerprint();
    this.#settle();
  }

  readonly #settle = (): void => {
    const before = this.#fingerprint();
    clearTimeout(this.#timer);
    this.#timer = setTimeout(() => {
      const after = this.#fingerprint();
      if (after !== before) this.#settle();
      else if (after !== this.#seen) this.#onChange();
    }, SETTLE);
  };

  #fingerprint(): string {
    return JSON.stringify(this.#files.map(statOf).map((stats) => stats && [stats.ino, stats.size, stats.ctimeMs]));
  }
}

function statOf(path: string): Stats | undefined {
  try {
    return statSync(path);
  } catch {
    return undefined;
  }
}
