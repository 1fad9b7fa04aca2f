// What passes between the renderer and the thread that builds levels of detail.
import type { Clusters } from "../../mesh/clusters.js";
import type { Normals } from "../../mesh/normals.js";
import type { Original, Simplified } from "./simplify.js";

export interface DetailOrder {
  readonly originals: readonly Original[];
  readonly memory: WebAssembly.Memory;
}

export interface BuiltLevel extends Simplified {
  /** Which of the order's meshes it is a level of. */
  readonly original: number;
  readonly normals: Normals;
  readonly clusters: Clusters;
}
