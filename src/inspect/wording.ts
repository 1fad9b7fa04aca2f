// Numbers as reports and legends show them.
import type { Vec3 } from "../math/vec3.js";

export const toDigits = (value: number, digits = 4): number => Number(value.toPrecision(digits));

/** `power` is "²" for an area and "³" for a volume. */
export function measured(value: number, unit: string | undefined, power = ""): string {
  return `${toDigits(value, power ? 6 : 4)}${unit ? ` ${unit}${power}` : ""}`;
}

/** To five digits of the model's size, which keeps those that matter in a model far from zero. */
export function placeText(place: Vec3, size: number): string {
  const decimals = Math.max(0, Math.min(100, 4 - Math.floor(Math.log10(size || 1))));
  return place.map((value) => Number(value.toFixed(decimals))).join(", ");
}
