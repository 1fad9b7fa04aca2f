import type { Vec3 } from "../../math/vec3.js";
import type { Scene } from "../../scene/scene.js";
import type { View } from "./view.js";

/** A scene and a view of it: all that a picture is drawn from. It can be drawn at any later time, whole or in parts. */
export interface Shot {
  readonly scene: Scene;
  readonly view: View;
  /** Grows when the picture must be drawn afresh though the scene and the view are the same objects. */
  readonly revision?: number;
  /** A place that a presenter has marked. It is text, so the picture does not depend on it. */
  readonly pointedAt?: Vec3;
  /** With this, a slow analysis is left out of the picture, and this is called when it ends. Without, it is waited for. */
  readonly onAnalysis?: (error?: Error) => void;
}
