// Line and point meshes, and the edges and vertices of triangle meshes.

import { cornerOf, flagsOf, hasEffect, nodeAt, vertexNumber } from "../frame";
import { allW, allX, allY, crossTerm, mad, mix, mul, splat, sub, toFloats } from "../lanes";
import {
  Band,
  DIAGONAL_BITS,
  Effect,
  FLAT_EDGE_BITS,
  Frame,
  Instance,
  Material,
  MaterialFlag,
  Node,
  Scratch,
  Strokes,
  VERTEX_BYTES,
} from "../layout";
import { areStrokesHidden, bandArea, culledSignOf, nextInBand } from "../raster/band";
import { classifyVertices, clipLine, clipVertex, outcodeAt, outcodeOf, withoutCuts } from "../raster/clip";
import { screenVertex } from "../raster/project";
import { scratch } from "../scratch";
import { texelAt, textureIn } from "../shade/opacity";
import { rampColor, valueAtVertex } from "../shade/ramp";
import { decodePixel, encodeColor } from "../srgb";
import { dot3, normalized, scaled, transformDirection, transformPoint } from "../vector";
import { beadSize, drawBead, pixelSizeIn } from "./bead";
import { drawClippedLine, drawLine, drawPoint, toPixel } from "./line";
import { drawSilhouette, normalAt } from "./silhouette";

function inPixels(area: v128): v128 {
  const aa = load<i32>(Frame.aa);
  return i32x4(0, i32x4.extract_lane(area, 1) / aa, load<i32>(Frame.width), i32x4.extract_lane(area, 3) / aa);
}

export function strokeBand(band: usize): void {
  const area = inPixels(bandArea(band));
  let index = load<i32>(band, Band.head);
  for (let left = load<i32>(band, Band.count); left > 0; left--) {
    strokeCluster(nodeAt(index), area);
    index = nextInBand(band, index);
  }
}

function strokeCluster(node: usize, area: v128): void {
  const instance = load<usize>(node, Node.instance);
  const corners = load<i32>(instance, Instance.corners);
  const strokes = load<i32>(Frame.strokes);
  if (corners === 3 && (strokes === Strokes.none || load<bool>(instance, Instance.scenery))) return;
  const pointSize = corners === 1 || strokes === Strokes.points ? load<i32>(instance, Instance.pointSize) : 1;
  const isCurved = load<bool>(instance, Instance.hasCurvedFaces);
  // A stroke fills whole pixels, each held against the samples around it. A silhouette may bulge out of the cluster's box.
  const mayHide = corners === 3 && !isCurved && hasEffect(Effect.hiding) && !hasEffect(Effect.hiddenOnly);
  if (mayHide && areStrokesHidden(node, (pointSize / 2 + 1) * load<i32>(Frame.aa) + 1)) return;
  classifyVertices(node);
  prepareVertices(node, corners === 3);
  if (load<f32>(instance, Instance.beadUnit) > 0) {
    strokePrint(node, area);
    return;
  }

  const culledSign = corners === 3 ? culledSignOf(node) : 0;
  const hasSilhouette = isCurved && hasEffect(Effect.hiding) && strokes !== Strokes.points;
  // A see-through wireframe has every edge of every polygon or facet. Where there are surfaces, a face is left plain.
  const leftOut: u32 = hasEffect(Effect.hiding)
    ? (7 << DIAGONAL_BITS) | (7 << FLAT_EDGE_BITS)
    : isCurved
      ? 0
      : 7 << DIAGONAL_BITS;
  // The vertices stand in for all edges of a dense mesh that stay within one pixel.
  const drawsEveryVertex = corners === 1 || (corners === 3 && culledSign === 0 && !hasEffect(Effect.hiding));
  for (let vertex = 0; drawsEveryVertex && vertex < load<i32>(node, Node.vertexCount); vertex++) {
    drawVertex(vertex, pointSize, area);
  }
  for (let number = 0; corners !== 1 && number < load<i32>(node, Node.triangleCount); number++) {
    const triangle = load<u32>(load<usize>(node, Node.triangles) + 4 * number);
    if (hasSilhouette) drawSilhouette(node, triangle, colorOf(cornerOf(triangle, 0)), area);
    if (culledSign !== 0 && windingOf(triangle) * f32(culledSign) > 0) continue;
    for (let corner = 0; corners === 3 && !drawsEveryVertex && corner < 3; corner++) {
      if (strokes === Strokes.points || isDrawn(triangle & leftOut, corner))
        drawVertex(cornerOf(triangle, corner), pointSize, area);
    }
    if (corners === 2) drawEdge(cornerOf(triangle, 0), cornerOf(triangle, 1), area);
    else if (strokes !== Strokes.points) drawOutline(triangle, leftOut, area);
  }
}

