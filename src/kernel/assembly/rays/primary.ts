// Ray tracing's answer to the rasterizer: the same depths and ids, found by a ray through each sample.
import { bottomOf, leftOf, markTile, rightOf, sampleOffset, tileArea, topOf } from "../frame";
import { allW, allX, allY, allZ, choose, mad, splat, sub, toFloats } from "../lanes";
import { Frame, Gradient, NO_TRIANGLE } from "../layout";
import { scaled } from "../vector";
import { isBeamClear } from "./beam";
import { firstHit, hitDistance } from "./trace";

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
  const orthographicDepth = load<f32>(Frame.orthographicDepth);
  for (let y = topOf(area); y < bottomOf(area); y++) {
    for (let x = leftOf(area); x < rightOf(area); x++) {
      const origin = unproject(Frame.rayOrigin, x, y);
      const id = firstHit(origin, unproject(Frame.rayDirection, x, y), load<f32>(Frame.near), load<f32>(Frame.far), 0);
      if (id === NO_TRIANGLE) continue;
      const depth = orthographicDepth > 0 ? orthographicDepth - hitDistance() : 1 / hitDistance();
      store<f32>(load<usize>(Frame.depths) + sampleOffset(x, y), depth);
      store<i32>(load<usize>(Frame.ids) + sampleOffset(x, y), id);
      markTile(column, row);
    }
  }
}
