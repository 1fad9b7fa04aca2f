// The path tracer. A queue of paths is taken on one bounce at a time: light is gathered at each hit, a new direction is
// chosen, and the paths that survive are traced and sorted for the next round. The first hits are the rasterizer's.

import { laneCount, packLanes } from "../compact";
import { flagsOf, isSeeThrough, lightsEnd, nodeOf } from "../frame";
import { add, choose, div, gather, lesser, mad, mul, splat, splatAt, sub, truncate } from "../lanes";
import {
  Bsdf,
  CLEARANCE,
  COLUMN,
  Decision,
  FIRST_ROULETTE,
  Frame,
  Hit,
  LATE_ROULETTE,
  LATE_SURVIVAL,
  Light,
  Lobe,
  Material,
  MaterialFlag,
  Node,
  PathResult,
  Physical,
  Queue,
} from "../layout";
import { isSkyUniform } from "../physical/environment";
import { exposeRun } from "../physical/film";
import { transmittance } from "../physical/glass";
import { addScaledAt, brightestAt, bsdfs, dotColumns, hasLobe, putProduct, scaleAt } from "../physical/lanes";
import { aimAtLight } from "../physical/lights";
import { findBsdf, glows, hasVolume } from "../physical/material";
import { traceQueue } from "../rays/queue";
import { fillColumn, hits, isUsed, put, queueAt, storeVector, vectorAt, xAt, yAt, zAt } from "../shade/columns";
import { fetchTriangleWords, findRun, isScattered } from "../shade/corners";
import { findHits } from "../shade/find-hits";
import { distanceAlong, findFacets } from "../shade/hit";
import { mirrorOf } from "../shade/mirrors";
import { leaveSurface, opacityOf } from "../shade/onward";
import { columnsOf, rowsOf } from "../shade/places";
import { liftOrigins } from "../shade/shadows";
import { hasUnderlay, turnToNextUnderlay } from "../shade/underlay";
import { dot3 } from "../vector";
import { skipFinished } from "./adaptive";
import { blurAfter, roughenLobes } from "./blur";
import { connectToLight } from "./connect";
import { gatherEmission, sampleEmitters } from "./emitters";
import { drawRandoms, entryAddresses, hash } from "./random";
import { addResultsToFilm, noteGuides, startResults } from "./results";
import { findExits, scatter, weighLobes } from "./scatter";
import { gatherSky, sampleSky } from "./sky";
import { sortHits } from "./sort";

/** Where the next path that goes on is put. */
let nextEntry: usize = 0;

/** Follows the rays from the eye that are in the first queue. */
export function shadePaths(rayCount: usize): void {
  const current = queueAt(0);
  const onward = queueAt(1);
  const pathCount = skipFinished(current, rayCount);
  startPaths(current, pathCount);
  startResults(current, pathCount);
  for (let count = pathCount; count > 0; ) {
    nextEntry = onward;
    if (isScattered(load<usize>(nodeOf(load<i32>(current, Queue.id)), Node.instance)))
      fetchTriangleWords(current, count);
    const end = current + 4 * count;
    for (let rays = current; rays < end; ) {
      const run = findRun(rays, (end - rays) / 4);
      extendRun(rays, run);
      rays += 4 * run;
    }
    count = (nextEntry - onward) / 4;
    traceQueue(onward, count);
    gatherSky(onward, count);
    count = sortHits(onward, current, count);
  }
  addResultsToFilm(pathCount);
}

function startPaths(rays: usize, count: usize): void {
  const aa = splat(f32(load<i32>(Frame.aa)));
  for (let at = rays; at < rays + 4 * count; at += 16) {
    const x = columnsOf(at);
    const y = rowsOf(at);
    const column = f32x4.floor(div(x, aa));
    const row = f32x4.floor(div(y, aa));
    const withinPixel = truncate(mad(sub(y, mul(row, aa)), aa, sub(x, mul(column, aa))));
    const pixel = i32x4.add(i32x4.shl(i32x4.add(truncate(row), splatAt(Frame.topRow)), 16), truncate(column));
    v128.store(at, hash(pixel), Queue.seed);
    v128.store(at, gather(entryAddresses(Physical.sequence, withinPixel)), Queue.sequence);
    v128.store(at, splat(1), Queue.weight);
    v128.store(at, splat(Infinity), Queue.pdf);
    v128.store(at, splat(0), Queue.sinceBounce);
    v128.store(at, splat(0), Queue.roughness);
    put(at + Queue.throughput, splat(1), splat(1), splat(1));
  }
}

