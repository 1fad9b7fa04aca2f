import { decode } from "saxen";
import { BLACK, blendColors, fromHex, toHex } from "../../image/color.js";
import type { Vec2 } from "../../math/vec2.js";
import { getOrMake } from "../../memo/get-or-make.js";
import { type Attributes, numberOf, numbersOf } from "../xml/reader.js";
import { type Blending, blendLayers } from "./blend.js";

/** What a corner of a triangle can be given. */
export interface Property {
  /** A base material's name; such a colour is the whole triangle's. */
  readonly name?: string;
  /** sRGB, as 0xrrggbb. */
  readonly color?: number;
  /** From 0 to 1. It counts only for a base material, and in a layer over another. */
  readonly alpha?: number;
  /** The attributes of a texture, and a place on it. */
  readonly texture?: Attributes;
  readonly uv?: Vec2;
  /** For layers of which at least one is a texture, from the bottom up, and what they have in common with others. */
  readonly layers?: readonly Property[];
  readonly stack?: Stack;
}

/** Layers but for their places on their textures. Corners that differ only in those have the same one. */
export interface Stack extends Blending {
  readonly layers: readonly Property[];
  /** All of its group that have been asked for so far. */
  readonly siblings: ReadonlyMap<string, Stack>;
}

/** Worked out when first asked for, since it refers to others. Undefined if it is broken. */
type Entry = Property | undefined | (() => Property | undefined);

const MOST_LAYERS = 16;

/** A part's materials, colours and texture coordinates: groups of properties, by id. */
export class Properties {
  readonly #groups = new Map<number, Entry[]>();
  readonly #textures = new Map<number, Attributes>();
  #group: Entry[] = [];
  #depth = 0;
  /** Makes an entry of the group being read from an element's attributes. */
  #entryOf: (attributes: Attributes) => Entry = () => undefined;

  get(group: number, index: number): Property | undefined {
    const entries = this.#groups.get(group) ?? [];
    const entry = entries[index];
    if (typeof entry !== "function") return entry;
    // One that leads back to itself finds nothing.
    entries[index] = undefined;
    const property = entry();
    entries[index] = property;
    return property;
  }

  add(element: string, attributes: Attributes): void {
    if (element === "texture2d") this.#textures.set(numberOf(attributes.id), attributes);
    else if (MEMBERS.has(element)) this.#group.push(this.#entryOf(attributes));
    else {
      const entryOf = this.#readerOf(element, attributes);
      if (!entryOf) return;
      [this.#entryOf, this.#group] = [entryOf, []];
      this.#groups.set(numberOf(attributes.id), this.#group);
    }
  }

  #readerOf(element: string, group: Attributes): ((attributes: Attributes) => Entry) | undefined {
    switch (element) {
      case "basematerials":
        return ({ name = "", displaycolor }) => colored(displaycolor, decode(name));
      case "colorgroup":
        return ({ color }) => colored(color);
      case "texture2dgroup":
        return (attributes) => {
          // The format's v runs upwards.
          const uv: Vec2 = [numberOf(attributes.u), 1 - numberOf(attributes.v)];
          return () => {
            const texture = this.#textures.get(numberOf(group.texid));
            return texture && Number.isFinite(Math.fround(uv[0]) + Math.fround(uv[1])) ? { texture, uv } : undefined;
          };
        };
      case "compositematerials": {
        const indices = numbersOf(group.matindices);
        return ({ values }) =>
          () =>
            this.#mixture(numberOf(group.matid), indices, numbersOf(values));
      }
      case "multiproperties": {
        const groups = numbersOf(group.pids).slice(0, MOST_LAYERS);
        const multiplies = (group.blendmethods?.match(/\S+/g) ?? []).map((method) => method === "multiply");
        const stacks = new Map<string, Stack>();
        return ({ pindices }) =>
          () =>
            this.#layered(groups, numbersOf(pindices), multiplies, stacks);
      }
    }
    return undefined;
  }

  /** Follows a reference from a layer or a mixture. The longest that the format allows is a layer that is a mixture. */
  #constituent(group: number, index: number): Property | undefined {
    if (this.#depth >= 2) return undefined;
    this.#depth++;
    const property = this.get(group, index);
    this.#depth--;
    return property;
  }

  #mixture(group: number, indices: number[], given: number[]): Property | undefined {
    const amounts = given.slice(0, indices.length);
    let [color, total] = [BLACK, 0];
    // Amounts that are all zero stand for equal ones.
    for (const [at, amount] of (amounts.some((amount) => amount > 0)
      ? amounts
      : indices.slice(0, 256).fill(1)
    ).entries()) {
      const base = this.#constituent(group, indices[at])?.color;
      if (base === undefined || !(amount > 0 && amount < Infinity)) continue;
      total += amount;
      color = blendColors(fromHex(base), color, amount / total);
    }
    return total > 0 ? { name: "", color: toHex(color) } : undefined;
  }

  #layered(
    groups: number[],
    indices: number[],
    multiplies: boolean[],
    stacks: Map<string, Stack>,
  ): Property | undefined {
    const layers = groups.map((group, at) => this.#constituent(group, indices[at] ?? 0));
    if (!layers.every((layer): layer is Property => layer !== undefined && !layer.layers)) return undefined;
    if (layers.length <= 1) return layers[0];
    const blending = { multiplies, hasMaterial: layers[0].name !== undefined };
    if (!layers.some(({ texture }) => texture)) {
      const alphas = layers.map(({ alpha = 1 }) => alpha);
      const colors = layers.map(({ color = 0 }) => fromHex(color));
      const channel = (at: number): number =>
        blendLayers(
          blending,
          colors.map((color) => color[at]),
          alphas,
        );
      return { color: toHex([channel(0), channel(1), channel(2)]) };
    }
    const key = layers.map(({ color, alpha }) => `${color} ${alpha}`).join();
    const stack = getOrMake(stacks, key, () => ({ ...blending, layers, siblings: stacks }));
    return { layers, stack, uv: layers.find(({ uv }) => uv)?.uv };
  }
}

const MEMBERS = new Set(["base", "color", "tex2coord", "composite", "multi"]);
const COLOR = /^\s*#([\da-f]{6})([\da-f]{2})?\s*$/i;

function colored(text = "", name?: string): Property | undefined {
  const [, color, alpha = "ff"] = COLOR.exec(text) ?? [];
  return color ? { name, color: Number.parseInt(color, 16), alpha: Number.parseInt(alpha, 16) / 255 } : undefined;
}

export const colorOf = (text: string): number | undefined => colored(text)?.color;
