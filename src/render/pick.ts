// From a pixel back to the scene, by unprojecting the depth that a frame left there.
import { Node, TRIANGLE_BITS, VERTEX_BYTES } from "../kernel/layout.js";
import * as mat4 from "../math/mat4.js";
import type { Vec2 } from "../math/vec2.js";
import * as vec2 from "../math/vec2.js";
import type { Vec3 } from "../math/vec3.js";
import * as vec3 from "../math/vec3.js";
import type { Vec4 } from "../math/vec4.js";
import * as vec4 from "../math/vec4.js";
import { CORNERS } from "../mesh/mesh.js";
import type { Camera } from "../scene/camera.js";
import { type Part, partAt } from "../scene/parts.js";
import { Cap } from "../scene/section/caps.js";
import type { Drawing } from "./drawing.js";
import type { Appearance, ResidentInstance } from "./resident/instance.js";

export interface Picked {
  /** In the world. */
  readonly point: Vec3;
  /** Whether it is a vertex. */
  readonly snapped: boolean;
  readonly part: Part | undefined;
  /** It is on the face that closes a section. */
  readonly isOnCap?: boolean;
  /** The corners of the triangle there, in the world; none on a line or a point. */
  readonly triangle: readonly Vec3[] | undefined;
}

interface Hit {
  readonly point: Vec3;
  readonly pixelsAway: number;
  /** Undefined on a line or a point. */
  readonly id: number | undefined;
}

/** A place that could be picked, and the primitive of an instance that it is on. */
interface Candidate {
  readonly point: Vec3;
  readonly instance: ResidentInstance;
  readonly corners: readonly Vec3[];
}

export function pickFrom(drawing: Drawing, camera: Camera, position: Vec2, snapPixels: number): Picked | undefined {
  const hits = hitsAround(drawing, camera, position, snapPixels).sort((a, b) => a.pixelsAway - b.pixelsAway);
  if (hits.length === 0) return undefined;
  const pixelsTo = ({ point }: Candidate): number => {
    const [x, y, depth] = camera.project(point, drawing.slice);
    return depth < camera.near ? Infinity : vec2.distance([x, y], position);
  };
  const stroke = hits.find(({ id }) => id === undefined);
  const onStrokes = stroke ? nearestStrokeVertices(drawing, stroke.point) : [];
  const vertices = [...hits.flatMap(({ id }) => (id === undefined ? [] : cornersOf(drawing, id))), ...onStrokes];
  const nearest = least(vertices, pixelsTo);
  if (nearest && pixelsTo(nearest) < snapPixels) return picked(drawing, nearest, true);
  const [{ point, pixelsAway, id }] = hits;
  if (pixelsAway > 0 && id !== undefined) return undefined;
  const under = id === undefined ? least(onStrokes, (vertex) => vec3.distance(vertex.point, point)) : vertices[0];
  return under && picked(drawing, { ...under, point }, false);
}

function least<Item>(items: readonly Item[], measure: (item: Item) => number): Item | undefined {
  const measures = items.map(measure);
  return items[measures.indexOf(measures.reduce((a, b) => Math.min(a, b), Infinity))];
}

function picked({ scene, resident }: Drawing, { point, instance, corners }: Candidate, snapped: boolean): Picked {
  if (instance.object instanceof Cap) {
    const plane = vec4.normalizePlane(resident.caps.planes.get(instance.object) as Vec4);
    const onPlane = (near: Vec3): Vec3 =>
      vec3.addScaled(near, vec3.at(plane, 0), -vec4.dot(plane, vec4.fromPoint(near)));
    return {
      point: onPlane(point),
      snapped,
      part: instance.object.part,
      isOnCap: true,
      triangle: corners.map(onPlane),
    };
  }
  const { parts } = instance.mesh.mesh.attributes;
  const within = instance.within ?? parts?.indices[primitiveWith(instance, corners)];
  return {
    point,
    snapped,
    part: partAt(scene, instance.object, within),
    triangle: instance.isSurface ? corners : undefined,
  };
}

/** Clusters do not remember their primitives' numbers, so the mesh is searched for the one whose corners are nearest. */
function primitiveWith({ mesh: { mesh }, appearance }: ResidentInstance, corners: readonly Vec3[]): number {
  const { positions, indices, origin } = mesh;
  const toMesh = appearance?.world.inverse ?? mat4.IDENTITY;
  const wanted = corners.flatMap((corner) => vec3.subtract(mat4.transformPoint(toMesh, corner), origin));
  let [best, bestGap] = [0, Infinity];
  // One corner, as of a line, may be any of its primitive's.
  for (let first = 0; first < indices.length; first += corners.length) {
    let gap = 0;
    for (let at = 0; at < wanted.length && gap < bestGap; at++) {
      gap += Math.abs(positions[3 * indices[first + Math.floor(at / 3)] + (at % 3)] - wanted[at]);
    }
    if (gap < bestGap) [best, bestGap] = [first, gap];
  }
  return Math.floor(best / CORNERS[mesh.primitive]);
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

function cornersOf({ heap, resident }: Drawing, id: number): Candidate[] {
  const instance = resident.instanceAt(id) as ResidentInstance;
  const node = instance.nodeAddress((id >>> TRIANGLE_BITS) - instance.place.firstNode);
  const triangle = heap.getInt(heap.getInt(node + Node.triangles) + 4 * (id % 2 ** TRIANGLE_BITS));
  const toWorld = mat4.multiply(resident.space.matrix, instance.toRender);
  const corners = [0, 8, 16].map((shift) => {
    const at = (heap.getInt(node + Node.vertices) + VERTEX_BYTES * ((triangle >> shift) & 255)) >>> 2;
    return mat4.transformPoint(toWorld, [heap.floats[at], heap.floats[at + 1], heap.floats[at + 2]]);
  });
  return corners.map((point) => ({ point, instance, corners }));
}

/** Strokes leave no ids, so each line or point mesh is searched for its vertex nearest to a point. */
function nearestStrokeVertices({ resident }: Drawing, point: Vec3): Candidate[] {
  return resident.instances
    .filter(({ isSurface }) => !isSurface)
    .map((instance) => {
      const [{ mesh }, { world }] = [instance.mesh, instance.appearance as Appearance];
      const { positions, indices } = mesh;
      const [x, y, z] = vec3.subtract(mat4.transformPoint(world.inverse, point), mesh.origin);
      const gap = (vertex: number): number =>
        (positions[3 * vertex] - x) ** 2 + (positions[3 * vertex + 1] - y) ** 2 + (positions[3 * vertex + 2] - z) ** 2;
      const nearest = indices.reduce((best, vertex) => (gap(vertex) < gap(best) ? vertex : best));
      const vertex = mat4.transformPoint(world.matrix, mesh.vertex(nearest));
      return { point: vertex, instance, corners: [vertex] };
    });
}
