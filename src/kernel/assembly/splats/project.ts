// From a Gaussian in space to one on screen, four at a time: J W Σ W^T J^T, where W is the view and J its Jacobian.
import {
  add,
  allW,
  allX,
  allY,
  allZ,
  clamp,
  crossTerm,
  div,
  dot,
  firsts,
  fourths,
  greater,
  log2,
  mad,
  mul,
  seconds,
  splat,
  sub,
  thirds,
  truncate,
} from "../lanes";
import {
  HarmonicGroup,
  InstanceLanes,
  SPLAT_BITS,
  SPLAT_FILTER,
  Splat,
  SplatBatch,
  SplatInstance,
  SplatPass,
  SplatWorkspace,
} from "../layout";
import { FALLOFF_SCALE } from "./blend";
import { divisorOf, instanceOf, LEAST_ALPHA, passLanes } from "./pass";
import { idsOf } from "./sort";

/**
 * However faint a splat is, it is drawn this far, in standard deviations. One much smaller than a pixel is fainter than
 * `LEAST_ALPHA` everywhere, yet hundreds of them together are opaque.
 */
const LEAST_DEVIATIONS: f32 = 3;

function transposeField(instances: v128, field: usize, to: usize): void {
  const a = v128.load(i32x4.extract_lane(instances, 0) + field);
  const b = v128.load(i32x4.extract_lane(instances, 1) + field);
  const c = v128.load(i32x4.extract_lane(instances, 2) + field);
  const d = v128.load(i32x4.extract_lane(instances, 3) + field);
  v128.store(to, fourths(a, b, c, d), 48);
  v128.store(to, thirds(a, b, c, d), 32);
  v128.store(to, seconds(a, b, c, d), 16);
  v128.store(to, firsts(a, b, c, d));
}

function fillLanes(lanes: usize, instances: v128): void {
  v128.store(lanes, instances, InstanceLanes.instances);
  transposeField(instances, SplatInstance.toX, lanes + InstanceLanes.toX);
  transposeField(instances, SplatInstance.toY, lanes + InstanceLanes.toY);
  transposeField(instances, SplatInstance.toZ, lanes + InstanceLanes.toZ);
  transposeField(instances, SplatInstance.eye, lanes + InstanceLanes.eye);
  for (let lane = lanes; lane < lanes + 16; lane += 4) {
    const instance = load<usize>(lane, InstanceLanes.instances);
    const firstId = load<i32>(instance, SplatInstance.firstCluster) << SPLAT_BITS;
    const groups = load<i32>(instance, SplatInstance.harmonicGroups);
    const harmonics = load<i32>(instance, SplatInstance.harmonics) - firstId * groups * HarmonicGroup.size;
    store<i32>(lane, load<i32>(instance, SplatInstance.splats) - firstId * Splat.size, InstanceLanes.splats);
    store<i32>(lane, harmonics, InstanceLanes.harmonics);
    store<i32>(lane, groups, InstanceLanes.harmonicGroups);
  }
}

/** Before a region: the instances may have moved since the lanes were last filled. */
export function forgetInstances(workspace: usize): void {
  v128.store(workspace + SplatWorkspace.lanes, i32x4.splat(0), InstanceLanes.instances);
}

function useInstancesOf(ids: v128, lanes: usize): void {
  const instances = i32x4(
    i32(instanceOf(i32x4.extract_lane(ids, 0))),
    i32(instanceOf(i32x4.extract_lane(ids, 1))),
    i32(instanceOf(i32x4.extract_lane(ids, 2))),
    i32(instanceOf(i32x4.extract_lane(ids, 3))),
  );
  if (v128.any_true(v128.xor(instances, v128.load(lanes, InstanceLanes.instances)))) fillLanes(lanes, instances);
}

