// The largest view in which a model stays whole.
import { checkSettings } from "../arguments/check.js";
import { type Box, boxOfPoints, centerOf, isEmpty, sizeOf } from "../math/bounds.js";
import type { Vec3 } from "../math/vec3.js";
import * as vec3 from "../math/vec3.js";
import { DEFAULT_FOV, type Viewport } from "./camera.js";
import { Hull } from "./hull.js";
import { type Orbit, orbitAxes } from "./orbit.js";
import { ownAxis } from "./own-axis.js";
import type { Scene } from "./scene.js";
import { withoutStrays } from "./strays.js";
import { type Batch, batchesOverTime, forEachRun, type Showing, sampleOf } from "./vertices.js";

export interface Fitting extends Showing {
  /** Whether the model must stay whole at every yaw, and not only at the orbit's own. */
  readonly turning?: boolean;
  /** Keeps the field of view, however near that brings the camera. */
  readonly keepsFov?: boolean;
}

const SETTINGS = ["turning", "keepsFov", "parts", "only", "animation", "time"] satisfies (keyof Fitting)[];

/** The margin on each side: this fraction of the picture, and at least a pixel. */
const MARGIN = 0.02;
/** How far the camera stays in front of the nearest point, as a fraction of the model's radius. */
const CLEARANCE = 0.1;
/** The lens and the centring are judged from about this many vertices, and the distance from all of them. */
const SAMPLES = 1000;
/** A sample whose box falls short of the model's by more than this fraction of its radius has missed a part. */
const SAMPLE_SHORTFALL = 0.25;
const ROUNDS = 2;
/**
 * In radii of the model. A long model would fill a wide window only from so near that it looked bent, so the camera
 * stays back and takes a longer lens.
 */
const LEAST_DISTANCE = 4;

/** The world's side of a view: its axes, and how far it sees to the right and upwards at distance 1. */
interface Frustum {
  readonly right: Vec3;
  readonly up: Vec3;
  readonly back: Vec3;
  /** What the model turns about, if it does. */
  readonly axis: Vec3 | undefined;
  readonly slopeX: number;
  readonly slopeY: number;
  /** 0 in an orthographic view, where what is nearer is no larger; else 1. */
  readonly perspective: number;
}

/** The same view from the same side, with the target, the zoom and the lens that fill the picture. */
export function fitOrbit(scene: Scene, orbit: Orbit, viewport: Viewport, fitting: Fitting = {}): Orbit {
  checkSettings(fitting, "fitOrbit", SETTINGS);
  const moments = batchesOverTime(scene, fitting);
  const { batches, box } = withoutStrays(moments.flat(), moments.length);
  const radius = vec3.length(sizeOf(box)) / 2;
  if (isEmpty(box)) return orbit;
  if (radius === 0) return { ...orbit, target: box.min };

  const sample = spanningSample(batches, box, radius);
  const frustumAt = (fov: number): Frustum => frustumOf({ ...orbit, fov }, viewport, fitting.turning);
  const middle = fitting.turning ? pivotOf(batches, sample, frustumAt(DEFAULT_FOV), box) : centerOf(box);
  let fov = fitting.keepsFov ? orbit.fov : DEFAULT_FOV;
  for (let round = 0; round < ROUNDS && !fitting.keepsFov && !orbit.orthographic; round++) {
    const nearness = (LEAST_DISTANCE * radius) / roughDistance(sample, frustumAt(fov), middle, box);
    fov = Math.min(DEFAULT_FOV, 2 * Math.atan(Math.tan(fov / 2) / nearness));
  }

  const frustum = frustumAt(fov);
  const limits = limitsOf((visit) => forEachRun(batches, visit), frustum, middle);
  let shift = tightestShift(limits, frustum, box);
  for (let round = 0; round < ROUNDS && frustum.perspective; round++) {
    const distance = distanceFor(limits, frustum, shift, radius);
    const offCenter = offCenterOf(sample, frustum, vec3.add(middle, shift), distance);
    shift = shiftWithin(limits, frustum, shift, offCenter, distance, radius);
  }
  const distance = distanceFor(limits, frustum, shift, radius);
  const halfAngle = orbit.orthographic ? Math.tan(fov / 2) : Math.sin(fov / 2);
  const { intrinsics, ...centered } = orbit;
  return { ...centered, target: vec3.add(middle, shift), radius, fov, zoom: radius / (distance * halfAngle) };
}

