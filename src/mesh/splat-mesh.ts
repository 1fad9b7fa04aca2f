import { Mesh } from "./mesh.js";
import { COLOR_ONE, type Splats } from "./splats.js";

/** A scene holds splats as the points at their centres, which is how they are counted and bounded. */
export function splatMesh(splats: Splats, properties: ReadonlyMap<string, ArrayLike<number>> = new Map()): Mesh {
  const { count, centers, opacities, sizes } = splats;
  return new Mesh({
    primitive: "points",
    positions: centers.subarray(0, 3 * count),
    properties: new Map([["opacity", opacities.subarray(0, count)], ["size", sizes.subarray(0, count)], ...properties]),
    splats,
  });
}

const pointMeshes = new WeakMap<Mesh, Mesh>();

/** For a mesh of splats, the coloured centres of those that can be seen. Any other mesh is returned as it is. */
export function withoutSplats(mesh: Mesh): Mesh {
  const { splats, properties } = mesh.attributes;
  if (!splats) return mesh;
  const known = pointMeshes.get(mesh);
  if (known) return known;
  const { count, centers, colors } = splats;
  const bytes = new Uint8ClampedArray(4 * count);
  for (let at = 0; at < bytes.length; at++) bytes[at] = at % 4 === 3 ? 255 : (255 * colors[at]) / COLOR_ONE;
  const points = new Mesh({
    primitive: "points",
    positions: centers.subarray(0, 3 * count),
    indices: splats.selectClear(),
    colors: { values: new Uint8Array(bytes.buffer) },
    properties,
  });
  pointMeshes.set(mesh, points);
  return points;
}
