// The turn and shift that lay one version on the other, found by iterative closest points (ICP) from several starts.
import { centerOf } from "../../math/bounds.js";
import { addEquation, solve } from "../../math/least-squares.js";
import type { Mat4 } from "../../math/mat4.js";
import * as mat4 from "../../math/mat4.js";
import type { Vec3 } from "../../math/vec3.js";
import * as vec3 from "../../math/vec3.js";
import { Nearest } from "../../mesh/bvh/nearest.js";
import { unitNormal } from "../../mesh/measure.js";
import { GOLDEN_STEP, samplePoint } from "../check/sampling.js";
import { instancesOfShapes, type Model } from "../shapes.js";
import { bodiesOf } from "../surface/bodies.js";
import { Surface } from "../surface/surface.js";

interface Sample {
  readonly point: Vec3;
  readonly normal: Vec3;
}

const [ROUGH_SAMPLES, FINE_SAMPLES] = [150, 1500];
/** For two copies of one shape, a start is dropped unless this fraction of so few samples is near. */
const [MOSTLY, FIRST_SAMPLES] = [0.7, 20];
/** How many of the turned starts are followed to the end. */
const FINALISTS = 4;
/** As fractions of the span: the gap past which a sample is taken for an edit. It shrinks by `COOLING` in each step. */
const [WIDEST, ROUGH, COOLING] = [0.2, 5e-3, 0.65];
/** The gap stops shrinking when fewer samples than this are within it, as on curves that have other facets. */
const LEAST_FITTING = 0.3;
/** A start that is tried later must fit this much more of the surface, so that a symmetric part is not turned. */
const MARGIN = 0.015;
/** Added to the diagonal of the equations, so that a motion which nothing resists, as a shaft's spin, is not made. */
const DAMPING = 1e-9;

/** Takes `current` onto `old`. Edited regions do not pull it aside, as long as most of the surface is unchanged. */
export function findAlignment(old: Model, current: Model): Mat4 {
  const [target, source] = [old, current].map((model) => new Surface(bodiesOf(instancesOfShapes(model)), vec3.ZERO));
  if (target.span === 0 || source.span === 0) return mat4.IDENTITY;
  const least = 1e-7 * target.span + target.rounding + source.rounding;
  const fitter = new Fitter(target);
  const samples = samplesOf(source, FINE_SAMPLES);
  const few = samples.slice(0, ROUGH_SAMPLES);
  const shifts = [
    vec3.ZERO,
    vec3.subtract(target.box.min, source.box.min),
    vec3.subtract(target.box.max, source.box.max),
  ].map(mat4.translation);
  const rough = ROUGH * target.span;
  const turned = centeredTurns(source, target)
    .map((start) => fitter.fit(few, start, WIDEST * target.span, rough))
    .map((matrix) => ({ matrix, score: toStep(fitter.score(samples, matrix, rough)) }))
    .sort((a, b) => b.score - a.score || angleOf(a.matrix) - angleOf(b.matrix))
    .slice(0, FINALISTS);
  const fitted = [...shifts, ...turned.map(({ matrix }) => matrix)].map((start) =>
    fitter.fit(samples, start, rough, least),
  );
  const scoreOf = (matrix: Mat4): number =>
    fitter.score(samples, matrix, rough / 4) + fitter.score(samples, matrix, 4 * least);
  const scored = [mat4.IDENTITY, ...fitted].map((matrix) => ({ matrix, score: scoreOf(matrix) / 2 }));
  return scored.reduce((best, each) => (each.score > best.score + MARGIN ? each : best)).matrix;
}

