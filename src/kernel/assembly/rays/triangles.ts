// Tests a ray against the four triangles of a leaf, and decides what each one that it crosses means for it.

import { flagsOf, hasEffect, isSeeThrough, nodeOf, triangleOf } from "../frame";
import { add, allW, allX, allY, allZ, crossTerm, div, dot, mul, splat, sub } from "../lanes";
import {
  BvhLeaf,
  BvhScratch,
  COINCIDENT,
  Effect,
  Frame,
  Instance,
  LeafCrossings,
  Material,
  MaterialFlag,
  Node,
  Ray,
  TRIANGLE_BITS,
} from "../layout";
import { opacityAt } from "../shade/opacity";
import { leadingCorner } from "./build/leaves";
import { bvhScratch } from "./links";
import { dropUnreached, localReach } from "./ray";

/** Möller and Trumbore's test. Returns a bit for each triangle that is crossed, and leaves where in `BvhScratch.crossings`. */
export function crossLeaf(leaf: usize, ray: usize): i32 {
  const start = v128.load(ray + Ray.start);
  const heading = v128.load(ray + Ray.heading);
  const offsetX = sub(allX(start), v128.load(leaf + BvhLeaf.corner));
  const offsetY = sub(allY(start), v128.load(leaf + BvhLeaf.corner + 16));
  const offsetZ = sub(allZ(start), v128.load(leaf + BvhLeaf.corner + 32));
  const firstX = v128.load(leaf + BvhLeaf.firstEdge);
  const firstY = v128.load(leaf + BvhLeaf.firstEdge + 16);
  const firstZ = v128.load(leaf + BvhLeaf.firstEdge + 32);
  const secondX = v128.load(leaf + BvhLeaf.secondEdge);
  const secondY = v128.load(leaf + BvhLeaf.secondEdge + 16);
  const secondZ = v128.load(leaf + BvhLeaf.secondEdge + 32);

  const normalX = crossTerm(firstY, secondZ, firstZ, secondY);
  const normalY = crossTerm(firstZ, secondX, firstX, secondZ);
  const normalZ = crossTerm(firstX, secondY, firstY, secondX);
  const swingX = crossTerm(offsetY, allZ(heading), offsetZ, allY(heading));
  const swingY = crossTerm(offsetZ, allX(heading), offsetX, allZ(heading));
  const swingZ = crossTerm(offsetX, allY(heading), offsetY, allX(heading));
  // Positive where the ray meets the front.
  const scale = div(splat(-1), dot(normalX, normalY, normalZ, allX(heading), allY(heading), allZ(heading)));
  const distance = mul(dot(offsetX, offsetY, offsetZ, normalX, normalY, normalZ), scale);
  const weightB = mul(dot(secondX, secondY, secondZ, swingX, swingY, swingZ), scale);
  const weightC = f32x4.neg(mul(dot(firstX, firstY, firstZ, swingX, swingY, swingZ), scale));
  const weightA = sub(splat(1), add(weightB, weightC));

  const least = f32x4.neg(v128.load(leaf + BvhLeaf.longOverlaps));
  const isWithin = v128.and(
    v128.and(f32x4.ge(weightA, least), f32x4.ge(weightB, least)),
    f32x4.ge(weightC, f32x4.neg(v128.load(leaf + BvhLeaf.shortOverlaps))),
  );
  const crosses = v128.and(isWithin, v128.and(f32x4.gt(distance, splat(0)), f32x4.le(distance, allW(start))));
  if (!v128.any_true(crosses)) return 0;

  const found = bvhScratch(BvhScratch.crossings);
  v128.store(found, distance, LeafCrossings.distance);
  v128.store(found, scale, LeafCrossings.facing);
  v128.store(found, weightB, LeafCrossings.weightB);
  v128.store(found, weightC, LeafCrossings.weightC);
  return i32x4.bitmask(crosses);
}

