// Finds the ground and the room to stand, from points spread over a scene's surfaces, so that meshes, clouds and splats are treated alike.
import * as mat4 from "../../../math/mat4.js";
import type { SignedAxis, Vec3 } from "../../../math/vec3.js";
import * as vec3 from "../../../math/vec3.js";
import { surfacesOf } from "../../../mesh/geometry.js";
import { orbitAxes } from "../../../scene/orbit.js";
import { IN_PLACE } from "../../../scene/pose.js";
import type { Scene } from "../../../scene/scene.js";
import { glanceAt } from "../../../scene/sketch.js";
import { type Batch, batchesAt, type Showing, sampleOf } from "../../../scene/vertices.js";

/** The ground is divided into this many cells each way. */
export const CELLS = 32;
const SAMPLES = 40_000;
const MOST_FACETS = 20_000;
/** The fraction of points at each side that is taken for strays. */
const STRAYS = 0.01;
/** An upright gap of this fraction of the scene's height is room to stand in. */
const LEAST_GAP = 0.15;

interface Sample {
  /** Across, along and up. */
  readonly place: Vec3;
  /** 1 on a face that looks up, -1 on one that looks down, and 0 on a bare point. */
  readonly facing: number;
}

export class Survey {
  /** Something is overhead in most places. */
  readonly isRoom: boolean;
  /** It is a thing to walk round, and no place to stand in or on. */
  readonly isObject: boolean;
  /** Above the ground. */
  readonly eyeHeight: number;
  /** Across the ground, from corner to corner. */
  readonly span: number;
  readonly top: number;
  readonly #toWorld: mat4.Mat4;
  readonly #min: readonly number[];
  readonly #size: readonly number[];
  /** Row by row, and each from the bottom up. */
  readonly #cells: Sample[][] = Array.from({ length: CELLS ** 2 }, () => []);
  readonly #ground: number[];

