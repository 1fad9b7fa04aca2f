import * as mat4 from "../../../math/mat4.js";
import type { Vec3 } from "../../../math/vec3.js";
import * as vec3 from "../../../math/vec3.js";
import type { Cloud } from "../../../mesh/cloud.js";
import { type Block, Packing, pointOf, zOf } from "../../../mesh/cloud-block.js";
import { partAt } from "../../../scene/parts.js";
import type { Drawing } from "../../drawing.js";
import { type Found, least, type Spot } from "../kind.js";

/** No more points than this are searched. Only a huge cloud in no order has as many in the blocks around one place. */
const MOST_SEARCHED = 2 ** 22;

/** The point that is nearest to the first spot. A click on its disc snaps to it, however large that is. */
export function pickPoint({ scene, resident }: Drawing, [{ point, pixelsAway }]: readonly Spot[]): Found[] {
  const candidates = resident.placed("cloud").map(({ object, geometry, world }) => ({
    object,
    vertex: mat4.transformPoint(world.matrix, nearestPoint(geometry, mat4.transformPoint(world.inverse, point))),
  }));
  const { object, vertex } = least(candidates, ({ vertex }) => vec3.distance(vertex, point));
  return [{ vertex, pixelsAway, describe: (point) => ({ point, part: partAt(scene, object) }) }];
}

function nearestPoint({ blocks }: Cloud, target: Vec3): Vec3 {
  const gapTo = ({ box: { min, max } }: Block): number =>
    Math.hypot(...target.map((value, axis) => Math.max(0, min[axis] - value, value - max[axis])));
  const byGap = blocks.map((block) => ({ block, gap: gapTo(block) })).sort((a, b) => a.gap - b.gap);
  let [nearest, best, searched] = [target, Infinity, 0];
  for (const { block, gap } of byGap) {
    if (gap >= best || searched > MOST_SEARCHED) break;
    const point = pointOf(block, nearestIndex(block, target));
    if (vec3.distance(point, target) < best) [nearest, best] = [point, vec3.distance(point, target)];
    searched += block.count;
  }
  return nearest;
}

function nearestIndex({ words, box, step }: Block, target: Vec3): number {
  const [x, y, z] = vec3.scale(vec3.subtract(target, box.min), 1 / step);
  let [nearest, best] = [0, Infinity];
  for (let at = 0; at < words.length; at += 2) {
    const across = (words[at] & Packing.axisMask) - x;
    const along = (words[at + 1] & Packing.axisMask) - y;
    const up = zOf(words[at], words[at + 1]) - z;
    const squared = across * across + along * along + up * up;
    if (squared >= best) continue;
    best = squared;
    nearest = at / 2;
  }
  return nearest;
}