/** Returns the new top of the stack. */
export function meetTriangles(leaf: usize, lanes: i32, top: usize, ray: usize): usize {
  const firstId = load<i32>(load<usize>(ray, Ray.instance), Instance.firstNode) << TRIANGLE_BITS;
  const skipped = load<f32>(ray, Ray.skipped);
  let isShortened = false;
  for (; lanes !== 0; lanes &= lanes - 1) {
    const id = firstId + load<i32>(leaf + 4 * ctz(lanes), BvhLeaf.ids);
    const crossing = bvhScratch(BvhScratch.crossings) + 4 * ctz(lanes);
    const distance = skipped + load<f32>(crossing, LeafCrossings.distance);
    if (!load<bool>(ray, Ray.isShadow)) {
      if (noteHit(ray, id, distance, load<f32>(crossing, LeafCrossings.facing) > 0)) isShortened = true;
    } else if (!dimLight(ray, id, distance, crossing)) {
      return ray + Ray.stack;
    }
  }
  if (!isShortened) return top;
  const start = v128.load(ray + Ray.start);
  const reach = min(f32x4.extract_lane(start, 3), localReach(load<f32>(ray, Ray.to), skipped));
  v128.store(ray, f32x4.replace_lane(start, 3, reach), Ray.start);
  return dropUnreached(ray, top);
}

/** The node is seldom in the cache, so it is read only if need be. */
function isHitSeeThrough(id: i32): bool {
  return load<bool>(Frame.hasSeeThrough) && isSeeThrough(load<usize>(nodeOf(id), Node.material));
}

/** Returns whether the triangle is the ray's nearest so far. Of two that tie the higher id wins, in whatever order they are met. */
function noteHit(ray: usize, id: i32, distance: f32, isFront: bool): bool {
  const node = nodeOf(id);
  const isOpaque = !isHitSeeThrough(id);
  const rank = isOpaque ? distance + COINCIDENT * (abs(distance) + 1) : distance;
  const to = load<f32>(ray, Ray.to);
  if (rank > to || (rank === to && id < load<i32>(ray, Ray.hit))) return false;
  if (!(isFront || showsBackFace(node)) || (!isOpaque && distance <= load<f32>(ray, Ray.seeThroughFrom))) return false;
  store<f32>(ray, rank, Ray.to);
  store<i32>(ray, id, Ray.hit);
  return true;
}

function showsBackFace(node: usize): bool {
  const material = load<usize>(node, Node.material);
  if (hasEffect(Effect.cullBack) || load<bool>(load<usize>(node, Node.instance), Instance.scenery)) return false;
  // Light that was bent on its way into glass must be bent on its way out.
  const refracts = hasEffect(Effect.refraction) && isSeeThrough(material) && load<f32>(material, Material.ior) !== 1;
  return refracts || (flagsOf(material) & MaterialFlag.singleSided) === 0;
}

/** Returns whether any light is left. */
function dimLight(ray: usize, id: i32, distance: f32, crossing: usize): bool {
  if (distance >= load<f32>(ray, Ray.to)) return true;
  let light: f32 = 0;
  if (isHitSeeThrough(id)) {
    // A ray through the overlap of two neighbours crosses the surface only once.
    if (abs(distance - load<f32>(ray, Ray.lastCrossing)) < 1e-5 * abs(distance)) return true;
    store<f32>(ray, distance, Ray.lastCrossing);
    light = load<f32>(ray, Ray.light) * (1 - opacityAtCrossing(id, crossing));
  }
  store<f32>(ray, light > 1e-3 ? light : 0, Ray.light);
  return light > 1e-3;
}

/** A leaf counts a triangle's corners from its leading one, and the mesh from its first. */
function opacityAtCrossing(id: i32, crossing: usize): f32 {
  const leading = leadingCorner(load<usize>(nodeOf(id), Node.vertices), triangleOf(nodeOf(id), id));
  const weightB = load<f32>(crossing, LeafCrossings.weightB);
  const weightC = load<f32>(crossing, LeafCrossings.weightC);
  const weightA: f32 = 1 - weightB - weightC;
  if (leading === 0) return opacityAt(id, weightB, weightC);
  return leading === 1 ? opacityAt(id, weightA, weightB) : opacityAt(id, weightC, weightA);
}
