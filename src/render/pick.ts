// From a pixel back to the scene, by unprojecting the depth that a frame left there.
import { Node, TRIANGLE_BITS, VERTEX_BYTES } from "../kernel/layout.js";
import * as mat4 from "../math/mat4.js";
import type { Vec2 } from "../math/vec2.js";
import * as vec2 from "../math/vec2.js";
import type { Vec3 } from "../math/vec3.js";
import * as vec3 from "../math/vec3.js";
import type { Camera } from "../scene/camera.js";
import type { Drawing } from "./drawing.js";
import type { ResidentInstance } from "./resident/instance.js";

export interface Picked {
  /** In the world. */
  readonly point: Vec3;
  /** Whether it is a vertex. */
  readonly snapped: boolean;
}

interface Hit {
  readonly point: Vec3;
  readonly pixelsAway: number;
  /** Undefined on a line or a point. */
  readonly id: number | undefined;
}

export function pickFrom(drawing: Drawing, camera: Camera, position: Vec2, snapPixels: number): Picked | undefined {
  const hits = hitsAround(drawing, camera, position, snapPixels).sort((a, b) => a.pixelsAway - b.pixelsAway);
  if (hits.length === 0) return undefined;
  const pixelsTo = (vertex: Vec3): number => {
    const [x, y, depth] = camera.project(vertex, drawing.slice);
    return depth < camera.near ? Infinity : vec2.distance([x, y], position);
  };
  const stroke = hits.find(({ id }) => id === undefined);
  const vertices = hits.flatMap(({ id }) => (id === undefined ? [] : cornersOf(drawing, id)));
  if (stroke) vertices.push(...nearestStrokeVertices(drawing, stroke.point));
  const [nearest] = vertices
    .filter((vertex) => pixelsTo(vertex) < snapPixels)
    .sort((a, b) => pixelsTo(a) - pixelsTo(b));
  if (nearest) return { point: nearest, snapped: true };
  return hits[0].pixelsAway === 0 || hits[0] === stroke ? { point: hits[0].point, snapped: false } : undefined;
}

function hitsAround({ canvas, slice, lens, resident }: Drawing, camera: Camera, position: Vec2, pixels: number): Hit[] {
  const [column, row] = position.map(Math.floor);
  const reach = Math.ceil(pixels);
  const hits: Hit[] = [];
  for (let y = row - reach; y <= row + reach; y++) {
    for (let x = column - reach; x <= column + reach; x++) {
      if (!vec2.isInside([x, y - slice.top], canvas.area)) continue;
      const { depth, id, strokeDepth } = canvas.probe(x, y - slice.top);
      if (depth === 0 && strokeDepth === 0) continue;
      const distance = lens.distanceAt(strokeDepth || depth) * resident.space.matrix[0];
      const point = camera.unproject([x + 0.5, y + 0.5, distance], slice);
      hits.push({ point, pixelsAway: vec2.distance([x, y], [column, row]), id: strokeDepth ? undefined : id });
    }
  }
  return hits;
}

function cornersOf({ heap, resident }: Drawing, id: number): Vec3[] {
  const instance = resident.instanceAt(id) as ResidentInstance;
  const node = instance.nodeAddress((id >>> TRIANGLE_BITS) - instance.place.firstNode);
  const triangle = heap.getInt(heap.getInt(node + Node.triangles) + 4 * (id % 2 ** TRIANGLE_BITS));
  const toWorld = mat4.multiply(resident.space.matrix, instance.toRender);
  return [0, 8, 16].map((shift) => {
    const at = (heap.getInt(node + Node.vertices) + VERTEX_BYTES * ((triangle >> shift) & 255)) >>> 2;
    return mat4.transformPoint(toWorld, [heap.floats[at], heap.floats[at + 1], heap.floats[at + 2]]);
  });
}

/** Strokes leave no ids, so each line or point mesh is searched for its vertex nearest to a point. */
function nearestStrokeVertices({ resident }: Drawing, point: Vec3): Vec3[] {
  return resident.instances
    .filter(({ isSurface }) => !isSurface)
    .map(({ object: { mesh, world } }) => {
      const { positions, indices } = mesh;
      const [x, y, z] = vec3.subtract(mat4.transformPoint(world.inverse, point), mesh.origin);
      const gap = (vertex: number): number =>
        (positions[3 * vertex] - x) ** 2 + (positions[3 * vertex + 1] - y) ** 2 + (positions[3 * vertex + 2] - z) ** 2;
      const nearest = indices.reduce((best, vertex) => (gap(vertex) < gap(best) ? vertex : best));
      return mat4.transformPoint(world.matrix, mesh.vertex(nearest));
    });
}
