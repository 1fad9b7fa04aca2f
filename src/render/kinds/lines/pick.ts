import * as mat4 from "../../../math/mat4.js";
import type { Vec3 } from "../../../math/vec3.js";
import * as vec3 from "../../../math/vec3.js";
import { Memo } from "../../../memo/memo.js";
import { primitivesInParts } from "../../../mesh/compact.js";
import { CORNERS, type Mesh } from "../../../mesh/mesh.js";
import { partAt } from "../../../scene/parts.js";
import type { Drawing } from "../../drawing.js";
import { type Found, least, type Spot } from "../kind.js";

/** Strokes leave no ids, so each mesh is searched for the line or point that is nearest to the first spot. */
export function pickStroke({ scene, resident }: Drawing, [spot]: readonly Spot[]): Found[] {
  const known = new Memo<Uint32Array[]>();
  const partsIn = (mesh: Mesh) => known.of([mesh], () => primitivesInParts(mesh));
  const candidates = resident.sorted.strokes.map((instance) => {
    const [{ object }, { mesh, within }] = [instance, instance.mesh];
    const world = instance.world.movedBy(instance.offset);
    const target = vec3.subtract(mat4.transformPoint(world.inverse, spot.point), mesh.origin);
    const own = within === undefined ? undefined : partsIn(mesh)[within];
    const { index, along } = nearestStroke(mesh, target, own);
    const corners = CORNERS[mesh.primitive];
    const [from, to] = [0, corners - 1].map((corner) =>
      mat4.transformPoint(world.matrix, mesh.vertex(mesh.indices[corners * index + corner])),
    );
    const gap = vec3.distance(vec3.addScaled(from, vec3.subtract(to, from), along), spot.point);
    const part = partAt(scene, object, within ?? mesh.attributes.parts?.indices[index]);
    return { gap, vertex: along < 0.5 ? from : to, describe: (point: Vec3) => ({ point, part }) };
  });
  return [least(candidates, ({ gap }) => gap)];
}

/** The line nearest to a point, and where along it, from 0 to 1. A mesh's point counts as a line of no length. */
function nearestStroke(
  { positions, indices, primitive }: Mesh,
  [x, y, z]: Vec3,
  among?: Uint32Array,
): { index: number; along: number } {
  const corners = CORNERS[primitive];
  let [nearest, leastSquared] = [{ index: 0, along: 0 }, Infinity];
  for (let at = 0; at < (among ? among.length : indices.length / corners); at++) {
    const first = corners * (among ? among[at] : at);
    const from = 3 * indices[first];
    const to = 3 * indices[first + corners - 1];
    const spanX = positions[to] - positions[from];
    const spanY = positions[to + 1] - positions[from + 1];
    const spanZ = positions[to + 2] - positions[from + 2];
    const awayX = x - positions[from];
    const awayY = y - positions[from + 1];
    const awayZ = z - positions[from + 2];
    const projected = (awayX * spanX + awayY * spanY + awayZ * spanZ) / (spanX ** 2 + spanY ** 2 + spanZ ** 2);
    const along = projected > 0 ? Math.min(1, projected) : 0;
    const squared = (awayX - along * spanX) ** 2 + (awayY - along * spanY) ** 2 + (awayZ - along * spanZ) ** 2;
    if (squared < leastSquared) [nearest, leastSquared] = [{ index: first / corners, along }, squared];
  }
  return nearest;
}
