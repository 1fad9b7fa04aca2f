// Cuts a picture into the regions that threads blend. Splats near a border are projected for both sides, so there are few.
import { REGION_HEIGHT, REGION_WIDTH } from "../../../kernel/layout.js";
import type { Vec2 } from "../../../math/vec2.js";

export type SplatRegion = readonly [left: number, top: number, right: number, bottom: number];

/** Pixels are written four at a time, so columns part only at multiples of that. */
const STEPS: Vec2 = [4, 1];

/** Cuts an area of pixels into regions of samples, `aa` to a pixel's side. `places` are the pixels of some of the splats. */
export function splatRegions(area: SplatRegion, aa: number, threads: number, places: readonly Vec2[]): SplatRegion[] {
  return divide(area, threads, places).flatMap(([left, first, right, end]) => {
    const columns = cut(left, right, REGION_WIDTH / aa, STEPS[0]);
    return cut(first, end, REGION_HEIGHT / aa, STEPS[1]).flatMap(([above, below]) =>
      columns.map(([from, to]): SplatRegion => [from * aa, above * aa, to * aa, below * aa]),
    );
  });
}

/** Cuts a region into parts with equally many places. Each cut is across their wider spread, to split the fewest splats. */
function divide(region: SplatRegion, parts: number, places: readonly Vec2[]): SplatRegion[] {
  if (parts === 1 || places.length < 2) return [region];
  const sorted = [0, 1].map((axis) => places.toSorted((a, b) => a[axis] - b[axis]));
  const rank = (axis: number, fraction: number): number => sorted[axis][Math.floor(fraction * places.length)][axis];
  const axis = rank(0, 0.75) - rank(0, 0.25) > rank(1, 0.75) - rank(1, 0.25) ? 0 : 1;
  const before = parts >> 1;
  const even = STEPS[axis] * Math.round(rank(axis, before / parts) / STEPS[axis]);
  const border = Math.max(region[axis], Math.min(region[2 + axis], even));
  const [left, top, right, bottom] = region;
  const lower: SplatRegion = axis === 0 ? [left, top, border, bottom] : [left, top, right, border];
  const upper: SplatRegion = axis === 0 ? [border, top, right, bottom] : [left, border, right, bottom];
  return [
    ...divide(
      lower,
      before,
      places.filter((place) => place[axis] < border),
    ),
    ...divide(
      upper,
      parts - before,
      places.filter((place) => place[axis] >= border),
    ),
  ];
}

/** The fewest pieces of about one length, a multiple of `step`, that are no longer than `longest`. */
function cut(from: number, to: number, longest: number, step: number): [from: number, to: number][] {
  const count = Math.ceil((to - from) / (step * Math.floor(longest / step)));
  const length = step * Math.ceil((to - from) / count / step);
  const starts = Array.from({ length: count }, (_, piece) => from + piece * length);
  return starts.filter((start) => start < to).map((start) => [start, Math.min(to, start + length)]);
}
