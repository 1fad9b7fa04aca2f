// Adaptive sampling. A pixel whose noise can no longer be seen is *finished*: it follows no more paths, so the time goes
// to those that are still noisy. Each path that it skips counts as its mean, so its sums stay in step with its row's.

import { add, div, splat } from "../lanes";
import { COLUMN, Guides, Physical, Queue } from "../layout";
import { dot3 } from "../vector";
import { guidesOf, noisyPartOf, varianceOf } from "./results";

/** The standard error, in levels of 255, at which a pixel is finished. */
const UNSEEN_LEVELS: f32 = 0.75;
/** With fewer paths than this, a pixel may look smooth only because all of them have missed a small light. */
const FEWEST_PATHS: f32 = 128;
/** sRGB's slope is about this many levels, over the root of the light plus `DARKEST`. */
const SRGB_SLOPE: f32 = 125;
const DARKEST: f32 = 0.0015;
/** A finished pixel is marked by this in place of its sum of squares. */
const FINISHED: f32 = -Infinity;
const SQUARES = Guides.albedo + 12;

function hasUnseenNoise(sum: v128, guides: usize): bool {
  const albedo = v128.load(guides, Guides.albedo);
  const paths = f32x4.extract_lane(sum, 3);
  const scale = load<f32>(Physical.exposure) / (3 * paths);
  const perLight = dot3(albedo, splat(scale));
  // The next path could be the first to find some light, so the error is at least what one white path would change.
  const variance = varianceOf(noisyPartOf(sum, guides), albedo) * perLight * perLight + 1 / (paths * paths);
  return SRGB_SLOPE * SRGB_SLOPE * variance < UNSEEN_LEVELS * UNSEEN_LEVELS * (dot3(sum, splat(scale)) + DARKEST);
}

function addMean(sum: usize, paths: f32): void {
  v128.store(sum, add(v128.load(sum), div(v128.load(sum), splat(paths))));
}

/** Takes the rays of finished pixels out of the queue from the eye. Returns how many are left. */
export function skipFinished(rays: usize, count: usize): usize {
  if (!load<usize>(Physical.guides) || load<f32>(Physical.pathsBefore) < FEWEST_PATHS) return count;
  let kept = rays;
  for (let ray = rays; ray < rays + 4 * count; ray += 4) {
    const pixel = load<usize>(ray, Queue.pixel);
    const guides = guidesOf(ray);
    const paths = load<f32>(pixel, 12);
    // A pixel on a silhouette has fewer, and is never finished, since a skipped path might have missed.
    const isJudged = load<bool>(Physical.judgesPixels) && paths === load<f32>(Physical.pathsBefore);
    if (isJudged && hasUnseenNoise(v128.load(pixel), guides)) store<f32>(guides, FINISHED, SQUARES);
    if (load<f32>(guides, SQUARES) === FINISHED) {
      addMean(pixel, paths);
      for (let guide = guides; guide < guides + Guides.size; guide += 16) addMean(guide, paths);
      continue;
    }
    for (let column = 0; kept < ray && column < Queue.size; column += COLUMN)
      store<i32>(kept + column, load<i32>(ray + column));
    kept += 4;
  }
  return (kept - rays) / 4;
}
