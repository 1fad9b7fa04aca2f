// Normal maps. A texel gives a direction in the frame of the tangent (along u), the bitangent (up the picture) and the normal.

import { add, clamp, crossTerm, gather, greater, mad, mul, negateWhere, splat, splatAt, sub } from "../lanes";
import { Bsdf, Hit, Instance, LEAST_FACING, Queue, Texture } from "../layout";
import {
  dotAt,
  hits,
  normalizeVectors,
  put,
  putCross,
  putNormalized,
  putScaled,
  transformVectors,
  xAt,
  yAt,
  zAt,
} from "../shade/columns";
import { cornerColumns, unpackAxis } from "../shade/corners";
import { FACET_SCALE } from "../shade/hit";
import { attributeAddresses, coordinate, uvsFor } from "../shade/texture";
import { addScaledAt, bsdfs, dotColumns, positive, scaleAt } from "./lanes";
import { sampleSlot } from "./slots";

/** From the mesh's tangents. Each is packed as a normal is, with the bitangent's sign in the top bit. */
function blendTangents(instance: usize, count: usize): void {
  const tangents = load<usize>(instance, Instance.tangents);
  for (let at: usize = 0; at < 4 * count; at += 16) {
    const a = gather(attributeAddresses(instance, tangents, 4, 0, at));
    const b = gather(attributeAddresses(instance, tangents, 4, 1, at));
    const c = gather(attributeAddresses(instance, tangents, 4, 2, at));
    const weights = hits(Hit.weights) + at;
    put(
      bsdfs(Bsdf.tangent) + at,
      dotAt(weights, unpackAxis(a, 0), unpackAxis(b, 0), unpackAxis(c, 0)),
      dotAt(weights, unpackAxis(a, 1), unpackAxis(b, 1), unpackAxis(c, 1)),
      dotAt(weights, unpackAxis(a, 2), unpackAxis(b, 2), unpackAxis(c, 2)),
    );
    v128.store(bsdfs(Bsdf.bitangent) + at, negateWhere(i32x4.shr_s(a, 31), splat(1)));
  }
}

/** From how the texture coordinates run across each triangle. */
function deriveTangents(texture: usize, instance: usize, count: usize): void {
  const uvs = uvsFor(texture, instance);
  for (let at: usize = 0; at < 4 * count; at += 16) {
    const atA = attributeAddresses(instance, uvs, 8, 0, at);
    const atB = attributeAddresses(instance, uvs, 8, 1, at);
    const atC = attributeAddresses(instance, uvs, 8, 2, at);
    const uToB = sub(coordinate(texture + Texture.uRow, atB), coordinate(texture + Texture.uRow, atA));
    const uToC = sub(coordinate(texture + Texture.uRow, atC), coordinate(texture + Texture.uRow, atA));
    const vToB = sub(coordinate(texture + Texture.vRow, atB), coordinate(texture + Texture.vRow, atA));
    const vToC = sub(coordinate(texture + Texture.vRow, atC), coordinate(texture + Texture.vRow, atA));
    // v runs down the picture, so one that is not mirrored has a negative area.
    const sign = negateWhere(f32x4.gt(crossTerm(uToB, vToC, uToC, vToB), splat(0)), splat(1));
    const a = cornerColumns(0) + at;
    const b = cornerColumns(1) + at;
    const c = cornerColumns(2) + at;
    putScaled(
      bsdfs(Bsdf.tangent) + at,
      crossTerm(vToB, sub(xAt(c), xAt(a)), vToC, sub(xAt(b), xAt(a))),
      crossTerm(vToB, sub(yAt(c), yAt(a)), vToC, sub(yAt(b), yAt(a))),
      crossTerm(vToB, sub(zAt(c), zAt(a)), vToC, sub(zAt(b), zAt(a))),
      mul(sign, splat(FACET_SCALE)),
    );
    v128.store(bsdfs(Bsdf.bitangent) + at, sign);
  }
}

/** Seen from behind, all three directions of the frame are reversed, as the normal already is. */
export function findTangentFrames(texture: usize, instance: usize, normals: usize, count: usize): void {
  if (load<usize>(instance, Instance.tangents)) blendTangents(instance, count);
  else deriveTangents(texture, instance, count);
  transformVectors(instance + Instance.toRender, 0, bsdfs(Bsdf.tangent), bsdfs(Bsdf.tangent), count);
  for (let at: usize = 0; at < 4 * count; at += 16) {
    const normal = normals + at;
    const tangent = bsdfs(Bsdf.tangent) + at;
    const bitangent = bsdfs(Bsdf.bitangent) + at;
    addScaledAt(tangent, normal, f32x4.neg(dotColumns(tangent, normal)));
    putNormalized(tangent, xAt(tangent), yAt(tangent), zAt(tangent));
    putCross(bitangent, normal, tangent, mul(v128.load(bitangent), splatAt(instance + Instance.handedness)));
    scaleAt(tangent, negateWhere(v128.load(hits(Hit.isBack) + at), splat(1)));
  }
}

export function signed(channel: v128): v128 {
  return mad(channel, splat(2), splat(-1));
}

/** Tilts `normals` by the normal map in a slot of the material, if there is one. */
export function applyNormalMap(slot: usize, instance: usize, material: usize, normals: usize, count: usize): void {
  if (!sampleSlot(slot)) return;
  const texture = load<usize>(material + slot);
  findTangentFrames(texture, instance, normals, count);
  const strength = splatAt(texture + Texture.strength);
  for (let at: usize = 0; at < 4 * count; at += 16) {
    const normal = normals + at;
    const texel = hits(Hit.texel) + at;
    scaleAt(normal, greater(splat(1e-3), signed(zAt(texel))));
    addScaledAt(normal, bsdfs(Bsdf.tangent) + at, mul(signed(xAt(texel)), strength));
    addScaledAt(normal, bsdfs(Bsdf.bitangent) + at, mul(signed(yAt(texel)), strength));
  }
  normalizeVectors(normals, count);
}

/** A smooth or mapped normal can face away from the ray, which no real surface does. Fills `facings` with the cosines. */
export function turnTowardsRays(rays: usize, normals: usize, facings: usize, count: usize): void {
  for (let at: usize = 0; at < 4 * count; at += 16) {
    const normal = normals + at;
    const direction = rays + Queue.direction + at;
    const shortfall = positive(add(splat(LEAST_FACING), dotColumns(normal, direction)));
    if (v128.any_true(shortfall)) {
      addScaledAt(normal, direction, f32x4.neg(shortfall));
      putNormalized(normal, xAt(normal), yAt(normal), zAt(normal));
    }
    v128.store(facings + at, clamp(f32x4.neg(dotColumns(normal, direction)), splat(LEAST_FACING), splat(1)));
  }
}
