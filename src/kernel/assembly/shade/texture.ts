// Trilinear texture look-ups, with the level chosen from how much of the texture a sample's ray cone covers.

import {
  add,
  choose,
  clamp,
  crossTerm,
  div,
  dot,
  firsts,
  gather,
  greater,
  lesser,
  log2,
  mad,
  mix,
  mul,
  saturate,
  seconds,
  splat,
  splatAt,
  sub,
  thirds,
  truncate,
} from "../lanes";
import { COLUMN, Frame, Hit, Instance, MipLevel, Queue, Texture, VERTEX_BYTES, Wrapping } from "../layout";
import { channel, toLinear } from "../srgb";
import { dotAt, hits, xAt, yAt, zAt } from "./columns";
import { cornerColumns } from "./corners";
import { directionsInObject, distanceAlong, FACET_SCALE } from "./hit";

/** The addresses of one corner's entries in an array with `size` bytes for each vertex. */
export function attributeAddresses(instance: usize, array: usize, size: i32, corner: i32, at: usize): v128 {
  const offsets = i32x4.sub(
    v128.load(hits(Hit.vertices + corner * COLUMN) + at),
    splatAt(instance + Instance.vertices),
  );
  return i32x4.add(i32x4.shr_u(offsets, ctz(VERTEX_BYTES / size)), i32x4.splat(i32(array)));
}

export function uvsFor(texture: usize, instance: usize): usize {
  const second = load<bool>(texture, Texture.uvSet) ? load<usize>(instance, Instance.secondUvs) : 0;
  return second ? second : load<usize>(instance, Instance.uvs);
}

/** One coordinate of a corner, after the texture's transform, of which `row` is the address of one row. */
export function coordinate(row: usize, uvs: v128): v128 {
  return mad(
    splatAt(row),
    gather(uvs),
    mad(splatAt(row + 4), gather(i32x4.add(uvs, i32x4.splat(4))), splatAt(row + 8)),
  );
}

/**
 * The square of how fast a value changes as the ray is moved sideways, given how much it rises from the first
 * corner to the other two.
 */
function steepness(riseB: v128, riseC: v128, instance: usize, direction: usize, at: usize): v128 {
  const a = cornerColumns(0) + at;
  const b = cornerColumns(1) + at;
  const c = cornerColumns(2) + at;
  // The line within the triangle along which the value stays the same.
  const levelX = crossTerm(riseB, sub(xAt(c), xAt(a)), riseC, sub(xAt(b), xAt(a)));
  const levelY = crossTerm(riseB, sub(yAt(c), yAt(a)), riseC, sub(yAt(b), yAt(a)));
  const levelZ = crossTerm(riseB, sub(zAt(c), zAt(a)), riseC, sub(zAt(b), zAt(a)));
  const scale = div(
    splat(FACET_SCALE),
    dotAt(hits(Hit.objectFacet) + at, xAt(direction), yAt(direction), zAt(direction)),
  );
  const x = mul(crossTerm(yAt(direction), levelZ, zAt(direction), levelY), scale);
  const y = mul(crossTerm(zAt(direction), levelX, xAt(direction), levelZ), scale);
  const z = mul(crossTerm(xAt(direction), levelY, yAt(direction), levelX), scale);
  return stretchedLengthSquared(instance + Instance.toObject, x, y, z);
}

/** A gradient of object space, measured in render space. */
function stretchedLengthSquared(toObject: usize, x: v128, y: v128, z: v128): v128 {
  let sum = splat(0);
  for (let axis = toObject; axis < toObject + 48; axis += 16) {
    const part = dot(splatAt(axis), splatAt(axis + 4), splatAt(axis + 8), x, y, z);
    sum = mad(part, part, sum);
  }
  return sum;
}

/** Fills the `texel` columns with linear colour and alpha, and the column `isShrunk`. */
export function sampleTexture(texture: usize, rays: usize, instance: usize, count: usize): void {
  const uvs = uvsFor(texture, instance);
  const directions = directionsInObject(rays, instance);
  for (let at: usize = 0; at < 4 * count; at += 16) {
    const a = attributeAddresses(instance, uvs, 8, 0, at);
    const b = attributeAddresses(instance, uvs, 8, 1, at);
    const c = attributeAddresses(instance, uvs, 8, 2, at);
    const uAtA = coordinate(texture + Texture.uRow, a);
    const uToB = sub(coordinate(texture + Texture.uRow, b), uAtA);
    const uToC = sub(coordinate(texture + Texture.uRow, c), uAtA);
    const vAtA = coordinate(texture + Texture.vRow, a);
    const vToB = sub(coordinate(texture + Texture.vRow, b), vAtA);
    const vToC = sub(coordinate(texture + Texture.vRow, c), vAtA);
    const weights = hits(Hit.weights) + at;
    const u = wrap(mad(zAt(weights), uToC, mad(yAt(weights), uToB, uAtA)), load<i32>(texture, Texture.wrapU));
    const v = wrap(mad(zAt(weights), vToC, mad(yAt(weights), vToB, vAtA)), load<i32>(texture, Texture.wrapV));

    const distance = add(distanceAlong(rays, at), v128.load(rays + at, Queue.travelled));
    const cone = mad(distance, splatAt(Frame.sampleSpread), splatAt(Frame.sampleSize));
    const width = mul(cone, splatAt(texture + Texture.levels + MipLevel.width));
    const height = mul(cone, splatAt(texture + Texture.levels + MipLevel.height));
    const texelsSquared = greater(
      steepness(mul(uToB, width), mul(uToC, width), instance, directions + at, at),
      steepness(mul(vToB, height), mul(vToC, height), instance, directions + at, at),
    );
    const level = clamp(
      mul(log2(texelsSquared), splat(0.5)),
      splat(0),
      splat(f32(load<i32>(texture, Texture.lastLevel))),
    );
    v128.store(hits(Hit.isShrunk) + at, f32x4.ge(level, splat(1)));
    filter(texture, u, v, level, hits(Hit.texel) + at);
  }
}

