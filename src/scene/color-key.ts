import { toHex } from "../image/color.js";
import type { PointClass } from "../mesh/mesh-data.js";

/** One line of the legend that says what a picture's colours mean. */
export interface KeyLine {
  /** In sRGB. A line without one is a remark. */
  readonly color?: number;
  readonly text: string;
  /** It tells of something wrong, and so is written in a warning colour. */
  readonly isFault?: boolean;
}

const MOST_CLASSES = 16;

export function classKey(classes: readonly PointClass[]): KeyLine[] {
  const listed = classes.length > MOST_CLASSES ? classes.slice(0, MOST_CLASSES - 1) : classes;
  const lines = listed.map(({ name, color }) => ({ color: toHex(color), text: name }));
  return listed === classes ? lines : [...lines, { text: `and ${classes.length - listed.length} more` }];
}
