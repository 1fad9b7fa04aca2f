import * as mat4 from "../../../math/mat4.js";
import type { Vec2 } from "../../../math/vec2.js";
import * as vec2 from "../../../math/vec2.js";
import type { Vec3 } from "../../../math/vec3.js";
import * as vec3 from "../../../math/vec3.js";
import type { Cloud } from "../../../mesh/cloud.js";
import { type Block, Packing, pointOf, zOf } from "../../../mesh/cloud-block.js";
import { partAt } from "../../../scene/parts.js";
import type { Drawing } from "../../drawing.js";
import type { Picked } from "../../pick.js";

/** No more points than this are searched. Only a huge cloud in no order has as many in the blocks around one place. */
const MOST_SEARCHED = 2 ** 22;

/** The point of a cloud that is nearest to what a pixel shows, or else one within `snapPixels` of it. */
export function pickPoint(drawing: Drawing, position: Vec2, snapPixels: number): Picked | undefined {
  const { scene, resident } = drawing;
  const seen = resident.clouds.length > 0 && seenNear(drawing, position, Math.ceil(snapPixels));
  if (!seen) return undefined;
  const candidates = resident.clouds.map(({ object, cloud, world }) => {
    const point = mat4.transformPoint(world.matrix, nearestPoint(cloud, mat4.transformPoint(world.inverse, seen)));
    return { point, object, distance: vec3.distance(point, seen) };
  });
  const { point, object } = candidates.reduce((best, each) => (each.distance < best.distance ? each : best));
  const snapped = snapPixels > 0;
  return { point: snapped ? point : seen, snapped, part: partAt(scene, object), triangle: undefined };
}

function seenNear({ canvas, slice, lens, resident, camera }: Drawing, position: Vec2, reach: number) {
  const [column, row] = position.map(Math.floor);
  let [seen, least]: [Vec3 | undefined, number] = [undefined, Infinity];
  for (let y = row - reach; y <= row + reach; y++) {
    for (let x = column - reach; x <= column + reach; x++) {
      const away = vec2.distance([x, y], [column, row]);
      const depth = vec2.isInside([x, y - slice.top], canvas.area) ? canvas.probe(x, y - slice.top).strokeDepth : 0;
      if (depth === 0 || away >= least) continue;
      least = away;
      seen = camera.unproject([x + 0.5, y + 0.5, lens.distanceAt(depth) * resident.space.matrix[0]], slice);
    }
  }
  return seen;
}

function nearestPoint({ content: { blocks } }: Cloud, target: Vec3): Vec3 {
  const gapTo = ({ box: { min, max } }: Block): number =>
    Math.hypot(...target.map((value, axis) => Math.max(0, min[axis] - value, value - max[axis])));
  const byGap = blocks.map((block) => ({ block, gap: gapTo(block) })).sort((a, b) => a.gap - b.gap);
  let [nearest, least, searched] = [target, Infinity, 0];
  for (const { block, gap } of byGap) {
    if (gap >= least || searched > MOST_SEARCHED) break;
    const point = pointOf(block, nearestIndex(block, target));
    if (vec3.distance(point, target) < least) [nearest, least] = [point, vec3.distance(point, target)];
    searched += block.count;
  }
  return nearest;
}

function nearestIndex({ words, box, step }: Block, target: Vec3): number {
  const [x, y, z] = vec3.scale(vec3.subtract(target, box.min), 1 / step);
  let [nearest, least] = [0, Infinity];
  for (let at = 0; at < words.length; at += 2) {
    const across = (words[at] & Packing.axisMask) - x;
    const along = (words[at + 1] & Packing.axisMask) - y;
    const up = zOf(words[at], words[at + 1]) - z;
    const squared = across * across + along * along + up * up;
    if (squared >= least) continue;
    least = squared;
    nearest = at / 2;
  }
  return nearest;
}
