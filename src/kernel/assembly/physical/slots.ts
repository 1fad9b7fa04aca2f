// A material's value at each point: its factor, times a texture if it has one.
import { flagsOf } from "../frame";
import { mul, splatAt } from "../lanes";
import { COLUMN, Hit, Instance, MaterialFlag } from "../layout";
import { fillColumn, fillVectors, hits } from "../shade/columns";
import { sampleTexture } from "../shade/texture";
import { putProduct } from "./lanes";

export enum Channel {
  red = 0,
  green = COLUMN,
  blue = 2 * COLUMN,
  alpha = 3 * COLUMN,
}

/** The texture that `Hit.texel` holds. Two slots often have the same one. */
let sampled: usize = 0;

export function forgetTexels(): void {
  sampled = 0;
}

/** Fills `Hit.texel` from the texture in a field of the material, and returns whether there is one. */
export function sampleSlot(slot: usize, rays: usize, instance: usize, material: usize, count: usize): bool {
  const texture = load<usize>(material + slot);
  if (!texture || !(flagsOf(material) & MaterialFlag.textured) || !load<usize>(instance, Instance.uvs)) return false;
  if (texture !== sampled) sampleTexture(texture, rays, instance, count);
  sampled = texture;
  return true;
}

export function multiplyByChannel(column: usize, channel: Channel, count: usize): void {
  const texels = hits(Hit.texel + channel);
  for (let at: usize = 0; at < 4 * count; at += 16)
    v128.store(column + at, mul(v128.load(column + at), v128.load(texels + at)));
}

/** `factor` and `slot` are fields of the material. */
export function findScalar(
  to: usize,
  factor: usize,
  slot: usize,
  channel: Channel,
  rays: usize,
  instance: usize,
  material: usize,
  count: usize,
): void {
  fillColumn(to, splatAt(material + factor), count);
  if (sampleSlot(slot, rays, instance, material, count)) multiplyByChannel(to, channel, count);
}

export function findColor(
  to: usize,
  factor: usize,
  slot: usize,
  rays: usize,
  instance: usize,
  material: usize,
  count: usize,
): void {
  fillVectors(to, v128.load(material + factor), count);
  if (!sampleSlot(slot, rays, instance, material, count)) return;
  for (let at: usize = 0; at < 4 * count; at += 16) putProduct(to + at, to + at, hits(Hit.texel) + at);
}
