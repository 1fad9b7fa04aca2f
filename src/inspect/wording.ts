// Numbers as reports and legends show them.

import type { Vec3 } from "../math/vec3.js";
import { rounded, toDigits } from "../scene/digits.js";

/** `power` is "²" for an area and "³" for a volume. */
export function measured(value: number, unit: string | undefined, power = ""): string {
  return `${toDigits(value, power ? 6 : 4)}${unit ? ` ${unit}${power}` : ""}`;
}

/** To five digits of the model's size, which keeps those that matter in a model far from zero. */
export function placeText(place: Vec3, size: number): string {
  return place.map((value) => rounded(value, size, 5)).join(", ");
}

/** A line of a report. */
export type Row = [label: string, text: string, tone?: "fault" | "advice" | "good"];

/** A row for each of the first so many items. The rest are only counted. */
export function limitedRows<Item>(items: readonly Item[], most: number, rowOf: (item: Item, at: number) => Row): Row[] {
  const more = `  and ${(items.length - most).toLocaleString("en")} more, which --json lists`;
  return [...items.slice(0, most).map(rowOf), ...(items.length > most ? [["", more] satisfies Row] : [])];
}
