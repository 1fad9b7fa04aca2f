// Phong's light for samples that come straight from the picture. The ray through each, the point that it shows and the
// sums of its light stay in registers, where the rays' way keeps them in columns.
import { hasEffect } from "../../frame";
import { add, allX, allY, allZ, div, dot, inverseLength, mad, mul, splat, splatAt, sub, toFloats } from "../../lanes";
import { Effect, Frame, Gradient, Hit, Light, Material } from "../../layout";
import { hits, put, xAt, yAt, zAt } from "../columns";
import { alignmentOf, highlightOf, isPointLight, lightsEnd, whereShines } from "../phong";
import { across, columnsOf, rowsOf } from "../places";

/** One component of the way to a point light, at any length, from the points that four samples show. */
function towardsLight(light: usize, axis: i32, isPerspective: bool, view: v128, depth: v128, x: v128, y: v128): v128 {
  const source = splatAt(light + Light.source + 4 * axis);
  // The point is at view / depth from the eye. Multiplying by the depth saves that division.
  if (isPerspective) return sub(mul(sub(source, splatAt(Frame.rayOrigin + Gradient.first + 4 * axis)), depth), view);
  const distance = sub(splatAt(Frame.orthographicDepth), depth);
  return sub(source, mad(view, distance, across(Frame.rayOrigin, axis, x, y)));
}

/** Fills the `shaded` columns, from the `normal` ones. With occlusion, the `color` ones tell how open each sample is. */
export function lightSamples(samples: usize, depths: usize, material: usize, count: usize): void {
  const isPerspective = load<f32>(Frame.orthographicDepth) === 0;
  const isOccluded = hasEffect(Effect.occlusion);
  const perX = v128.load(Frame.rayDirection + Gradient.perX);
  const perY = v128.load(Frame.rayDirection + Gradient.perY);
  const first = v128.load(Frame.rayDirection + Gradient.first);
  const firstRow = toFloats(splatAt(Frame.firstRow));
  const color = v128.load(material, Material.color);
  const ambient = mul(mul(v128.load(material, Material.ambient), splatAt(Frame.ambient)), color);
  const diffuse = mul(splatAt(material + Material.diffuse), color);
  const faintest = splatAt(material + Material.highlightEdge);
  const end = lightsEnd();
  const run = hits(0);
  let at: usize = 0;
  let column = columnsOf(samples);
  let row = add(rowsOf(samples), firstRow);
  do {
    // A round ahead, since all else waits for them.
    const nextColumn = columnsOf(samples + at + 16);
    const nextRow = add(rowsOf(samples + at + 16), firstRow);
    const viewX = add(mad(allX(perX), column, allX(first)), mul(allX(perY), row));
    const viewY = add(mad(allY(perX), column, allY(first)), mul(allY(perY), row));
    const viewZ = add(mad(allZ(perX), column, allZ(first)), mul(allZ(perY), row));
    const viewScale = div(splat(1), f32x4.sqrt(dot(viewX, viewY, viewZ, viewX, viewY, viewZ)));
    const normalX = xAt(run + at + Hit.normal);
    const normalY = yAt(run + at + Hit.normal);
    const normalZ = zAt(run + at + Hit.normal);
    const towards = dot(normalX, normalY, normalZ, viewX, viewY, viewZ);
    const openness = isOccluded ? xAt(run + at + Hit.color) : splat(1);

    let red = mul(allX(ambient), openness);
    let green = mul(allY(ambient), openness);
    let blue = mul(allZ(ambient), openness);
    let light = Frame.lights;
    do {
      const source = v128.load(light, Light.source);
      let facing: v128;
      let alignment: v128;
      if (isPointLight(light)) {
        const depth = v128.load(depths + at);
        const x = towardsLight(light, 0, isPerspective, viewX, depth, column, row);
        const y = towardsLight(light, 1, isPerspective, viewY, depth, column, row);
        const z = towardsLight(light, 2, isPerspective, viewZ, depth, column, row);
        const scale = inverseLength(x, y, z);
        facing = dot(normalX, normalY, normalZ, x, y, z);
        alignment = mul(alignmentOf(dot(viewX, viewY, viewZ, x, y, z), towards, facing), scale);
        facing = mul(facing, scale);
      } else {
        facing = dot(normalX, normalY, normalZ, allX(source), allY(source), allZ(source));
        alignment = alignmentOf(dot(viewX, viewY, viewZ, allX(source), allY(source), allZ(source)), towards, facing);
      }
      alignment = mul(alignment, viewScale);
      const strength = mul(i32x4.max_s(facing, splat(0)), openness);
      const scattered = mul(v128.load(light, Light.color), diffuse);
      red = mad(allX(scattered), strength, red);
      green = mad(allY(scattered), strength, green);
      blue = mad(allZ(scattered), strength, blue);
      const shines = whereShines(facing, alignment, faintest);
      if (v128.any_true(shines)) {
        const highlight = highlightOf(shines, alignment, material);
        const reflected = mul(v128.load(light, Light.color), v128.load(material, Material.specular));
        red = mad(allX(reflected), highlight, red);
        green = mad(allY(reflected), highlight, green);
        blue = mad(allZ(reflected), highlight, blue);
      }
      light += Light.size;
    } while (light < end);
    put(run + at + Hit.shaded, red, green, blue);
    column = nextColumn;
    row = nextRow;
    at += 16;
  } while (at < 4 * count);
}
