// Which clusters can show in a region.

import { applyRow } from "../cuts";
import { bottomOf, intersect, isEmpty, leftOf, rightOf, topOf } from "../frame";
import { add, allX, allY, allZ, div, greater, mad, mul, splat, splatAt, sub, truncate } from "../lanes";
import { Frame, SortEntry, SPLAT_FILTER, SplatCluster, SplatInstance, SplatPass, SplatRow } from "../layout";
import { divisorOf, MOST_DEVIATIONS, ownerOf, sampleIn } from "./pass";

/** In samples: how far the filter alone can carry a splat. */
export const FILTER_REACH: f32 = MOST_DEVIATIONS * sqrt<f32>(SPLAT_FILTER);

export function clusterAt(number: i32, instance: usize): usize {
  const index = number - load<i32>(instance, SplatInstance.firstCluster);
  return load<usize>(instance, SplatInstance.clusters) + index * SplatCluster.size;
}

/** How far along X and Y a cluster's largest splat can reach from its centre, before the division by W. */
export function splatReach(cluster: usize, instance: usize): v128 {
  const stretch = v128.load(instance + SplatInstance.stretch);
  const farthest = f32x4(load<f32>(SplatPass.farthestX), load<f32>(SplatPass.farthestY), 0, 0);
  const magnified = mad(mul(farthest, splatAt(SplatPass.perspective)), allZ(stretch), stretch);
  return mul(magnified, splat(MOST_DEVIATIONS * load<f32>(cluster, SplatCluster.largest)));
}

/** The key of the cluster that `clusterArea` last looked at: none of its splats has a smaller one. */
let nearestKey: f32 = 0;

/** The samples of a region that a cluster's splats may reach. */
function clusterArea(number: i32, region: v128): v128 {
  const instance = ownerOf(number);
  const cluster = clusterAt(number, instance);
  const sphere = v128.load(cluster + SplatCluster.center);
  const x = allX(sphere);
  const y = allY(sphere);
  const z = allZ(sphere);
  const across = applyRow(v128.load(instance + SplatInstance.toX), x, y, z);
  const down = applyRow(v128.load(instance + SplatInstance.toY), x, y, z);
  const distance = applyRow(v128.load(instance + SplatInstance.toZ), x, y, z);
  const radii = mul(v128.load(instance + SplatInstance.stretch), splatAt(cluster + SplatCluster.radius));
  const nearest = greater(splatAt(Frame.near), sub(distance, allZ(radii)));
  const farthest = add(distance, allZ(radii));
  nearestKey = f32x4.extract_lane(nearest, 0) - load<f32>(Frame.near);
  if (!(f32x4.extract_lane(farthest, 0) >= load<f32>(Frame.near))) return i32x4.splat(0);

  // The lanes are the left, top, right and bottom sides.
  const reach = add(radii, splatReach(cluster, instance));
  const outwards = f32x4(-1, -1, 1, 1);
  const center = v128.shuffle<f32>(across, down, 0, 4, 0, 4);
  const sides = mad(center, outwards, v128.shuffle<f32>(reach, reach, 0, 1, 0, 1));
  const outermost = greater(div(sides, divisorOf(nearest)), div(sides, divisorOf(farthest)));
  const middle = v128.shuffle<f32>(splatAt(SplatPass.middleX), splatAt(SplatPass.middleY), 0, 4, 0, 4);
  const edges = mad(add(outermost, splat(FILTER_REACH)), outwards, middle);
  return intersect(truncate(f32x4.ceil(edges)), region);
}

/** Whether a cluster's own splats lie so close on screen that its children's would show nothing more. */
function isFineEnough(cluster: usize, instance: usize): bool {
  const sphere = v128.load(cluster + SplatCluster.center);
  const stretch = v128.load(instance + SplatInstance.stretch);
  const radii = mul(stretch, splat(load<f32>(cluster, SplatCluster.radius) + load<f32>(cluster, SplatCluster.largest)));
  const distance = applyRow(v128.load(instance + SplatInstance.toZ), allX(sphere), allY(sphere), allZ(sphere));
  const allowed = mul(divisorOf(sub(distance, allZ(radii))), splatAt(SplatPass.coarsest));
  return i32x4.all_true(f32x4.lt(greater(allX(radii), allY(radii)), allowed));
}

function listTree(number: i32, list: usize, region: v128): usize {
  const instance = ownerOf(number);
  const cluster = clusterAt(number, instance);
  const childCount = load<i32>(cluster, SplatCluster.childCount);
  if (childCount > 0 && !isFineEnough(cluster, instance)) {
    const firstChild = load<i32>(instance, SplatInstance.firstCluster) + load<i32>(cluster, SplatCluster.firstChild);
    for (let child = firstChild; child < firstChild + childCount; child++) list = listTree(child, list, region);
    return list;
  }
  if (isEmpty(clusterArea(number, region))) return list;
  store<f32>(list, nearestKey, SortEntry.key);
  store<i32>(list, number, SortEntry.id);
  return list + SortEntry.size;
}

/** Writes a sort entry for each cluster to be drawn that reaches into a region, and returns the list's end. */
export function listClusters(list: usize, region: v128): usize {
  for (let end = 0; end < load<i32>(SplatPass.clusterCount); ) {
    end += load<i32>(ownerOf(end), SplatInstance.clusterCount);
    list = listTree(end - 1, list, region);
  }
  return list;
}

/** Whether what has been blended so far lets no light from a cluster through. */
export function isClusterHidden(number: i32, workspace: usize, region: v128): bool {
  const area = clusterArea(number, region);
  for (let y = topOf(area); y < bottomOf(area); y++) {
    const end = sampleIn(workspace, region, rightOf(area), y);
    for (let samples = sampleIn(workspace, region, leftOf(area), y); samples < end; samples += 16) {
      if (v128.any_true(v128.load(samples, SplatRow.transmittance))) return false;
    }
  }
  return true;
}
