// Finds the blocks that a view may see, and how many of each one's points to draw.
import { SUBPIXELS } from "../../../kernel/layout.js";
import type { Box } from "../../../math/bounds.js";
import type { Mat4 } from "../../../math/mat4.js";
import * as mat4 from "../../../math/mat4.js";
import type { Vec4 } from "../../../math/vec4.js";
import type { Cloud } from "../../../mesh/cloud.js";
import type { Block } from "../../../mesh/cloud-block.js";
import type { Placed } from "../../resident/looks.js";
import type { Pass } from "../../view/pass.js";
import type { CloudDrawing, SampleGrid } from "./grid.js";

/** A disc's radius over the spacing of the points. A square grid would close at 0.71, but scans are uneven. */
const CLOSING = 1;
/** In radii of the cloud. Points farther apart than this are taken to be separate things, not samples of a surface. */
const LARGEST_RADIUS = 0.015;
/** In radii of the cloud. Where most points are farther apart than this, discs that closed the gaps would be lumps. */
const SPARSE_SPACING = 0.013;
/** The width of a sparse cloud's points, as a fraction of the picture's shorter side. */
const SPARSE_SIZE = 1 / 130;
/** In samples. A level of detail leaves out points that are closer than this, even if it could afford them. */
const FINEST_SPACING = 0.4;
const FEWEST_POINTS = 16;

/** A cloud's view of the picture. */
export interface CloudView extends Placed<Cloud> {
  /** From the cloud's own coordinates to column, row, depth and w. */
  readonly toSamples: Mat4;
  readonly cuts: readonly Vec4[];
  /** In samples, where w is 1. */
  readonly largestRadius: number;
  /** In samples, if all its points are drawn the same size, near or far. */
  readonly fixedRadius: number | undefined;
  /** In samples: no point is larger, however near. */
  readonly radiusLimit: number;
}

/** The first `count` points of a block. */
export interface BlockRun {
  readonly view: CloudView;
  readonly block: Block;
  count: number;
  /** Where w is 1: a disc's radius in samples, for each unit of the block's spacing. */
  radiusScale: number;
  /** The mean spacing in samples, on the block's nearer side. */
  readonly spacing: number;
}

export function visibleRuns({ resident, lens, options }: CloudDrawing, pass: Pass, grid: SampleGrid): BlockRun[] {
  const { columns, rows } = grid;
  const scale = 1 / SUBPIXELS;
  const [x, y] = [columns / 2 + lens.shift[0], rows / 2 + lens.shift[1]];
  const clipToSamples = mat4.fromRows([scale, 0, 0, x], [0, scale, 0, y], [0, 0, 1, 0], [0, 0, 0, 1]);
  const worldToSamples = mat4.multiply(clipToSamples, pass.toClip, resident.space.inverse);
  const runs: BlockRun[] = [];
  for (const placed of resident.placed("cloud")) {
    const cloud = placed.geometry;
    const toWorld = placed.world.matrix;
    const toSamples = mat4.multiply(worldToSamples, toWorld);
    const samplesPerUnit = (lens.focal[0] * scale * mat4.maxStretch(toWorld)) / resident.space.matrix[0];
    const cuts = pass.cutsIn(mat4.multiply(resident.space.inverse, toWorld));
    const sparseWidth = isSparse(cloud) ? Math.max(grid.aa, SPARSE_SIZE * grid.side) : undefined;
    const width = options.pointSize === undefined ? sparseWidth : options.pointSize * grid.aa;
    const fixedRadius = width && width / 2;
    const view = {
      ...placed,
      fixedRadius,
      radiusLimit: fixedRadius ?? Math.max(1, grid.side),
      toSamples,
      cuts,
      largestRadius: LARGEST_RADIUS * (cloud.proxy.radius || 1) * samplesPerUnit,
    };
    const [toW, planes] = [mat4.row(toSamples, 3), planesOf(view, grid)];
    const { blocks, spacingFactors } = cloud;
    for (let index = 0; index < blocks.length; index++) {
      const block = blocks[index];
      const { box } = block;
      const unit = spacingFactors[index] * samplesPerUnit;
      const spacing = (block.meanSpacing * unit) / Math.max(-highest(box, toW, -1), highest(box, toW, 1) / 4);
      const run = { view, block, count: block.count, radiusScale: CLOSING * unit, spacing };
      const isCut = highest(box, planes.near, 1) < 0 || cuts.some((plane) => highest(box, plane, 1) < 0);
      if (!isCut && mayReach(run, planes.sides, grid)) runs.push(run);
    }
  }
  return runs;
}

function isSparse({ blocks, spacingFactors, count, proxy }: Cloud): boolean {
  let apart = 0;
  for (let index = 0; index < blocks.length; index++) {
    if (blocks[index].meanSpacing * spacingFactors[index] > SPARSE_SPACING * proxy.radius) apart += blocks[index].count;
  }
  return apart > count / 2;
}

/** How many samples outside the picture a point may be and still show, unless its size follows its distance. */
const marginOf = ({ fixedRadius = 0 }: CloudView, { aspect }: SampleGrid): number =>
  1 + fixedRadius * Math.max(1, aspect);

/** In a cloud's own coordinates. */
function planesOf(view: CloudView, grid: SampleGrid) {
  const [{ toSamples }, { columns, rows, nearestDepth }, margin] = [view, grid, marginOf(view, grid)];
  const sides: Vec4[] = [[1, 0, 0, margin], [-1, 0, 0, columns + margin], ...planesAround(0, rows, margin)];
  return {
    near: mat4.pullBackPlane(toSamples, [0, 0, -1, nearestDepth]),
    sides: sides.map((side) => mat4.pullBackPlane(toSamples, side)),
  };
}

const planesAround = (firstRow: number, endRow: number, margin: number): Vec4[] => [
  [0, 1, 0, margin - firstRow],
  [0, -1, 0, endRow + margin],
];

/** In samples, where w is 1. */
export const largestRadiusOf = ({ view, block, radiusScale }: BlockRun): number =>
  Math.min(view.largestRadius, block.greatestSpacing * radiusScale);

/** Whether any of a run's discs can be within some sides of the picture. */
function mayReach(run: BlockRun, sides: readonly Vec4[], { aspect }: SampleGrid): boolean {
  const reach = largestRadiusOf(run) * Math.max(1, aspect);
  for (let index = 0; index < sides.length; index++) if (highest(run.block.box, sides[index], 1) < -reach) return false;
  return true;
}

/** Cuts the runs down to about `budget` points, spread evenly over the picture, and grows those to close the gaps. */
export function thinOut(runs: readonly BlockRun[], budget: number): void {
  const countAt = ({ block, spacing }: BlockRun, wanted: number): number =>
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
export function inRows(runs: readonly BlockRun[], grid: SampleGrid): readonly BlockRun[] {
  const { firstRow, endRow, rows } = grid;
  if (firstRow === 0 && endRow === rows) return runs;
  const sidesOf = (view: CloudView) =>
    planesAround(firstRow, endRow, marginOf(view, grid)).map((side) => mat4.pullBackPlane(view.toSamples, side));
  const sides = new Map(Array.from(new Set(runs.map(({ view }) => view)), (view) => [view, sidesOf(view)]));
  return runs.filter((run) => mayReach(run, sides.get(run.view) as Vec4[], grid));
}

/** The greatest that `sign` times a linear function is within a box. */
function highest({ min, max }: Box, factors: Vec4, sign: number): number {
  let sum = sign * factors[3];
  for (let axis = 0; axis < 3; axis++)
    sum += Math.max(sign * factors[axis] * min[axis], sign * factors[axis] * max[axis]);
  return sum;
}
