import { type Box, boxOfPoints, centerOf, EMPTY_BOX, isEmpty, reachOfPoints } from "../math/bounds.js";
import * as mat4 from "../math/mat4.js";
import type { Vec3 } from "../math/vec3.js";
import * as vec3 from "../math/vec3.js";
import { Mesh } from "../mesh/mesh.js";
import { SceneObject } from "./object.js";
import { IN_PLACE } from "./pose.js";
import { type Extent, Scene } from "./scene.js";
import { batchesAt, forEachRun } from "./vertices.js";

const STEPS = [-2, -1, 0, 1, 2];
/** From the middle of a cube to a grid of points on its faces. */
const DIRECTIONS = Float64Array.from(
  STEPS.flatMap((x) => STEPS.flatMap((y) => STEPS.map((z) => [x, y, z])))
    .filter((way) => way.some((step) => Math.abs(step) === 2))
    .flat(),
);
/** A ball bulges about this much beyond its farthest points in those directions. */
const BULGE = 1.04;

/** The outermost vertices of any number of scenes, in constant memory. */
export class Hull {
  readonly #reaches = new Float64Array(DIRECTIONS.length / 3).fill(-Infinity);
  readonly #farthest = new Float64Array(DIRECTIONS.length);

  add(scene: Scene): void {
    const [reaches, farthest] = [this.#reaches, this.#farthest];
    forEachRun(batchesAt(scene, IN_PLACE, {}), (points) => {
      for (let way = 0; way < reaches.length; way++) {
        const [x, y, z] = vec3.at(DIRECTIONS, way);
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
    const box: Box = this.#reaches[0] > -Infinity ? boxOfPoints(this.#farthest) : EMPTY_BOX;
    const center: Vec3 = centerOf(box);
    const offsets = this.#farthest.map((value, at) => BULGE * (value - center[at % 3]));
    const hull = new Scene();
    if (!isEmpty(box)) {
      const mesh = new Mesh({ primitive: "points", positions: Float32Array.from(offsets) });
      hull.add(new SceneObject(mesh, undefined, { position: center }));
    }
    return { extent: { box, sphere: { center, radius: reachOfPoints(offsets, undefined, mat4.IDENTITY) || 1 } }, hull };
  }
}