/** Each line is a bead, unless that would be narrower than a pixel or the mode draws no surfaces. */
function strokePrint(node: usize, area: v128): void {
  const instance = load<usize>(node, Node.instance);
  const vertices = load<usize>(node, Node.vertices);
  const beads = load<usize>(instance, Instance.colors) + 4 * vertexNumber(instance, vertices);
  const strokes = load<i32>(Frame.strokes);
  const pixelSize =
    strokes === Strokes.none || strokes === Strokes.overlay ? pixelSizeIn(instance) : f32.POSITIVE_INFINITY;
  for (let index = 0; index < load<i32>(node, Node.vertexCount); index++) {
    const shade = f32(load<u8>(beads + 4 * index)) / 255;
    v128.store(scratch + 16 * index, mul(colorOf(index), f32x4(shade, shade, shade, 1)), Scratch.strokeColors);
  }
  for (let number = 0; number < load<i32>(node, Node.triangleCount); number++) {
    const line = load<u32>(load<usize>(node, Node.triangles) + 4 * number);
    const from = cornerOf(line, 0);
    const to = cornerOf(line, 1);
    if (outcodeAt(from) & outcodeAt(to)) continue;
    const planes = outcodeAt(from) | outcodeAt(to);
    const kept = planes === 0 ? f32x4(0, 1, 0, 0) : clipLine(clipVertex(from), clipVertex(to), planes);
    if (!(f32x4.extract_lane(kept, 0) <= f32x4.extract_lane(kept, 1))) continue;
    const ends = mix(allW(clipVertex(from)), allW(clipVertex(to)), kept);
    const pixel = pixelSize * min(f32x4.extract_lane(ends, 0), f32x4.extract_lane(ends, 1));
    const bead = load<u32>(beads + 4 * to);
    if (beadSize(instance, (bead >>> 8) & 255) < pixel) {
      drawEdge(from, to, area);
      continue;
    }
    const start = f32x4.replace_lane(v128.load(vertices + VERTEX_BYTES * from), 3, 0);
    const end = f32x4.replace_lane(v128.load(vertices + VERTEX_BYTES * to), 3, 0);
    const unshaded: f32 = 255 / f32(bead & 255);
    const color = mul(colorOf(to), f32x4(unshaded, unshaded, unshaded, 1));
    drawBead(instance, mix(start, end, allX(kept)), mix(start, end, allY(kept)), bead, pixel, color, area);
  }
}

function drawVertex(vertex: u32, size: i32, area: v128): void {
  if (outcodeAt(vertex) === 0) drawPoint(screenVertex(vertex), size, colorOf(vertex), area);
}

/** Has the sign of the area on the screen, even for a triangle that is partly behind the camera. */
function windingOf(triangle: u32): f32 {
  const a = clipVertex(cornerOf(triangle, 0));
  const u = sub(clipVertex(cornerOf(triangle, 1)), a);
  const v = sub(clipVertex(cornerOf(triangle, 2)), a);
  const cross = crossTerm(
    v128.shuffle<f32>(u, u, 1, 3, 0, 2),
    v128.shuffle<f32>(v, v, 3, 0, 1, 2),
    v128.shuffle<f32>(u, u, 3, 0, 1, 2),
    v128.shuffle<f32>(v, v, 1, 3, 0, 2),
  );
  return dot3(cross, v128.shuffle<f32>(a, a, 0, 1, 3, 2));
}

/** `marks` are the bits of a triangle that leave its edges out. */
function isDrawn(marks: u32, edge: i32): bool {
  return (((marks >>> DIAGONAL_BITS) | (marks >>> FLAT_EDGE_BITS)) & (1 << edge)) === 0;
}

