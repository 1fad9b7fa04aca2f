// From a Gaussian in space to one on screen, four at a time: J W Σ W^T J^T, where W is the view and J its Jacobian.

import { firstLanes } from "../compact";
import { applyRow, areUncut, cutCount } from "../cuts";
import {
  add,
  allW,
  allX,
  allY,
  allZ,
  crossTerm,
  div,
  dot,
  firsts,
  fourths,
  greater,
  laneNumbers,
  mad,
  mul,
  seconds,
  splat,
  splatAt,
  sub,
  thirds,
  toFloats,
} from "../lanes";
import {
  Frame,
  ProjectedSplat,
  SortEntry,
  SPLAT_BITS,
  SPLAT_FILTER,
  Splat,
  SplatCluster,
  SplatColors,
  SplatInstance,
  SplatPass,
  SplatWorkspace,
} from "../layout";
import { clusterAt, FILTER_REACH, splatReach } from "./clusters";
import { colorSplats } from "./color";
import { divisorOf, ownerOf, projectedAt } from "./pass";
import { appendEntries } from "./sort";

/** The slope of the line of sight, in samples, which is what the Jacobian adds to a plain scaling. */
function slopeAt(offset: v128, farthest: v128): v128 {
  return mul(f32x4.min(f32x4.max(offset, f32x4.neg(farthest)), farthest), splatAt(SplatPass.perspective));
}

/** As in Mip-Splatting, a splat gets fainter by as much as the filter spreads it, beyond the `dilation` that it was trained with. */
function fadingOf(xx: v128, xy: v128, yy: v128, dilation: v128): v128 {
  const filter = splat(SPLAT_FILTER);
  const determinant = greater(splat(0), crossTerm(xx, yy, xy, xy));
  const trained = mad(add(add(xx, yy), dilation), dilation, determinant);
  return f32x4.sqrt(div(trained, mad(add(add(xx, yy), filter), filter, determinant)));
}

/** Writes four columns as one vector in each of four records. */
function storeAcross(field: usize, a: v128, b: v128, c: v128, d: v128): void {
  v128.store(field, fourths(a, b, c, d), 3 * ProjectedSplat.size);
  v128.store(field, thirds(a, b, c, d), 2 * ProjectedSplat.size);
  v128.store(field, seconds(a, b, c, d), ProjectedSplat.size);
  v128.store(field, firsts(a, b, c, d));
}

