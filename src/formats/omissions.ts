import type { LoadObserver } from "../scene/source.js";
import { asFault, type FormatError } from "./reader.js";

/** Without these there is less to draw. Other damage changes only how a model looks. */
const GEOMETRY = [
  "vertices",
  "faces",
  "triangles",
  "lines",
  "points",
  "primitives",
  "meshes",
  "cameras",
  "nodes",
  "instances",
] as const;
/** Their warnings give no count, which would tell little. */
const DETAILS = ["indices", "values", "material settings", "placements"] as const;

export type Damaged =
  | (typeof GEOMETRY | typeof DETAILS)[number]
  | ("materials" | "textures" | "lights" | "vertex attributes" | "skins" | "morph weights")
  | ("animations" | "animation tracks" | "animation keys");

/** Damaged pieces that a model can be drawn without. However many there are, each kind is one warning. */
export class Omissions {
  readonly #byKind = new Map<Damaged, { first: FormatError; count: number }>();

  /** `describe` is called only for the first of a kind, since finding a line's number is slow. */
  add(kind: Damaged, describe: () => FormatError, count = 1): void {
    const known = this.#byKind.get(kind);
    if (known) known.count += count;
    else this.#byKind.set(kind, { first: describe(), count });
  }

  has(kind: Damaged): boolean {
    return this.#byKind.has(kind);
  }

  /** What `read` returns, or undefined if it finds a fault. */
  attempt<Value>(kind: Damaged, read: () => Value): Value | undefined {
    try {
      return read();
    } catch (error) {
      const fault = asFault(error);
      this.add(kind, () => fault);
      return undefined;
    }
  }

  /** Gives the warnings or, if what was left out was all that there was to draw, throws one error. */
  report(observer: LoadObserver, anythingLeft: boolean): void {
    const lost = GEOMETRY.flatMap((kind) => this.#byKind.get(kind) ?? []);
    if (!anythingLeft) {
      if (lost.length === 0) return;
      lost[0].first.message += ", and nothing is left to draw";
      throw lost[0].first;
    }
    for (const [kind, found] of this.#byKind) {
      const total =
        found.count > 1 && !DETAILS.some((detail) => detail === kind)
          ? ` (${found.count.toLocaleString("en")} in all)`
          : "";
      observer.warn(`${found.first.message}; such ${kind} are left out${total}`);
    }
  }
}
