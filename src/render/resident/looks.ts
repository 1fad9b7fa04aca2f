// What a view changes in how a scene's objects appear: hidden, tinted and moved parts, and colouring by a value.

import { type Color, toHex } from "../../image/color.js";
import { CLAY, createMaterial, type Material } from "../../mesh/material.js";
import { type Legend, legendOf } from "../../scene/color-by.js";
import type { Placement } from "../../scene/node.js";
import type { SceneObject } from "../../scene/object.js";
import type { PartLook } from "../../scene/parts.js";
import { partsByObjectOf } from "../../scene/parts.js";
import type { Scene } from "../../scene/scene.js";
import type { RenderOptions } from "../options.js";
import type { Appearance, ResidentInstance } from "./instance.js";
import { RAMPED } from "./materials.js";

/** Tints are kept so that their records are too. A program that animates one must not fill memory with them. */
const MOST_TINTS = 4096;
const tints = new Map<number, Material>();

const AS_IT_IS: PartLook = {};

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
  appearanceOf({ object, mesh, part, isScenery }: ResidentInstance, world: Placement): Appearance | undefined {
    const { variant } = this;
    const legend = isScenery ? undefined : this.legend;
    const { hidden, offset, tint } = this.#parts?.get(part) ?? AS_IT_IS;
    if (hidden || !object.isShown) return undefined;
    const values = legend && !legend.axis ? mesh.valuesFor(legend) : 0;
    const override = tint ? tinted(tint) : values || legend?.axis ? RAMPED : undefined;
    return { world, offset, override, values, variant };
  }

  /** Of an object of any kind that is at `world`. Undefined if it is hidden. */
  lookOf(object: SceneObject, world: Placement): Look | undefined {
    const { hidden, offset, tint } = this.#parts?.get(this.partOf(object)) ?? AS_IT_IS;
    return hidden || !object.isShown ? undefined : { world: world.movedBy(offset), tint };
  }

  /** The index of a part, or -1. */
  partOf(object: SceneObject, within = 0): number {
    this.#partsByObject ??= partsByObjectOf(this.#scene);
    return this.#partsByObject.get(object)?.[within]?.index ?? -1;
  }
}