/** Fills the batch but for its colours, from sort entries that are padded to a multiple of four. */
export function projectBatch(entries: usize, count: usize, workspace: usize, region: v128): void {
  const lanes = workspace + SplatWorkspace.lanes;
  const batch = workspace + SplatWorkspace.batch;
  for (let at = batch; at < batch + 4 * count; at += 16, entries += 32) {
    const ids = idsOf(v128.load(entries), v128.load(entries, 16));
    useInstancesOf(ids, lanes);
    const splats = i32x4.add(v128.load(lanes, InstanceLanes.splats), i32x4.mul(ids, i32x4.splat(Splat.size)));
    const groups = v128.load(lanes, InstanceLanes.harmonicGroups);
    const offsets = i32x4.mul(i32x4.mul(ids, groups), i32x4.splat(HarmonicGroup.size));
    v128.store(at, groups, SplatBatch.harmonicGroups);
    v128.store(at, i32x4.add(v128.load(lanes, InstanceLanes.harmonics), offsets), SplatBatch.harmonics);
    v128.store(at, splats, SplatBatch.splat);
    projectFour(splats, lanes, at, region);
  }
}

function projectFour(splats: v128, lanes: usize, at: usize, region: v128): void {
  const first = usize(i32x4.extract_lane(splats, 0));
  const second = usize(i32x4.extract_lane(splats, 1));
  const third = usize(i32x4.extract_lane(splats, 2));
  const fourth = usize(i32x4.extract_lane(splats, 3));
  let a = v128.load(first, Splat.center);
  let b = v128.load(second, Splat.center);
  let c = v128.load(third, Splat.center);
  let d = v128.load(fourth, Splat.center);
  const x = firsts(a, b, c, d);
  const y = seconds(a, b, c, d);
  const z = thirds(a, b, c, d);
  const opacity = fourths(a, b, c, d);

  const isPoint = v128.load(lanes, InstanceLanes.eye + 48);
  v128.store(at, sub(mul(z, isPoint), v128.load(lanes, InstanceLanes.eye + 32)), SplatBatch.directionZ);
  v128.store(at, sub(mul(y, isPoint), v128.load(lanes, InstanceLanes.eye + 16)), SplatBatch.directionY);
  v128.store(at, sub(mul(x, isPoint), v128.load(lanes, InstanceLanes.eye)), SplatBatch.directionX);

  const deepX = v128.load(lanes, InstanceLanes.toZ);
  const deepY = v128.load(lanes, InstanceLanes.toZ + 16);
  const deepZ = v128.load(lanes, InstanceLanes.toZ + 32);
  const distance = add(dot(deepX, deepY, deepZ, x, y, z), v128.load(lanes, InstanceLanes.toZ + 48));
  const shrink = div(splat(1), divisorOf(distance));

  // u and v are the two rows of J W: how many pixels the splat moves across, and down, for a step in its own space.
  let ux = v128.load(lanes, InstanceLanes.toX);
  let uy = v128.load(lanes, InstanceLanes.toX + 16);
  let uz = v128.load(lanes, InstanceLanes.toX + 32);
  const across = mul(add(dot(ux, uy, uz, x, y, z), v128.load(lanes, InstanceLanes.toX + 48)), shrink);
  const slopeX = slopeAt(across, passLanes(SplatPass.farthestX));
  ux = mul(sub(ux, mul(slopeX, deepX)), shrink);
  uy = mul(sub(uy, mul(slopeX, deepY)), shrink);
  uz = mul(sub(uz, mul(slopeX, deepZ)), shrink);
  let vx = v128.load(lanes, InstanceLanes.toY);
  let vy = v128.load(lanes, InstanceLanes.toY + 16);
  let vz = v128.load(lanes, InstanceLanes.toY + 32);
  const down = mul(add(dot(vx, vy, vz, x, y, z), v128.load(lanes, InstanceLanes.toY + 48)), shrink);
  const slopeY = slopeAt(down, passLanes(SplatPass.farthestY));
  vx = mul(sub(vx, mul(slopeY, deepX)), shrink);
  vy = mul(sub(vy, mul(slopeY, deepY)), shrink);
  vz = mul(sub(vz, mul(slopeY, deepZ)), shrink);

  a = v128.load(first, Splat.covariance);
  b = v128.load(second, Splat.covariance);
  c = v128.load(third, Splat.covariance);
  d = v128.load(fourth, Splat.covariance);
  const xx = firsts(a, b, c, d);
  const xy = seconds(a, b, c, d);
  const xz = thirds(a, b, c, d);
  const yy = fourths(a, b, c, d);
  a = v128.load(first, Splat.covariance + 16);
  b = v128.load(second, Splat.covariance + 16);
  c = v128.load(third, Splat.covariance + 16);
  d = v128.load(fourth, Splat.covariance + 16);
  const yz = firsts(a, b, c, d);
  const zz = seconds(a, b, c, d);
  const spreadX = dot(xx, xy, xz, ux, uy, uz);
  const spreadY = dot(xy, yy, yz, ux, uy, uz);
  const spreadZ = dot(xz, yz, zz, ux, uy, uz);
  storeFootprint(
    at,
    add(across, passLanes(SplatPass.middleX)),
    add(down, passLanes(SplatPass.middleY)),
    dot(spreadX, spreadY, spreadZ, ux, uy, uz),
    dot(spreadX, spreadY, spreadZ, vx, vy, vz),
    dot(dot(xx, xy, xz, vx, vy, vz), dot(xy, yy, yz, vx, vy, vz), dot(xz, yz, zz, vx, vy, vz), vx, vy, vz),
    opacity,
    region,
  );
}

