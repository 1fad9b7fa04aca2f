// Ray tracing's answer to the rasterizer: the same depths and ids, found by a ray through each sample.
import { bottomOf, distanceAt, intersect, leftOf, markTile, rightOf, sampleOffset, tileArea, topOf } from "../frame";
import { add, allW, allX, allY, allZ, mad, mul, splat, sub, toFloats } from "../lanes";
import { Frame, Gradient, NO_TRIANGLE, RAY_BATCH, Ray } from "../layout";
import { scaled } from "../vector";
import { isBeamClear } from "./beam";
import { aimRay, hitDistanceOf, hitOf, rayAt } from "./ray";
import { traceRays } from "./trace";

/** In samples: the side of the smallest square that is tried as a beam. */
const PACKET = 4;
/** In samples: how far a beam reaches past its outermost rays, for rounding. */
const MARGIN: f32 = 0.25;

/** How many rays of the batch have been aimed. */
let aimed = 0;

/** Unprojection is linear across the picture: `ray` is the `Gradient` of the origin or of the direction. */
export function unproject(ray: usize, x: i32, y: i32): v128 {
  return mad(
    v128.load(ray, Gradient.perY),
    splat(f32(y + load<i32>(Frame.firstRow))),
    mad(v128.load(ray, Gradient.perX), splat(f32(x)), v128.load(ray, Gradient.first)),
  );
}

/** Each component of a ray is least and greatest at corners of the area. `sign` is -1 for the least. */
function extreme(ray: usize, area: v128, sign: f32): v128 {
  const sides = toFloats(area);
  const middleX = scaled(sub(add(allX(sides), allZ(sides)), splat(1)), 0.5);
  const middleY = scaled(sub(add(allY(sides), allW(sides)), splat(1)), 0.5);
  const perX = v128.load(ray, Gradient.perX);
  const perY = v128.load(ray, Gradient.perY);
  const reachX = mul(f32x4.abs(perX), add(sub(middleX, allX(sides)), splat(MARGIN)));
  const reach = mad(f32x4.abs(perY), add(sub(middleY, allY(sides)), splat(MARGIN)), reachX);
  const row = add(middleY, splat(f32(load<i32>(Frame.firstRow))));
  return mad(reach, splat(sign), mad(perY, row, mad(perX, middleX, v128.load(ray, Gradient.first))));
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
  for (let left = leftOf(area); left < rightOf(area); left += PACKET) {
    for (let top = topOf(area); top < bottomOf(area); top += PACKET) {
      const packet = intersect(area, i32x4(left, top, left + PACKET, top + PACKET));
      if (seesNothing(packet)) continue;
      aimPacket(packet);
      if (aimed > RAY_BATCH - PACKET * PACKET) traceAimed(column, row);
    }
  }
  if (aimed > 0) traceAimed(column, row);
}

function aimPacket(packet: v128): void {
  const near = load<f32>(Frame.near);
  const far = load<f32>(Frame.far);
  for (let y = topOf(packet); y < bottomOf(packet); y++) {
    for (let x = leftOf(packet); x < rightOf(packet); x++, aimed++) {
      store<usize>(rayAt(aimed), sampleOffset(x, y), Ray.owner);
      aimRay(rayAt(aimed), unproject(Frame.rayOrigin, x, y), unproject(Frame.rayDirection, x, y), near, far, 0);
    }
  }
}

function traceAimed(column: i32, row: i32): void {
  traceRays(aimed);
  for (let index = 0; index < aimed; index++) {
    const ray = rayAt(index);
    if (hitOf(ray) === NO_TRIANGLE) continue;
    const sample = load<usize>(ray, Ray.owner);
    store<f32>(load<usize>(Frame.depths) + sample, distanceAt(hitDistanceOf(ray)));
    store<i32>(load<usize>(Frame.ids) + sample, hitOf(ray));
    markTile(column, row);
  }
  aimed = 0;
}
