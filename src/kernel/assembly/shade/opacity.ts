// Unfiltered look-ups for one point at a time: enough for shadows and strokes.
import { flagsOf, isSeeThrough, nodeOf, triangleOf, vertexNumber, vertexOf } from "../frame";
import { mad, splat } from "../lanes";
import { Instance, Material, MaterialFlag, MipLevel, Node, Texture } from "../layout";
import { dot3 } from "../vector";
import { uvsFor, wrap } from "./texture";

/** The sRGB bytes of the texel at (u, v) in the first two lanes. */
export function texelAt(texture: usize, uv: v128): u32 {
  const point = f32x4.replace_lane(uv, 2, 1);
  const u = wrap(splat(dot3(v128.load(texture, Texture.uRow), point)), load<i32>(texture, Texture.wrapU));
  const v = wrap(splat(dot3(v128.load(texture, Texture.vRow), point)), load<i32>(texture, Texture.wrapV));
  const width = load<f32>(texture, Texture.levels + MipLevel.width);
  const height = load<f32>(texture, Texture.levels + MipLevel.height);
  const column = i32(min(width - 1, f32x4.extract_lane(u, 0) * width));
  const row = i32(min(height - 1, f32x4.extract_lane(v, 0) * height));
  return load<u32>(load<usize>(texture, Texture.levels + MipLevel.pixels) + 4 * (row * i32(width) + column));
}

/** The texture in a field of a material, or 0 if there is none to use. */
export function textureIn(slot: usize, material: usize, instance: usize): usize {
  const isUsable = (flagsOf(material) & MaterialFlag.textured) !== 0 && load<usize>(instance, Instance.uvs) !== 0;
  return isUsable ? load<usize>(material + slot) : 0;
}

/** Such a surface gives off nothing, or the factor, usually white, would light up all of it. */
export function lacksEmissiveTexture(material: usize, instance: usize): bool {
  return load<usize>(material, Material.emissiveTexture) !== textureIn(Material.emissiveTexture, material, instance);
}

export function opacityAt(id: i32, weightB: f32, weightC: f32): f32 {
  const node = nodeOf(id);
  const material = load<usize>(node, Node.material);
  const flags = flagsOf(material);
  if (!isSeeThrough(material)) return 1;
  let opacity = load<f32>(material, Material.opacity);
  if (flags & MaterialFlag.usesAlpha) opacity *= alphaAt(node, triangleOf(node, id), weightB, weightC);
  return flags & MaterialFlag.masked ? f32(opacity >= load<f32>(material, Material.alphaCutoff)) : opacity;
}

function cornerWeight(corner: i32, weightB: f32, weightC: f32): f32 {
  return corner === 0 ? 1 - weightB - weightC : corner === 1 ? weightB : weightC;
}

/** The texture coordinates at a point of a triangle, in the first two lanes. */
export function uvAt(node: usize, triangle: u32, uvs: usize, weightB: f32, weightC: f32): v128 {
  let uv = splat(0);
  for (let corner = 0; corner < 3; corner++) {
    const vertex = vertexNumber(load<usize>(node, Node.instance), vertexOf(node, triangle, corner));
    uv = mad(v128.load64_zero(uvs + 8 * vertex), splat(cornerWeight(corner, weightB, weightC)), uv);
  }
  return uv;
}

function alphaAt(node: usize, triangle: u32, weightB: f32, weightC: f32): f32 {
  const instance = load<usize>(node, Node.instance);
  const colors = load<usize>(instance, Instance.colors);
  const texture = textureIn(Material.texture, load<usize>(node, Node.material), instance);
  let alpha: f32 = colors ? 0 : 1;
  for (let corner = 0; colors && corner < 3; corner++) {
    const vertex = vertexNumber(instance, vertexOf(node, triangle, corner));
    alpha += (cornerWeight(corner, weightB, weightC) * f32(load<u8>(colors + 4 * vertex, 3))) / 255;
  }
  if (!texture) return alpha;
  return (
    (alpha * f32(texelAt(texture, uvAt(node, triangle, uvsFor(texture, instance), weightB, weightC)) >>> 24)) / 255
  );
}
