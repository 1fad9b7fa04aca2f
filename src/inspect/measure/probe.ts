import type { Vec3 } from "../../math/vec3.js";
import type { Vec4 } from "../../math/vec4.js";
import type { WorldRay } from "./ray.js";

/** A point of the assembled model, and the index of the part that it is on. */
export interface PartPoint {
  readonly position: Vec3;
  readonly part: number | undefined;
}

/** A click while measuring, with all that is needed to tell later what it was aimed at. */
export interface Probe {
  readonly ray: WorldRay;
  /** The height of a row of text in the world, at the depth of the click. */
  readonly reach: number;
  /** What is under the pointer, if anything. */
  readonly point?: PartPoint;
  /** How far an explosion had moved that point's part. The ray and the section are where they were seen. */
  readonly offset: Vec3;
  /** How far the view was exploded. */
  readonly explode: number;
  /** Of inputs that are side by side, the one whose pane was clicked. */
  readonly member?: number;
  readonly isOnCap?: boolean;
  /** A vertex near the pointer. */
  readonly corner?: PartPoint;
  /** What was behind this plane was cut away. Its normal is 1 long. */
  readonly section?: Vec4;
}
