// Measures the distances between two versions, each way on a thread of its own.
import type { Model } from "../inspect/diff/model.js";
import { measureOneWay, type OneWay } from "../inspect/distance/one-way.js";
import { buildPointTree } from "../inspect/distance/point-tree.js";
import type { Vec3 } from "../math/vec3.js";
import { Job } from "../threads/job.js";
import type { Progress } from "../threads/steps.js";

const sorting = new Job("buildPointTree", { here: buildPointTree });
const measuring = new Job("measureOneWay", { here: measureOneWay });

/** Each version is a surface, or points in shared memory. One that is given an up gets a map. */
export async function measureBothWays(
  versions: readonly (Model | Float64Array)[],
  [oldUp, newUp]: readonly (Vec3 | undefined)[],
  waiting: { progress: Progress },
): Promise<[fromOld: OneWay, fromNew: OneWay]> {
  const [old, current] = await Promise.all(
    versions.map((each) => ("meshes" in each ? each : sorting.run([each], waiting))),
  );
  return Promise.all([measuring.run([old, current, oldUp], waiting), measuring.run([current, old, newUp], waiting)]);
}
