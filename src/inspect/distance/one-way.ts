// How far each point of one version is from the other, where either may be a cloud or a surface.
import type { Vec3 } from "../../math/vec3.js";
import * as vec3 from "../../math/vec3.js";
import { Nearest } from "../../mesh/bvh/nearest.js";
import { unitNormal } from "../../mesh/measure.js";
import { instancesOfShapes, type Model } from "../shapes.js";
import { bodiesOf } from "../surface/bodies.js";
import { Surface } from "../surface/surface.js";
import { CloudNormals } from "./cloud-normals.js";
import { NearestPoint, type PointTree } from "./point-tree.js";
import { refined, SAMPLES, samplesOn } from "./sampling.js";

/** A version, with a distance at each point: positive outside the other version, and negative inside it. */
export interface DistanceMap {
  readonly points: Float64Array;
  /** A cloud has none. */
  readonly corners?: Uint32Array;
  readonly distances: Float32Array;
}

export interface OneWay {
  readonly mean: number;
  readonly max: number;
  readonly farthest: Vec3;
  readonly map?: DistanceMap;
}

/** As a fraction of a surface's size: the longest edge in its map. */
const LONGEST_EDGE = 1 / 100;

/** The distance from the point at `at` in a flat list. */
type Gauge = (list: Float64Array, at: number) => number;

/** With `up`, the result has a map. That way is outside where a cloud is only a sheet. */
export function measureOneWay(own: PointTree | Model, other: PointTree | Model, up?: Vec3): OneWay {
  const gauge = "links" in other ? cloudGauge(other, up) : surfaceGauge(surfaceOf(other));
  if ("links" in own) {
    const { distances, ...measures } = measureAll(own.points, gauge);
    return { ...measures, map: up && { points: own.points, distances } };
  }
  const surface = surfaceOf(own);
  const { mean } = measureAll(samplesOn(surface, SAMPLES), gauge);
  const fine = refined(surface, LONGEST_EDGE * surface.span);
  const { distances, max, farthest } = measureAll(fine.points, gauge);
  return { mean, max, farthest, map: up && { ...fine, distances } };
}

const surfaceOf = (model: Model): Surface => new Surface(bodiesOf(instancesOfShapes(model)), vec3.ZERO);

function measureAll(points: Float64Array, gauge: Gauge) {
  const distances = new Float32Array(points.length / 3);
  let [sum, max, farthest] = [0, 0, 0];
  for (let point = 0; point < distances.length; point++) {
    const signed = gauge(points, 3 * point);
    distances[point] = signed;
    sum += Math.abs(signed);
    if (Math.abs(signed) <= max) continue;
    max = Math.abs(signed);
    farthest = point;
  }
  return { distances, mean: sum / distances.length, max, farthest: vec3.at(points, farthest) };
}

/** Without `up`, distances have no sign. */
function cloudGauge(tree: PointTree, up: Vec3 | undefined): Gauge {
  const [nearest, { points }] = [new NearestPoint(tree), tree];
  if (!up) return (list, at) => nearest.search(list, at);
  const normals = new CloudNormals(points, up);
  return (list, at) => {
    const distance = nearest.search(list, at);
    const from = 3 * nearest.point;
    const normal = normals.near(points, from);
    let height = 0;
    for (let axis = 0; axis < 3; axis++) height += (list[at + axis] - points[from + axis]) * normal[axis];
    return height < 0 ? -distance : distance;
  };
}

function surfaceGauge(surface: Surface): Gauge {
  const [nearest, normal] = [new Nearest(surface.bvh, surface.around), new Float64Array(3)];
  /** How far the point is in front of a triangle's plane, if that triangle is as near as any. */
  const heightOver = (triangle: number | undefined, list: Float64Array, at: number, distance: number): number => {
    if (triangle === undefined || nearest.squaredDistanceTo(triangle, list, at) > (distance * (1 + 1e-9)) ** 2)
      return 0;
    unitNormal(surface, triangle, normal);
    const { offset } = nearest;
    return -(offset[0] * normal[0] + offset[1] * normal[1] + offset[2] * normal[2]);
  };
  return (list, at) => {
    const distance = nearest.search(list, at);
    const { triangle } = nearest;
    let height = heightOver(triangle, list, at, distance);
    // Beside a sharp edge, a point can be behind one of the faces that meet there, so they all have a say.
    if (Math.abs(height) < 0.99 * distance) {
      for (let edge = 0; edge < 3; edge++)
        height += heightOver(surface.neighborAt(3 * triangle + edge), list, at, distance);
    }
    return height < 0 ? -distance : distance;
  };
}