export function wrap(coordinate: v128, wrapping: i32): v128 {
  if (wrapping === Wrapping.clamp) return saturate(coordinate);
  if (wrapping === Wrapping.repeat) return saturate(sub(coordinate, f32x4.floor(coordinate)));
  return saturate(f32x4.abs(sub(coordinate, mul(f32x4.nearest(mul(coordinate, splat(0.5))), splat(2)))));
}

function filter(texture: usize, u: v128, v: v128, level: v128, texel: usize): void {
  for (let index = 0; index < 4; index++) v128.store(texel + index * COLUMN, splat(0));
  const finer = f32x4.floor(level);
  const coarseWeight = sub(level, finer);
  const isSharp = load<bool>(texture, Texture.nearest) ? f32x4.eq(level, splat(0)) : splat(0);
  addLevel(texture, truncate(finer), u, v, isSharp, sub(splat(1), coarseWeight), texel);
  if (v128.any_true(coarseWeight)) addLevel(texture, truncate(f32x4.ceil(level)), u, v, isSharp, coarseWeight, texel);
  if (!load<bool>(texture, Texture.isData)) finishTexels(texel);
}

/** A texel's column or row, which may be one step off either end. */
function within(index: v128, size: v128, wrapping: i32): v128 {
  const last = sub(size, splat(1));
  if (wrapping !== Wrapping.repeat) return truncate(clamp(index, splat(0), last));
  return truncate(choose(f32x4.lt(index, splat(0)), last, v128.and(index, f32x4.le(index, last))));
}

function addLevel(texture: usize, levels: v128, u: v128, v: v128, isSharp: v128, weight: v128, texel: usize): void {
  const first = v128.load(texture + MipLevel.size * i32x4.extract_lane(levels, 0), Texture.levels);
  const second = v128.load(texture + MipLevel.size * i32x4.extract_lane(levels, 1), Texture.levels);
  const third = v128.load(texture + MipLevel.size * i32x4.extract_lane(levels, 2), Texture.levels);
  const fourth = v128.load(texture + MipLevel.size * i32x4.extract_lane(levels, 3), Texture.levels);
  const pixels = firsts(first, second, third, fourth);
  const width = seconds(first, second, third, fourth);
  const height = thirds(first, second, third, fourth);

  const x = sub(mul(u, width), splat(0.5));
  const y = sub(mul(v, height), splat(0.5));
  const across = choose(isSharp, f32x4.nearest(sub(x, f32x4.floor(x))), sub(x, f32x4.floor(x)));
  const down = choose(isSharp, f32x4.nearest(sub(y, f32x4.floor(y))), sub(y, f32x4.floor(y)));
  const left = i32x4.shl(within(f32x4.floor(x), width, load<i32>(texture, Texture.wrapU)), 2);
  const right = i32x4.shl(within(add(f32x4.floor(x), splat(1)), width, load<i32>(texture, Texture.wrapU)), 2);
  const stride = i32x4.shl(truncate(width), 2);
  const top = i32x4.add(pixels, i32x4.mul(within(f32x4.floor(y), height, load<i32>(texture, Texture.wrapV)), stride));
  const bottom = i32x4.add(
    pixels,
    i32x4.mul(within(add(f32x4.floor(y), splat(1)), height, load<i32>(texture, Texture.wrapV)), stride),
  );

  const bottomWeight = mul(weight, down);
  const topWeight = sub(weight, bottomWeight);
  const isData = load<bool>(texture, Texture.isData);
  addTexels(texel, gather(i32x4.add(top, left)), mix(topWeight, splat(0), across), isData);
  addTexels(texel, gather(i32x4.add(top, right)), mul(topWeight, across), isData);
  addTexels(texel, gather(i32x4.add(bottom, left)), mix(bottomWeight, splat(0), across), isData);
  addTexels(texel, gather(i32x4.add(bottom, right)), mul(bottomWeight, across), isData);
}

/** Colours are mixed as squares, which is near enough to linear light and far cheaper than decoding each. */
export function addTexels(texel: usize, pixels: v128, weight: v128, isData: bool): void {
  const share = isData ? mul(weight, splat(1 / 255.0)) : weight;
  const red = channel(pixels, 0);
  const green = channel(pixels, 1);
  const blue = channel(pixels, 2);
  v128.store(texel, mad(channel(pixels, 3), share, v128.load(texel, 3 * COLUMN)), 3 * COLUMN);
  v128.store(texel, mad(isData ? blue : mul(blue, blue), share, zAt(texel)), 2 * COLUMN);
  v128.store(texel, mad(isData ? green : mul(green, green), share, yAt(texel)), COLUMN);
  v128.store(texel, mad(isData ? red : mul(red, red), share, xAt(texel)));
}

export function finishTexels(texel: usize): void {
  for (let column = texel; column < texel + 3 * COLUMN; column += COLUMN) {
    v128.store(column, toLinear(mul(f32x4.sqrt(greater(splat(0), v128.load(column))), splat(1 / 255.0))));
  }
  v128.store(texel, lesser(splat(1), mul(v128.load(texel, 3 * COLUMN), splat(1.00001 / 255.0))), 3 * COLUMN);
}
