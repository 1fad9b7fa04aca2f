import { surfacesOf } from "../mesh/geometry.js";
import type { Instances } from "../scene/instances.js";

/** `check` and `diff` write each instance out, which takes about 300 bytes for a triangle. */
const MOST_TRIANGLES = 20_000_000;

/** Why a model cannot be inspected, if it cannot. */
export function whyUnfit(instances: readonly Instances[]): string | undefined {
  const count = surfacesOf(instances).reduce(
    (sum, { mesh, places }) => sum + (places.length * mesh.indices.length) / 3,
    0,
  );
  if (count === 0) return "it has no triangles";
  if (count <= MOST_TRIANGLES) return undefined;
  return `it has ${count.toLocaleString("en")} triangles, and the limit is ${MOST_TRIANGLES.toLocaleString("en")}`;
}

/** `diff` takes about 50 bytes for each point of a cloud. */
const MOST_POINTS = 20_000_000;

export function whyCloudUnfit(count: number): string | undefined {
  if (count <= MOST_POINTS) return undefined;
  return `it has ${count.toLocaleString("en")} points, and the limit is ${MOST_POINTS.toLocaleString("en")}`;
}
