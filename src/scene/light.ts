import { type Color, WHITE } from "../image/color.js";
import * as mat4 from "../math/mat4.js";
import type { Vec3 } from "../math/vec3.js";
import * as vec3 from "../math/vec3.js";
import type { Vec4 } from "../math/vec4.js";
import * as vec4 from "../math/vec4.js";
import { type NodeSettings, SceneNode } from "./node.js";

export interface LightSettings extends NodeSettings {
  /** The way the light travels. Without one, it shines in all directions from its position. */
  readonly direction?: Vec3;
  readonly color?: Color;
  readonly intensity?: number;
  readonly castsShadows?: boolean;
}

/** A point or directional light. Neither fades with distance. */
export class Light extends SceneNode {
  direction: Vec3 | undefined;
  color: Color;
  intensity: number;
  castsShadows: boolean;

  constructor(settings: LightSettings = {}) {
    super(settings);
    this.direction = settings.direction;
    this.color = settings.color ?? WHITE;
    this.intensity = settings.intensity ?? 1;
    this.castsShadows = settings.castsShadows ?? true;
  }

  /** Where the light comes from, in the world: a point (w = 1), or a point at infinity (w = 0). */
  get source(): Vec4 {
    if (!this.direction) return vec4.fromPoint(this.world.position);
    return vec4.fromDirection(
      vec3.normalize(mat4.transformDirection(this.world.matrix, vec3.scale(this.direction, -1))),
    );
  }
}
