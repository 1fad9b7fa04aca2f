// Ray tracing's answer to the rasterizer: the same depths and ids, found by a ray through each sample.
import { bottomOf, intersect, leftOf, markTile, rightOf, sampleOffset, tileArea, topOf } from "../frame";
import { allW, allX, allY, allZ, choose, mad, splat, sub, toFloats } from "../lanes";
import { Frame, Gradient, NO_TRIANGLE, RAY_BATCH, Ray } from "../layout";
import { scaled } from "../vector";
import { isBeamClear } from "./beam";
import { aimRay, hitDistanceOf, hitOf, rayAt } from "./ray";
import { traceRays } from "./trace";

/** In samples: the rays that are traced as one batch. */
const BLOCK_HEIGHT = 8;
const BLOCK_WIDTH = RAY_BATCH / BLOCK_HEIGHT;

/** Unprojection is linear across the picture: `ray` is the `Gradient` of the origin or of the direction. */
export function unproject(ray: usize, x: i32, y: i32): v128 {
  return mad(
    v128.load(ray, Gradient.perY),
    splat(f32(y)),
    mad(v128.load(ray, Gradient.perX), splat(f32(x)), v128.load(ray, Gradient.first)),
  );
}

/** Each component of a ray is least and greatest at corners of the area. */
function extreme(ray: usize, area: v128, sign: f32): v128 {
  const right = choose(
    f32x4.gt(scaled(v128.load(ray, Gradient.perX), sign), splat(0)),
    allZ(toFloats(area)),
    sub(allX(toFloats(area)), splat(1)),
  );
  const down = choose(
    f32x4.gt(scaled(v128.load(ray, Gradient.perY), sign), splat(0)),
    allW(toFloats(area)),
    sub(allY(toFloats(area)), splat(1)),
  );
  return mad(
    v128.load(ray, Gradient.perY),
    down,
    mad(v128.load(ray, Gradient.perX), right, v128.load(ray, Gradient.first)),
  );
}

function seesNothing(area: v128): bool {
  const near = load<f32>(Frame.near);
  // An orthographic view may start behind its camera. Its rays are parallel, so the beam keeps its sides there too.
  return isBeamClear(
    extreme(Frame.rayOrigin, area, -1),
    extreme(Frame.rayDirection, area, -1),
    extreme(Frame.rayOrigin, area, 1),
    extreme(Frame.rayDirection, area, 1),
    near,
    load<f32>(Frame.far),
    true,
  );
}

export function traceTile(column: i32, row: i32): void {
  const area = tileArea(column, row);
  if (seesNothing(area)) return;
  for (let top = topOf(area); top < bottomOf(area); top += BLOCK_HEIGHT) {
    for (let left = leftOf(area); left < rightOf(area); left += BLOCK_WIDTH) {
      const block = intersect(area, i32x4(left, top, left + BLOCK_WIDTH, top + BLOCK_HEIGHT));
      if (!seesNothing(block) && traceBlock(block)) markTile(column, row);
    }
  }
}

/** Returns whether any of its rays hit. */
function traceBlock(block: v128): bool {
  const near = load<f32>(Frame.near);
  const far = load<f32>(Frame.far);
  let count = 0;
  for (let y = topOf(block); y < bottomOf(block); y++) {
    for (let x = leftOf(block); x < rightOf(block); x++) {
      aimRay(rayAt(count++), unproject(Frame.rayOrigin, x, y), unproject(Frame.rayDirection, x, y), near, far, 0);
    }
  }
  traceRays(count);

  const orthographicDepth = load<f32>(Frame.orthographicDepth);
  let hasHit = false;
  for (let y = topOf(block), ray = rayAt(0); y < bottomOf(block); y++) {
    for (let x = leftOf(block); x < rightOf(block); x++, ray += Ray.size) {
      if (hitOf(ray) === NO_TRIANGLE) continue;
      const depth = orthographicDepth > 0 ? orthographicDepth - hitDistanceOf(ray) : 1 / hitDistanceOf(ray);
      store<f32>(load<usize>(Frame.depths) + sampleOffset(x, y), depth);
      store<i32>(load<usize>(Frame.ids) + sampleOffset(x, y), hitOf(ray));
      hasHit = true;
    }
  }
  return hasHit;
}
