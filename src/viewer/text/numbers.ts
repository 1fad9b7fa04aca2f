// Numbers as the viewer's text and exported legends show them.
import type { Scene } from "../../scene/scene.js";

/** Grouped by hand: the first `toLocaleString` loads locale data, which takes longer than a frame. */
export function counted(count: number, noun: string): string {
  return `${String(count).replace(/\B(?=(\d{3})+$)/g, ",")} ${noun}${count === 1 ? "" : "s"}`;
}

/** What follows a length in a scene: a space and its unit, or nothing. */
export const unitOf = ({ provenance }: Scene): string => (provenance?.unit ? ` ${provenance.unit}` : "");

export const toDecimals = (value: number, decimals: number): number =>
  Number(value.toFixed(Math.max(0, Math.min(100, decimals))));

/** For an option: to a hundred-thousandth of `size` or finer, which is far less than a pixel. */
export const printedLength = (value: number, size: number): number =>
  toDecimals(value, 5 - Math.floor(Math.log10(size)));
