import type { Box } from "../math/bounds.js";
import type { Vec3 } from "../math/vec3.js";

/** A place at which the versions differ. */
export interface VersionChange extends Box {
  /** Its index among the parts of all the versions. */
  readonly part: number;
  /** The side that it is seen from, if it has one. */
  readonly facing?: Vec3;
  /** What has changed, and where. */
  readonly lines: readonly string[];
}