/** An even sample can miss a large part that has few vertices, such as a scan's base. The outermost are then added. */
function spanningSample(batches: readonly Batch[], box: Box, radius: number): Float64Array {
  const spans = ({ min, max }: Box): boolean =>
    Math.max(vec3.distance(min, box.min), vec3.distance(max, box.max)) < SAMPLE_SHORTFALL * radius;
  const sample = sampleOf(batches, SAMPLES);
  if (spans(boxOfPoints(sample))) return sample;
  // Its stride may only have kept to one column of a grid, and another stride is far quicker to try than a hull.
  const second = sampleOf(batches, Math.SQRT2 * SAMPLES);
  if (spans(boxOfPoints(second))) return second;
  const hull = new Hull(1);
  hull.addBatches(batches);
  return Float64Array.of(...sample, ...hull.farthest);
}

function roughDistance(sample: Float64Array, frustum: Frustum, middle: Vec3, box: Box): number {
  const limits = limitsOf((visit) => visit(sample), frustum, middle);
  return distanceFor(limits, frustum, tightestShift(limits, frustum, box), vec3.length(sizeOf(box)) / 2);
}

/** The model's own axis if it has one, and turning about that costs little of its size; else the middle of its box. */
function pivotOf(batches: readonly Batch[], sample: Float64Array, frustum: Frustum, box: Box): Vec3 {
  const middle = centerOf(box);
  const own = ownAxis(batches, frustum.axis as Vec3, middle, vec3.length(sizeOf(box)) / 2);
  const distanceAbout = (pivot: Vec3): number => roughDistance(sample, frustum, pivot, box);
  return own && distanceAbout(own) < 1.1 * distanceAbout(middle) ? own : middle;
}

function frustumOf(orbit: Orbit, { width, height, pixelAspect = 1 }: Viewport, turning = false): Frustum {
  const perHeight = Math.tan(orbit.fov / 2) / Math.min(width * pixelAspect, height);
  const inner = (pixels: number): number => Math.max(pixels / 2, pixels - 2 * Math.max(1, MARGIN * pixels));
  return {
    ...orbitAxes(orbit),
    axis: turning ? vec3.AXES[orbit.up] : undefined,
    slopeX: perHeight * inner(width) * pixelAspect,
    slopeY: perHeight * inner(height),
    perspective: orbit.orthographic ? 0 : 1,
  };
}

/**
 * The frustum's right, left, top and bottom, and its front. A point is inside one of them when the camera is at least
 * `side . (point - target)` from the target.
 */
function sidesOf({ right, up, back, slopeX, slopeY, perspective }: Frustum): Vec3[] {
  const side = (along: Vec3, slope: number): Vec3 => vec3.addScaled(vec3.scale(back, perspective), along, 1 / slope);
  return [
    side(right, slopeX),
    side(right, -slopeX),
    side(up, slopeY),
    side(up, -slopeY),
    vec3.scale(back, perspective),
  ];
}

/** For each side, the distance that it asks for when the target is `middle`. */
function limitsOf(runs: (visit: (points: Float64Array) => void) => void, frustum: Frustum, middle: Vec3): Float64Array {
  const { axis } = frustum;
  // A turning point sweeps a circle, so all that matters of it is its height and how far it is from the axis.
  const inCircles = (side: Vec3): Vec3 => [
    vec3.length(vec3.cross(side, axis as Vec3)),
    vec3.dot(side, axis as Vec3),
    0,
  ];
  const sides = Float64Array.from(sidesOf(frustum).flatMap((side) => (axis ? inCircles(side) : side)));
  const limits = new Float64Array(sides.length / 3).fill(-Infinity);
  const pivot = Float64Array.of(...middle, ...(axis ?? vec3.ZERO));
  runs((points) => {
    raiseLimits(limits, sides, axis ? toCircles(points, pivot) : points);
  });
  return axis ? limits : limits.map((limit, side) => limit - vec3.dot(vec3.at(sides, side), middle));
}

/** For each point: its distance from the axis, its height along it, and 0. `pivot` is the middle and then the axis. */
function toCircles(points: Float64Array, pivot: Float64Array): Float64Array {
  const circles = new Float64Array(points.length);
  for (let at = 0; at < points.length; at += 3) {
    const x = points[at] - pivot[0];
    const y = points[at + 1] - pivot[1];
    const z = points[at + 2] - pivot[2];
    const height = x * pivot[3] + y * pivot[4] + z * pivot[5];
    circles[at] = Math.sqrt(Math.abs(x * x + y * y + z * z - height * height));
    circles[at + 1] = height;
  }
  return circles;
}

