// Glowing triangles as lights. One is chosen in proportion to its area times its material's `glow`.

import { areUncut } from "../cuts";
import { nodeAt, nodeOf, triangleOf, vertexOf } from "../frame";
import { add, allX, allY, allZ, div, gather, mad, mul, splat, sub } from "../lanes";
import {
  Bsdf,
  Decision,
  Frame,
  Hit,
  Instance,
  Material,
  MaterialFlag,
  Node,
  Physical,
  Queue,
  TRIANGLE_BITS,
} from "../layout";
import { exposeRun } from "../physical/film";
import { bsdfs, dotColumns, scaleAt, squared } from "../physical/lanes";
import { hits, storeVector, vectorAt } from "../shade/columns";
import { distanceAlong } from "../shade/hit";
import { lacksEmissiveTexture, opacityAt, texelAt, uvAt } from "../shade/opacity";
import { uvsFor } from "../shade/texture";
import { decodePixel } from "../srgb";
import { cross, dot3, normalized, scaled, transformPoint } from "../vector";
import { powerHeuristic } from "./connect";
import { drawRandoms, entryAddresses, findEntries } from "./random";

function cornerInRender(node: usize, triangle: u32, corner: i32): v128 {
  return transformPoint(
    load<usize>(node, Node.instance) + Instance.toRender,
    v128.load(vertexOf(node, triangle, corner)),
  );
}

/** Twice as long as the triangle's area, and out of its front unless its instance is mirrored. */
function areaVector(a: v128, b: v128, c: v128): v128 {
  return cross(sub(b, a), sub(c, a));
}

/** Stores the id and the area of each triangle of a node, in two arrays. */
export function listEmitters(nodeIndex: i32, ids: usize, areas: usize): void {
  const node = nodeAt(nodeIndex);
  for (let number = 0; number < load<i32>(node, Node.triangleCount); number++) {
    const triangle = triangleOf(node, number);
    const doubled = areaVector(
      cornerInRender(node, triangle, 0),
      cornerInRender(node, triangle, 1),
      cornerInRender(node, triangle, 2),
    );
    store<i32>(ids + 4 * number, (nodeIndex << TRIANGLE_BITS) + number);
    store<f32>(areas + 4 * number, sqrt(dot3(doubled, doubled)) / 2);
  }
}

/** The density of points on a glowing surface, for each unit of its area. */
function areaDensity(material: usize): f32 {
  return (load<f32>(Physical.emitterChance) * load<f32>(material, Material.glow)) / load<f32>(Physical.emitterPower);
}

function glowsOnBothSides(material: usize): bool {
  return (load<i32>(material, Material.flags) & load<i32>(Physical.eyeFlags) & MaterialFlag.singleSided) === 0;
}

function emissionAt(node: usize, triangle: u32, weightB: f32, weightC: f32): v128 {
  const material = load<usize>(node, Node.material);
  const instance = load<usize>(node, Node.instance);
  const texture = load<usize>(material, Material.emissiveTexture);
  const emissive = v128.load(material, Material.emissive);
  if (!texture) return emissive;
  if (lacksEmissiveTexture(material, instance)) return splat(0);
  const texel = texelAt(texture, uvAt(node, triangle, uvsFor(texture, instance), weightB, weightC));
  return mul(emissive, decodePixel(texel));
}

/** Fills one sample's `Bsdf` columns with a point on a triangle, as seen from `origin`. */
function aimAtTriangle(point: usize, origin: v128, id: i32): void {
  const node = nodeOf(id);
  const material = load<usize>(node, Node.material);
  const triangle = triangleOf(node, id);
  const a = cornerInRender(node, triangle, 0);
  const b = cornerInRender(node, triangle, 1);
  const c = cornerInRender(node, triangle, 2);
  const fromA = sqrt(load<f32>(point, Bsdf.randomV));
  const weightC = fromA * load<f32>(point, Bsdf.randomChoice);
  const weightB = fromA - weightC;
  const target = mad(sub(c, a), splat(weightC), mad(sub(b, a), splat(weightB), a));
  const offset = sub(target, origin);
  const distance = sqrt(dot3(offset, offset));
  const toLight = scaled(offset, 1 / distance);
  const cosine =
    -dot3(normalized(areaVector(a, b, c)), toLight) * load<f32>(load<usize>(node, Node.instance), Instance.handedness);
  const density = (areaDensity(material) * distance * distance) / abs(cosine);
  const isCutAway = !v128.any_true(areUncut(Frame.cuts, allX(target), allY(target), allZ(target)));
  const shines = (cosine > 0 || glowsOnBothSides(material)) && !isCutAway;
  const amount: f32 = shines ? opacityAt(id, weightB, weightC) / density : 0;
  storeVector(point + Bsdf.toLight, toLight);
  storeVector(point + Bsdf.radiance, scaled(emissionAt(node, triangle, weightB, weightC), amount));
  store<f32>(point, distance, Bsdf.lightDistance);
  store<f32>(point, density, Bsdf.lightPdf);
}

/** Fills the `Bsdf` columns of a light. */
export function sampleEmitters(rays: usize, count: usize): void {
  drawRandoms(rays, Decision.emitter, count);
  const chosen = bsdfs(Bsdf.lookUp);
  for (let at: usize = 0; at < 4 * count; at += 16) {
    const entries = findEntries(
      load<usize>(Physical.emitterTotals),
      load<i32>(Physical.emitterCount),
      v128.load(bsdfs(Bsdf.randomU) + at),
    );
    v128.store(chosen + at, gather(entryAddresses(load<usize>(Physical.emitterIds), entries)));
  }
  for (let at: usize = 0; at < 4 * count; at += 4) {
    const point = bsdfs(0) + at;
    if (load<f32>(point, Bsdf.randomChance) >= load<f32>(Physical.emitterChance))
      storeVector(point + Bsdf.radiance, splat(0));
    else aimAtTriangle(point, vectorAt(hits(Hit.shadowOrigin) + at), load<i32>(chosen + at));
  }
}

/** Adds the light of the glowing surface that a run of paths has met. */
export function gatherEmission(rays: usize, material: usize, count: usize): void {
  const density = splat(load<i32>(Physical.emitterCount) > 0 ? areaDensity(material) : 0);
  for (let at: usize = 0; at < 4 * count; at += 16) {
    const distance = add(distanceAlong(rays, at), v128.load(rays + at, Queue.sinceBounce));
    const cosine = f32x4.abs(dotColumns(hits(Hit.facet) + at, rays + Queue.direction + at));
    const weight = powerHeuristic(v128.load(rays + at, Queue.pdf), div(mul(density, squared(distance)), cosine));
    scaleAt(
      bsdfs(Bsdf.emitted) + at,
      glowsOnBothSides(material) ? weight : v128.andnot(weight, v128.load(hits(Hit.isBack) + at)),
    );
  }
  exposeRun(rays, bsdfs(Bsdf.emitted), false, count);
}
