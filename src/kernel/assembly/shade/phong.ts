// I = Ke + Ka*Ia + the sum over lights of Kd*Id*max(N.L, 0) + Ks*Is*max(R.V, 0)^shininess
import { flagsOf, hasEffect } from "../frame";
import { allX, allY, allZ, dot, exp2, inverseLength, laneNumbers, log2, mad, mul, splat, splatAt, sub } from "../lanes";
import { COLUMN, Effect, Frame, Hit, Instance, Light, Material, MaterialFlag, Queue, Shading } from "../layout";
import { dotAt, fillVectors, hits, put, putNormalized, xAt, yAt, zAt } from "./columns";
import { findFacets, locate } from "./hit";
import { castShadows, litColumn } from "./shadows";
import { sampleTexture } from "./texture";

/** Fills the `shaded` columns. */
export function shadePhong(rays: usize, instance: usize, material: usize, count: usize): void {
  if (hasEffect(Effect.shadows)) castShadows(instance, count);
  if (load<i32>(Frame.shading) === Shading.phong) {
    illuminate(material, hits(Hit.normal), rays + Queue.direction, 0, count);
  } else {
    if (load<i32>(Frame.shading) === Shading.gouraud) lightCorners(rays, instance, material, count);
    else lightCenters(instance, material, count);
    locate(instance, hits(Hit.weights), count);
  }
  addEmission(rays, instance, material, count);
}

/** Gouraud shading: lights the three corners, and blends what they get. */
function lightCorners(rays: usize, instance: usize, material: usize, count: usize): void {
  const view = load<f32>(Frame.orthographicDepth) > 0 ? rays + Queue.direction : hits(Hit.cornerView);
  fillVectors(hits(Hit.shaded), splat(0), count);
  for (let corner = 0; corner < 3; corner++) {
    fillVectors(hits(Hit.cornerWeights), v128.and(splat(1), i32x4.eq(laneNumbers(), i32x4.splat(corner))), count);
    locate(instance, hits(Hit.cornerWeights), count);
    for (let at: usize = 0; at < 4 * count; at += 16) {
      const to = hits(Hit.position) + at;
      const eye = rays + Queue.origin + at;
      putNormalized(hits(Hit.cornerView) + at, sub(xAt(to), xAt(eye)), sub(yAt(to), yAt(eye)), sub(zAt(to), zAt(eye)));
    }
    illuminate(material, hits(Hit.normal), view, hits(Hit.weights + corner * COLUMN), count);
  }
}

/** Flat shading: lights the centre, seen along the camera's axis so that the triangles of one face agree. */
function lightCenters(instance: usize, material: usize, count: usize): void {
  fillVectors(hits(Hit.cornerView), v128.load(Frame.forward), count);
  fillVectors(hits(Hit.cornerWeights), splat(1 / 3.0), count);
  locate(instance, hits(Hit.cornerWeights), count);
  findFacets(instance, count);
  illuminate(material, hits(Hit.facet), hits(Hit.cornerView), 0, count);
}

/**
 * Puts Ka*Ia + Kd*Id + Ks*Is in the `shaded` columns or, given a column of `weights`, adds that much of it to them.
 * `views` run from the eye to the surface, so they are -V.
 */
