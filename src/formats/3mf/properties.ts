import { decode } from "saxen";
import { BLACK, blendColors, fromHex, toHex } from "../../image/color.js";
import type { Vec2 } from "../../math/vec2.js";
import { type Attributes, numberIn, numbersIn } from "./xml.js";

/** What a corner of a triangle can be given. A colour that cannot be read has none of these. */
export interface Property {
  /** A base material's name; such a colour is the whole triangle's. */
  readonly name?: string;
  /** sRGB, as 0xrrggbb. The format has alpha ignored outside layers. */
  readonly color?: number;
  /** The attributes of a texture, and a place on it. With a colour too, the texture lies over that. */
  readonly texture?: Attributes;
  readonly uv?: Vec2;
}

/** A part's materials, colours and texture coordinates: groups of properties, by id. */
export class Properties {
  readonly #groups = new Map<number, Property[]>();
  readonly #textures = new Map<string | undefined, Attributes>();
  #group: Property[] = [];
  /** The attributes of the group being read, and the lists of numbers among them. */
  #header: { attributes: Attributes; matindices: number[]; pids: number[] } = {
    attributes: {},
    matindices: [],
    pids: [],
  };

  get(group: number, index: number): Property | undefined {
    const property = this.#groups.get(group)?.[index];
    return property?.color === undefined && !property?.texture ? undefined : property;
  }

  add(element: string, attributes: Attributes): void {
    switch (element) {
      case "basematerials":
      case "colorgroup":
      case "texture2dgroup":
      case "compositematerials":
      case "multiproperties":
        this.#header = {
          attributes,
          matindices: numbersIn(attributes, "matindices"),
          pids: numbersIn(attributes, "pids"),
        };
        this.#group = [];
        this.#groups.set(numberIn(attributes, "id"), this.#group);
        break;
      case "texture2d":
        this.#textures.set(attributes.id, attributes);
        break;
      case "base":
        this.#group.push({ name: decode(attributes.name ?? ""), color: colorOf(attributes.displaycolor) });
        break;
      case "color":
        this.#group.push({ color: colorOf(attributes.color) });
        break;
      case "tex2coord": {
        // The format's v runs upwards.
        const uv: Vec2 = [numberIn(attributes, "u"), 1 - numberIn(attributes, "v")];
        this.#group.push({ texture: this.#textures.get(this.#header.attributes.texid), uv });
        break;
      }
      case "composite":
        this.#group.push(this.#mixture(numbersIn(attributes, "values")));
        break;
      case "multi":
        this.#group.push(this.#layers(numbersIn(attributes, "pindices")));
    }
  }

  #mixture(amounts: number[]): Property {
    const { attributes, matindices } = this.#header;
    let [color, total] = [BLACK, 0];
    for (const [at, amount] of amounts.entries()) {
      const base = this.get(Number(attributes.matid), matindices[at])?.color;
      if (base === undefined || amount <= 0) continue;
      total += amount;
      color = blendColors(fromHex(base), color, amount / total);
    }
    return { name: "", color: total > 0 ? toHex(color) : undefined };
  }

  /** The topmost texture, over the topmost colour. */
  #layers(indices: number[]): Property {
    const layers = this.#header.pids.slice(0, MOST_LAYERS).map((group, at) => this.get(group, indices[at] ?? 0));
    const { texture, uv } = layers.findLast((layer) => layer?.texture) ?? {};
    return { texture, uv, color: layers.findLast((layer) => layer?.color !== undefined)?.color };
  }
}

const MOST_LAYERS = 16;

export function colorOf(text = ""): number | undefined {
  const digits = /^\s*#([\da-f]{6})([\da-f]{2})?\s*$/i.exec(text)?.[1];
  return digits === undefined ? undefined : Number.parseInt(digits, 16);
}
