import { Cloud } from "./cloud.js";
import type { Mesh } from "./mesh.js";

/** As much of a mesh as measuring needs. It is plain data, so it can be sent to another thread. */
export interface MeshGeometry extends Pick<Mesh, "primitive" | "origin" | "indices" | "used" | "bounds" | "radius"> {
  /** Relative to `origin`, and in doubles where the mesh kept them. */
  readonly positions: Float32Array | Float64Array;
  /** As in `MeshData`. */
  readonly bulges?: Float32Array;
  /** For a cloud, of which the rest is only the outline. */
  readonly cloudPoints?: number;
}

export function geometryOf(mesh: Mesh): MeshGeometry {
  const { primitive, origin, indices, used, bounds, radius } = mesh;
  const cloudPoints = mesh instanceof Cloud ? mesh.count : undefined;
  return {
    primitive,
    positions: mesh.exactPositions ?? mesh.positions,
    origin,
    indices,
    used,
    bounds,
    radius,
    bulges: mesh.attributes.bulges,
    cloudPoints,
  };
}
