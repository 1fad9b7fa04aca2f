// What a colour scale needs to know of a scene's values: their range, where most of them lie, and whether they are labels.

import { spreadPlaces } from "../list/spread.js";
import * as mat4 from "../math/mat4.js";
import { AXES, dot, type SignedAxis } from "../math/vec3.js";
import { pointSetsOf } from "../mesh/geometry.js";
import type { PropertyValues } from "../mesh/mesh-data.js";
import type { Scene } from "./scene.js";

export type Range = readonly [low: number, high: number];

export interface Spread {
  readonly whole: Range;
  /** Without the outliers. */
  readonly bulk: Range;
}

/** The bulk is found from about so many values. */
const SAMPLES = 2 ** 14;
/** At most this fraction of the values is cut off at each end. */
const MOST_CUT = 0.02;
/** A value is an outlier if it is this far beyond the others, as a fraction of their range. */
const OUTLIER_GAP = 0.25;

/** Whole numbers are labels if they have such a name, or if they are few and each is shared by several vertices. */
const LABEL_NAME =
  /label|class|categor|segment|instance|cluster|region|material|(^|[^a-z])(tool|part|group|tag|id)s?$/i;
const LABEL_SUFFIX = /[a-z]I[dD]s?$/;
const MOST_LABELS = { named: 4096, unnamed: 16 };
const FEWEST_SHARING = 4;

/** Of each frame of a sequence, so many values of a property are kept. */
const FRAME_SAMPLES = 256;

/** For a frame of a sequence, those of all its frames, so that one scale serves them all. */
export function valuesOfProperty(scene: Scene, property: string): PropertyValues[] {
  const pooled = scene.extent.values?.get(property);
  if (pooled) return [[pooled]];
  return [...new Set(scene.objects.map(({ mesh }) => mesh))].flatMap((mesh) => mesh.valuesOf(property));
}

export function spreadOf(lists: readonly PropertyValues[]): Spread {
  const whole = rangeOf(lists);
  return { whole, bulk: bulkOf(sampleOf(lists, SAMPLES), whole) };
}

/** A few values that stand for all of a frame's: a sample, the extremes, and every label. */
export function summaryOfValues(frame: Scene, property: string): number[] {
  const lists = valuesOfProperty(frame, property);
  const sample = sampleOf(lists, FRAME_SAMPLES);
  return sample.length > 0 ? sample.concat(rangeOf(lists), labelsOf(lists, property) ?? []) : [];
}

function sampleOf(lists: readonly PropertyValues[], count: number): number[] {
  const fraction = Math.min(1, count / lists.reduce((sum, [{ length }]) => sum + length, 0));
  const sample: number[] = [];
  for (const [values, used] of lists) {
    const places = spreadPlaces(values.length, Math.ceil(values.length * fraction));
    for (const at of places) if (used?.[at] !== 0) sample.push(values[at]);
  }
  return sample;
}

/** A mesh's vertices say little about where its area is, so only points have outliers in height. */
export function spreadOfHeights({ objects, extent: { box, values }, animations }: Scene, axis: SignedAxis): Spread {
  const ends = [box.min, box.max].map((corner) => dot(corner, AXES[axis]));
  const whole: Range = [Math.min(...ends), Math.max(...ends)];
  const isMoving = animations.length > 0 || values !== undefined;
  if (isMoving || pointSetsOf(objects).length < objects.length) return { whole, bulk: whole };
  const fraction = Math.min(1, SAMPLES / objects.reduce((sum, { mesh }) => sum + mesh.count, 0));
  const sample: number[] = [];
  for (const { mesh, world } of objects) {
    mesh.forEachVertex((place) => sample.push(dot(mat4.transformPoint(world.matrix, place), AXES[axis])), fraction);
  }
  return { whole, bulk: bulkOf(sample, whole) };
}

function rangeOf(lists: readonly PropertyValues[]): Range {
  let [min, max] = [Infinity, -Infinity];
  for (const [values, used] of lists) {
    for (let at = 0; at < values.length; at++) {
      const value = values[at];
      if ((value >= min && value <= max) || used?.[at] === 0 || !Number.isFinite(value)) continue;
      min = Math.min(min, value);
      max = Math.max(max, value);
    }
  }
  return min <= max ? [min, max] : [0, 0];
}

/** An end is cut only if it has outliers, and then at the last value that is not one. */
function bulkOf(sample: readonly number[], [least, greatest]: Range): Range {
  const sorted = Float64Array.from(sample.filter(Number.isFinite)).sort();
  if (sorted.length === 0) return [least, greatest];
  const cut = Math.floor(MOST_CUT * sorted.length);
  const [low, high] = [sorted[cut], sorted[sorted.length - 1 - cut]];
  if (low === high) {
    // Where nearly all are the same, the others are what there is to see.
    const others = bulkOf(
      sample.filter((value) => value !== low),
      [least, greatest],
    );
    return [Math.min(low, others[0]), Math.max(high, others[1])];
  }
  const [floor, ceiling] = [low - OUTLIER_GAP * (high - low), high + OUTLIER_GAP * (high - low)];
  return [
    least >= floor ? least : (sorted.find((value) => value >= floor) as number),
    greatest <= ceiling ? greatest : (sorted.findLast((value) => value <= ceiling) as number),
  ];
}

/** The values that occur, in order, if they are labels and not amounts. */
export function labelsOf(lists: readonly PropertyValues[], property: string): number[] | undefined {
  const isNamed = LABEL_NAME.test(property) || LABEL_SUFFIX.test(property);
  const most = isNamed ? MOST_LABELS.named : MOST_LABELS.unnamed;
  const found = new Set<number>();
  let count = 0;
  for (const [values, used] of lists) {
    for (let at = 0, last = Number.NaN; at < values.length; at++) {
      const value = values[at];
      if (value === last || used?.[at] === 0 || !Number.isFinite(value)) continue;
      if (!Number.isInteger(value) || found.add(value).size > most) return undefined;
      last = value;
    }
    count += values.length;
  }
  const areLabels = isNamed ? found.size > 0 : found.size > 1 && count >= FEWEST_SHARING * found.size;
  return areLabels ? [...found].sort((a, b) => a - b) : undefined;
}