/** All five sides in one pass, since it goes over every vertex. */
function raiseLimits(limits: Float64Array, sides: Float64Array, points: Float64Array): void {
  const { 0: ax, 1: ay, 2: az, 3: bx, 4: by, 5: bz, 6: cx, 7: cy, 8: cz } = sides;
  const { 9: dx, 10: dy, 11: dz, 12: ex, 13: ey, 14: ez } = sides;
  let { 0: a, 1: b, 2: c, 3: d, 4: e } = limits;
  for (let at = 0; at < points.length; at += 3) {
    const x = points[at];
    const y = points[at + 1];
    const z = points[at + 2];
    a = Math.max(a, ax * x + ay * y + az * z);
    b = Math.max(b, bx * x + by * y + bz * z);
    c = Math.max(c, cx * x + cy * y + cz * z);
    d = Math.max(d, dx * x + dy * y + dz * z);
    e = Math.max(e, ex * x + ey * y + ez * z);
  }
  limits.set([a, b, c, d, e]);
}

function distanceFor(limits: Float64Array, frustum: Frustum, shift: Vec3, radius: number): number {
  const distances = sidesOf(frustum).map((side, index) => limits[index] - vec3.dot(side, shift));
  // The whole model may lie beyond the target, but the camera must still be on this side of it.
  return Math.max(...distances, Math.max(0, distances[4]) + CLEARANCE * radius);
}

/** The move of the target at which opposite sides ask for the same distance. A turning model's stays on its axis. */
function tightestShift(limits: Float64Array, frustum: Frustum, box: Box): Vec3 {
  const { right, up, axis, slopeX, slopeY } = frustum;
  const [across, upwards] = [((limits[0] - limits[1]) * slopeX) / 2, ((limits[2] - limits[3]) * slopeY) / 2];
  if (!axis) return vec3.addScaled(vec3.scale(right, across), up, upwards);
  // From nearly overhead a move along the axis hardly shows, and must not be made huge to make up for that.
  const most = vec3.length(sizeOf(box)) / 4;
  const tilt = vec3.dot(up, axis);
  return vec3.scale(axis, Math.max(-most, Math.min(most, (upwards * tilt) / (tilt * tilt + 1e-4))));
}

/** How far the middle of the model's picture is from the picture's own, in the world at the target. */
function offCenterOf(points: Float64Array, frustum: Frustum, target: Vec3, distance: number): Vec3 {
  const { right, up, back, axis } = frustum;
  const level = axis && vec3.cross(right, axis);
  let [left, bottom, farRight, top] = [Infinity, Infinity, -Infinity, -Infinity];
  const take = (offset: Vec3): void => {
    const shrink = distance / (distance - vec3.dot(offset, back));
    left = Math.min(left, vec3.dot(offset, right) * shrink);
    farRight = Math.max(farRight, vec3.dot(offset, right) * shrink);
    bottom = Math.min(bottom, vec3.dot(offset, up) * shrink);
    top = Math.max(top, vec3.dot(offset, up) * shrink);
  };
  for (let index = 0; index < points.length / 3; index++) {
    const offset = vec3.subtract(vec3.at(points, index), target);
    if (!axis || !level) {
      take(offset);
      continue;
    }
    const center = vec3.scale(axis, vec3.dot(offset, axis));
    const reach = vec3.distance(offset, center);
    take(vec3.addScaled(center, level, reach));
    take(vec3.addScaled(center, level, -reach));
  }
  if (left > farRight) return vec3.ZERO;
  if (axis) return vec3.scale(axis, (vec3.dot(up, axis) * (bottom + top)) / 2);
  return vec3.addScaled(vec3.scale(right, (left + farRight) / 2), up, (bottom + top) / 2);
}

/** Follows `move` along each of the picture's axes where there is room, so that the model gets no smaller. */
function shiftWithin(
  limits: Float64Array,
  frustum: Frustum,
  shift: Vec3,
  move: Vec3,
  distance: number,
  radius: number,
): Vec3 {
  const ways = frustum.axis ? [frustum.axis] : [frustum.right, frustum.up];
  return ways.reduce((kept, way) => {
    const moved = vec3.addScaled(kept, way, vec3.dot(move, way));
    return distanceFor(limits, frustum, moved, radius) <= 1.005 * distance ? moved : kept;
  }, shift);
}
