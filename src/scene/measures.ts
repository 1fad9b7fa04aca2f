import { type Box, boxOfPoints, EMPTY_BOX, isEmpty, sizeOf, union } from "../math/bounds.js";
import type { Mat4 } from "../math/mat4.js";
import * as mat4 from "../math/mat4.js";
import type { Vec3 } from "../math/vec3.js";
import * as vec3 from "../math/vec3.js";
import { type MeshGeometry, surfacesOf } from "../mesh/geometry.js";
import { surfaceArea } from "../mesh/measure.js";
import type { Instances } from "./instances.js";
import { type Enclosure, measureEnclosure } from "./surface.js";

/** What takes a look at every vertex or triangle. */
export interface Measures extends Enclosure {
  /** Those in use. */
  readonly vertices: number;
  readonly min: Vec3;
  readonly max: Vec3;
  readonly size: Vec3;
  readonly area: number;
}

export function measureInstances(instances: readonly Instances[]): Measures {
  let [vertices, area, bounds] = [0, 0, EMPTY_BOX];
  for (const { mesh, places } of instances) {
    vertices += places.length * mesh.used.reduce((a, b) => a + b, mesh.moreVertices ?? 0);
    for (const matrix of places) bounds = union(bounds, boundsAfter(mesh, matrix));
  }
  for (const { mesh, places } of surfacesOf(instances)) for (const matrix of places) area += surfaceArea(mesh, matrix);
  const [min, max] = isEmpty(bounds) ? [vec3.ZERO, vec3.ZERO] : [bounds.min, bounds.max];
  return { vertices, min, max, size: sizeOf(bounds), area, ...measureEnclosure(instances) };
}

/** The mesh's own box is in doubles, so it is kept where the matrix does nothing. */
function boundsAfter({ positions, used, origin, bounds }: MeshGeometry, matrix: Mat4): Box {
  if (matrix.every((value, at) => value === mat4.IDENTITY[at])) return bounds;
  return boxOfPoints(positions, used, mat4.multiply(matrix, mat4.translation(origin)));
}
