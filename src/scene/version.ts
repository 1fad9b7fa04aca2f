import type { Box } from "../math/bounds.js";
import type { Vec3 } from "../math/vec3.js";
import type { KeyLine } from "./color-key.js";
import type { Scene } from "./scene.js";

/** A place at which the versions differ. */
export interface VersionChange extends Box {
  /** Its index among the parts of all the versions. */
  readonly part: number;
  /** The side that it is seen from, if it has one. */
  readonly facing?: Vec3;
  /** What has changed, and where. */
  readonly lines: readonly string[];
}

/** One of the scenes that a diff shows in turn. They share one extent, so that the picture holds still between them. */
export interface Version {
  readonly name: string;
  readonly scene: Scene;
  /** For each of that scene's parts, its index among the parts of all the versions. */
  readonly parts: readonly number[];
  /** What its colours mean. */
  readonly key: readonly KeyLine[];
  readonly changes: readonly VersionChange[];
}
