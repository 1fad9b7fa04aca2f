import { type Box, boxOfPoints, centerOf, EMPTY_BOX, isEmpty, reachOfPoints } from "../math/bounds.js";
import * as mat4 from "../math/mat4.js";
import type { Vec3 } from "../math/vec3.js";
import * as vec3 from "../math/vec3.js";
import { Mesh } from "../mesh/mesh.js";
import { SceneObject } from "./object.js";
import { IN_PLACE } from "./pose.js";
import { type Extent, Scene } from "./scene.js";
import { type Batch, batchesAt, forEachRun } from "./vertices.js";

/** From the middle of a cube to a grid of points on its faces, with `steps` of them to half a side. */
function directionsOf(steps: number): Float64Array {
  const line = Array.from({ length: 2 * steps + 1 }, (_, at) => at - steps);
  const grid = line.flatMap((x) => line.flatMap((y) => line.map((z) => [x, y, z])));
  return Float64Array.from(grid.filter((way) => way.some((step) => Math.abs(step) === steps)).flat());
}

/** A ball bulges about this much beyond its farthest points in the 98 directions that a `Hull` takes. */
const BULGE = 1.04;

/** The outermost vertices of any number of scenes, in constant memory. */
export class Hull {
  /** x, y and z of the vertex that reaches farthest in each direction. */
  readonly farthest: Float64Array;
  readonly #directions: Float64Array;
  readonly #reaches: Float64Array;

  /** With `steps` of 1, it takes only 26 directions. */
  constructor(steps = 2) {
    this.#directions = directionsOf(steps);
    this.#reaches = new Float64Array(this.#directions.length / 3).fill(-Infinity);
    this.farthest = new Float64Array(this.#directions.length);
  }

  add(scene: Scene): void {
    this.addBatches(batchesAt(scene, IN_PLACE, {}));
  }

  addBatches(batches: readonly Batch[]): void {
    const [reaches, farthest] = [this.#reaches, this.farthest];
    forEachRun(batches, (points) => {
      for (let way = 0; way < reaches.length; way++) {
        const [x, y, z] = vec3.at(this.#directions, way);
        let [most, best] = [reaches[way], -1];
        for (let at = 0; at < points.length; at += 3) {
          const reach = x * points[at] + y * points[at + 1] + z * points[at + 2];
          if (reach <= most) continue;
          most = reach;
          best = at;
        }
        reaches[way] = most;
        if (best >= 0) farthest.set(points.subarray(best, best + 3), 3 * way);
      }
    });
  }

  /** Their extent, and a scene of points to fit a view to. */
  finish(): { extent: Extent; hull: Scene } {
    const box: Box = this.#reaches[0] > -Infinity ? boxOfPoints(this.farthest) : EMPTY_BOX;
    const center: Vec3 = centerOf(box);
    const offsets = this.farthest.map((value, at) => BULGE * (value - center[at % 3]));
    const hull = new Scene();
    if (!isEmpty(box)) {
      const mesh = new Mesh({ primitive: "points", positions: Float32Array.from(offsets) });
      hull.add(new SceneObject(mesh, undefined, { position: center }));
    }
    return { extent: { box, sphere: { center, radius: reachOfPoints(offsets, undefined, mat4.IDENTITY) || 1 } }, hull };
  }
}
