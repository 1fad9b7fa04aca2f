// Light is divided by albedo before it is filtered, and multiplied by it afterwards, so that textures stay sharp.

import { div, mad, mix, mul, splat, sub } from "../lanes";
import { Denoiser, FILTER_LEVELS, FilterPlane, Frame, Guides, Physical, TILE_HEIGHT, TILE_WIDTH } from "../layout";
import { noisyPartOf, varianceOf } from "../paths/results";
import { filmTile } from "../shade/places";
import { dot3, scaled } from "../vector";
import { acrossPlanes, planeBytes, putAcrossPlanes, rowAt } from "./planes";

/** In multiples of white. Light above this stays in its pixel, or a highlight would bleed over its neighbours. */
const MOST_FILTERED: f32 = 2;
/** With this many paths a pixel, the filter has faded out. */
const CLEAN_SAMPLES: f32 = 4096;

function samplesIn(row: i32): f32 {
  return f32(load<u32>(load<usize>(Denoiser.samples) + 4 * row));
}

function guidesAt(pixel: i32): usize {
  return load<usize>(Denoiser.guides) + Guides.size * pixel;
}

/** The sums of the light that is to be filtered. */
function sumAt(pixel: i32): v128 {
  return noisyPartOf(v128.load(load<usize>(Denoiser.sums) + 16 * pixel), guidesAt(pixel));
}

/** The fraction of a pixel's mean light that is filtered. */
function filteredFraction(mean: v128): f32 {
  const peak = max(f32x4.extract_lane(mean, 0), max(f32x4.extract_lane(mean, 1), f32x4.extract_lane(mean, 2)));
  return min<f32>(1, MOST_FILTERED / (peak * load<f32>(Physical.exposure)));
}

/** Fills a row's planes from the film. The light goes to `otherLight`. */
export function demodulateRow(row: i32): void {
  const width = load<i32>(Frame.width);
  for (let x = 0; x < width; x++) {
    const sum = sumAt(row * width + x);
    const paths = f32x4.extract_lane(sum, 3);
    if (paths === 0) continue;
    const guides = guidesAt(row * width + x);
    const albedo = v128.load(guides, Guides.albedo);
    const light = div(sum, albedo);
    const variance = varianceOf(sum, albedo);
    const fraction = filteredFraction(scaled(sum, 1 / paths));
    const at = rowAt(row) + 4 * x;
    putAcrossPlanes(
      at,
      FilterPlane.otherLight,
      f32x4.replace_lane(scaled(light, fraction), 3, min<f32>(1e20, variance) * fraction * fraction),
    );
    putAcrossPlanes(at, FilterPlane.albedo, scaled(albedo, 1 / paths));
    putAcrossPlanes(at, FilterPlane.normal, scaled(v128.load(guides, Guides.shape), 1 / paths));
    store<f32>(at + FilterPlane.isCovered * planeBytes(), 1);
  }
}

/** Puts a row's filtered light on the canvas's film, as if from one path. */
export function remodulateRow(row: i32): void {
  const width = load<i32>(Frame.width);
  const y = row - load<i32>(Denoiser.canvasRow);
  const plainness = splat(min<f32>(1, samplesIn(row) / CLEAN_SAMPLES));
  for (let x = 0; x < width; x++) {
    const sum = sumAt(row * width + x);
    const paths = f32x4.extract_lane(sum, 3);
    if (paths === 0) continue;
    const mean = scaled(sum, 1 / paths);
    const at = rowAt(row) + 4 * x;
    const filtered = mul(
      acrossPlanes(at, FILTER_LEVELS % 2 ? FilterPlane.otherLight : FilterPlane.light),
      acrossPlanes(at, FilterPlane.albedo),
    );
    // What was held back is a highlight if the filter has left the pixel bright, and a firefly if it has not.
    const given = scaled(mean, filteredFraction(mean));
    const left = min<f32>(1, dot3(filtered, splat(1)) / (dot3(given, splat(1)) + 1e-30));
    const smooth = mix(mad(sub(mean, given), splat(left * left * left * left), filtered), mean, plainness);
    const color = mad(v128.load(guidesAt(row * width + x), Guides.exactLight), splat(1 / paths), smooth);
    const pixel = filmTile(x / TILE_WIDTH, y / TILE_HEIGHT) + 16 * ((y % TILE_HEIGHT) * TILE_WIDTH + (x % TILE_WIDTH));
    v128.store(pixel, scaled(f32x4.replace_lane(color, 3, 1), paths / samplesIn(row)));
  }
}