  constructor(scene: Scene, up: SignedAxis, parts: Showing["parts"]) {
    const axes = orbitAxes({ up, yaw: 0, pitch: 0 });
    this.#toWorld = mat4.fromColumns(axes.right, axes.back, axes.up);
    const samples = samplesOf(batchesAt(scene, IN_PLACE, { parts }), mat4.transpose(this.#toWorld), axes.up);
    const sorted = [0, 1, 2].map((axis) => Float64Array.from(samples, ({ place }) => place[axis]).sort());
    this.#min = sorted.map((values) => quantile(values, STRAYS));
    const least = 1e-6 * scene.extent.sphere.radius;
    this.#size = sorted.map((values, axis) => Math.max(least, quantile(values, 1 - STRAYS) - this.#min[axis]));
    const [width, depth, height] = this.#size;
    this.span = Math.max(Math.hypot(width, depth), height);
    this.top = this.#min[2] + height;
    for (const sample of samples) {
      const [column, row] = this.#cellAt(sample.place).map(Math.round);
      if (isWithin(column, row) && sample.place[2] >= this.#min[2] - 0.05 * height) {
        this.#cells[row * CELLS + column].push(sample);
      }
    }
    for (const cell of this.#cells) cell.sort((a, b) => a.place[2] - b.place[2]);

    const covered = this.#cells.filter((cell) => cell.length > 1);
    const gaps = covered.flatMap((cell) => firstGap(cell, LEAST_GAP * height) ?? []);
    const headrooms = Float64Array.from(gaps, ({ length }) => length).sort();
    const headroom = quantile(headrooms, 0.5);
    // A room that was modelled as a plain box has its faces outwards too, but its ceiling is level.
    const isLevel =
      headrooms.filter((length) => Math.abs(length - headroom) < 0.003 * headroom).length > gaps.length / 2;
    const isRoofed = gaps.length > covered.length / 3;
    const isSolid = isRoofed && !isLevel && gaps.filter(({ isFilled }) => isFilled).length > gaps.length / 2;
    const slenderness = height / Math.max(width, depth);
    // A square room that stands askew covers half of the cells.
    const isSparse = covered.length < 0.45 * CELLS ** 2;
    this.isObject = slenderness > 1.6 || (slenderness > 0.5 && (isSolid || isSparse));
    this.isRoom = isRoofed && !isSolid && !this.isObject;
    this.#ground = smoothed(
      this.#cells.map((cell) => cell.at(isSolid ? -1 : 0)?.place[2]),
      this.#min[2],
    );
    const above = this.#cells.flatMap((cell, at) => cell.map(({ place }) => place[2] - this.#ground[at]));
    const relief = quantile(Float64Array.from(above).sort(), 0.95);
    this.eyeHeight = this.isRoom ? 0.6 * headroom : Math.max(0.65 * relief, this.span / 40);
  }

  /** The height of the ground under a point of the world. Past the edge it is as at the edge. */
  groundUnder(point: Vec3): number {
    const [x, y] = this.#cellOf(point).map((at) => Math.min(CELLS - 1, Math.max(0, at)));
    const [column, row] = [x, y].map((at) => Math.min(CELLS - 2, Math.floor(at)));
    const along = (at: number): number => this.#ground[at] + (x - column) * (this.#ground[at + 1] - this.#ground[at]);
    const [near, far] = [row, row + 1].map((each) => along(each * CELLS + column));
    return near + (y - row) * (far - near);
  }

  covers(point: Vec3): boolean {
    const [column, row] = this.#cellOf(point).map(Math.round);
    return isWithin(column, row);
  }

  /** Where the eye of someone who stands in a cell is in the world, and whether there is ground there and room to stand. */
  standIn(column: number, row: number): { eye: Vec3; isClear: boolean } {
    const at = row * CELLS + column;
    const [x, y] = [column, row].map((cell, axis) => this.#min[axis] + ((cell + 0.5) * this.#size[axis]) / CELLS);
    const eye = this.#ground[at] + this.eyeHeight;
    const isInTheWay = ({ place }: Sample): boolean => Math.abs(place[2] - eye) < 0.4 * this.eyeHeight;
    return {
      eye: mat4.transformPoint(this.#toWorld, [x, y, eye]),
      isClear: this.#cells[at].length > 0 && !this.#cells[at].some(isInTheWay),
    };
  }

  #cellOf(point: Vec3): number[] {
    return this.#cellAt(mat4.transformPoint(mat4.transpose(this.#toWorld), point));
  }

  /** Whole numbers are the middles of cells. The outermost points are just within the outermost cells. */
  #cellAt(place: Vec3): number[] {
    return [0, 1].map((axis) => ((place[axis] - this.#min[axis]) / this.#size[axis]) * (CELLS - 0.02) - 0.49);
  }
}

const isWithin = (column: number, row: number): boolean => Math.min(column, row) >= 0 && Math.max(column, row) < CELLS;

const quantile = (sorted: ArrayLike<number>, fraction: number): number =>
  sorted[Math.floor(fraction * sorted.length)] ?? 0;

/** Triangles are sampled by area, since a floor may be only two of them. */
function samplesOf(batches: readonly Batch[], fromWorld: mat4.Mat4, up: Vec3): Sample[] {
  const samples: Sample[] = [];
  const add = (point: Vec3, facing: number) => samples.push({ place: mat4.transformPoint(fromWorld, point), facing });
  const facets = glanceAt(batches, MOST_FACETS);
  const quota = facets.reduce((sum, { normal }) => sum + vec3.length(normal), 0) / SAMPLES;
  let owed = 0;
  for (const { corner, toSecond, toThird, normal } of quota > 0 ? facets : []) {
    for (owed += vec3.length(normal); owed >= quota; owed -= quota) {
      // Multiples of these two numbers fill a square evenly, and folding it fills a triangle.
      const square = [0.7548776662, 0.569840291].map((step) => (samples.length * step) % 1);
      const [u, v] = square[0] + square[1] > 1 ? square.map((side) => 1 - side) : square;
      add(vec3.addScaled(vec3.addScaled(corner, toSecond, u), toThird, v), Math.sign(vec3.dot(normal, up)));
    }
  }
  const surfaces = new Set(surfacesOf(batches));
  const points = sampleOf(
    batches.filter((batch) => !surfaces.has(batch)),
    SAMPLES,
  );
  for (let at = 0; at < points.length / 3; at++) add(vec3.at(points, at), 0);
  return samples;
}

/** It is filled if it lies between the underside of a body and its top. */
function firstGap(cell: readonly Sample[], least: number): { length: number; isFilled: boolean } | undefined {
  for (let at = 1; at < cell.length; at++) {
    const [below, above] = [cell[at - 1], cell[at]];
    const length = above.place[2] - below.place[2];
    if (length > least) return { length, isFilled: below.facing < 0 && above.facing > 0 };
  }
  return undefined;
}

/** Each cell gets the median of those round it, which evens out strays and furniture, and fills holes. */
function smoothed(heights: readonly (number | undefined)[], otherwise: number): number[] {
  return heights.map((_, at) => {
    const [column, row] = [at % CELLS, Math.floor(at / CELLS)];
    for (let reach = 1; reach < CELLS; reach *= 2) {
      const near: number[] = [];
      for (let y = row - reach; y <= row + reach; y++) {
        for (let x = column - reach; x <= column + reach; x++) {
          const height = isWithin(x, y) ? heights[y * CELLS + x] : undefined;
          if (height !== undefined) near.push(height);
        }
      }
      if (near.length > 0) return quantile(Float64Array.from(near).sort(), 0.5);
    }
    return otherwise;
  });
}
