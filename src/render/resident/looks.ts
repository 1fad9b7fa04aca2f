// What a view changes in how a scene's objects appear: hidden, tinted and moved parts, and colouring by a value.

import { type Color, toHex } from "../../image/color.js";
import * as mat4 from "../../math/mat4.js";
import * as vec3 from "../../math/vec3.js";
import { CLAY, createMaterial, type Material } from "../../mesh/material.js";
import { type Legend, legendOf } from "../../scene/color-by.js";
import { Placement } from "../../scene/node.js";
import type { SceneObject } from "../../scene/object.js";
import { partsByObjectOf } from "../../scene/parts.js";
import type { Scene } from "../../scene/scene.js";
import type { RenderOptions } from "../options.js";
import type { Appearance, ResidentInstance } from "./instance.js";
import { RAMPED } from "./materials.js";

/** Tints are kept so that their records are too. A program that animates one must not fill memory with them. */
const MOST_TINTS = 4096;
const tints = new Map<number, Material>();

function tinted(color: Color): Material {
  if (tints.size > MOST_TINTS) tints.clear();
  const material = tints.get(toHex(color)) ?? createMaterial({ ...CLAY, color });
  tints.set(toHex(color), material);
  return material;
}

/** Where a view has moved something, and the colour that it gives it. */
interface Look {
  readonly world: Placement;
  readonly tint: Color | undefined;
}

export interface Placed<Shape> extends Look {
  readonly object: SceneObject;
  readonly geometry: Shape;
}

export class Looks {
  readonly legend: Legend | undefined;
  readonly variant: number | undefined;
  readonly #scene: Scene;
  readonly #parts: RenderOptions["parts"];
  #partsByObject: ReturnType<typeof partsByObjectOf> | undefined;

  constructor(scene: Scene, { parts, colorBy, colorRange, up, variant }: RenderOptions) {
    this.#scene = scene;
    this.variant = variant;
    this.#parts = parts?.size ? parts : undefined;
    this.legend = colorBy === undefined ? undefined : legendOf(scene, colorBy, up, colorRange);
  }

  /** Whether a mesh that holds several parts has to be drawn part by part. */
  get tellsPartsApart(): boolean {
    return this.#parts !== undefined;
  }

  /** Undefined if it is hidden. `world` is where its object is. */
  appearanceOf(instance: ResidentInstance, world: Placement): Appearance | undefined {
    const { object, within, mesh, place } = instance;
    const { variant } = this;
    if (!object.isShown) return undefined;
    if (place.isScenery || (!this.legend && !this.#parts?.has(this.#partOf(object, within)))) {
      const last = instance.appearance;
      return last?.world === world && !last.override && !last.values && last.variant === variant
        ? last
        : { world, variant };
    }
    const look = this.lookOf(object, world, within);
    if (!look) return undefined;
    const values = this.legend && !this.legend.axis ? mesh.valuesFor(this.legend) : 0;
    const override = look.tint ? tinted(look.tint) : values || this.legend?.axis ? RAMPED : undefined;
    return { world: look.world, override, values, variant };
  }

  /** Of an object of any kind that is at `world`, or of a part within it. Undefined if it is hidden. */
  lookOf(object: SceneObject, world: Placement, within?: number): Look | undefined {
    const { hidden, offset, tint } = this.#parts?.get(this.#partOf(object, within)) ?? {};
    if (hidden || !object.isShown) return undefined;
    if (!offset) return { world, tint };
    const inverse = mat4.firstMoved(world.inverse, vec3.scale(offset, -1));
    return { world: new Placement(mat4.thenMoved(world.matrix, offset), inverse), tint };
  }

  #partOf(object: SceneObject, within = 0): number {
    this.#partsByObject ??= partsByObjectOf(this.#scene);
    return this.#partsByObject.get(object)?.[within]?.index ?? -1;
  }
}
