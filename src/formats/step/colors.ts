import { type Color, fromSrgb } from "../../image/color.js";
import { type Entities, parametersOf } from "./entities.js";

const NAMED = new Map<string, Color>([
  ["black", [0, 0, 0]],
  ["red", [1, 0, 0]],
  ["green", [0, 1, 0]],
  ["blue", [0, 0, 1]],
  ["yellow", [1, 1, 0]],
  ["magenta", [1, 0, 1]],
  ["cyan", [0, 1, 1]],
  ["white", [1, 1, 1]],
]);

/** A colour that an item has only in some instances. `context` has the relationships that place those. */
export interface Override {
  readonly color: Color;
  readonly context: readonly number[];
}

/** The surface colours of each body, shell and face that has any, by its entity's number. */
export function readStyles(entities: Entities): { colors: Map<number, Color>; overrides: Map<number, Override[]> } {
  const known = new Map<number, Color | undefined>();
  const firstAmong = (styles: readonly number[], depth: number): Color | undefined =>
    styles.map((style) => colorOf(style, depth + 1)).find(Boolean);
  // A style leads to its colour through a chain of six entities.
  const colorOf = (id: number, depth: number): Color | undefined => {
    const entity = entities.get(id);
    if (!entity || depth > 8 || known.has(id)) return known.get(id);
    const { type, strings, numbers, references } = entity;
    const [red, green, blue] = numbers.map((value) => Math.min(1, Math.max(0, value || 0)));
    if (type === "COLOUR_RGB") return numbers.length === 3 ? fromSrgb(red, green, blue) : undefined;
    if (type === "DRAUGHTING_PRE_DEFINED_COLOUR") return NAMED.get(strings[0]);
    return known.set(id, firstAmong(references, depth)).get(id);
  };

  const colors = new Map<number, Color>();
  // The item follows its styles. A style that overrides another names that one last, and wins.
  for (const [kind, itemAt] of [
    ["STYLED_ITEM", -1],
    ["OVER_RIDING_STYLED_ITEM", -2],
  ] as const) {
    for (const { type, references } of entities.values()) {
      const color = type === kind && firstAmong(references.slice(0, itemAt), 0);
      if (color) colors.set(references.at(itemAt) as number, color);
    }
  }
  const overrides = new Map<number, Override[]>();
  for (const entity of entities.values()) {
    if (entity.type !== "CONTEXT_DEPENDENT_OVER_RIDING_STYLED_ITEM") continue;
    const [, styles = [], [item] = [], , context = []] = parametersOf(entity).map((field) =>
      field.match(/\d+/g)?.map(Number),
    );
    const color = firstAmong(styles, 0);
    if (color && !overrides.get(item)?.push({ color, context })) overrides.set(item, [{ color, context }]);
  }
  return { colors, overrides };
}
