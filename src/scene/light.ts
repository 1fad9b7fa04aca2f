import { type Color, WHITE } from "../image/color.js";
import * as mat4 from "../math/mat4.js";
import type { Vec3 } from "../math/vec3.js";
import * as vec3 from "../math/vec3.js";
import type { Vec4 } from "../math/vec4.js";
import * as vec4 from "../math/vec4.js";
import { type NodeSettings, type Placement, SceneNode } from "./node.js";

/** What makes a light one of glTF's punctual lights, whose intensity is in candela or, with a `direction`, in lux. */
export interface PhysicalLight {
  /** The distance at which it has faded out altogether. */
  readonly range?: number;
  /** A spot light shines along its own -z: fully within `inner` radians of that, and not at all past `outer`. */
  readonly cone?: { readonly inner: number; readonly outer: number };
}

export interface LightSettings extends NodeSettings {
  /** The way the light travels. Without one, it shines in all directions from its position. */
  readonly direction?: Vec3;
  readonly color?: Color;
  readonly intensity?: number;
  readonly castsShadows?: boolean;
  readonly physical?: PhysicalLight;
}

/** A point or directional light. Only a physical one fades with distance, and only `pbr` and `pathtrace` use those. */
export class Light extends SceneNode {
  direction: Vec3 | undefined;
  color: Color;
  intensity: number;
  castsShadows: boolean;
  physical: PhysicalLight | undefined;

  constructor(settings: LightSettings = {}) {
    super(settings);
    this.direction = settings.direction;
    this.color = settings.color ?? WHITE;
    this.intensity = settings.intensity ?? 1;
    this.castsShadows = settings.castsShadows ?? true;
    this.physical = settings.physical;
  }

  /** Where the light comes from, in the world: a point (w = 1), or a point at infinity (w = 0). */
  get source(): Vec4 {
    return this.sourceAt(this.world);
  }

  /** The same, for wherever a pose has put the light. */
  sourceAt({ position, matrix }: Placement): Vec4 {
    if (!this.direction) return vec4.fromPoint(position);
    return vec4.fromDirection(vec3.normalize(mat4.transformDirection(matrix, vec3.scale(this.direction, -1))));
  }
}
