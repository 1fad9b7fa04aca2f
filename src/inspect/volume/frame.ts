// A machined part fills its upright boxes best when its main faces are square to the axes, and a BVH is then quickest.
import type { Mat4 } from "../../math/mat4.js";
import * as mat4 from "../../math/mat4.js";
import type { Vec3 } from "../../math/vec3.js";
import * as vec3 from "../../math/vec3.js";
import { type Triangles, unitNormal } from "../../mesh/measure.js";

/** In a larger mesh, about so many triangles are looked at. */
const MOST_TRIED = 2000;
/** A face with a lower cosine than this to another is about square to it. */
const SQUARE = 0.1;

const normal = new Float64Array(3);

/** A turn that takes x to the normal of the largest triangle, and y near to that of the largest which is square to it. */
export function mainFrameOf(triangles: Triangles): Mat4 {
  const count = triangles.corners.length / 3;
  const largestAcross = ([x, y, z]: Vec3): Vec3 => {
    let [most, found] = [0, vec3.ZERO];
    for (let triangle = 0; triangle < count; triangle += 1 + Math.floor(count / MOST_TRIED)) {
      const area = unitNormal(triangles, triangle, normal);
      if (area > most && Math.abs(normal[0] * x + normal[1] * y + normal[2] * z) < SQUARE)
        [most, found] = [area, vec3.at(normal, 0)];
    }
    return found;
  };
  const first = largestAcross(vec3.ZERO);
  return mat4.fromColumns(...vec3.frameOf(first, largestAcross(first)));
}