function illuminate(material: usize, normals: usize, views: usize, weights: usize, count: usize): void {
  const ambient = mul(v128.load(material, Material.ambient), splatAt(Frame.ambient));
  const diffuse = splatAt(material + Material.diffuse);
  const specular = v128.load(material, Material.specular);
  const shininess = splatAt(material + Material.shininess);
  const faintest = splatAt(material + Material.highlightEdge);
  const lightsEnd = Frame.lights + load<i32>(Frame.lightCount) * Light.size;
  const hasShadows = hasEffect(Effect.shadows);
  const run = hits(0);
  for (let at: usize = 0; at < 4 * count; at += 16) {
    const hit = run + at;
    const normalX = xAt(normals + at);
    const normalY = yAt(normals + at);
    const normalZ = zAt(normals + at);
    // R.V is the same as L dotted with the view's own mirror image.
    const twice = mul(dotAt(views + at, normalX, normalY, normalZ), splat(-2));
    const mirroredX = mad(normalX, twice, xAt(views + at));
    const mirroredY = mad(normalY, twice, yAt(views + at));
    const mirroredZ = mad(normalZ, twice, zAt(views + at));
    let diffuseRed = allX(ambient);
    let diffuseGreen = allY(ambient);
    let diffuseBlue = allZ(ambient);
    let specularRed = splat(0);
    let specularGreen = splat(0);
    let specularBlue = splat(0);

    for (let light = Frame.lights; light < lightsEnd; light += Light.size) {
      const source = v128.load(light, Light.source);
      const color = v128.load(light, Light.color);
      let x = allX(source);
      let y = allY(source);
      let z = allZ(source);
      let scale = splat(1);
      if (f32x4.extract_lane(source, 3) !== 0) {
        x = sub(x, xAt(hit + Hit.position));
        y = sub(y, yAt(hit + Hit.position));
        z = sub(z, zAt(hit + Hit.position));
        scale = inverseLength(x, y, z);
      }
      const facing = dot(normalX, normalY, normalZ, x, y, z);
      const isFacing = f32x4.gt(facing, splat(0));
      const arriving =
        hasShadows && load<bool>(light, Light.castsShadows) ? v128.load(litColumn(light) + at) : splat(1);
      const strength = v128.and(isFacing, mul(mul(facing, arriving), scale));
      const scattered = mul(color, diffuse);
      diffuseRed = mad(allX(scattered), strength, diffuseRed);
      diffuseGreen = mad(allY(scattered), strength, diffuseGreen);
      diffuseBlue = mad(allZ(scattered), strength, diffuseBlue);

      const alignment = mul(dot(mirroredX, mirroredY, mirroredZ, x, y, z), scale);
      const shines = v128.and(isFacing, f32x4.gt(alignment, faintest));
      if (!v128.any_true(shines)) continue;
      const highlight = v128.and(shines, mul(exp2(mul(log2(alignment), shininess)), arriving));
      const reflected = mul(color, specular);
      specularRed = mad(allX(reflected), highlight, specularRed);
      specularGreen = mad(allY(reflected), highlight, specularGreen);
      specularBlue = mad(allZ(reflected), highlight, specularBlue);
    }

    const red = mad(xAt(hit + Hit.color), diffuseRed, specularRed);
    const green = mad(yAt(hit + Hit.color), diffuseGreen, specularGreen);
    const blue = mad(zAt(hit + Hit.color), diffuseBlue, specularBlue);
    if (weights) addScaled(hit + Hit.shaded, red, green, blue, v128.load(weights + at));
    else put(hit + Hit.shaded, red, green, blue);
  }
}

function addScaled(sum: usize, red: v128, green: v128, blue: v128, amount: v128): void {
  put(sum, mad(red, amount, xAt(sum)), mad(green, amount, yAt(sum)), mad(blue, amount, zAt(sum)));
}

function addEmission(rays: usize, instance: usize, material: usize, count: usize): void {
  const emissive = f32x4.replace_lane(v128.load(material, Material.emissive), 3, 0);
  if (!v128.any_true(emissive)) return;
  const texture = load<usize>(material, Material.emissiveTexture);
  if (!texture) {
    fillVectors(hits(Hit.texel), splat(1), count);
  } else if (flagsOf(material) & MaterialFlag.textured && load<usize>(instance, Instance.uvs)) {
    sampleTexture(texture, rays, instance, count);
  } else {
    return;
  }
  for (let at: usize = 0; at < 4 * count; at += 16) {
    const texel = hits(Hit.texel) + at;
    const sum = hits(Hit.shaded) + at;
    put(
      sum,
      mad(allX(emissive), xAt(texel), xAt(sum)),
      mad(allY(emissive), yAt(texel), yAt(sum)),
      mad(allZ(emissive), zAt(texel), zAt(sum)),
    );
  }
}
