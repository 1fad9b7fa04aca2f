// What the records mean: objects with properties, and connections that run from a source object to a target.

import type { Vec3 } from "../../math/vec3.js";
import * as vec3 from "../../math/vec3.js";
import type { LoadObserver } from "../../scene/source.js";
import { countInSteps } from "../../threads/steps.js";
import { FARTHEST } from "../limits.js";
import { type Damaged, Omissions } from "../omissions.js";
import { FormatError, type InputFile } from "../reader.js";
import { quote } from "../scanner.js";
import { childOf, childrenOf } from "../tree.js";
import { type FbxRecord, numberOfValue, textIn, textOfValue, type Value } from "./records.js";

/** Named settings. Those that an object leaves out are in the template for its class. */
export class FbxProperties {
  /** The name comes first in each list. */
  readonly own = new Map<string, readonly Value[]>();

  constructor(
    record: FbxRecord | undefined,
    private readonly template?: FbxProperties,
  ) {
    for (const { values } of childOf(record, "Properties70")?.children ?? [])
      this.own.set(textOfValue(values[0]), values);
  }

  number(name: string, otherwise = 0): number {
    return usable(this.#valuesOf(name)?.[1], otherwise);
  }

  vector(name: string, otherwise = vec3.ZERO): Vec3 {
    const values = this.#valuesOf(name);
    if (!values) return otherwise;
    return [usable(values[1], otherwise[0]), usable(values[2], otherwise[1]), usable(values[3], otherwise[2])];
  }

  text(name: string): string {
    return textOfValue(this.#valuesOf(name)?.[1]);
  }

  #valuesOf(name: string): readonly Value[] | undefined {
    return this.own.get(name) ?? this.template?.own.get(name);
  }
}

export const usable = (value: Value | undefined, otherwise: number): number =>
  Math.abs(numberOfValue(value)) <= FARTHEST ? numberOfValue(value) : otherwise;

export interface FbxConnection {
  readonly source: FbxObject;
  readonly target: FbxObject;
  /** The target's property, or "" for a connection to the object itself. */
  readonly property: string;
}

export class FbxObject {
  readonly name: string;
  /** A Deformer, for one, is a "Skin" or a "BlendShape". */
  readonly subtype: string;
  /** In the file's order. */
  readonly incoming: FbxConnection[] = [];
  readonly outgoing: FbxConnection[] = [];
  #properties: FbxProperties | undefined;
  /** Of each type, the first object that it is connected to. */
  #parents: Map<string, FbxObject> | undefined;

  constructor(
    readonly record: FbxRecord,
    private readonly template?: FbxProperties,
  ) {
    // A name is "Model::NAME" in text, and NAME, two control bytes and "Model" in binary.
    const label = textOfValue(record.values[1]);
    this.name = label.includes("\0") ? label.slice(0, label.indexOf("\0")) : label.replace(/^\w*::/, "");
    this.subtype = textOfValue(record.values[2]);
  }

  get type(): string {
    return this.record.name;
  }

  get properties(): FbxProperties {
    this.#properties ??= new FbxProperties(this.record, this.template);
    return this.#properties;
  }

  /** Those that are connected to the object itself. */
  sources(type: string, subtype?: string): FbxObject[] {
    return this.incoming
      .filter(({ source, property }) => !property && source.type === type && (!subtype || source.subtype === subtype))
      .map(({ source }) => source);
  }

  /** Its sources, less any that an earlier object of its type has. Trees are walked by this, so nothing is read twice. */
  children(type: string, subtype?: string): FbxObject[] {
    return [...new Set(this.sources(type, subtype))].filter((source) => source.#parents?.get(this.type) === this);
  }

  connect(source: FbxObject, property: string): void {
    const connection = { source, target: this, property };
    this.incoming.push(connection);
    source.outgoing.push(connection);
    source.#parents ??= new Map();
    if (!property && !source.#parents.has(this.type)) source.#parents.set(this.type, this);
  }
}

export class FbxDocument {
  readonly omissions = new Omissions();
  /** The Model that holds all the others. It has the id 0, and no record. */
  readonly root = new FbxObject({ name: "Model", values: [], children: [] });
  readonly settings: FbxProperties;
  readonly header: FbxRecord | undefined;
  /** The program that wrote the file, and its library. */
  readonly creator: string;
  readonly #objects = new Map<Value, FbxObject>();

  private constructor(
    readonly file: InputFile,
    records: FbxRecord,
  ) {
    this.settings = new FbxProperties(childOf(records, "GlobalSettings"));
    this.header = childOf(records, "FBXHeaderExtension");
    const about = new FbxProperties(childOf(this.header, "SceneInfo"));
    this.creator = `${about.text("LastSaved|ApplicationName")} ${textIn(this.header, "Creator")}`;
  }

  static async from(file: InputFile, records: FbxRecord, { progress }: LoadObserver): Promise<FbxDocument> {
    const document = new FbxDocument(file, records);
    const [objects, connections] = ["Objects", "Connections"].map((name) => {
      const section = childOf(records, name);
      if (!section) throw new FormatError(file, `cut short or damaged: the FBX file has no ${name} section`);
      return section.children;
    });
    const templates = templatesIn(records);
    const byId = document.#objects;
    await countInSteps(objects.length, progress, (first, end) => {
      for (const record of objects.slice(first, end)) {
        const [id, , subtype] = record.values;
        const template = templates.get(`Fbx${record.name === "NodeAttribute" ? textOfValue(subtype) : record.name}`);
        byId.set(id, new FbxObject(record, template ?? templates.get(record.name)));
      }
    });
    byId.set(0, document.root);
    await countInSteps(connections.length, progress, (first, end) => {
      for (const { values } of connections.slice(first, end)) {
        const [source, target] = [byId.get(values[1]), byId.get(values[2])];
        if (source && source !== document.root && /^O[OP]$/.test(textOfValue(values[0]))) {
          target?.connect(source, textOfValue(values[3]));
        }
      }
    });
    return document;
  }

  all(type: string): FbxObject[] {
    return [...this.#objects.values()].filter((object) => object.type === type);
  }

  /** `cause` follows the object's name, as in `mesh "Cube": ...`. */
  fault(what: string, name: string, cause: string): FormatError {
    return new FormatError(this.file, `${what}${name && ` ${quote(name)}`}: ${cause}`);
  }

  omit(kind: Damaged, what: string, name: string, cause: string): void {
    this.omissions.add(kind, () => this.fault(what, name, cause));
  }
}

/** By the name of a class, such as "FbxCamera", and by the type of object where that has only one class. */
function templatesIn(records: FbxRecord): Map<string, FbxProperties> {
  const templates = new Map<string, FbxProperties>();
  for (const definition of childrenOf(childOf(records, "Definitions"), "ObjectType")) {
    const type = textOfValue(definition.values[0]);
    for (const template of childrenOf(definition, "PropertyTemplate")) {
      const name = type === "NodeAttribute" ? textOfValue(template.values[0]).replace(/^K/, "") : type;
      templates.set(name, new FbxProperties(template));
    }
  }
  return templates;
}