function extendRun(rays: usize, count: usize): void {
  const node = nodeOf(load<i32>(rays, Queue.id));
  const instance = load<usize>(node, Node.instance);
  const material = load<usize>(node, Node.material);
  findHits(rays, instance, material, count);
  findFacets(instance, count);
  liftOrigins(instance, count);
  if (isSeeThrough(material)) passThrough(rays, material, count);
  if (hasVolume(material)) absorb(rays, material, count);
  const isUnlit = (flagsOf(material) & MaterialFlag.unlit) !== 0;
  if (isUnlit || hasCameraRays(rays, count)) exposeRun(rays, isUnlit ? hits(Hit.color) : 0, true, count);
  if (!isUnlit) findBsdf(rays, instance, material, count);
  noteGuides(rays, material, isUnlit, count);
  if (isUnlit) return;

  if (glows(material)) gatherEmission(rays, material, count);
  for (let at = rays; at < rays + 4 * count; at += 16) {
    const isSpent = v128.and(
      isUsed(at - rays, count),
      i32x4.ge_s(v128.load(at, Queue.bounces), splatAt(Physical.mostBounces)),
    );
    if (v128.any_true(isSpent)) scaleAt(at + Queue.throughput, v128.andnot(splat(1), isSpent));
  }
  weighLobes(material, count);
  roughenLobes(rays, material, count);
  if (hasLobe(material, Lobe.transmission)) findExits(rays, material, count);
  gatherLights(rays, material, count);
  scatter(rays, material, count);
  if (hasUnderlay()) chooseUnderlays(rays, count);
  queueSurvivors(rays, count);
}

/** A path keeps its underlay through glass, and takes the next one if it has chosen a flat mirror's sharp lobe. */
function chooseUnderlays(rays: usize, count: usize): void {
  for (let at: usize = 0; at < 4 * count; at += 4) {
    const point = bsdfs(0) + at;
    if (dot3(vectorAt(hits(Hit.facet) + at), vectorAt(point + Bsdf.toLight)) < 0) continue;
    const isSharp = load<f32>(point, Bsdf.randomChoice) < 1 - load<f32>(point, Bsdf.diffuseChance);
    turnToNextUnderlay(rays + at, isSharp && mirrorOf(load<i32>(rays + at, Queue.id)) >= 0);
  }
}

function hasCameraRays(rays: usize, count: usize): bool {
  let weights = splat(0);
  for (let at = rays; at < rays + 4 * count; at += 16) weights = v128.or(weights, v128.load(at, Queue.weight));
  return v128.any_true(weights);
}

/** A path passes a see-through surface with a chance of 1 - opacity. It is then queued again, and gets no light here. */
function passThrough(rays: usize, material: usize, count: usize): void {
  const isSingleSided =
    (load<i32>(material, Material.flags) & load<i32>(Physical.eyeFlags) & MaterialFlag.singleSided) !== 0;
  drawRandoms(rays, Decision.opacity, count);
  for (let at: usize = 0; at < 4 * count; at += 4) {
    const ray = rays + at;
    const isCulled = isSingleSided && load<f32>(ray, Queue.weight) > 0 && load<i32>(hits(Hit.isBack) + at) !== 0;
    if (!isCulled && load<f32>(bsdfs(Bsdf.randomU) + at) < opacityOf(material, at)) continue;
    const entry = nextEntry;
    nextEntry += 4;
    for (let column = 0; column < Queue.size; column += COLUMN) store<i32>(entry + column, load<i32>(ray + column));
    const distance = leaveSurface(entry, ray, at, vectorAt(ray + Queue.direction));
    store<f32>(entry, load<f32>(ray, Queue.sinceBounce) + distance, Queue.sinceBounce);
    store<i32>(entry, i32x4.extract_lane(hash(splatAt(ray + Queue.seed)), 0) + 1, Queue.seed);
    store<f32>(ray, 0, Queue.weight);
    storeVector(ray + Queue.throughput, splat(0));
  }
}

/** A path that meets the back of a volume's surface has come through the volume. */
function absorb(rays: usize, material: usize, count: usize): void {
  for (let at: usize = 0; at < 4 * count; at += 4) {
    if (!load<i32>(hits(Hit.isBack) + at) || load<f32>(rays + at, Queue.weight) > 0) continue;
    const distance = f32x4.extract_lane(distanceAlong(rays, at), 0) + load<f32>(rays + at, Queue.sinceBounce);
    storeVector(
      rays + at + Queue.throughput,
      mul(vectorAt(rays + at + Queue.throughput), transmittance(material, distance)),
    );
  }
}