/** For two surfaces that may be one shape to within `gap`: the few motions of `source` that fit best, the best first. */
export function* likelyAlignments(target: Surface, source: Surface, gap: number): Generator<Mat4> {
  const [fitter, rough] = [new Fitter(target), Math.max(gap, ROUGH * target.span)];
  const samples = samplesOf(source, 3 * ROUGH_SAMPLES);
  const starts = centeredTurns(source, target)
    .filter((matrix) => fitter.score(samples.slice(0, FIRST_SAMPLES), matrix, 4 * rough) > MOSTLY)
    .map((matrix) => ({ matrix, score: fitter.score(samples, matrix, rough) }))
    .sort((a, b) => b.score - a.score);
  for (const start of starts.slice(0, FINALISTS)) {
    const matrix = fitter.fit(samples, start.matrix, 4 * rough, gap);
    if (fitter.score(samples, matrix, gap) === 1) yield matrix;
  }
}

/** Each lays the middle of one surface on that of the other, and its axes along the other's. */
function centeredTurns(source: Surface, target: Surface): Mat4[] {
  const [from, to] = [source, target].map(principalFrame);
  return [...turnsBetween(from.axes, to.axes), ...turnsBetween(faceFrame(source), faceFrame(target))].map((turn) =>
    mat4.multiply(mat4.translation(to.center), turn, mat4.translation(vec3.scale(from.center, -1))),
  );
}

const toStep = (score: number): number => Math.round(score / MARGIN);

/** Of the turn that a rigid motion makes, in radians. */
export function angleOf(m: Mat4): number {
  return Math.atan2(Math.hypot(m[6] - m[9], m[8] - m[2], m[1] - m[4]), m[0] + m[5] + m[10] - 1);
}

class Fitter {
  readonly #target: Surface;
  readonly #nearest: Nearest;

  constructor(target: Surface) {
    this.#target = target;
    this.#nearest = new Nearest(target.bvh, target.around);
  }

  /** The fraction of the samples that are within `gap` of the target. */
  score(samples: readonly Sample[], matrix: Mat4, gap: number): number {
    const fits = ({ point }: Sample): boolean =>
      this.#nearest.search(mat4.transformPoint(matrix, point), 0, gap, gap, this.#target.span) <= gap;
    return samples.filter(fits).length / samples.length;
  }

