import { booleanFrom, checkSettings, numberFrom, wrongArgument } from "../arguments/check.js";
import { type Color, WHITE } from "../image/color.js";
import { BRIGHTEST_LIGHT, type ColorLike, colorFrom } from "../image/color-from.js";
import * as mat4 from "../math/mat4.js";
import type { Vec3 } from "../math/vec3.js";
import * as vec3 from "../math/vec3.js";
import type { Vec4 } from "../math/vec4.js";
import * as vec4 from "../math/vec4.js";
import { vectorFrom } from "../math/vector-from.js";
import { NODE_SETTINGS, type NodeSettings, type Placement, SceneNode } from "./node.js";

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
  readonly color?: ColorLike;
  readonly intensity?: number;
  readonly castsShadows?: boolean;
  readonly physical?: PhysicalLight;
}

/** A scene file's light also has a `type`, which only repeats whether it has a direction. */
const SETTINGS = ["color", "intensity", "direction", "castsShadows", "physical", ...NODE_SETTINGS, "type"];

/** A point or directional light. Only a physical one fades with distance, and only `pbr` and `pathtrace` use those. */
export class Light extends SceneNode {
  castsShadows: boolean;
  physical: PhysicalLight | undefined;
  #direction: Vec3 | undefined;
  #color = WHITE;
  #intensity = 1;

  constructor(settings: LightSettings = {}) {
    checkSettings(settings, "a light", SETTINGS);
    super(Object.fromEntries(NODE_SETTINGS.map((name) => [name, settings[name]])));
    this.direction = settings.direction;
    this.color = settings.color ?? WHITE;
    this.intensity = settings.intensity ?? 1;
    this.castsShadows = booleanFrom(settings.castsShadows ?? true, "castsShadows");
    this.physical = settings.physical;
  }

  get direction(): Vec3 | undefined {
    return this.#direction;
  }

  set direction(direction: Vec3 | undefined) {
    const vector = direction === undefined || direction === null ? undefined : vectorFrom(direction, "direction");
    if (vector && vec3.equals(vector, vec3.ZERO)) throw wrongArgument("direction", "a vector with a length", direction);
    this.#direction = vector;
  }

  get color(): Color {
    return this.#color;
  }

  set color(color: ColorLike) {
    this.#color = colorFrom(color, "color", BRIGHTEST_LIGHT);
  }

  get intensity(): number {
    return this.#intensity;
  }

  set intensity(intensity: number) {
    this.#intensity = numberFrom(intensity, "intensity", 0);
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
