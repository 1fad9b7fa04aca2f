import type { Intrinsics } from "./intrinsics.js";
import type { SceneNode } from "./node.js";

/** A camera that a model's file holds. Unlike a scene's `cameras`, it is looked through only when someone asks. */
export interface Viewpoint {
  readonly name: string;
  /** It looks down this node's -z with +y up, and moves with it. */
  readonly node: SceneNode;
  /** Radians across the picture's narrower side. */
  readonly fov: number;
  /** For an orthographic camera: half of what it shows across that side. */
  readonly halfSide?: number;
  /** For the camera of a photograph: its lens, and the object that draws it and its fellows. */
  readonly intrinsics?: Intrinsics;
  readonly frusta?: SceneNode;
  /** What that photograph visibly has and the view will lack, such as "lens distortion". */
  readonly lacks?: string;
}
