import type { Input, InputSource } from "../../viewer/view/input.js";
import type { ListedInput } from "../listed-input.js";
import { playInput, sourceOf } from "../listed-input.js";
import { statOf, versionOf } from "../paths.js";

interface Read {
  readonly listed: ListedInput;
  /** Of the files that it was read from. */
  readonly version: string;
  readonly input: WeakRef<Input>;
}

const versionOfAll = ({ files }: ListedInput): string =>
  files()
    .map((path) => versionOf(statOf(path)))
    .join();

/** The models of a talk. One that is still in memory when the talk is saved again is not read again, unless it has changed. */
export class Models {
  #listed = new Map<string, { input: ListedInput; source: InputSource }>();
  readonly #read = new Map<string, Read>();

  get inputs(): ListedInput[] {
    return Array.from(this.#listed, ([key, { input }]) => [input, this.#read.get(key)?.listed ?? input]).flat();
  }

  startListing(): void {
    this.#listed = new Map();
  }

  /** Steps that name the same files get the same source. `place` is where the first of them is written. */
  add(listed: ListedInput, fps: number | undefined, place: string): InputSource {
    const key = JSON.stringify([listed.path, listed.paths, fps, listed.files()]);
    const open: InputSource["open"] = async (observer) => {
      const known = this.#read.get(key);
      const kept = known?.input.deref();
      if (known && kept && known.version === versionOfAll(known.listed)) return kept;
      const startedAt = BigInt(Date.now());
      const input = await playInput(listed, observer, { fps }).catch((cause) => {
        throw new Error(`${place}: ${cause.message}`, { cause });
      });
      // A file that was saved meanwhile may have been read in part.
      const isSettled = listed.files().every((file) => (statOf(file)?.ctimeMs ?? 0n) < startedAt);
      this.#read.set(key, { listed, version: isSettled ? versionOfAll(listed) : "unknown", input: new WeakRef(input) });
      return input;
    };
    const entry = this.#listed.get(key) ?? { input: listed, source: { ...sourceOf(listed, fps, key), open } };
    this.#listed.set(key, entry);
    return entry.source;
  }
}
