// Points have no normals to light. Darkening each by how far it lies behind its neighbours shows their shape instead.
import { pixelOffset } from "../frame";
import { mul, truncate } from "../lanes";
import { Frame, TILE_HEIGHT, TILE_WIDTH } from "../layout";
import { packPixel, unpackPixel } from "../srgb";
import { depthPerSample } from "./hidden";

/** Per pixel's width that a point lies behind a neighbour, and the most that one neighbour counts for. */
const DARKENING: f32 = 0.03;
const DEEPEST_STEP: f32 = 12;

function depthAt(x: i32, y: i32): f32 {
  if (x < 0 || y < 0 || x >= load<i32>(Frame.width) || y >= load<i32>(Frame.height)) return 0;
  return load<f32>(load<usize>(Frame.pixelDepths) + pixelOffset(x, y));
}

export function shadeDepthEdges(column: i32, row: i32): void {
  for (let y = row * TILE_HEIGHT; y < (row + 1) * TILE_HEIGHT; y++) {
    for (let x = column * TILE_WIDTH; x < (column + 1) * TILE_WIDTH; x++) {
      const depth = depthAt(x, y);
      if (depth === 0) continue;
      const pixelDepth = depthPerSample(depth) * f32(load<i32>(Frame.aa));
      let steps: f32 = 0;
      for (let side = -1; side <= 1; side += 2) {
        steps += min(DEEPEST_STEP, max<f32>(0, depthAt(x + side, y) - depth) / pixelDepth);
        steps += min(DEEPEST_STEP, max<f32>(0, depthAt(x, y + side) - depth) / pixelDepth);
      }
      const shade: f32 = 1 / (1 + DARKENING * steps);
      const pixel = load<usize>(Frame.pixels) + pixelOffset(x, y);
      store<u32>(pixel, packPixel(truncate(mul(unpackPixel(load<u32>(pixel)), f32x4(shade, shade, shade, 1)))));
    }
  }
}
