// Readers of the frame record and of the scene's nodes.
import {
  Frame,
  Instance,
  Light,
  Material,
  MaterialFlag,
  Node,
  Shading,
  TILE_HEIGHT,
  TILE_WIDTH,
  TRIANGLE_BITS,
  VERTEX_BYTES,
} from "./layout";

export function hasEffect(effect: i32): bool {
  return (load<i32>(Frame.effects) & effect) !== 0;
}

export function isPhysical(): bool {
  return load<i32>(Frame.shading) === Shading.pbr || load<i32>(Frame.shading) === Shading.paths;
}

export function needsFilm(): bool {
  return load<bool>(Frame.needsFilm);
}

export function flagsOf(material: usize): i32 {
  return load<i32>(material, Material.flags) & load<i32>(Frame.materialFlags);
}

export function isSeeThrough(material: usize): bool {
  return (flagsOf(material) & MaterialFlag.seeThrough) !== 0;
}

export function lightsEnd(): i32 {
  return Frame.lights + load<i32>(Frame.lightCount) * Light.size;
}

export function nodeAt(index: i32): usize {
  return load<usize>(Frame.nodes) + index * Node.size;
}

export function nodeOf(id: i32): usize {
  return nodeAt(id >>> TRIANGLE_BITS);
}

/** A triangle's three vertex numbers and its diagonal bits. */
export function triangleOf(node: usize, id: i32): u32 {
  return load<u32>(load<usize>(node, Node.triangles) + 4 * (id & ((1 << TRIANGLE_BITS) - 1)));
}

export function cornerOf(triangle: u32, corner: i32): u32 {
  return (triangle >>> (8 * corner)) & 255;
}

export function vertexOf(node: usize, triangle: u32, corner: i32): usize {
  return load<usize>(node, Node.vertices) + VERTEX_BYTES * cornerOf(triangle, corner);
}

export function vertexNumber(instance: usize, vertex: usize): usize {
  return (vertex - load<usize>(instance, Instance.vertices)) / VERTEX_BYTES;
}

/** How far in front of the camera a depth is. The same function gives the depth of a distance. */
export function distanceAt(depth: f32): f32 {
  const orthographicDepth = load<f32>(Frame.orthographicDepth);
  return orthographicDepth > 0 ? orthographicDepth - depth : 1 / depth;
}

/** The byte offset of a sample within any of the sample buffers. */
export function sampleOffset(x: i32, y: i32): usize {
  return y * load<i32>(Frame.sampleStride) + 4 * x;
}

export function pixelOffset(x: i32, y: i32): usize {
  return y * load<i32>(Frame.pixelStride) + 4 * x;
}

export function tileIndex(column: i32, row: i32): i32 {
  return row * load<i32>(Frame.tileColumns) + column;
}

export function tileSampleWidth(): i32 {
  return TILE_WIDTH * load<i32>(Frame.aa);
}

export function tileSampleHeight(): i32 {
  return TILE_HEIGHT * load<i32>(Frame.aa);
}

export function isMarked(column: i32, row: i32): bool {
  return load<u8>(load<usize>(Frame.marks) + tileIndex(column, row)) !== 0;
}

export function markTile(column: i32, row: i32): void {
  store<u8>(load<usize>(Frame.marks) + tileIndex(column, row), 1);
}

// An area is a rectangle in the four integer lanes of a vector. It excludes its right and bottom edges.

export function leftOf(area: v128): i32 {
  return i32x4.extract_lane(area, 0);
}

export function topOf(area: v128): i32 {
  return i32x4.extract_lane(area, 1);
}

export function rightOf(area: v128): i32 {
  return i32x4.extract_lane(area, 2);
}

export function bottomOf(area: v128): i32 {
  return i32x4.extract_lane(area, 3);
}

export function intersect(a: v128, b: v128): v128 {
  return v128.bitselect(i32x4.max_s(a, b), i32x4.min_s(a, b), i32x4(-1, -1, 0, 0));
}

export function isEmpty(area: v128): bool {
  return leftOf(area) >= rightOf(area) || topOf(area) >= bottomOf(area);
}

/** The samples of a tile that belong to the pass. */
export function tileArea(column: i32, row: i32): v128 {
  const width = tileSampleWidth();
  const height = tileSampleHeight();
  const tile = i32x4(column * width, row * height, (column + 1) * width, (row + 1) * height);
  return intersect(tile, v128.load(Frame.area));
}
