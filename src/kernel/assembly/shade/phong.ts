// I = Ke + Ka*Ia + the sum over lights of Kd*Id*max(N.L, 0) + Ks*Is*max(R.V, 0)^shininess

import { hasEffect, lightsEnd } from "../frame";
import { add, allX, allY, allZ, dot, exp2, inverseLength, log2, mad, mul, splat, splatAt, sub } from "../lanes";
import { Bsdf, COLUMN, Effect, Frame, Hit, Light, Material, Queue, Scratch, Shading } from "../layout";
import { addScaledAt, bsdfs } from "../physical/lanes";
import { findEmission, readSlotsOf } from "../physical/slots";
import { scratch } from "../scratch";
import { dotAt, fillVectors, hits, put, putNormalized, xAt, yAt, zAt } from "./columns";
import { findFacets, findNormals, locate, locateCorner } from "./hit";
import { castShadows, litColumn } from "./shadows";

export function isPointLight(light: usize): bool {
  return load<i32>(light, Light.source + 12) !== 0;
}

/** R.V, where R = 2 (N.L) N - L. The view runs from the eye to the surface, so it is -V. */
export function alignmentOf(viewDotLight: v128, viewDotNormal: v128, facing: v128): v128 {
  return sub(viewDotLight, mul(add(viewDotNormal, viewDotNormal), facing));
}

/** Where a light is in front of the surface, and its highlight is bright enough to change a byte. */
export function whereShines(facing: v128, alignment: v128, faintest: v128): v128 {
  return v128.and(f32x4.gt(facing, splat(0)), f32x4.gt(alignment, faintest));
}

export function highlightOf(shines: v128, alignment: v128, material: usize): v128 {
  return v128.and(shines, exp2(mul(log2(alignment), splatAt(material + Material.shininess))));
}

/** Fills the `shaded` columns. */
export function shadePhong(rays: usize, instance: usize, material: usize, count: usize): void {
  if (hasEffect(Effect.shadows)) castShadows(instance, count);
  if (load<i32>(Frame.shading) === Shading.phong) {
    illuminate(material, hits(Hit.normal), rays + Queue.direction, false, count);
  } else {
    const isGouraud = load<i32>(Frame.shading) === Shading.gouraud;
    if (isGouraud) lightCorners(rays, instance, material, count);
    else lightCenters(instance, material, false, count);
    locate(instance, hits(Hit.weights), count);
    if (isGouraud) findNormals(instance, hits(Hit.weights), count);
  }
  addEmission(rays, instance, material, count);
}

/** Gouraud shading: lights the three corners, and blends what they get. */
function lightCorners(rays: usize, instance: usize, material: usize, count: usize): void {
  fillVectors(hits(Hit.shaded), splat(0), count);
  for (let corner = 0; corner < 3; corner++) {
    lightCorner(rays, instance, material, corner, true, count);
    for (let hit = hits(0); hit < hits(4 * count); hit += 16) {
      const sum = hit + Hit.shaded;
      const weight = v128.load(hit + Hit.weights + corner * COLUMN);
      put(
        sum,
        mad(colored(hit, 0), weight, xAt(sum)),
        mad(colored(hit, 1), weight, yAt(sum)),
        mad(colored(hit, 2), weight, zAt(sum)),
      );
    }
  }
}

export function lightCorner(
  rays: usize,
  instance: usize,
  material: usize,
  corner: i32,
  keepsApart: bool,
  count: usize,
): void {
  locateCorner(instance, corner, count);
  for (let at: usize = 0; at < 4 * count; at += 16) {
    const to = hits(Hit.position) + at;
    const eye = rays + Queue.origin + at;
    putNormalized(hits(Hit.cornerView) + at, sub(xAt(to), xAt(eye)), sub(yAt(to), yAt(eye)), sub(zAt(to), zAt(eye)));
  }
  const views = load<f32>(Frame.orthographicDepth) > 0 ? rays + Queue.direction : hits(Hit.cornerView);
  illuminate(material, hits(Hit.normal), views, keepsApart, count);
}

/** Flat shading: lights the centre, seen along the camera's axis so that the triangles of one face agree. */
export function lightCenters(instance: usize, material: usize, keepsApart: bool, count: usize): void {
  fillVectors(hits(Hit.cornerView), v128.load(Frame.forward), count);
  fillVectors(hits(Hit.cornerWeights), splat(1 / 3.0), count);
  locate(instance, hits(Hit.cornerWeights), count);
  findFacets(instance, count);
  illuminate(material, hits(Hit.facet), hits(Hit.cornerView), keepsApart, count);
}

