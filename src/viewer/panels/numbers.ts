// Numbers as the viewer's text and exported legends show them.

import type { Legend } from "../../scene/color-by.js";
import { rounded } from "../../scene/digits.js";

/** Grouped by hand: the first `toLocaleString` loads locale data, which takes longer than a frame. */
export function counted(count: number, noun: string): string {
  return `${String(count).replace(/\B(?=(\d{3})+$)/g, ",")} ${noun}${count === 1 ? "" : "s"}`;
}

/** The least and the greatest value, to the digits that are worth showing. */
export const endsOf = ({ min, max }: Legend): number[] => [min, max].map((end) => rounded(end, max - min || end, 4));
