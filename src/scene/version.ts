import type { KeyLine } from "./color-key.js";

/** One of the things that a scene can show in turn, such as the old and the new model of a diff. */
export interface Version {
  readonly name: string;
  /** By their indices. */
  readonly hiddenParts: readonly number[];
  /** What its colours mean. */
  readonly key: readonly KeyLine[];
}
