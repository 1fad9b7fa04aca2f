import type { MeshData, Primitive } from "../../mesh/mesh.js";
import { LIMITS } from "../limits.js";
import { textOf } from "../scanner.js";
import { SettingChanges } from "./changes.js";
import type { ObjGeometry } from "./geometry.js";

/** The names that `o` statements give, or those that `g` statements give. A name that comes again goes on with its part. */
export class Names {
  /** Each name's number, by `Scanner.key`. Number 0 is for what comes before any name. */
  readonly #numbers = new Map<string, number>();
  readonly changes = new SettingChanges();

  begin(key: string, geometry: ObjGeometry): void {
    const numbers = this.#numbers;
    if (!numbers.has(key) && numbers.size < LIMITS.nodes) numbers.set(key, numbers.size + 1);
    this.changes.set(numbers.get(key) ?? 0, geometry);
  }

  /** By number. */
  list(): string[] {
    return ["", ...Array.from(this.#numbers.keys(), textOf)];
  }
}

export interface Parts {
  /** Named objects or, failing those, groups. */
  readonly objectCount: number;
  /** Of the whole model, if all of it lies under one name. */
  readonly name: string;
  /** Undefined for a model of one part, which then pays nothing for each primitive. */
  of(primitive: Primitive, count: number): MeshData["parts"];
}

/** A model's parts are its objects or, where it has no more than one, its groups. */
export function findParts(objects: Names, groups: Names, geometry: ObjGeometry): Parts {
  const [objectsUsed, groupsUsed] = [objects, groups].map(({ changes }) => changes.valuesInUse(geometry));
  const countNamed = (used: readonly number[]): number => used.filter((number) => number !== 0).length;
  const onlyName = (names: Names, used: readonly number[]): string => (used.length === 1 ? names.list()[used[0]] : "");
  const divider = objectsUsed.length > 1 ? objects : groupsUsed.length > 1 ? groups : undefined;
  const names = divider?.list() ?? [];
  return {
    objectCount: countNamed(objectsUsed) || countNamed(groupsUsed) || 1,
    name: onlyName(objects, objectsUsed) || (divider ? "" : onlyName(groups, groupsUsed)),
    of(primitive, count) {
      const indices = divider?.changes.spread(primitive, count);
      return indices && { names, indices };
    },
  };
}
