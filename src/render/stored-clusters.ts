import type { Clusters } from "../mesh/clusters.js";

/** Where the kernel finds a mesh's clusters. It is plain data, so that another thread can be sent it. */
export interface StoredClusters extends Omit<Clusters, "primitives" | "corners"> {
  /** Addresses, or 0 for an attribute that the mesh lacks. */
  readonly vertices: number;
  readonly triangles: number;
  readonly uvs: number;
  readonly secondUvs: number;
  readonly tangents: number;
  readonly colors: number;
}
