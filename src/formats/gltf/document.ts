import { z } from "zod";
import { validate } from "../json.js";
import { type Damaged, Omissions } from "../omissions.js";
import { FormatError, type InputFile } from "../reader.js";
import { checkVersion } from "./container.js";
import { type Item, type ItemSchemas, itemSchemas, type ListName, topLevel } from "./schema.js";

export type Path = readonly (string | number)[];

interface List {
  readonly schema: z.ZodType;
  readonly items: readonly unknown[];
  readonly checked: unknown[];
}

/** For a list of more items than this, compiling its schema saves more time than it takes. */
const LONG_LIST = 200;

/** A glTF file's JSON. Each item is checked when it is first asked for, so damage to one that is not used goes unseen. */
export class GltfDocument {
  readonly json: z.output<typeof topLevel>;
  readonly omissions = new Omissions();
  readonly #schemas: ItemSchemas;
  readonly #lists = new Map<ListName, List>();

  constructor(
    readonly file: InputFile,
    json: unknown,
  ) {
    this.json = validate(file, topLevel, json);
    checkVersion(file, this.json.asset.version);
    this.#schemas = itemSchemas(new Map(Object.keys(this.json).map((name) => [name, this.list(name).length])));
  }

  /** The items as they stand in the file. */
  list(name: string): readonly unknown[] {
    const list = this.json[name];
    return Array.isArray(list) ? list : [];
  }

  item<Name extends ListName>(list: Name, index: unknown): Item<Name> {
    const { schema, items, checked } = this.#lists.get(list) ?? this.#open(list);
    if (typeof index !== "number" || items[index] === undefined) {
      throw this.fault(`${list}[${typeof index === "object" ? JSON.stringify(index) : index}] is missing`);
    }
    checked[index] ??= validate(this.file, schema, items[index], [list, index]);
    return checked[index] as Item<Name>;
  }

  /** Whether the item is there and undamaged. */
  has(list: ListName, index: unknown): boolean {
    return typeof index === "number" && this.#schemas[list].safeParse(this.list(list)[index]).success;
  }

  /** A value that the picture can do without: undefined if it is absent or, as an omission of that kind, damaged. */
  optional<Schema extends z.ZodType>(
    kind: Damaged,
    schema: Schema,
    value: unknown,
    path: Path,
  ): z.output<Schema> | undefined {
    if (value === undefined) return undefined;
    return this.omissions.attempt(kind, () => validate(this.file, schema, value, path));
  }

  fault(cause: string): FormatError {
    return new FormatError(this.file, cause);
  }

  omit(kind: Damaged, cause: string, count?: number): void {
    this.omissions.add(kind, () => this.fault(cause), count);
  }

  #open(name: ListName): List {
    const items = this.list(name);
    const schema: z.ZodType = this.#schemas[name];
    const list = { schema: items.length > LONG_LIST ? z.compile(schema) : schema, items, checked: Array(items.length) };
    this.#lists.set(name, list);
    return list;
  }
}
