// A material's value at each point: its factor, times a texture if it has one.

import { mul, splat, splatAt } from "../lanes";
import { Bsdf, COLUMN, Hit, Material } from "../layout";
import { fillColumn, fillVectors, hits } from "../shade/columns";
import { lacksEmissiveTexture, textureIn } from "../shade/opacity";
import { sampleTexture } from "../shade/texture";
import { bsdfs, putProduct } from "./lanes";

export enum TexelChannel {
  red = 0,
  green = COLUMN,
  blue = 2 * COLUMN,
  alpha = 3 * COLUMN,
}

// The run whose material is being read.
let rays: usize = 0;
let instance: usize = 0;
let material: usize = 0;
let count: usize = 0;
/** The texture that `Hit.texel` holds. Two slots often have the same one. */
let sampled: usize = 0;

/** The other functions here then work on this run. */
export function readSlotsOf(runRays: usize, runInstance: usize, runMaterial: usize, runCount: usize): void {
  rays = runRays;
  instance = runInstance;
  material = runMaterial;
  count = runCount;
  sampled = 0;
}

/** Fills `Hit.texel` from the texture in a field of the material, and returns whether there is one. */
export function sampleSlot(slot: usize): bool {
  const texture = textureIn(slot, material, instance);
  if (!texture) return false;
  if (texture !== sampled) sampleTexture(texture, rays, instance, count);
  sampled = texture;
  return true;
}

/** `factor` and `slot` are fields of the material. */
export function findScalar(to: usize, factor: usize, slot: usize, channel: TexelChannel): void {
  fillColumn(to, splatAt(material + factor), count);
  if (!sampleSlot(slot)) return;
  for (let at: usize = 0; at < 4 * count; at += 16)
    v128.store(to + at, mul(v128.load(to + at), v128.load(hits(Hit.texel + channel) + at)));
}

export function findColor(to: usize, factor: usize, slot: usize): void {
  fillVectors(to, v128.load(material + factor), count);
  if (!sampleSlot(slot)) return;
  for (let at: usize = 0; at < 4 * count; at += 16) putProduct(to + at, to + at, hits(Hit.texel) + at);
}

/** Fills `Bsdf.emitted`. */
export function findEmission(): void {
  if (lacksEmissiveTexture(material, instance)) fillVectors(bsdfs(Bsdf.emitted), splat(0), count);
  else findColor(bsdfs(Bsdf.emitted), Material.emissive, Material.emissiveTexture);
}
