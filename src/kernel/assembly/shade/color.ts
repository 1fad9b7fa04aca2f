// The surface's own colour and alpha, before any light.
import { Effect, Frame, Instance, Material } from "../../layout";
import { hasEffect, isSeeThrough } from "../frame";
import { add, allW, allX, allY, allZ, choose, gather, mul, splat } from "../lanes";
import { COLUMN } from "../scratch";
import { dotAt, fillVectors, put, Surface, surface, xAt, yAt, zAt } from "./columns";
import { textureOf } from "./opacity";
import { findFacets } from "./surface";
import { addTexels, attributeAddresses, finishTexels, sampleTexture } from "./texture";

/** A little more than 45 degrees, so that a chamfer drawn at exactly that passes. */
const OVERHANG_COSINE: f32 = 0.7125;
/** Faces this near the floor rest on it. */
const RESTING: f32 = 2e-3;

export function findColors(rays: usize, instance: usize, material: usize, bytes: usize): void {
  fillVectors(surface(Surface.color), v128.load(material, Material.color), bytes);
  for (let at: usize = 0; isSeeThrough(material) && at < bytes; at += 16) {
    v128.store(surface(Surface.color) + at, splat(1), 3 * COLUMN);
    v128.store(surface(Surface.isCoverage) + at, splat(0));
  }
  if (load<usize>(instance, Instance.colors)) {
    blendVertexColors(instance, bytes);
    multiplyByTexels(bytes);
  }
  const texture = textureOf(material, instance);
  if (texture) {
    sampleTexture(texture, rays, instance, bytes, surface(Surface.isCoverage));
    multiplyByTexels(bytes);
  }
  if (load<bool>(instance, Instance.scenery)) return;
  if (hasEffect(Effect.overhangs)) tintOverhangs(instance, bytes);
  if (hasEffect(Effect.backFaces)) {
    for (let at: usize = 0; at < bytes; at += 16) tint(v128.load(surface(Surface.isBack) + at), Frame.backFaceTint, at);
  }
}

function blendVertexColors(instance: usize, bytes: usize): void {
  const colors = load<usize>(instance, Instance.colors);
  for (let at: usize = 0; at < bytes; at += 16) {
    const texel = surface(Surface.texel) + at;
    for (let index = 0; index < 4; index++) v128.store(texel + index * COLUMN, splat(0));
    for (let corner = 0; corner < 3; corner++) {
      const weight = v128.load(surface(Surface.weights + corner * COLUMN) + at);
      addTexels(texel, gather(attributeAddresses(instance, colors, 4, corner, at)), weight);
    }
    finishTexels(texel);
  }
}

function multiplyByTexels(bytes: usize): void {
  for (let column = 0; column < 4 * COLUMN; column += COLUMN) {
    const color = surface(Surface.color + column);
    const texel = surface(Surface.texel + column);
    for (let at: usize = 0; at < bytes; at += 16)
      v128.store(color + at, mul(v128.load(color + at), v128.load(texel + at)));
  }
}

function tintOverhangs(instance: usize, bytes: usize): void {
  findFacets(instance, bytes);
  const floor = v128.load(Frame.floor);
  for (let at: usize = 0; at < bytes; at += 16) {
    const upwards = dotAt(surface(Surface.facet) + at, allX(floor), allY(floor), allZ(floor));
    const height = add(dotAt(surface(Surface.position) + at, allX(floor), allY(floor), allZ(floor)), allW(floor));
    tint(
      v128.and(f32x4.lt(upwards, splat(-OVERHANG_COSINE)), f32x4.gt(height, splat(RESTING))),
      Frame.overhangTint,
      at,
    );
  }
}

function tint(where: v128, tintAddress: usize, at: usize): void {
  const color = surface(Surface.color) + at;
  const rgb = v128.load(tintAddress);
  put(
    color,
    choose(where, allX(rgb), xAt(color)),
    choose(where, allY(rgb), yAt(color)),
    choose(where, allZ(rgb), zAt(color)),
  );
}
