// The surface's own colour and alpha, before any light.

import { flagsOf, hasEffect, isSeeThrough } from "../frame";
import { add, allW, allX, allY, allZ, gather, mul, splat } from "../lanes";
import { COLUMN, Effect, Frame, Hit, Instance, Material, MaterialFlag } from "../layout";
import { copyColumns, dotAt, fillVectors, hits, putWhere } from "./columns";
import { findFacets } from "./hit";
import { textureIn } from "./opacity";
import { colorByValue } from "./ramp";
import { addTexels, attributeAddresses, finishTexels, sampleTexture } from "./texture";

/** A little more than 45 degrees, so that a chamfer drawn at exactly that passes. */
const OVERHANG_COSINE: f32 = 0.7125;
/** Faces this near the floor rest on it. */
const RESTING: f32 = 2e-3;

export function findColors(rays: usize, instance: usize, material: usize, count: usize): void {
  fillVectors(hits(Hit.color), v128.load(material, Material.color), count);
  for (let at: usize = 0; isSeeThrough(material) && at < 4 * count; at += 16) {
    v128.store(hits(Hit.color) + at, splat(1), 3 * COLUMN);
    v128.store(hits(Hit.isCoverage) + at, splat(0));
  }
  if (flagsOf(material) & MaterialFlag.ramped) colorByValue(instance, count);
  if (load<usize>(instance, Instance.colors)) {
    blendVertexColors(instance, count);
    multiplyByTexels(count);
  }
  const texture = textureIn(Material.texture, material, instance);
  if (texture) {
    sampleTexture(texture, rays, instance, count);
    if (isSeeThrough(material)) copyColumns(hits(Hit.isShrunk), hits(Hit.isCoverage), COLUMN, count);
    multiplyByTexels(count);
  }
  if (load<bool>(instance, Instance.scenery)) return;
  if (hasEffect(Effect.overhangs)) tintOverhangs(instance, count);
  if (hasEffect(Effect.backFaces)) {
    for (let at: usize = 0; at < 4 * count; at += 16) tint(v128.load(hits(Hit.isBack) + at), Frame.backFaceTint, at);
  }
}

function blendVertexColors(instance: usize, count: usize): void {
  const colors = load<usize>(instance, Instance.colors);
  for (let at: usize = 0; at < 4 * count; at += 16) {
    const texel = hits(Hit.texel) + at;
    for (let index = 0; index < 4; index++) v128.store(texel + index * COLUMN, splat(0));
    for (let corner = 0; corner < 3; corner++) {
      const weight = v128.load(hits(Hit.weights + corner * COLUMN) + at);
      addTexels(texel, gather(attributeAddresses(instance, colors, 4, corner, at)), weight, false);
    }
    finishTexels(texel);
  }
}

function multiplyByTexels(count: usize): void {
  for (let column = 0; column < 4 * COLUMN; column += COLUMN) {
    const color = hits(Hit.color + column);
    const texel = hits(Hit.texel + column);
    for (let at: usize = 0; at < 4 * count; at += 16)
      v128.store(color + at, mul(v128.load(color + at), v128.load(texel + at)));
  }
}

function tintOverhangs(instance: usize, count: usize): void {
  findFacets(instance, count);
  const floor = v128.load(Frame.floor);
  for (let at: usize = 0; at < 4 * count; at += 16) {
    const upwards = dotAt(hits(Hit.facet) + at, allX(floor), allY(floor), allZ(floor));
    const height = add(dotAt(hits(Hit.position) + at, allX(floor), allY(floor), allZ(floor)), allW(floor));
    tint(
      v128.and(f32x4.lt(upwards, splat(-OVERHANG_COSINE)), f32x4.gt(height, splat(RESTING))),
      Frame.overhangTint,
      at,
    );
  }
}

function tint(where: v128, tintAddress: usize, at: usize): void {
  const rgb = v128.load(tintAddress);
  putWhere(hits(Hit.color) + at, where, allX(rgb), allY(rgb), allZ(rgb));
}
