import * as mat4 from "../../../math/mat4.js";
import type { Vec3 } from "../../../math/vec3.js";
import type { SplatSet } from "../../../mesh/splat-set.js";
import { partAt } from "../../../scene/parts.js";
import type { Drawing } from "../../drawing.js";
import type { Placed } from "../../resident/looks.js";
import { type Found, least, type Spot } from "../kind.js";

/** Splats have no vertex to snap to. The first spot belongs to the set that has a splat nearest to it. */
export function pickSplat({ scene, resident }: Drawing, [spot]: readonly Spot[]): Found[] {
  const { object } = least(resident.placed("splats"), (placed) => deviationsTo(placed, spot.point));
  return [{ describe: (point) => ({ point, part: partAt(scene, object) }) }];
}

/** The square of the least distance to a splat, in units of that splat's own size. */
function deviationsTo({ geometry: { splats }, world }: Placed<SplatSet>, point: Vec3): number {
  const { centers, sizes, count } = splats;
  const [x, y, z] = mat4.transformPoint(world.inverse, point);
  let nearest = Infinity;
  for (let index = 0, at = 0; index < count; index++, at += 3) {
    const squared =
      ((centers[at] - x) ** 2 + (centers[at + 1] - y) ** 2 + (centers[at + 2] - z) ** 2) / sizes[index] ** 2;
    if (squared < nearest) nearest = squared;
  }
  return nearest;
}