/** One channel of the colour times the `diffuse` light, plus the `specular`. */
function colored(hit: usize, channel: i32): v128 {
  const at = hit + channel * COLUMN;
  return mad(v128.load(at, Hit.color), v128.load(at, Hit.diffuse), v128.load(at, Hit.specular));
}

/** Fills the `shaded` columns from light that has been kept apart. */
export function colorLight(count: usize): void {
  for (let hit = hits(0); hit < hits(4 * count); hit += 16)
    put(hit + Hit.shaded, colored(hit, 0), colored(hit, 1), colored(hit, 2));
}

/**
 * Puts Ka*Ia + Kd*Id + Ks*Is in the `shaded` columns or, if it `keepsApart`, leaves out the surface's colour and fills the
 * `diffuse` and `specular` ones. `views` run from the eye to the surface, so they are -V.
 */
function illuminate(material: usize, normals: usize, views: usize, keepsApart: bool, count: usize): void {
  const run = hits(0);
  const ambient = scratch + Scratch.lanes;
  v128.store(ambient, mul(v128.load(material, Material.ambient), splatAt(Frame.ambient)));
  const faintest = splatAt(material + Material.highlightEdge);
  const end = lightsEnd();
  const hasShadows = hasEffect(Effect.shadows);
  let at: usize = 0;
  do {
    const hit = run + at;
    const normalX = xAt(normals + at);
    const normalY = yAt(normals + at);
    const normalZ = zAt(normals + at);
    const towards = dotAt(views + at, normalX, normalY, normalZ);
    let diffuseRed = splatAt(ambient);
    let diffuseGreen = splatAt(ambient + 4);
    let diffuseBlue = splatAt(ambient + 8);
    let specularRed = splat(0);
    let specularGreen = splat(0);
    let specularBlue = splat(0);

    let light = Frame.lights;
    do {
      let x = splatAt(light + Light.source);
      let y = splatAt(light + Light.source + 4);
      let z = splatAt(light + Light.source + 8);
      if (isPointLight(light)) {
        x = sub(x, xAt(hit + Hit.position));
        y = sub(y, yAt(hit + Hit.position));
        z = sub(z, zAt(hit + Hit.position));
        const scale = inverseLength(x, y, z);
        x = mul(x, scale);
        y = mul(y, scale);
        z = mul(z, scale);
      }
      const facing = dot(normalX, normalY, normalZ, x, y, z);
      const alignment = alignmentOf(dotAt(views + at, x, y, z), towards, facing);
      const isShadowed = hasShadows && load<bool>(light, Light.castsShadows);
      const color = v128.load(light, Light.color);

      let strength = i32x4.max_s(facing, splat(0));
      if (isShadowed) strength = mul(strength, v128.load(litColumn(light) + at));
      const scattered = mul(color, splatAt(material + Material.diffuse));
      diffuseRed = mad(allX(scattered), strength, diffuseRed);
      diffuseGreen = mad(allY(scattered), strength, diffuseGreen);
      diffuseBlue = mad(allZ(scattered), strength, diffuseBlue);

      const shines = whereShines(facing, alignment, faintest);
      if (v128.any_true(shines)) {
        let highlight = highlightOf(shines, alignment, material);
        if (isShadowed) highlight = mul(highlight, v128.load(litColumn(light) + at));
        const reflected = mul(color, v128.load(material, Material.specular));
        specularRed = mad(allX(reflected), highlight, specularRed);
        specularGreen = mad(allY(reflected), highlight, specularGreen);
        specularBlue = mad(allZ(reflected), highlight, specularBlue);
      }
      light += Light.size;
    } while (light < end);

    if (keepsApart) {
      put(hit + Hit.diffuse, diffuseRed, diffuseGreen, diffuseBlue);
      put(hit + Hit.specular, specularRed, specularGreen, specularBlue);
    } else {
      const red = mad(xAt(hit + Hit.color), diffuseRed, specularRed);
      const green = mad(yAt(hit + Hit.color), diffuseGreen, specularGreen);
      put(hit + Hit.shaded, red, green, mad(zAt(hit + Hit.color), diffuseBlue, specularBlue));
    }
    at += 16;
  } while (at < 4 * count);
}

export function addEmission(rays: usize, instance: usize, material: usize, count: usize): void {
  if (!v128.any_true(f32x4.replace_lane(v128.load(material, Material.emissive), 3, 0))) return;
  readSlotsOf(rays, instance, material, count);
  findEmission();
  for (let at: usize = 0; at < 4 * count; at += 16)
    addScaledAt(hits(Hit.shaded) + at, bsdfs(Bsdf.emitted) + at, splat(1));
}
