// Whether a model brings its own floor: a level sheet or thin slab under most of it, with something standing above.

import * as mat4 from "../math/mat4.js";
import type { SignedAxis } from "../math/vec3.js";
import * as vec3 from "../math/vec3.js";
import { Memos } from "../memo/memo.js";
import { surfacesOf } from "../mesh/geometry.js";
import { IN_PLACE } from "./pose.js";
import type { Extent, Scene } from "./scene.js";
import { shownExtent } from "./shown-extent.js";
import { type Batch, batchesAt, type Showing } from "./vertices.js";

/** How far above the lowest point a floor can be, as fractions of the model's narrower side and of its height. */
const THICKEST = { bySide: 0.03, byHeight: 0.25 };
/** Of the rectangle under the model. A disc covers 0.79. */
const LEAST_COVER = 0.7;

const known = new Memos<Extent, boolean>();

export function hasOwnFloor(scene: Scene, parts: Showing["parts"], up: SignedAxis): boolean {
  const extent = shownExtent(scene, parts);
  return known.of(extent, [up], () => {
    const { min, max } = extent.box;
    const [axis, size] = [vec3.AXES[up], vec3.subtract(max, min)];
    const [width, depth] = size.filter((_, index) => axis[index] === 0);
    const [bottom, top] = [min, max].map((corner) => vec3.dot(axis, corner)).sort((a, b) => a - b);
    const level = bottom + Math.min(THICKEST.bySide * Math.min(width, depth), THICKEST.byHeight * (top - bottom));
    const batches = surfacesOf(batchesAt(scene, IN_PLACE, { parts }));
    return batches.reduce((sum, batch) => sum + areaFacingUp(batch, axis, level), 0) > LEAST_COVER * width * depth;
  });
}

/** As seen from above, of the triangles that lie wholly below a level. The underside of a solid does not count. */
function areaFacingUp({ mesh, matrix, indices }: Batch, up: vec3.Vec3, level: number): number {
  if (vec3.dot(up, mat4.column(matrix, 3)) - mesh.radius * mat4.maxStretch(matrix) > level) return 0;
  const { positions } = mesh;
  const [x, y, z, origin] = [0, 1, 2, 3].map((column) => vec3.dot(up, mat4.column(matrix, column)));
  const isLow = (vertex: number): boolean =>
    x * positions[3 * vertex] + y * positions[3 * vertex + 1] + z * positions[3 * vertex + 2] + origin < level;
  const handedness = Math.sign(mat4.determinant(matrix)) || 1;
  let area = 0;
  for (let at = 0; at < indices.length; at += 3) {
    if (!isLow(indices[at]) || !isLow(indices[at + 1]) || !isLow(indices[at + 2])) continue;
    const [a, b, c] = [0, 1, 2].map((corner) => mat4.transformPoint(matrix, vec3.at(positions, indices[at + corner])));
    area += Math.max(0, (handedness * vec3.dot(up, vec3.cross(vec3.subtract(b, a), vec3.subtract(c, a)))) / 2);
  }
  return area;
}
