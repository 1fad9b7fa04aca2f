import * as vec3 from "../math/vec3.js";
import { Memos } from "../memo/memo.js";
import type { Mesh } from "./mesh.js";

/** Every face is tried against every vertex, so only small meshes are. */
const MOST_TRIANGLES = 64;
/** In radii of the mesh. */
const ROUNDING = 1e-6;

const known = new Memos<Mesh, boolean>();

/** Whether it is a small solid with no vertex in front of any face. No part of such a mesh can shade another. */
export function isPlainlyConvex(mesh: Mesh): boolean {
  if (!mesh.attributes.solid || mesh.count > MOST_TRIANGLES) return false;
  return known.of(mesh, [], () => hasNothingInFront(mesh));
}

function hasNothingInFront({ indices, positions, radius }: Mesh): boolean {
  const corners = Array.from(indices, (index) => vec3.at(positions, index));
  for (let first = 0; first < corners.length; first += 3) {
    const [a, b, c] = corners.slice(first, first + 3);
    const normal = vec3.normalize(vec3.cross(vec3.subtract(b, a), vec3.subtract(c, a)));
    const limit = vec3.dot(normal, a) + ROUNDING * radius;
    if (corners.some((corner) => vec3.dot(normal, corner) > limit)) return false;
  }
  return true;
}
