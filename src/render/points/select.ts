// Finds the blocks that a view may see, and how many of each one's points to draw.
import { SUBPIXELS } from "../../kernel/layout.js";
import type { Box } from "../../math/bounds.js";
import type { Mat4 } from "../../math/mat4.js";
import * as mat4 from "../../math/mat4.js";
import type { Vec4 } from "../../math/vec4.js";
import * as vec4 from "../../math/vec4.js";
import type { Block } from "../../mesh/cloud-block.js";
import type { CloudDrawing, SampleGrid } from "./grid.js";
import type { PlacedCloud } from "./placed.js";

/** A disc's radius over the spacing of the points. A square grid would close at 0.71, but scans are uneven. */
const CLOSING = 0.9;
/** In radii of the cloud. Points farther apart than this are taken to be separate things, not samples of a surface. */
const LARGEST_RADIUS = 0.03;
/** In samples. A level of detail leaves out points that are closer than this, even if it could afford them. */
const FINEST_SPACING = 0.4;
const FEWEST_POINTS = 16;

/** A cloud's view of the picture. */
export interface CloudView extends PlacedCloud {
  /** From the cloud's own coordinates to column, row, depth and w. */
  readonly toSamples: Mat4;
  readonly section: Vec4 | undefined;
  /** In samples, where w is 1. */
  readonly largestRadius: number;
}

/** The first `count` points of a block. */
export interface Run {
  readonly view: CloudView;
  readonly block: Block;
  count: number;
  /** Where w is 1: a disc's radius in samples, for each unit of the block's spacing. */
  radiusScale: number;
  /** The mean spacing in samples, on the block's nearer side. */
  readonly spacing: number;
  /** The least w in the block. */
  readonly nearest: number;
}

export function visibleRuns({ resident, lens, options }: CloudDrawing, grid: SampleGrid): Run[] {
  const { columns, rows, radiusLimit, aspect } = grid;
  const scale = 1 / SUBPIXELS;
  const clipToSamples = mat4.fromRows([scale, 0, 0, columns / 2], [0, scale, 0, rows / 2], [0, 0, 1, 0], [0, 0, 0, 1]);
  const worldToSamples = mat4.multiply(clipToSamples, lens.toClip, lens.toCamera, resident.space.inverse);
  const runs: Run[] = [];
  for (const placed of resident.clouds) {
    const { cloud } = placed;
    const toWorld = placed.world.matrix;
    const toSamples = mat4.multiply(worldToSamples, toWorld);
    const samplesPerUnit = (lens.focal[0] * scale * mat4.maxStretch(toWorld)) / resident.space.matrix[0];
    const section = options.section && mat4.pullBackPlane(toWorld, options.section);
    const view = {
      ...placed,
      toSamples,
      section,
      largestRadius: LARGEST_RADIUS * (cloud.radius || 1) * samplesPerUnit,
    };
    const [across, down] = [radiusLimit + 1, radiusLimit * aspect + 1];
    const inSamples: Vec4[] = [
      [1, 0, 0, across],
      [-1, 0, 0, columns + across],
      [0, 1, 0, down],
      [0, -1, 0, rows + down],
      [0, 0, -1, grid.nearestDepth],
    ];
    const planes = inSamples.map((plane) => mat4.pullBackPlane(toSamples, plane)).concat(section ? [section] : []);
    const toW = mat4.row(toSamples, 3);
    const { blocks, spacingFactors } = cloud.content;
    for (let index = 0; index < blocks.length; index++) {
      const block = blocks[index];
      if (isOutside(block.box, planes)) continue;
      const [farthest, nearest] = [highest(block.box, toW, 1), -highest(block.box, toW, -1)];
      const unit = spacingFactors[index] * samplesPerUnit;
      const spacing = (block.meanSpacing * unit) / Math.max(nearest, farthest / 4);
      runs.push({ view, block, count: block.count, radiusScale: CLOSING * unit, spacing, nearest });
    }
  }
  return runs;
}

/** Leaves about `budget` points at most, spread evenly over the picture, and grows those to close the gaps. */
export function thinOut(runs: readonly Run[], budget: number): void {
  const countAt = ({ block, spacing }: Run, wanted: number): number =>
    Math.min(block.count, Math.max(FEWEST_POINTS, Math.ceil(block.count * (spacing / wanted) ** 2)));
  const totalAt = (wanted: number): number => runs.reduce((sum, run) => sum + countAt(run, wanted), 0);
  if (runs.reduce((sum, { count }) => sum + count, 0) <= budget) return;
  let wanted = FINEST_SPACING;
  for (let total = totalAt(wanted), tries = 0; total > budget && tries < 16; total = totalAt(wanted), tries++) {
    wanted *= Math.max(1.05, Math.sqrt(total / budget));
  }
  for (const run of runs) {
    run.count = countAt(run, wanted);
    run.radiusScale *= Math.sqrt(run.block.count / run.count);
  }
}

/** Leaves out the runs that cannot reach the rows being drawn. */
export function inRows(
  runs: readonly Run[],
  { firstRow, endRow, rows, radiusLimit, aspect }: SampleGrid,
): readonly Run[] {
  if (firstRow === 0 && endRow === rows) return runs;
  return runs.filter(({ view, block, radiusScale, nearest }) => {
    const largest = Math.min(view.largestRadius, block.greatestSpacing * radiusScale);
    const margin = (nearest > 0 ? Math.min(radiusLimit, largest / nearest) : radiusLimit) * aspect + 1;
    const [toRow, toW] = [mat4.row(view.toSamples, 1), mat4.row(view.toSamples, 3)];
    const below = (row: number): Vec4 => vec4.add(toRow, vec4.scale(toW, -row));
    return highest(block.box, below(firstRow - margin), 1) >= 0 && highest(block.box, below(endRow + margin), -1) >= 0;
  });
}

function isOutside(box: Box, planes: readonly Vec4[]): boolean {
  for (let index = 0; index < planes.length; index++) if (highest(box, planes[index], 1) < 0) return true;
  return false;
}

/** The greatest that `sign` times a linear function is within a box. */
function highest({ min, max }: Box, factors: Vec4, sign: number): number {
  let sum = sign * factors[3];
  for (let axis = 0; axis < 3; axis++)
    sum += Math.max(sign * factors[axis] * min[axis], sign * factors[axis] * max[axis]);
  return sum;
}
