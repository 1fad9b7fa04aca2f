// I = Ke + Ka*Ia + the sum over lights of Kd*Id*max(N.L, 0) + Ks*Is*max(R.V, 0)^shininess
import { flagsOf, hasEffect } from "../frame";
import {
  add,
  allX,
  allY,
  allZ,
  dot,
  exp2,
  inverseLength,
  laneNumbers,
  log2,
  mad,
  mul,
  splat,
  splatAt,
  sub,
} from "../lanes";
import { COLUMN, Effect, Frame, Hit, Instance, Light, Material, MaterialFlag, Queue, Shading } from "../layout";
import { dotAt, fillVectors, hits, put, putNormalized, xAt, yAt, zAt } from "./columns";
import { findFacets, locate } from "./hit";
import { castShadows, litColumn } from "./shadows";
import { sampleTexture } from "./texture";

/** Fills the `shaded` columns. */
export function shadePhong(rays: usize, instance: usize, material: usize, count: usize): void {
  if (hasEffect(Effect.shadows)) castShadows(instance, count);
  fillVectors(hits(Hit.diffuse), splat(0), count);
  fillVectors(hits(Hit.specular), splat(0), count);
  if (load<i32>(Frame.shading) === Shading.phong) {
    addLights(material, hits(Hit.normal), rays + Queue.direction, 0, count);
  } else {
    if (load<i32>(Frame.shading) === Shading.gouraud) lightCorners(rays, instance, material, count);
    else lightCenters(instance, material, count);
    locate(instance, hits(Hit.weights), count);
  }
  combine(material, count);
  addEmission(rays, instance, material, count);
}

/** Gouraud shading: lights the three corners, and blends what they get. */
function lightCorners(rays: usize, instance: usize, material: usize, count: usize): void {
  const view = load<f32>(Frame.orthographicDepth) > 0 ? rays + Queue.direction : hits(Hit.cornerView);
  for (let corner = 0; corner < 3; corner++) {
    fillVectors(hits(Hit.cornerWeights), v128.and(splat(1), i32x4.eq(laneNumbers(), i32x4.splat(corner))), count);
    locate(instance, hits(Hit.cornerWeights), count);
    for (let at: usize = 0; at < 4 * count; at += 16) {
      const to = hits(Hit.position) + at;
      const eye = rays + Queue.origin + at;
      putNormalized(hits(Hit.cornerView) + at, sub(xAt(to), xAt(eye)), sub(yAt(to), yAt(eye)), sub(zAt(to), zAt(eye)));
    }
    addLights(material, hits(Hit.normal), view, hits(Hit.weights + corner * COLUMN), count);
  }
}

/** Flat shading: lights the centre, seen along the camera's axis so that the triangles of one face agree. */
function lightCenters(instance: usize, material: usize, count: usize): void {
  fillVectors(hits(Hit.cornerView), v128.load(Frame.forward), count);
  fillVectors(hits(Hit.cornerWeights), splat(1 / 3.0), count);
  locate(instance, hits(Hit.cornerWeights), count);
  findFacets(instance, count);
  addLights(material, hits(Hit.facet), hits(Hit.cornerView), 0, count);
}

function addLights(material: usize, normals: usize, views: usize, weights: usize, count: usize): void {
  const end = Frame.lights + load<i32>(Frame.lightCount) * Light.size;
  for (let light = Frame.lights; light < end; light += Light.size)
    addLight(light, material, normals, views, weights, count);
}

/** `views` run from the eye to the surface, so they are -V. `weights`, unless 0, is a column that scales the light. */
function addLight(light: usize, material: usize, normals: usize, views: usize, weights: usize, count: usize): void {
  const source = v128.load(light, Light.source);
  const color = v128.load(light, Light.color);
  const isPoint = f32x4.extract_lane(source, 3) !== 0;
  const lit = hasEffect(Effect.shadows) && load<bool>(light, Light.castsShadows) ? litColumn(light) : 0;
  const shininess = splatAt(material + Material.shininess);
  const faintest = splatAt(material + Material.highlightEdge);
  const sums = hits(Hit.diffuse);
  const positions = hits(Hit.position);
  for (let at: usize = 0; at < 4 * count; at += 16) {
    let x = allX(source);
    let y = allY(source);
    let z = allZ(source);
    if (isPoint) {
      const position = positions + at;
      x = sub(x, xAt(position));
      y = sub(y, yAt(position));
      z = sub(z, zAt(position));
      const scale = inverseLength(x, y, z);
      x = mul(x, scale);
      y = mul(y, scale);
      z = mul(z, scale);
    }
    const normalX = xAt(normals + at);
    const normalY = yAt(normals + at);
    const normalZ = zAt(normals + at);
    const facing = dot(normalX, normalY, normalZ, x, y, z);
    let strength = v128.and(f32x4.gt(facing, splat(0)), weights ? v128.load(weights + at) : splat(1));
    if (lit) strength = mul(strength, v128.load(lit + at));
    addColor(sums + at, color, mul(facing, strength));

    const twice = add(facing, facing);
    const alignment = dotAt(
      views + at,
      sub(x, mul(twice, normalX)),
      sub(y, mul(twice, normalY)),
      sub(z, mul(twice, normalZ)),
    );
    const shines = f32x4.gt(alignment, faintest);
    if (!v128.any_true(shines)) continue;
    addColor(hits(Hit.specular) + at, color, v128.and(shines, mul(exp2(mul(log2(alignment), shininess)), strength)));
  }
}

function addColor(sum: usize, color: v128, amount: v128): void {
  put(sum, mad(allX(color), amount, xAt(sum)), mad(allY(color), amount, yAt(sum)), mad(allZ(color), amount, zAt(sum)));
}

/** One channel of Ka*Ia + Kd*Id + Ks*Is, given the sums of the lights. */
function combined(at: usize, ambient: v128, diffuse: v128, specular: v128): v128 {
  return mad(
    v128.load(at, Hit.specular),
    specular,
    mul(v128.load(at, Hit.color), mad(v128.load(at, Hit.diffuse), diffuse, ambient)),
  );
}

function combine(material: usize, count: usize): void {
  const ambient = v128.load(material, Material.ambient);
  const specular = v128.load(material, Material.specular);
  const level = splatAt(Frame.ambient);
  const diffuse = splatAt(material + Material.diffuse);
  const first = hits(0);
  for (let at = first; at < first + 4 * count; at += 16) {
    put(
      at + Hit.shaded,
      combined(at, mul(allX(ambient), level), diffuse, allX(specular)),
      combined(at + COLUMN, mul(allY(ambient), level), diffuse, allY(specular)),
      combined(at + 2 * COLUMN, mul(allZ(ambient), level), diffuse, allZ(specular)),
    );
  }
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
