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
