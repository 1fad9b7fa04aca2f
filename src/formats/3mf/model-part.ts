import { decode } from "saxen";
import type { Mat4 } from "../../math/mat4.js";
import * as mat4 from "../../math/mat4.js";
import * as vec3 from "../../math/vec3.js";
import { omitVertex } from "../finite.js";
import { isPlace } from "../limits.js";
import type { Omissions } from "../omissions.js";
import type { FormatError } from "../reader.js";
import { type Attributes, numberOf, numbersOf, type RunReader, whyNoNumber, type XmlElement } from "../xml/reader.js";
import { mainFilament, PAINT_KEYS } from "./paint.js";
import { Properties } from "./properties.js";
import { readTriangles, readVertices } from "./runs.js";
import { NONE, TriangleListBuilder } from "./triangle-list.js";
import type { PartListener } from "./xml.js";

/** A build item or a component: an object, of this part unless a path names another, and where it goes. */
export interface Reference {
  readonly id: number;
  readonly path?: string;
  /** A fault, which is an error only if there is something to place. */
  readonly matrix: Mat4 | FormatError;
  /** True if Cura takes it for a way to change how other things are printed. */
  isModifier: boolean;
}

export interface ModelObject {
  readonly part: ModelPart;
  readonly id: number;
  readonly name: string;
  /** The property group and the index in it, for triangles that name none. */
  readonly property: readonly [group: number, index: number];
  readonly components: Reference[];
  readonly triangles: TriangleListBuilder;
  isModifier: boolean;
  /** An error only if the object is shown. */
  fault?: FormatError;
}

/** A displacement mesh is laid out like any other, so it shows without its relief. */
const KNOWN_NAMESPACES = /\/3dmanufacturing\/(core|material|displacement)\//;
const CURA_MODIFIERS = /^(\w+:)?(anti_overhang|support|infill|cutting)_mesh$/;

type Fault = (cause: string) => FormatError;

/** One model document of an archive, gathered from its elements in order. */
export class ModelPart implements PartListener {
  readonly runsStartWith = ["<vertex ", "<triangle "];
  unit = "millimeter";
  /** The namespaces that the part says it cannot be shown without. */
  required: string[] = [];
  readonly objects = new Map<number, ModelObject>();
  readonly build: Reference[] = [];
  readonly properties = new Properties();
  #root: XmlElement | undefined;
  #object: ModelObject | undefined;
  /** The last of the objects and build items, which are what settings belong to. */
  #owner: { isModifier: boolean } | undefined;
  readonly #foreign = new WeakSet<XmlElement>();

  constructor(
    readonly path: string,
    private readonly omissions: Omissions,
    readonly advance: PartListener["advance"],
  ) {}

  open(element: XmlElement, fault: Fault): RunReader | undefined {
    const { name, attributes, parent } = element;
    const object = this.#object;
    if (!parent) this.#beginModel(element);
    else if (this.#isForeign(element, parent)) this.#foreign.add(element);
    else if (name === "vertex" && object) {
      this.#addVertex(object.triangles, attributes, fault);
      return (bytes, cursor) => readVertices(object.triangles, bytes, cursor);
    } else if (name === "triangle" && object) {
      this.#addTriangle(object, attributes, fault);
      return (bytes, cursor, end) => readTriangles(object.triangles, bytes, cursor, end);
    } else if (name === "component") object?.components.push(this.#referenceOf(element, fault));
    else if (name === "item" && parent.name === "build")
      this.#owner = this.build[this.build.push(this.#referenceOf(element, fault)) - 1];
    else if (name === "object") this.#beginObject(attributes, fault);
    else this.properties.add(name, attributes);
    return undefined;
  }

  /** Cura's settings are `<metadata name>` in a `<metadatagroup>`, or in older files `<setting key>` in `<settings>`. */
  text(text: string, { attributes, parent }: XmlElement): void {
    if (!this.#owner || !CURA_MODIFIERS.test(attributes.name ?? attributes.key ?? "")) return;
    if (parent?.name === "metadatagroup" || parent?.name === "settings")
      this.#owner.isModifier ||= /^\s*(true|1)\s*$/i.test(text);
  }

  /** What is in an unknown namespace is ignored, with all that it holds. A prefix that was never declared is let pass. */
  #isForeign({ namespace }: XmlElement, parent: XmlElement): boolean {
    if (this.#foreign.has(parent)) return true;
    return namespace !== undefined && namespace !== this.#root?.namespace && !KNOWN_NAMESPACES.test(namespace);
  }

  #beginModel(element: XmlElement): void {
    const { attributes, namespaces } = element;
    this.#root = element;
    this.unit = attributes.unit ?? this.unit;
    this.required = (attributes.requiredextensions?.match(/\S+/g) ?? []).map((prefix) => namespaces[prefix] ?? prefix);
  }

  #beginObject(attributes: Attributes, fault: Fault): void {
    const id = numberOf(attributes.id);
    const group = indexIn(attributes, "pid");
    this.#object = {
      part: this,
      id,
      name: decode(attributes.name ?? ""),
      property: [group, attributes.pindex ? indexIn(attributes, "pindex") : 0],
      components: [],
      triangles: new TriangleListBuilder(group),
      isModifier: false,
      fault: this.objects.has(id) ? fault(`there are two objects with id ${id}`) : undefined,
    };
    this.#owner = this.#object;
    if (!Number.isNaN(id)) this.objects.set(id, this.#object);
  }

  #addVertex({ positions }: TriangleListBuilder, attributes: Attributes, fault: Fault): void {
    const [x, y, z] = [numberOf(attributes.x), numberOf(attributes.y), numberOf(attributes.z)];
    const isGood = isPlace(x, y, z);
    if (!isGood)
      omitVertex(Float64Array.of(x, y, z), this.omissions, (cause) => fault(`vertex ${positions.length / 3} ${cause}`));
    for (const value of [x, y, z]) positions.push(isGood ? value : Number.NaN);
  }