/** Projects a cluster's splats, appends a sort entry for each that may show in a region, and returns the list's end. */
export function projectCluster(entry: usize, end: usize, workspace: usize, region: v128): usize {
  const number = load<i32>(entry, SortEntry.id);
  const instance = ownerOf(number);
  const cluster = clusterAt(number, instance);
  const first = (number - load<i32>(instance, SplatInstance.firstCluster)) << SPLAT_BITS;
  const count = load<i32>(cluster, SplatCluster.count);
  let colors = workspace + SplatWorkspace.colors;
  colorSplats(instance, cluster, first, colors);

  const toX = v128.load(instance + SplatInstance.toX);
  const toY = v128.load(instance + SplatInstance.toY);
  const toZ = v128.load(instance + SplatInstance.toZ);
  const isCut = cutCount(instance + SplatInstance.cuts) > 0;
  const reach = splatReach(cluster, instance);
  const sides = toFloats(region);
  const middleX = mul(add(allX(sides), sub(allZ(sides), splat(1))), splat(0.5));
  const middleY = mul(add(allY(sides), sub(allW(sides), splat(1))), splat(0.5));
  const halfWidth = add(sub(middleX, allX(sides)), splat(FILTER_REACH));
  const halfHeight = add(sub(middleY, allY(sides)), splat(FILTER_REACH));
  const leastKey = splatAt(entry + SortEntry.key);

  let splats = load<usize>(instance, SplatInstance.splats) + first * Splat.size;
  let projected = projectedAt(number << SPLAT_BITS);
  let ids = i32x4.add(i32x4.splat(number << SPLAT_BITS), laneNumbers());
  for (let left = count; left > 0; left -= 4) {
    let d = v128.load(splats, 3 * Splat.size + Splat.covariance + 16);
    let c = v128.load(splats, 2 * Splat.size + Splat.covariance + 16);
    let b = v128.load(splats, Splat.size + Splat.covariance + 16);
    let a = v128.load(splats, Splat.covariance + 16);
    const yz = firsts(a, b, c, d);
    const zz = seconds(a, b, c, d);
    d = v128.load(splats, 3 * Splat.size + Splat.center);
    c = v128.load(splats, 2 * Splat.size + Splat.center);
    b = v128.load(splats, Splat.size + Splat.center);
    a = v128.load(splats, Splat.center);
    const x = firsts(a, b, c, d);
    const y = seconds(a, b, c, d);
    const z = thirds(a, b, c, d);
    const opacity = fourths(a, b, c, d);
    const distance = applyRow(toZ, x, y, z);
    const shrink = div(splat(1), divisorOf(distance));
    const across = mul(applyRow(toX, x, y, z), shrink);
    const down = mul(applyRow(toY, x, y, z), shrink);
    const column = add(across, splatAt(SplatPass.middleX));
    const row = add(down, splatAt(SplatPass.middleY));

    const isNear = v128.and(
      f32x4.le(f32x4.abs(sub(column, middleX)), mad(allX(reach), shrink, halfWidth)),
      f32x4.le(f32x4.abs(sub(row, middleY)), mad(allY(reach), shrink, halfHeight)),
    );
    const key = sub(distance, splatAt(Frame.near));
    let isKept = v128.and(isNear, f32x4.gt(f32x4.min(key, sub(splatAt(Frame.far), distance)), splat(0)));
    if (isCut) isKept = v128.and(isKept, areUncut(instance + SplatInstance.cuts, x, y, z));
    const mask = i32x4.bitmask(isKept) & firstLanes(left);
    // Rounding must not put a splat ahead of its cluster.
    end = appendEntries(end, i32x4.max_s(key, leastKey), ids, mask);

    // u and v are the two rows of J W: how many samples the splat moves across, and down, for a step in its own space.
    const slopeX = slopeAt(across, splatAt(SplatPass.farthestX));
    const slopeY = slopeAt(down, splatAt(SplatPass.farthestY));
    const ux = mul(sub(allX(toX), mul(slopeX, allX(toZ))), shrink);
    const uy = mul(sub(allY(toX), mul(slopeX, allY(toZ))), shrink);
    const uz = mul(sub(allZ(toX), mul(slopeX, allZ(toZ))), shrink);
    const vx = mul(sub(allX(toY), mul(slopeY, allX(toZ))), shrink);
    const vy = mul(sub(allY(toY), mul(slopeY, allY(toZ))), shrink);
    const vz = mul(sub(allZ(toY), mul(slopeY, allZ(toZ))), shrink);
    d = v128.load(splats, 3 * Splat.size + Splat.covariance);
    c = v128.load(splats, 2 * Splat.size + Splat.covariance);
    b = v128.load(splats, Splat.size + Splat.covariance);
    a = v128.load(splats, Splat.covariance);
    const xx = firsts(a, b, c, d);
    const xy = seconds(a, b, c, d);
    const xz = thirds(a, b, c, d);
    const yy = fourths(a, b, c, d);
    const spreadX = dot(xx, xy, xz, ux, uy, uz);
    const spreadY = dot(xy, yy, yz, ux, uy, uz);
    const spreadZ = dot(xz, yz, zz, ux, uy, uz);
    const screenXX = dot(spreadX, spreadY, spreadZ, ux, uy, uz);
    const screenXY = dot(spreadX, spreadY, spreadZ, vx, vy, vz);
    const screenYY = dot(
      dot(xx, xy, xz, vx, vy, vz),
      dot(xy, yy, yz, vx, vy, vz),
      dot(xz, yz, zz, vx, vy, vz),
      vx,
      vy,
      vz,
    );
    const peak = mul(opacity, fadingOf(screenXX, screenXY, screenYY, splatAt(instance + SplatInstance.dilation)));
    const blue = v128.load(colors, SplatColors.blue);
    storeAcross(projected + ProjectedSplat.rest, screenYY, peak, v128.load(colors, SplatColors.redAndGreen), blue);
    storeAcross(projected + ProjectedSplat.shape, column, row, screenXX, screenXY);

    splats += 4 * Splat.size;
    projected += 4 * ProjectedSplat.size;
    colors += 16;
    ids = i32x4.add(ids, i32x4.splat(4));
  }
  return end;
}
