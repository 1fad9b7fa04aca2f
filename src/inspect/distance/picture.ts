// A scene that shows distances as a heat map.
import type { SignedAxis } from "../../math/vec3.js";
import { slicePoints } from "../../mesh/cloud-block.js";
import { CloudBuilder } from "../../mesh/cloud-builder.js";
import { BATCH_POINTS, packBatch } from "../../mesh/cloud-pack.js";
import type { Geometry } from "../../mesh/geometry.js";
import { Mesh } from "../../mesh/mesh.js";
import { SceneObject } from "../../scene/object.js";
import { Scene, type Version } from "../../scene/scene.js";
import type { LoadObserver } from "../../scene/source.js";
import { measured } from "../wording.js";
import type { Distances } from "./index.js";
import type { DistanceMap } from "./one-way.js";

export const DISTANCE = "distance";

/** It shows the new version, and may have the old one to flip to. In both, a positive distance means that the new is outside. */
export async function sceneOfDistances(
  { facts, maps: [current, old] }: Distances,
  up: SignedAxis,
  observer: Pick<LoadObserver, "progress">,
): Promise<Scene> {
  const { meanDistance, maxDistance, tolerance, unit } = facts;
  const key = [
    { text: `mean distance ${measured(meanDistance, unit)}` },
    { text: `largest ${measured(maxDistance, unit)}` },
  ];
  // Else the scale would blow rounding up into a pattern.
  const withSign = (map: DistanceMap, sign: number): DistanceMap => ({
    ...map,
    distances: map.distances.map((distance) => (Math.abs(distance) > tolerance ? sign * distance : 0)),
  });
  const sceneOf = async (map: DistanceMap): Promise<Scene> => {
    const scene = Object.assign(new Scene(), { up, provenance: { format: "diff", unit }, deviation: DISTANCE });
    scene.add(new SceneObject(await shapeOf(map, observer)));
    return scene;
  };
  const after = await sceneOf(withSign(current, 1));
  const before = old ? await sceneOf(withSign(old, -1)) : after;
  const version = (name: string, scene: Scene): Version => ({ name, scene, parts: [0], key, changes: [] });
  const others = old ? [version("old", before), version("new", after)] : [];
  before.versions = after.versions = [version("changes", after), ...others];
  return after;
}

async function shapeOf(
  { points, corners, distances }: DistanceMap,
  observer: Pick<LoadObserver, "progress">,
): Promise<Geometry> {
  const properties = new Map([[DISTANCE, distances]]);
  if (corners) return new Mesh({ positions: points, indices: corners, properties });
  const [all, builder] = [{ count: distances.length, positions: points, properties }, new CloudBuilder()];
  for (let first = 0; first < all.count; first += BATCH_POINTS) {
    await observer.progress(1);
    builder.add(packBatch(slicePoints(all, first, Math.min(all.count, first + BATCH_POINTS))));
  }
  return builder.build();
}