function gatherLights(rays: usize, material: usize, count: usize): void {
  // Following the BSDF is already the best way to find a uniform sky.
  if (!isSkyUniform()) {
    sampleSky(rays, count);
    connectToLight(rays, material, PathResult.light, count);
  }
  if (load<i32>(Physical.emitterCount) > 0) {
    sampleEmitters(rays, count);
    connectToLight(rays, material, PathResult.light, count);
  }
  // Chance decides whether a path stops at a see-through surface, and where it goes after its first.
  const isExact = load<f32>(rays, Queue.travelled) === 0 && !isSeeThrough(material);
  for (let light = Frame.lights; light < lightsEnd(); light += Light.size) {
    aimAtLight(light, hits(Hit.shadowOrigin), count);
    fillColumn(bsdfs(Bsdf.lightPdf), splat(Infinity), count);
    connectToLight(rays, material, isExact ? PathResult.exactLight : PathResult.light, count);
  }
}

function keep(column: usize, values: v128, lanes: i32): void {
  v128.store(nextEntry + column, packLanes(values, lanes));
}

function keepVectors(column: usize, vectors: usize, lanes: i32): void {
  keep(column, xAt(vectors), lanes);
  keep(column + COLUMN, yAt(vectors), lanes);
  keep(column + 2 * COLUMN, zAt(vectors), lanes);
}

/** Russian roulette, and then the onward rays of the paths that are left. */
function queueSurvivors(rays: usize, count: usize): void {
  for (let at: usize = 0; at < 4 * count; at += 16) {
    const ray = rays + at;
    const point = bsdfs(0) + at;
    const throughput = point + Bsdf.value;
    const bounces = v128.load(ray, Queue.bounces);
    putProduct(throughput, throughput, ray + Queue.throughput);
    const carried = brightestAt(throughput);
    const most = choose(i32x4.lt_s(bounces, i32x4.splat(LATE_ROULETTE)), splat(1), splat(LATE_SURVIVAL));
    const survival = choose(
      i32x4.lt_s(bounces, i32x4.splat(FIRST_ROULETTE)),
      splat(1),
      lesser(most, add(carried, carried)),
    );
    const survives = v128.and(f32x4.lt(v128.load(point, Bsdf.randomChance), survival), f32x4.gt(carried, splat(0)));
    const lanes = i32x4.bitmask(v128.and(survives, isUsed(at, count)));
    scaleAt(throughput, div(splat(1), survival));

    // A path that has gone through the surface starts as far behind it as the others start in front.
    const origin = hits(Hit.shadowOrigin) + at;
    const facet = hits(Hit.facet) + at;
    const position = hits(Hit.position) + at;
    const isThrough = f32x4.lt(dotColumns(facet, point + Bsdf.toLight), splat(0));
    if (v128.any_true(isThrough)) {
      const lift = sub(dotColumns(origin, facet), dotColumns(position, facet));
      const clearance = mad(f32x4.sqrt(dotColumns(position, position)), splat(CLEARANCE), splat(CLEARANCE));
      addScaledAt(origin, facet, v128.and(f32x4.neg(add(lift, clearance)), isThrough));
    }
    keepVectors(Queue.origin, origin, lanes);
    keepVectors(Queue.direction, point + Bsdf.toLight, lanes);
    keepVectors(Queue.throughput, throughput, lanes);
    keep(Queue.pdf, v128.load(point, Bsdf.pdf), lanes);
    keep(Queue.roughness, blurAfter(ray, v128.load(point, Bsdf.pdf)), lanes);
    keep(Queue.pixel, v128.load(ray, Queue.pixel), lanes);
    if (hasUnderlay()) {
      keep(Queue.place, v128.load(ray, Queue.place), lanes);
      keep(Queue.underlay, v128.load(ray, Queue.underlay), lanes);
    }
    keep(Queue.isGuiding, v128.load(ray, Queue.isGuiding), lanes);
    keep(Queue.sequence, v128.load(ray, Queue.sequence), lanes);
    keep(Queue.seed, hash(i32x4.add(v128.load(ray, Queue.seed), i32x4.splat(1))), lanes);
    keep(Queue.bounces, i32x4.add(bounces, i32x4.splat(1)), lanes);
    keep(Queue.travelled, add(v128.load(ray, Queue.travelled), distanceAlong(rays, at)), lanes);
    v128.store(nextEntry, splat(0), Queue.weight);
    v128.store(nextEntry, splat(0), Queue.sinceBounce);
    v128.store(nextEntry, splat(0), Queue.lookBack);
    nextEntry += 4 * laneCount(lanes);
  }
}