  #addTriangle(object: ModelObject, attributes: Attributes, fault: Fault): void {
    const { triangles } = object;
    const vertices = CORNER_KEYS.map((key) => numberOf(attributes[key]));
    const count = triangles.vertexCount;
    const wrong = vertices.findIndex((vertex) => vertex >>> 0 !== vertex || vertex >= count);
    if (wrong >= 0) {
      const isMissing = !Number.isFinite(vertices[wrong]);
      const cause = isMissing
        ? whyNoNumber(attributes, CORNER_KEYS[wrong])
        : `triangle uses vertex ${vertices[wrong]}, but its object has ${count}`;
      // A number out of range puts all the others in doubt.
      if (!isMissing) object.fault ??= fault(cause);
      this.omissions.add("faces", () => fault(cause));
      triangles.addDamaged();
      return;
    }
    const triangle = triangles.indices.length / 3;
    const [group, first, second, third] = PROPERTY_KEYS.map((key) => indexIn(attributes, key));
    triangles.setProperties(triangle, group, first, second, third);
    for (const key of PAINT_KEYS) if (attributes[key]) triangles.setFilament(triangle, mainFilament(attributes[key]));
    for (const vertex of vertices) triangles.indices.push(vertex);
  }

  #referenceOf({ attributes, namespaces }: XmlElement, fault: Fault): Reference {
    const isPath = (key: string): boolean =>
      key.endsWith(":path") && (namespaces[key.split(":")[0]]?.includes("/production/") ?? true);
    const path = Object.entries(attributes).find(([key]) => isPath(key))?.[1];
    const id = numberOf(attributes.objectid);
    const numbers = numbersOf(attributes.transform);
    const cause = Number.isNaN(id) ? whyNoNumber(attributes, "objectid") : whyNoMatrix(numbers);
    const matrix = cause ? fault(cause) : matrixOf(numbers);
    return { id, path: path && decode(path), matrix, isModifier: false };
  }
}

const CORNER_KEYS = ["v1", "v2", "v3"];
const PROPERTY_KEYS = ["pid", "p1", "p2", "p3"];
/** No group has this id or this many properties, so what is given it is reported as missing. */
const BROKEN = 2 ** 30;

function indexIn(attributes: Attributes, key: string): number {
  if (!attributes[key]) return NONE;
  const index = numberOf(attributes[key]);
  return Number.isInteger(index) && index >= NONE && index < 2 ** 31 - 2 ? index : BROKEN;
}

function whyNoMatrix(numbers: number[]): string | undefined {
  if (numbers.length !== 0 && numbers.length !== 12) return `transform has ${numbers.length} numbers, but needs 12`;
  return numbers.every(Number.isFinite) ? undefined : "transform has a number that is not finite";
}

/** The format writes rows for row vectors, which are our columns. */
function matrixOf(numbers: number[]): Mat4 {
  if (numbers.length === 0) return mat4.IDENTITY;
  return mat4.fromColumns(vec3.at(numbers, 0), vec3.at(numbers, 1), vec3.at(numbers, 2), vec3.at(numbers, 3));
}
