// A cloud has no copy in the kernel's memory, or a large one would need room twice. Each frame brings in the points that
// it draws, a few megabytes at a time, which costs little beside drawing them.
import { type Color, linearToByte } from "../../../image/color.js";
import { Cuts, KernelJob, POINT_BYTES, PointColors, PointPass, PointRun } from "../../../kernel/layout.js";
import * as mat4 from "../../../math/mat4.js";
import * as vec3 from "../../../math/vec3.js";
import type { Vec4 } from "../../../math/vec4.js";
import { Memos } from "../../../memo/memo.js";
import type { Block, Column } from "../../../mesh/cloud-block.js";
import { areBytes, type Legend } from "../../../scene/color-by.js";
import type { CloudDrawing } from "./grid.js";
import { type BlockRun, type CloudView, largestRadiusOf } from "./select.js";

/** Small enough to stay in the processor's cache until it is drawn. */
const POINT_ROOM = 2 ** 22;
const MOST_RUNS = 2048;
export const STAGE_BYTES = MOST_RUNS * PointRun.size + POINT_ROOM;
/** The kernel reads four points at a time. */
const ALIGNMENT = 32;
const NO_HEIGHT: Vec4 = [0, 0, 0, 0];
/** A radius that is cut down to the limit at any distance. */
const PAST_ANY_LIMIT = 1e18;

const knownSteps = new Memos<Column, Column>();

/** The values, or for classes that are not bytes, their steps along the scale. */
function onScale(values: Column | undefined, { classes, encode }: Legend): Column | undefined {
  if (!values || !classes || areBytes(classes)) return values;
  return knownSteps.of(values, [encode], () =>
    values instanceof Float32Array ? values.map(encode) : Uint8Array.from(values, encode),
  );
}

/** What all the runs of one cloud have in common. */
interface Paint {
  readonly planes: readonly (readonly [field: number, factors: Vec4])[];
  readonly plainColor: number;
  sourceOf(block: Block): readonly [PointColors, (Column | undefined)?];
}

export const packColor = (color: Color): number =>
  linearToByte(color[0]) | (linearToByte(color[1]) << 8) | (linearToByte(color[2]) << 16);

/** `stage` is the address of `STAGE_BYTES`. */
export function drawRuns(
  drawing: CloudDrawing,
  runs: readonly BlockRun[],
  legend: Legend | undefined,
  stage: number,
): void {
  const { heap, pool, threads } = drawing;
  // Filling is a plain memcpy, where `set` copies into shared memory a word at a time.
  const memory = Buffer.from(heap.memory.buffer, stage, STAGE_BYTES);
  const paints = new Map<CloudView, Paint>();
  let [staged, used] = [0, MOST_RUNS * PointRun.size];
  const bringIn = ({ buffer, byteOffset }: ArrayBufferView, bytes: number): number => {
    const start = used;
    memory.fill(new Uint8Array(buffer, byteOffset, bytes), start, start + bytes);
    used += Math.ceil(bytes / ALIGNMENT) * ALIGNMENT;
    return stage + start;
  };
  const flush = (): void => {
    pool.run(KernelJob.drawPointRun, staged, threads);
    [staged, used] = [0, MOST_RUNS * PointRun.size];
  };
  heap.setInt(PointPass.runs, stage);
  for (const run of runs) {
    const { view, block, count, radiusScale } = run;
    if (staged === MOST_RUNS || used + count * (POINT_BYTES + 4) + 2 * ALIGNMENT > STAGE_BYTES) flush();
    const paint = paints.get(view) ?? paintOf(view, legend);
    paints.set(view, paint);
    const record = stage + staged++ * PointRun.size;
    const [coloring, values] = paint.sourceOf(block);
    for (const [field, factors] of paint.planes) writeInSteps(heap.floats, (record + field) >>> 2, factors, block);
    const isFixed = view.fixedRadius !== undefined;
    const leastRadius = Math.min(view.largestRadius, block.leastSpacing * radiusScale);
    heap.floats[(record + PointRun.radius) >>> 2] = isFixed ? PAST_ANY_LIMIT : leastRadius;
    heap.floats[(record + PointRun.largestRadius) >>> 2] = isFixed ? PAST_ANY_LIMIT : largestRadiusOf(run);
    heap.floats[(record + PointRun.radiusLimit) >>> 2] = view.radiusLimit;
    heap.setInt(record + PointRun.words, bringIn(block.words, count * POINT_BYTES));
    heap.setInt(record + PointRun.cuts + Cuts.count, view.cuts.length);
    heap.setInt(record + PointRun.count, count);
    heap.setInt(record + PointRun.coloring, coloring);
    heap.setInt(record + PointRun.colors, values ? bringIn(values, (count * values.byteLength) / block.count) : 0);
    heap.setInt(record + PointRun.plainColor, paint.plainColor);
  }
  if (staged > 0) flush();
}

/** The block's corner is put in while still in doubles, so survey coordinates lose nothing to float32. */
function writeInSteps(floats: Float32Array, at: number, factors: Vec4, { box: { min }, step }: Block): void {
  floats[at] = factors[0] * step;
  floats[at + 1] = factors[1] * step;
  floats[at + 2] = factors[2] * step;
  floats[at + 3] = factors[0] * min[0] + factors[1] * min[1] + factors[2] * min[2] + factors[3];
}

function paintOf({ object, geometry, tint, world, toSamples, cuts }: CloudView, legend: Legend | undefined): Paint {
  const toHeight = legend?.axis
    ? mat4.pullBackPlane(world.matrix, [...vec3.AXES[legend.axis], -legend.min])
    : NO_HEIGHT;
  return {
    planes: [
      [PointRun.toColumn, mat4.row(toSamples, 0)],
      [PointRun.toRow, mat4.row(toSamples, 1)],
      [PointRun.toDepth, mat4.row(toSamples, 2)],
      [PointRun.toW, mat4.row(toSamples, 3)],
      ...cuts.map((plane, index) => [PointRun.cuts + Cuts.planes + 16 * index, plane] as const),
      [PointRun.toHeight, toHeight],
    ],
    plainColor: packColor(tint ?? object.materials[0].color),
    sourceOf({ colors, properties }) {
      if (tint) return [PointColors.plain];
      if (legend?.axis) return [PointColors.height];
      const values = legend && onScale(properties.get(legend.label), legend);
      if (values instanceof Float32Array) return [PointColors.floats, values];
      if (values) return [values instanceof Uint8Array ? PointColors.bytes : PointColors.shorts, values];
      return colors && geometry.proxy.attributes.colors ? [PointColors.own, colors] : [PointColors.plain];
    },
  };
}