function slopeAt(offset: v128, farthest: v128): v128 {
  return mul(clamp(offset, f32x4.neg(farthest), farthest), passLanes(SplatPass.perspective));
}

/** Filters a covariance on screen. As in Mip-Splatting, the splat gets fainter by as much as the filter spreads it. */
function storeFootprint(at: usize, x: v128, y: v128, xx: v128, xy: v128, yy: v128, opacity: v128, region: v128): void {
  const filter = splat(f32(SPLAT_FILTER));
  const determinant = greater(splat(0), crossTerm(xx, yy, xy, xy));
  const inverse = div(splat(1), mad(add(add(xx, yy), filter), filter, determinant));
  const peak = mul(opacity, f32x4.sqrt(mul(determinant, inverse)));
  const fadesAt = mul(log2(mul(peak, splat(1 / LEAST_ALPHA))), splat(2 * Mathf.LN2));
  const cutoff = greater(splat(LEAST_DEVIATIONS * LEAST_DEVIATIONS), fadesAt);
  const varianceX = add(xx, filter);
  const varianceY = add(yy, filter);
  const reachX = f32x4.sqrt(mul(cutoff, varianceX));
  // A splat whose numbers have overflowed has no peak above 0, and gets no rows.
  const reachY = v128.bitselect(f32x4.sqrt(mul(cutoff, varianceY)), splat(0), f32x4.gt(peak, splat(0)));
  v128.store(at, i32x4.min_s(truncate(f32x4.ceil(add(y, reachY))), allW(region)), SplatBatch.bottom);
  v128.store(at, i32x4.min_s(truncate(f32x4.ceil(add(x, reachX))), allZ(region)), SplatBatch.right);
  v128.store(at, i32x4.max_s(truncate(f32x4.ceil(sub(y, reachY))), allY(region)), SplatBatch.top);
  v128.store(at, i32x4.max_s(truncate(f32x4.ceil(sub(x, reachX))), allX(region)), SplatBatch.left);
  const scale = mul(inverse, splat(FALLOFF_SCALE));
  v128.store(at, peak, SplatBatch.opacity);
  v128.store(at, mul(cutoff, splat(FALLOFF_SCALE)), SplatBatch.cutoff);
  v128.store(at, mul(varianceX, scale), SplatBatch.conicYY);
  v128.store(at, mul(f32x4.neg(add(xy, xy)), scale), SplatBatch.conicXY);
  v128.store(at, mul(varianceY, scale), SplatBatch.conicXX);
  v128.store(at, y, SplatBatch.y);
  v128.store(at, x, SplatBatch.x);
}
