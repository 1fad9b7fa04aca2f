import type { Cap } from "../../../inspect/section/caps.js";
import { Node, TRIANGLE_BITS, VERTEX_BYTES } from "../../../kernel/layout.js";
import * as mat4 from "../../../math/mat4.js";
import type { Vec3 } from "../../../math/vec3.js";
import * as vec3 from "../../../math/vec3.js";
import * as vec4 from "../../../math/vec4.js";
import { partAt } from "../../../scene/parts.js";
import type { Drawing } from "../../drawing.js";
import type { ResidentInstance } from "../../resident/instance.js";
import type { Found, Spot } from "../kind.js";

/** Returns the three corners of the triangle at each spot, as vertices that a click may snap to. */
export function pickTriangles(drawing: Drawing, spots: readonly Spot[]): Found[] {
  const { heap, resident } = drawing;
  return spots.flatMap(({ id = 0 }) => {
    const number = id >>> TRIANGLE_BITS;
    const instance = resident.instances.find(
      ({ firstNode, clusterCount }) => number >= firstNode && number < firstNode + clusterCount,
    ) as ResidentInstance;
    const node = instance.nodeAddress(number - instance.firstNode);
    const triangle = heap.getInt(heap.getInt(node + Node.triangles) + 4 * (id % 2 ** TRIANGLE_BITS));
    const toWorld = mat4.multiply(resident.space.matrix, instance.toRender);
    const corners = [0, 8, 16].map((shift) => {
      const at = (heap.getInt(node + Node.vertices) + VERTEX_BYTES * ((triangle >> shift) & 255)) >>> 2;
      return mat4.transformPoint(toWorld, [heap.floats[at], heap.floats[at + 1], heap.floats[at + 2]]);
    });
    return corners.map((vertex) => ({ vertex, describe: (point) => describe(drawing, instance, corners, point) }));
  });
}

function describe({ scene, resident }: Drawing, instance: ResidentInstance, corners: readonly Vec3[], point: Vec3) {
  const { object } = instance;
  const capped = resident.caps.planes.get(object);
  if (capped) {
    // A cap is drawn just clear of its plane.
    const plane = vec4.normalizePlane(capped);
    const onPlane = (near: Vec3): Vec3 =>
      vec3.addScaled(near, vec3.at(plane, 0), -vec4.dot(plane, vec4.fromPoint(near)));
    const part = (object as Cap).parts[triangleWith(instance, corners)];
    return { point: onPlane(point), part, isOnCap: true, triangle: corners.map(onPlane) };
  }
  const within = instance.mesh.within ?? instance.mesh.mesh.attributes.parts?.indices[triangleWith(instance, corners)];
  return { point, part: partAt(scene, object, within), triangle: corners };
}

/** Clusters do not remember their triangles' numbers, so the mesh is searched for the one whose corners are nearest. */
function triangleWith({ mesh: { mesh }, world, offset }: ResidentInstance, corners: readonly Vec3[]): number {
  const { positions, indices, origin } = mesh;
  const toMesh = world.movedBy(offset).inverse;
  const wanted = corners.flatMap((corner) => vec3.subtract(mat4.transformPoint(toMesh, corner), origin));
  let [best, bestGap] = [0, Infinity];
  for (let first = 0; first < indices.length; first += 3) {
    let gap = 0;
    for (let at = 0; at < wanted.length && gap < bestGap; at++) {
      gap += Math.abs(positions[3 * indices[first + Math.floor(at / 3)] + (at % 3)] - wanted[at]);
    }
    if (gap < bestGap) [best, bestGap] = [first, gap];
  }
  return best / 3;
}
