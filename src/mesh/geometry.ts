import { boxOfPoints, reachOfPoints } from "../math/bounds.js";
import * as mat4 from "../math/mat4.js";
import type { Cloud } from "./cloud.js";
import { Compactor, gather } from "./compact.js";
import type { Mesh, Primitive } from "./mesh.js";
import { CORNERS } from "./mesh-data.js";
import type { SplatSet } from "./splat-set.js";

/**
 * What an object draws. Every kind has these, so most code need not ask which it has:
 *
 * - `count`, `vertexCount` and `bounds`, and the `primitive` that it is counted as;
 * - `proxy`, a mesh with the same bounds, parts and ranges of properties, which may have fewer vertices;
 * - `subject`, a mesh of what a view should be fitted to;
 * - `valuesOf` a property, and `forEachVertex`, which go through the whole and not the proxy.
 */
export type Geometry = Mesh | Cloud | SplatSet;
export type GeometryKind = Geometry["kind"];

interface HasMesh {
  readonly mesh: { readonly primitive: Primitive };
}

/** Those objects, instances or batches that are made of triangles. */
export const surfacesOf = <Item extends HasMesh>(items: readonly Item[]): Item[] =>
  items.filter(({ mesh }) => mesh.primitive === "triangles");

/** Those that are points of any kind: loose ones, clouds and splats. */
export const pointSetsOf = <Item extends { readonly mesh: Geometry }>(items: readonly Item[]): Item[] =>
  items.filter(({ mesh }) => mesh.primitive === "points");

/** As much of a mesh as measuring needs. It is plain data, so it can be sent to another thread. */
export interface MeshGeometry extends Pick<Mesh, "primitive" | "origin" | "indices" | "used" | "bounds" | "radius"> {
  /** Relative to `origin`, and in doubles where the mesh kept them. */
  readonly positions: Float32Array | Float64Array;
  /** The part that each primitive is in, where the mesh has several. */
  readonly parts?: Uint32Array;
  /** As in `MeshData`. */
  readonly bulges?: Float32Array;
  /** How many more vertices the whole has, where this is a cloud's proxy. */
  readonly moreVertices?: number;
}

export function geometryOf({ proxy, vertexCount }: Geometry): MeshGeometry {
  const { primitive, origin, indices, used, bounds, radius } = proxy;
  const positions = proxy.exactPositions ?? proxy.positions;
  const [{ bulges, parts }, moreVertices] = [proxy.attributes, vertexCount - proxy.vertexCount];
  return { primitive, positions, origin, indices, used, bounds, radius, bulges, parts: parts?.indices, moreVertices };
}

/** Some of a mesh's primitives, with only their own vertices. */
export function selectGeometry(mesh: MeshGeometry, primitives: Uint32Array, compactor = new Compactor()): MeshGeometry {
  const { primitive, origin, bulges } = mesh;
  const indices = gather(mesh.indices, CORNERS[primitive], primitives);
  const positions = gather(mesh.positions, 3, compactor.renumber(indices, mesh.used.length));
  return {
    primitive,
    origin,
    positions,
    indices,
    bulges: bulges && gather(bulges, 9, primitives),
    used: new Uint8Array(positions.length / 3).fill(1),
    bounds: boxOfPoints(positions, undefined, mat4.translation(origin)),
    radius: reachOfPoints(positions),
  };
}
