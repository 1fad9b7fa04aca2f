// The samples that clouds are drawn on. They are counted over the whole picture, so any slice of it gets the same values.
import { SUBPIXELS } from "../../../kernel/layout.js";
import type { Drawing } from "../../drawing.js";

/** What drawing points needs, short of laying them over the picture. */
export type CloudDrawing = Omit<Drawing, "canvas">;

/** How far lighting looks, as fractions of the picture's shorter side. */
const REACH = { least: 1 / 400, most: 1 / 40 };

/** The fields of `PointPass` that follow from the view, and the whole picture's `aa`, `rows` and shorter `side`. */
export type SampleGrid = ReturnType<typeof gridOf>;

export function gridOf({ slice, lens }: CloudDrawing) {
  const { aa, top } = slice;
  const [columns, rows] = [slice.width * aa, slice.height * aa];
  const aspect = lens.focal[1] / lens.focal[0];
  const side = Math.min(columns, rows / aspect);
  const leastReach = Math.max(Math.ceil(aa / 2), Math.round(REACH.least * side));
  const mostReach = Math.max(leastReach, Math.round(REACH.most * side));
  const margin = Math.ceil(mostReach * aspect) + 1;
  const sampleWidth = SUBPIXELS / lens.focal[0];
  const { near, far, orthographicDepth } = lens;
  const isOrthographic = orthographicDepth > 0;
  return {
    aa,
    columns,
    rows,
    firstRow: Math.max(0, top * aa - margin),
    endRow: Math.min(rows, (top + slice.rows) * aa + margin),
    aspect,
    nearestDepth: isOrthographic ? orthographicDepth - near : 1 / near,
    farthestDepth: isOrthographic ? orthographicDepth - far : 1 / far,
    depthSpread: isOrthographic ? 0 : sampleWidth,
    depthStep: isOrthographic ? sampleWidth : 0,
    side,
    leastReach,
    mostReach,
  };
}
