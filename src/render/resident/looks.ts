// What a view changes in how a scene's objects appear: hidden, tinted and moved parts, and colouring by a value.

import { type Color, toHex } from "../../image/color.js";
import * as mat4 from "../../math/mat4.js";
import * as vec3 from "../../math/vec3.js";
import { CLAY, createMaterial, type Material } from "../../mesh/material.js";
import { type Legend, legendOf } from "../../scene/color-by.js";
import { Placement } from "../../scene/node.js";
import type { SceneObject } from "../../scene/object.js";
import { partAt } from "../../scene/parts.js";
import type { Scene } from "../../scene/scene.js";
import type { PartLook, RenderOptions } from "../options.js";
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

export class Looks {
  readonly legend: Legend | undefined;
  readonly #scene: Scene;
  readonly #parts: RenderOptions["parts"];

  constructor(scene: Scene, { parts, colorBy, up }: RenderOptions) {
    this.#scene = scene;
    this.#parts = parts?.size ? parts : undefined;
    this.legend = colorBy === undefined ? undefined : legendOf(scene, colorBy, up);
  }

  /** Whether a mesh that holds several parts has to be drawn part by part. */
  get tellsPartsApart(): boolean {
    return this.#parts !== undefined;
  }

  /** Undefined if it is hidden. `world` is where its object is. */
  appearanceOf(instance: ResidentInstance, world: Placement): Appearance | undefined {
    const { object, within, mesh, place } = instance;
    if (place.isScenery || (!this.#parts && !this.legend)) {
      const last = instance.appearance;
      return last?.world === world && !last.override && !last.values ? last : { world };
    }
    const moved = this.placeOf(object, world, within);
    if (!moved) return undefined;
    const { tint } = this.lookOf(object, within);
    const values = this.legend && !this.legend.axis ? mesh.valuesFor(this.legend) : 0;
    const override = tint ? tinted(tint) : values || this.legend?.axis ? RAMPED : undefined;
    return { world: moved, override, values };
  }

  /** Where a view moves an object, or a part within it, from `world`. Undefined if it is hidden. */
  placeOf(object: SceneObject, world: Placement, within?: number): Placement | undefined {
    const { hidden, offset } = this.lookOf(object, within);
    if (hidden) return undefined;
    if (!offset) return world;
    const [there, back] = [mat4.translation(offset), mat4.translation(vec3.scale(offset, -1))];
    return new Placement(mat4.multiply(there, world.matrix), mat4.multiply(world.inverse, back));
  }

  lookOf(object: SceneObject, within?: number): PartLook {
    return this.#parts?.get(partAt(this.#scene, object, within)?.index ?? -1) ?? {};
  }
}
