import type { Box } from "../math/bounds.js";

/** A place at which the versions differ. */
export interface VersionChange extends Box {
  /** Its index among the parts of all the versions. */
  readonly part: number;
  /** What has changed, and where. */
  readonly lines: readonly string[];
}
