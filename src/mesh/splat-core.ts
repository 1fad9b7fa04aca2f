// Finds the subject of a capture. Training also leaves sky, distant scenery and floaters, all of them sparse.
import { type Box, boxOfPoints, centerOf, sizeOf } from "../math/bounds.js";
import { Mesh } from "./mesh.js";
import type { Splats } from "./splats.js";

/** Density is judged among this many centres, by the distance from each to its nth nearest neighbour. */
const DENSITY_SAMPLES = 1500;
const NEIGHBORS = 10;
/** A centre is in a dense place if that distance is at most this many times the median. */
const SPARSEST = 2.5;
/** What lies this near to the dense places, as a fraction of their longest side, is taken for part of the subject. */
const MARGIN = 0.2;
const OUTLINE_SAMPLES = 16_000;
/** How far a splat can be seen from its centre, in standard deviations. */
const VISIBLE_REACH = 2;
/** No splat counts as larger than this fraction of them are, so that a few huge ones do not widen the view. */
const SIZE_RANK = 0.9;

/** Points around the splats that are dense and visible, if there are any. */
export function findCore(splats: Splats): Mesh | undefined {
  const clear = splats.selectClear();
  if (clear.length === 0) return undefined;
  const centerAt = (index: number): Float32Array => splats.centers.subarray(3 * index, 3 * index + 3);
  const box = denseBox(Float64Array.from(sampleOf(clear, DENSITY_SAMPLES).flatMap((index) => [...centerAt(index)])));
  const [middle, sides] = [centerOf(box), sizeOf(box)];
  const reach = sides.map((side) => side / 2 + MARGIN * Math.max(...sides));
  const inside = sampleOf(clear, OUTLINE_SAMPLES).filter((index) =>
    reach.every((most, axis) => Math.abs(splats.centers[3 * index + axis] - middle[axis]) <= most),
  );
  return inside.length > 0 ? outlineOf(splats, inside) : undefined;
}

/** Spread by the golden ratio, since a fixed stride could keep to one row of a grid. */
function sampleOf(indices: ArrayLike<number>, most: number): number[] {
  if (indices.length <= most) return Array.from(indices);
  return Array.from({ length: most }, (_, step) => indices[Math.floor(((step * 0.6180339887) % 1) * indices.length)]);
}

function denseBox(points: Float64Array): Box {
  const count = points.length / 3;
  if (count <= 2 * NEIGHBORS) return boxOfPoints(points);
  const gaps = new Float64Array(count).map((_, point) => neighborDistance(points, point));
  const widest = SPARSEST * ranked(gaps, 0.5);
  const isDense = Uint8Array.from(gaps, (gap) => Number(gap <= widest));
  return boxOfPoints(points, isDense);
}

function neighborDistance(points: Float64Array, point: number): number {
  // Squared and in order. The first is the point's distance from itself.
  const nearest = new Float64Array(NEIGHBORS + 1).fill(Infinity);
  const [x, y, z] = points.subarray(3 * point);
  for (let at = 0; at < points.length; at += 3) {
    const squared = (points[at] - x) ** 2 + (points[at + 1] - y) ** 2 + (points[at + 2] - z) ** 2;
    if (squared >= nearest[NEIGHBORS]) continue;
    let place = NEIGHBORS;
    for (; place > 0 && nearest[place - 1] > squared; place--) nearest[place] = nearest[place - 1];
    nearest[place] = squared;
  }
  return Math.sqrt(nearest[NEIGHBORS]);
}

const ranked = (values: Float64Array, fraction: number): number =>
  values.toSorted()[Math.floor(fraction * (values.length - 1))];

/** About the size that a fraction of some splats stay under. */
export function sizeAtRank({ sizes }: Splats, indices: ArrayLike<number>, fraction: number): number {
  return ranked(
    Float64Array.from(sampleOf(indices, DENSITY_SAMPLES), (index) => sizes[index]),
    fraction,
  );
}

/** Six points for each splat: where it fades out on either side along x, y and z. */
function outlineOf(splats: Splats, indices: readonly number[]): Mesh {
  const { centers, covariances } = splats;
  const largest = sizeAtRank(splats, indices, SIZE_RANK);
  const positions = new Float64Array(18 * indices.length);
  const variances = [0, 3, 5];
  indices.forEach((index, place) => {
    const start = 18 * place;
    for (let at = 0; at < 18; at++) positions[start + at] = centers[3 * index + (at % 3)];
    for (let axis = 0; axis < 3; axis++) {
      const reach = VISIBLE_REACH * Math.min(largest, Math.sqrt(covariances[6 * index + variances[axis]]));
      positions[start + 6 * axis + axis] -= reach;
      positions[start + 6 * axis + 3 + axis] += reach;
    }
  });
  return new Mesh({ primitive: "points", positions });
}
