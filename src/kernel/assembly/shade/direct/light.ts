// Phong's light for samples that come straight from the picture. Nothing is normalised until it must be, and the
// highlight's power is taken only for the few samples that may have one.

import { hasEffect, lightsEnd } from "../../frame";
import { add, allX, allY, allZ, div, inverseLength, mad, mul, splat, splatAt, sub, toFloats } from "../../lanes";
import { DirectScratch, Effect, Frame, Gradient, Hit, Light, Material, Scratch } from "../../layout";
import { scratch } from "../../scratch";
import { dotAt, fillColumn, hits, put, xAt, yAt, zAt } from "../columns";
import { alignmentOf, highlightOf, isPointLight, whereShines } from "../phong";
import { across, columnsOf, rowsOf } from "../places";

function own(column: usize): usize {
  return scratch + Scratch.direct + column;
}

/** Fills the `shaded` columns, from the `normal` ones. With occlusion, the `color` ones tell how open each sample is. */
export function lightSamples(samples: usize, depths: usize, material: usize, count: usize): void {
  const isPerspective = load<f32>(Frame.orthographicDepth) === 0;
  findViews(samples, count);
  for (let light = Frame.lights; light < lightsEnd(); light += Light.size) {
    const source = v128.load(light, Light.source);
    if (!isPointLight(light)) faceDirection(source, count);
    else if (isPerspective)
      facePoint(sub(source, v128.load(Frame.rayOrigin + Gradient.first)), own(DirectScratch.view), depths, count);
    else faceOrthographicPoint(source, samples, depths, count);
    addHighlights(light, material, addDiffuse(light, material, count));
  }
}

/** Fills the `view` columns with the rays' directions, one unit deep. */
function findViews(samples: usize, count: usize): void {
  const perX = v128.load(Frame.rayDirection + Gradient.perX);
  const perY = v128.load(Frame.rayDirection + Gradient.perY);
  const firstX = splatAt(Frame.rayDirection + Gradient.first);
  const firstY = splatAt(Frame.rayDirection + Gradient.first + 4);
  const firstZ = splatAt(Frame.rayDirection + Gradient.first + 8);
  const firstRow = splatAt(Frame.firstRow);
  const views = own(DirectScratch.view);
  let at: usize = 0;
  do {
    const column = columnsOf(samples + at);
    const row = add(rowsOf(samples + at), toFloats(firstRow));
    const x = add(mad(allX(perX), column, firstX), mul(allX(perY), row));
    const y = add(mad(allY(perX), column, firstY), mul(allY(perY), row));
    const z = add(mad(allZ(perX), column, firstZ), mul(allZ(perY), row));
    put(views + at, x, y, z);
    at += 16;
  } while (at < 4 * count);
}

// These fill the `facing` column with N.L, and the `alignment` one with R.V times the view's length.

function faceDirection(towards: v128, count: usize): void {
  const normals = hits(Hit.normal);
  const columns = own(0);
  let at: usize = 0;
  do {
    const view = columns + at + DirectScratch.view;
    const facing = dotAt(normals + at, allX(towards), allY(towards), allZ(towards));
    const viewDotLight = dotAt(view, allX(towards), allY(towards), allZ(towards));
    const viewDotNormal = dotAt(normals + at, xAt(view), yAt(view), zAt(view));
    v128.store(columns + at, alignmentOf(viewDotLight, viewDotNormal, facing), DirectScratch.alignment);
    v128.store(columns + at, facing, DirectScratch.facing);
    at += 16;
  } while (at < 4 * count);
}

/** Each sample's point is `points / divisors`. Multiplying the light's place instead saves that division. */
function facePoint(source: v128, points: usize, divisors: usize, count: usize): void {
  const normals = hits(Hit.normal);
  const columns = own(0);
  let at: usize = 0;
  do {
    const divisor = v128.load(divisors + at);
    const x = sub(mul(allX(source), divisor), xAt(points + at));
    const y = sub(mul(allY(source), divisor), yAt(points + at));
    const z = sub(mul(allZ(source), divisor), zAt(points + at));
    const scale = inverseLength(x, y, z);
    const view = columns + at + DirectScratch.view;
    const facing = dotAt(normals + at, x, y, z);
    const viewDotNormal = dotAt(normals + at, xAt(view), yAt(view), zAt(view));
    const alignment = alignmentOf(dotAt(view, x, y, z), viewDotNormal, facing);
    v128.store(columns + at, mul(alignment, scale), DirectScratch.alignment);
    v128.store(columns + at, mul(facing, scale), DirectScratch.facing);
    at += 16;
  } while (at < 4 * count);
}