  /** Each step minimises the distances to the planes of the nearest faces, with Geman and McClure's weights. */
  fit(samples: readonly Sample[], start: Mat4, widest: number, narrowest: number): Mat4 {
    const [nearest, target] = [this.#nearest, this.#target];
    const pivot = centerOf(target.box);
    let matrix = start;
    for (let gap = widest; gap >= narrowest; gap *= COOLING) {
      const system = new Float64Array(6 * 7);
      for (let at = 0; at < 6; at++) system[8 * at] = DAMPING * samples.length;
      let fitting = 0;
      for (const sample of samples) {
        const point = mat4.transformPoint(matrix, sample.point);
        const distance = nearest.search(point, 0, 0, 4 * gap, target.span);
        nearest.squaredDistanceTo(nearest.triangle, point, 0);
        const normal = target.normalOf(nearest.triangle);
        const likeness = vec3.dot(normal, mat4.transformDirection(matrix, sample.normal)) ** 2;
        const weight = likeness / (1 + (distance / gap) ** 2) ** 2;
        const arm = vec3.scale(vec3.subtract(point, pivot), 1 / target.span);
        const terms = [...vec3.cross(arm, normal), ...normal, vec3.dot(vec3.at(nearest.offset, 0), normal)];
        addEquation(system, terms, weight);
        if (distance <= gap) fitting++;
      }
      if (gap < widest && fitting < LEAST_FITTING * samples.length) break;
      const step = solve(system, 6);
      const turn = vec3.scale(vec3.at(step, 0), 1 / target.span);
      const moved = (point: Vec3, about?: Vec3): Vec3 =>
        vec3.rotate(point, vec3.normalize(turn), vec3.length(turn), about);
      const [x, y, z] = [0, 1, 2].map((axis) => moved(mat4.column(matrix, axis)));
      matrix = mat4.fromColumns(x, y, z, vec3.add(moved(mat4.column(matrix, 3), pivot), vec3.at(step, 1)));
    }
    return matrix;
  }
}

/**
 * Triangles are chosen by the root of their area, so that a plate's rim and holes count beside its faces. Any first few
 * samples are spread over the whole.
 */
function samplesOf(surface: Surface, count: number): Sample[] {
  const [normal, point] = [new Float64Array(3), new Float64Array(3)];
  const sums = new Float64Array(surface.corners.length / 3);
  for (let at = 0; at < sums.length; at++) sums[at] = (sums[at - 1] ?? 0) + Math.sqrt(unitNormal(surface, at, normal));
  return Array.from({ length: count }, (_, index) => {
    const along = (0.5 + GOLDEN_STEP * index) % 1;
    let [low, high] = [0, sums.length - 1];
    while (low < high) {
      const middle = (low + high) >> 1;
      if (sums[middle] > along * sums[sums.length - 1]) high = middle;
      else low = middle + 1;
    }
    samplePoint(surface, low, index, point);
    return { point: vec3.at(point, 0), normal: surface.normalOf(low) };
  });
}

/** The middle of the surface and the axes of its spread, found by power iteration. */
function principalFrame(surface: Surface): { center: Vec3; axes: Vec3[] } {
  const [normal, origin] = [new Float64Array(3), centerOf(surface.box)];
  let [area, sum] = [0, vec3.ZERO];
  const moments = [vec3.ZERO, vec3.ZERO, vec3.ZERO];
  for (let triangle = 0; 3 * triangle < surface.corners.length; triangle++) {
    const weight = unitNormal(surface, triangle, normal) / 3;
    const corners = surface.cornersOf(triangle);
    // The middles of a triangle's edges integrate a quadratic exactly.
    for (const [at, corner] of corners.entries()) {
      const point = vec3.subtract(vec3.lerp(corner, corners[(at + 1) % 3], 0.5), origin);
      [area, sum] = [area + weight, vec3.addScaled(sum, point, weight)];
      for (let axis = 0; axis < 3; axis++) moments[axis] = vec3.addScaled(moments[axis], point, weight * point[axis]);
    }
  }
  const mean = vec3.scale(sum, 1 / (area || 1));
  const [a, b, c] = moments.map((row, axis) => vec3.addScaled(row, sum, -mean[axis]));
  const strongest = (across: Vec3): Vec3 => {
    let axis: Vec3 = [0.8, 0.5, 0.33];
    for (let step = 0; step < 200; step++) {
      const next: Vec3 = [vec3.dot(a, axis), vec3.dot(b, axis), vec3.dot(c, axis)];
      axis = vec3.normalize(vec3.addScaled(next, across, -vec3.dot(next, across)));
    }
    return axis;
  };
  const first = strongest(vec3.ZERO);
  return { center: vec3.add(origin, mean), axes: vec3.frameOf(first, strongest(first)) };
}

/** The directions that most of the surface faces. They fix a square part's turn, which its spread does not. */
function faceFrame(surface: Surface): Vec3[] {
  const normals = samplesOf(surface, 3 * ROUGH_SAMPLES).map(({ normal }) => normal);
  const commonest = (among: readonly Vec3[]): Vec3 | undefined =>
    among
      .map((normal) => ({ normal, count: among.filter((other) => Math.abs(vec3.dot(normal, other)) > 0.9999).length }))
      .sort((a, b) => b.count - a.count)[0]?.normal;
  const first = commonest(normals) ?? vec3.AXES.z;
  return vec3.frameOf(
    first,
    commonest(normals.filter((normal) => Math.abs(vec3.dot(normal, first)) < 0.8)) ?? vec3.ZERO,
  );
}

/** The 24 turns that lay each axis of one frame along some axis of the other. */
function turnsBetween([x, y, z]: readonly Vec3[], to: readonly Vec3[]): Mat4[] {
  const back = mat4.transpose(mat4.fromColumns(x, y, z));
  const ways = to.flatMap((axis) => [axis, vec3.scale(axis, -1)]);
  return ways.flatMap((first) =>
    ways
      .filter((second) => Math.abs(vec3.dot(first, second)) < 0.5)
      .map((second) => mat4.multiply(mat4.fromColumns(first, second, vec3.cross(first, second)), back)),
  );
}
