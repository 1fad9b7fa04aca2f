// Which clusters can show in a region, and which of their splats.
import { firstLanes } from "../compact";
import { bottomOf, intersect, isEmpty, leftOf, rightOf, topOf } from "../frame";
import {
  add,
  allW,
  allX,
  allY,
  allZ,
  div,
  dot,
  firsts,
  greater,
  laneNumbers,
  lesser,
  mad,
  mul,
  seconds,
  splat,
  splatAt,
  sub,
  thirds,
  toFloats,
  truncate,
} from "../lanes";
import {
  Frame,
  SortEntry,
  SPLAT_BITS,
  SPLAT_FILTER,
  Splat,
  SplatCluster,
  SplatInstance,
  SplatPass,
  SplatRow,
} from "../layout";
import { divisorOf, MOST_DEVIATIONS, ownerOf, passFloat, passInt, passLanes, pixelIn } from "./pass";
import { appendEntries } from "./sort";

/** In pixels: how far the filter alone can carry a splat. */
const FILTER_REACH: f32 = MOST_DEVIATIONS * sqrt<f32>(f32(SPLAT_FILTER));

function clusterAt(number: i32, instance: usize): usize {
  const index = number - load<i32>(instance, SplatInstance.firstCluster);
  return load<usize>(instance, SplatInstance.clusters) + index * SplatCluster.size;
}

/** One row of a matrix, or a plane, applied to four points. */
function applyRow(row: v128, x: v128, y: v128, z: v128): v128 {
  return add(dot(allX(row), allY(row), allZ(row), x, y, z), allW(row));
}

/** How far along X and Y a cluster's largest splat can reach from its centre, before the division by W. */
function splatReach(cluster: usize, instance: usize): v128 {
  const stretch = v128.load(instance + SplatInstance.stretch);
  const farthest = f32x4(passFloat(SplatPass.farthestX), passFloat(SplatPass.farthestY), 0, 0);
  const magnified = mad(mul(farthest, passLanes(SplatPass.perspective)), allZ(stretch), stretch);
  return mul(magnified, splat(MOST_DEVIATIONS * load<f32>(cluster, SplatCluster.largest)));
}

/** The key of the cluster that `clusterArea` last looked at: none of its splats has a smaller one. */
let nearestKey: f32 = 0;

/** The pixels of a region that a cluster's splats may reach. */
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
  const middle = v128.shuffle<f32>(passLanes(SplatPass.middleX), passLanes(SplatPass.middleY), 0, 4, 0, 4);
  const edges = mad(add(outermost, splat(FILTER_REACH)), outwards, middle);
  return intersect(truncate(f32x4.ceil(edges)), region);
}

/** Writes a sort entry for each cluster that reaches into a region, and returns the list's end. */
export function listClusters(list: usize, region: v128): usize {
  for (let number = 0; number < passInt(SplatPass.clusterCount); number++) {
    if (isEmpty(clusterArea(number, region))) continue;
    store<f32>(list, nearestKey, SortEntry.key);
    store<i32>(list, number, SortEntry.id);
    list += SortEntry.size;
  }
  return list;
}

/** Whether what has been blended so far lets no light from a cluster through. */
export function isClusterHidden(number: i32, workspace: usize, region: v128): bool {
  const area = clusterArea(number, region);
  for (let y = topOf(area); y < bottomOf(area); y++) {
    const end = pixelIn(workspace, region, rightOf(area), y);
    for (let pixels = pixelIn(workspace, region, leftOf(area), y); pixels < end; pixels += 16) {
      if (v128.any_true(v128.load(pixels, SplatRow.transmittance))) return false;
    }
  }
  return true;
}

/** Appends a sort entry for each of a cluster's splats that may show in a region, and returns the list's end. */
export function listSplats(entry: usize, end: usize, region: v128): usize {
  const number = load<i32>(entry, SortEntry.id);
  const instance = ownerOf(number);
  const cluster = clusterAt(number, instance);
  const toX = v128.load(instance + SplatInstance.toX);
  const toY = v128.load(instance + SplatInstance.toY);
  const toZ = v128.load(instance + SplatInstance.toZ);
  const section = v128.load(instance + SplatInstance.section);
  const reach = splatReach(cluster, instance);
  const sides = toFloats(region);
  const middleX = sub(mul(add(allX(sides), allZ(sides)), splat(0.5)), add(passLanes(SplatPass.middleX), splat(0.5)));
  const middleY = sub(mul(add(allY(sides), allW(sides)), splat(0.5)), add(passLanes(SplatPass.middleY), splat(0.5)));
  const halfWidth = mad(sub(allZ(sides), allX(sides)), splat(0.5), splat(FILTER_REACH - 0.5));
  const halfHeight = mad(sub(allW(sides), allY(sides)), splat(0.5), splat(FILTER_REACH - 0.5));
  const leastKey = splatAt(entry + SortEntry.key);

  const first = (number - load<i32>(instance, SplatInstance.firstCluster)) << SPLAT_BITS;
  let splats = load<usize>(instance, SplatInstance.splats) + first * Splat.size;
  let ids = i32x4.add(i32x4.splat(number << SPLAT_BITS), laneNumbers());
  for (let left = load<i32>(cluster, SplatCluster.count); left > 0; left -= 4, splats += 4 * Splat.size) {
    const d = v128.load(splats, 3 * Splat.size + Splat.center);
    const c = v128.load(splats, 2 * Splat.size + Splat.center);
    const b = v128.load(splats, Splat.size + Splat.center);
    const a = v128.load(splats, Splat.center);
    const x = firsts(a, b, c, d);
    const y = seconds(a, b, c, d);
    const z = thirds(a, b, c, d);
    const distance = applyRow(toZ, x, y, z);
    const w = divisorOf(distance);
    const offX = f32x4.abs(sub(applyRow(toX, x, y, z), mul(middleX, w)));
    const offY = f32x4.abs(sub(applyRow(toY, x, y, z), mul(middleY, w)));
    const isNear = v128.and(
      f32x4.le(offX, mad(halfWidth, w, allX(reach))),
      f32x4.le(offY, mad(halfHeight, w, allY(reach))),
    );
    const key = sub(distance, splatAt(Frame.near));
    const clearance = lesser(lesser(key, sub(splatAt(Frame.far), distance)), applyRow(section, x, y, z));
    const mask = i32x4.bitmask(v128.and(isNear, f32x4.gt(clearance, splat(0)))) & firstLanes(left);
    // Rounding must not put a splat ahead of its cluster.
    end = appendEntries(end, i32x4.max_s(key, leastKey), ids, mask);
    ids = i32x4.add(ids, i32x4.splat(4));
  }
  return end;
}
