// Cuts a picture into the regions that threads blend. Splats on a border are projected for both sides, so there are few.
import { REGION_HEIGHT, REGION_WIDTH, TILE_WIDTH } from "../../kernel/layout.js";
import type { Slice } from "../lens.js";

export type Region = readonly [left: number, top: number, right: number, bottom: number];

/** `splatRows` are the rows of the picture that a fair sample of the splats fall on. Each thread gets as many of those. */
export function regionsOf({ width, top, rows }: Slice, threads: number, splatRows: readonly number[]): Region[] {
  const sorted = Float64Array.from(splatRows).sort();
  const borders = Array.from({ length: threads - 1 }, (_, band) =>
    Math.round(sorted[Math.floor(((band + 1) * sorted.length) / threads)] ?? top),
  );
  const bands = [top, ...borders, top + rows];
  // Columns are the same for any number of threads, and part at whole groups of four pixels.
  const columns = cut(0, width, REGION_WIDTH, TILE_WIDTH);
  return bands
    .slice(1)
    .flatMap((end, band) => cut(bands[band], end, REGION_HEIGHT, 1))
    .flatMap(([first, end]) => columns.map(([left, right]): Region => [left, first, right, end]));
}

/** The fewest pieces of about one length, a multiple of `step`, that are no longer than `longest`. */
function cut(from: number, to: number, longest: number, step: number): [from: number, to: number][] {
  const count = Math.ceil((to - from) / longest);
  const length = step * Math.ceil((to - from) / count / step);
  return Array.from({ length: count }, (_, piece) => [
    from + piece * length,
    Math.min(to, from + (piece + 1) * length),
  ]);
}