function faceOrthographicPoint(source: v128, samples: usize, depths: usize, count: usize): void {
  const forward = v128.load(Frame.rayDirection + Gradient.first);
  for (let at: usize = 0; at < 4 * count; at += 16) {
    const column = columnsOf(samples + at);
    const row = add(rowsOf(samples + at), toFloats(splatAt(Frame.firstRow)));
    const distance = sub(splatAt(Frame.orthographicDepth), v128.load(depths + at));
    put(
      hits(Hit.position) + at,
      mad(allX(forward), distance, across(Frame.rayOrigin, 0, column, row)),
      mad(allY(forward), distance, across(Frame.rayOrigin, 1, column, row)),
      mad(allZ(forward), distance, across(Frame.rayOrigin, 2, column, row)),
    );
  }
  fillColumn(hits(Hit.blended), splat(1), count);
  facePoint(source, hits(Hit.position), hits(Hit.blended), count);
}

/** The first light brings the ambient light too. Lists the fours that may have a highlight, and returns the list's end. */
function addDiffuse(light: usize, material: usize, count: usize): usize {
  const isFirst = light === Frame.lights;
  const isOccluded = hasEffect(Effect.occlusion);
  const color = v128.load(material, Material.color);
  const ambient = mul(mul(v128.load(material, Material.ambient), splatAt(Frame.ambient)), color);
  const scattered = mul(v128.load(light, Light.color), mul(splatAt(material + Material.diffuse), color));
  // No view is shorter than 1, so this lets through all that shine.
  const faintest = splatAt(material + Material.highlightEdge);
  const run = hits(0);
  const columns = own(0);
  let shining = own(DirectScratch.shining);
  let at: usize = 0;
  do {
    const shaded = run + at + Hit.shaded;
    const openness = isOccluded ? xAt(run + at + Hit.color) : splat(1);
    const strength = mul(i32x4.max_s(v128.load(columns + at, DirectScratch.facing), splat(0)), openness);
    put(
      shaded,
      mad(allX(scattered), strength, isFirst ? mul(allX(ambient), openness) : xAt(shaded)),
      mad(allY(scattered), strength, isFirst ? mul(allY(ambient), openness) : yAt(shaded)),
      mad(allZ(scattered), strength, isFirst ? mul(allZ(ambient), openness) : zAt(shaded)),
    );
    store<usize>(shining, at);
    shining += 4 * i32(v128.any_true(f32x4.gt(v128.load(columns + at, DirectScratch.alignment), faintest)));
    at += 16;
  } while (at < 4 * count);
  return shining;
}

function addHighlights(light: usize, material: usize, end: usize): void {
  const reflected = mul(v128.load(light, Light.color), v128.load(material, Material.specular));
  const faintest = splatAt(material + Material.highlightEdge);
  for (let entry = own(DirectScratch.shining); entry < end; entry += 4) {
    const columns = own(load<usize>(entry));
    const view = columns + DirectScratch.view;
    const length = f32x4.sqrt(dotAt(view, xAt(view), yAt(view), zAt(view)));
    v128.store(columns, div(v128.load(columns, DirectScratch.alignment), length), DirectScratch.alignment);
  }
  for (let entry = own(DirectScratch.shining); entry < end; entry += 4) {
    const at = load<usize>(entry);
    const alignment = v128.load(own(at), DirectScratch.alignment);
    const shines = whereShines(v128.load(own(at), DirectScratch.facing), alignment, faintest);
    const highlight = highlightOf(shines, alignment, material);
    const shaded = hits(Hit.shaded) + at;
    put(
      shaded,
      mad(allX(reflected), highlight, xAt(shaded)),
      mad(allY(reflected), highlight, yAt(shaded)),
      mad(allZ(reflected), highlight, zAt(shaded)),
    );
  }
}