function drawOutline(triangle: u32, leftOut: u32, area: v128): void {
  for (let corner = 0; corner < 3; corner++) {
    if (!isDrawn(triangle & leftOut, corner)) continue;
    const from = cornerOf(triangle, corner);
    const to = cornerOf(triangle, corner === 2 ? 0 : corner + 1);
    // Both triangles of an edge draw it the same way round, or it would be two pixels thick in places.
    const order = i64x2.extract_lane(screenVertex(to), 0) - i64x2.extract_lane(screenVertex(from), 0);
    if (order > 0) drawEdge(from, to, area);
    else if (order < 0 || outcodeAt(from) !== outcodeAt(to)) drawEdge(to, from, area);
  }
}

function drawEdge(from: u32, to: u32, area: v128): void {
  const planes = outcodeAt(from) | outcodeAt(to);
  if (planes === 0) drawLine(screenVertex(from), screenVertex(to), colorOf(from), colorOf(to), area);
  else if ((outcodeAt(from) & outcodeAt(to)) === 0)
    drawClippedLine(clipVertex(from), clipVertex(to), planes, colorOf(from), colorOf(to), area);
}

function colorOf(vertex: u32): v128 {
  return v128.load(scratch + 16 * vertex, Scratch.strokeColors);
}

function prepareVertices(node: usize, isSurface: bool): void {
  const instance = load<usize>(node, Node.instance);
  const material = load<usize>(node, Node.material);
  const colors = load<usize>(instance, Instance.colors);
  const texture = textureIn(Material.texture, material, instance);
  const isPrint = load<f32>(instance, Instance.beadUnit) > 0;
  const isOverlay = isSurface && load<i32>(Frame.strokes) === Strokes.overlay;
  const alpha: f32 = isOverlay ? f32(load<i32>(instance, Instance.edgeAlpha)) : 255;
  for (let index = 0; index < load<i32>(node, Node.vertexCount); index++) {
    const vertex = load<usize>(node, Node.vertices) + VERTEX_BYTES * index;
    const number = vertexNumber(instance, vertex);
    let color = v128.load(material, Material.color);
    if (flagsOf(material) & MaterialFlag.ramped) color = rampColor(valueAtVertex(instance, vertex));
    if (colors && !isPrint) color = mul(color, decodePixel(load<u32>(colors + 4 * number)));
    if (texture)
      color = mul(
        color,
        decodePixel(texelAt(texture, v128.load64_zero(load<usize>(instance, Instance.uvs) + 8 * number))),
      );
    if (isSurface) color = isOverlay ? scaled(color, 0.03) : cueShape(color, instance, vertex);
    v128.store(scratch + 16 * index, f32x4.replace_lane(toFloats(encodeColor(color)), 3, alpha), Scratch.strokeColors);
    v128.store(scratch + 16 * index, toPixel(clipVertex(index)), Scratch.screenVertices);
  }
}

/** Far strokes fade into the backdrop and unlit ones darken, so that even a dense wireframe shows its shape. */
function cueShape(color: v128, instance: usize, vertex: usize): v128 {
  const normal = transformDirection(instance + Instance.normalToRender, normalAt(vertex));
  const facing = dot3(normalized(transformDirection(Frame.toCamera, normal)), f32x4(-0.4, 0.5, 0.77, 0));
  const seen = transformPoint(Frame.toCamera, transformPoint(instance + Instance.toRender, v128.load(vertex)));
  const nearness = f32x4.extract_lane(seen, 2) + load<f32>(Frame.sceneDistance);
  const presence = max<f32>(0.25, min<f32>(1, 0.75 + 0.6 * nearness));
  // A thin line needs more contrast than a surface, so it is darker on a light backdrop.
  const contrast: f32 = 1 - 0.75 * load<f32>(Frame.backdrop + 4);
  const lit = scaled(mad(color, splat(0.9), splat(0.04)), contrast * (0.4 + 0.6 * facing * facing));
  // Mixed as square roots, in which equal steps look about equal on a dark backdrop and on a light one.
  const root = mix(f32x4.sqrt(v128.load(Frame.backdrop)), f32x4.sqrt(lit), splat(presence));
  return mul(root, root);
}

/** A line of the host's own, which the clip planes do not cut. */
export function drawGuide(): void {
  const from = v128.load(Frame.guideFrom);
  const to = v128.load(Frame.guideTo);
  const fromCode = withoutCuts(outcodeOf(from));
  const toCode = withoutCuts(outcodeOf(to));
  if (fromCode & toCode) return;
  const color = toFloats(encodeColor(v128.load(Frame.guideColor)));
  drawClippedLine(from, to, fromCode | toCode, color, color, inPixels(v128.load(Frame.area)));
}
