// Where a curved face turns away from the eye: the curve on which its normal is square to the line of sight.
import { cornerOf } from "../frame";
import { mad, mix, splat, sub, toFloats } from "../lanes";
import { Frame, Instance, Node, VERTEX_BYTES, Vertex } from "../layout";
import { outcodeOf } from "../raster/clip";
import { dot3, normalized, transformDirection, transformPoint } from "../vector";
import { drawClippedLine } from "./line";

/** A stored normal is off by up to about this much, so a face that is seen edge on must not count as turning. */
const EDGE_ON: f32 = 0.004;

export function normalAt(vertex: usize): v128 {
  const packed = i32x4.mul(v128.load32_splat(vertex, Vertex.normal), i32x4(1 << 22, 1 << 12, 1 << 2, 0));
  return toFloats(i32x4.shr_s(packed, 22));
}

function facingAt(instance: usize, vertex: usize): f32 {
  const normal = transformDirection(
    Frame.toCamera,
    transformDirection(instance + Instance.normalToRender, normalAt(vertex)),
  );
  const seen = transformPoint(Frame.toCamera, transformPoint(instance + Instance.toRender, v128.load(vertex)));
  const sight = load<f32>(Frame.sampleSpread) > 0 ? normalized(seen) : f32x4(0, 0, -1, 0);
  return -dot3(normalized(normal), sight) - EDGE_ON;
}

/** In clip space. It is lifted from the edge to the arc that the two normals describe, so that no facet hides it. */
function turningPoint(instance: usize, front: usize, frontFacing: f32, back: usize, backFacing: f32): v128 {
  const along = frontFacing / (frontFacing - backFacing);
  const from = f32x4.replace_lane(v128.load(front), 3, 0);
  const to = f32x4.replace_lane(v128.load(back), 3, 0);
  const fromNormal = normalized(normalAt(front));
  const toNormal = normalized(normalAt(back));
  const lift = (along * (1 - along) * dot3(sub(to, from), sub(toNormal, fromNormal))) / 2;
  const point = mad(mix(fromNormal, toNormal, splat(along)), splat(max<f32>(0, lift)), mix(from, to, splat(along)));
  return transformPoint(instance + Instance.toClip, point);
}

/** Draws the part of the curve that crosses one triangle, if any does. */
export function drawSilhouette(node: usize, triangle: u32, color: v128, area: v128): void {
  const instance = load<usize>(node, Node.instance);
  const vertices = load<usize>(node, Node.vertices);
  let from = splat(0);
  let hasFrom = false;
  let last = vertices + VERTEX_BYTES * cornerOf(triangle, 2);
  let lastFacing = facingAt(instance, last);
  for (let corner = 0; corner < 3; corner++) {
    const vertex = vertices + VERTEX_BYTES * cornerOf(triangle, corner);
    const facing = facingAt(instance, vertex);
    if (facing > 0 !== lastFacing > 0) {
      const point =
        facing > 0
          ? turningPoint(instance, vertex, facing, last, lastFacing)
          : turningPoint(instance, last, lastFacing, vertex, facing);
      if (hasFrom && (outcodeOf(from) & outcodeOf(point)) === 0)
        drawClippedLine(from, point, outcodeOf(from) | outcodeOf(point), color, color, area);
      from = point;
      hasFrom = true;
    }
    last = vertex;
    lastFacing = facing;
  }
}
