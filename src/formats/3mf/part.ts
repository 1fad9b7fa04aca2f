import { decode } from "saxen";
import type { Mat4 } from "../../math/mat4.js";
import * as mat4 from "../../math/mat4.js";
import * as vec3 from "../../math/vec3.js";
import { Growing } from "../growing.js";
import { mainFilament } from "./paint.js";
import { Properties } from "./properties.js";
import { type Attributes, ElementError, numberIn, numbersIn } from "./xml.js";

/** A build item or a component: an object, of this part unless a path names another, and where it goes. */
export interface Reference {
  readonly id: number;
  readonly path?: string;
  readonly matrix: Mat4;
}

/** Stands for a property group or an index that is not given. */
export const NONE = -1;

export interface ModelObject {
  readonly part: Part;
  readonly id: number;
  readonly name: string;
  /** The property group and the index in it, for triangles that name none. */
  readonly property: readonly [group: number, index: number];
  readonly components: Reference[];
  readonly positions: Growing<Float64Array>;
  readonly indices: Growing<Uint32Array>;
  /** Five numbers for each triangle with properties of its own: its number, the group, and an index for each corner. */
  readonly painted: Growing<Int32Array>;
  /** For each triangle, the filament that a slicer painted it with, or 0. */
  readonly filaments: Growing<Uint32Array>;
}

/** One model document of an archive, gathered from its elements in order. */
export class Part {
  unit = "millimeter";
  /** The namespaces that the part says it cannot be shown without. */
  required: string[] = [];
  readonly objects = new Map<number, ModelObject>();
  readonly build: Reference[] = [];
  readonly properties = new Properties();
  #object: ModelObject | undefined;

  constructor(readonly path: string) {}

  add(element: string, attributes: Attributes): void {
    const object = this.#object;
    if (element === "vertex" && object) addVertex(object, attributes);
    else if (element === "triangle" && object) addTriangle(object, attributes);
    else if (element === "component") object?.components.push(referenceOf(attributes));
    else if (element === "item") this.build.push(referenceOf(attributes));
    else if (element === "object") this.#beginObject(attributes);
    else if (element === "model") this.#beginModel(attributes);
    // A stack of slices has vertices too, which belong to no object.
    else if (element === "slicestack") this.#object = undefined;
    else this.properties.add(element, attributes);
  }

  #beginModel(attributes: Attributes): void {
    this.unit = attributes.unit ?? this.unit;
    const prefixes = attributes.requiredextensions?.match(/\S+/g) ?? [];
    this.required = prefixes.map((prefix) => attributes[`xmlns:${prefix}`] ?? prefix);
  }

  #beginObject(attributes: Attributes): void {
    const id = numberIn(attributes, "id");
    if (this.objects.has(id)) throw new ElementError(`there are two objects with id ${id}`);
    this.#object = {
      part: this,
      id,
      name: decode(attributes.name ?? ""),
      property: [optional(attributes, "pid", NONE), optional(attributes, "pindex", 0)],
      components: [],
      positions: new Growing(Float64Array),
      indices: new Growing(Uint32Array),
      painted: new Growing(Int32Array),
      filaments: new Growing(Uint32Array),
    };
    this.objects.set(id, this.#object);
  }
}

function optional(attributes: Attributes, key: string, otherwise: number): number {
  return attributes[key] ? numberIn(attributes, key) : otherwise;
}

function addVertex({ positions }: ModelObject, attributes: Attributes): void {
  positions.push(numberIn(attributes, "x"));
  positions.push(numberIn(attributes, "y"));
  positions.push(numberIn(attributes, "z"));
}

const CORNER_KEYS = ["v1", "v2", "v3"];

function addTriangle({ positions, indices, painted, filaments, property }: ModelObject, attributes: Attributes): void {
  const paint = attributes.paint_color ?? attributes["slic3rpe:mmu_segmentation"];
  if (paint) filaments.reserve(indices.length / 3 + 1)[indices.length / 3] = mainFilament(paint);
  if (attributes.p1 || attributes.pid) {
    const first = optional(attributes, "p1", property[1]);
    painted.push(indices.length / 3);
    painted.push(optional(attributes, "pid", property[0]));
    painted.push(first);
    painted.push(optional(attributes, "p2", first));
    painted.push(optional(attributes, "p3", first));
  }
  for (const key of CORNER_KEYS) {
    const vertex = numberIn(attributes, key);
    if (vertex >>> 0 !== vertex || 3 * vertex >= positions.length) {
      throw new ElementError(`triangle uses vertex ${vertex}, but its object has ${positions.length / 3}`);
    }
    indices.push(vertex);
  }
}

function referenceOf(attributes: Attributes): Reference {
  const path = Object.entries(attributes).find(([key]) => key.endsWith(":path"))?.[1];
  return { id: numberIn(attributes, "objectid"), path: path && decode(path), matrix: matrixOf(attributes) };
}

/** The format writes rows for row vectors, which are our columns. */
function matrixOf(attributes: Attributes): Mat4 {
  const numbers = numbersIn(attributes, "transform");
  if (numbers.length === 0) return mat4.IDENTITY;
  if (numbers.length !== 12) throw new ElementError(`transform has ${numbers.length} numbers, but needs 12`);
  return mat4.fromColumns(vec3.at(numbers, 0), vec3.at(numbers, 1), vec3.at(numbers, 2), vec3.at(numbers, 3));
}
