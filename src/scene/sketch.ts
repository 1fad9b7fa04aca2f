// A rough copy of a model's surface in a few triangles, through which some rays can be cast at once.

import { centerOf, sizeOf } from "../math/bounds.js";
import * as mat4 from "../math/mat4.js";
import type { Vec3 } from "../math/vec3.js";
import * as vec3 from "../math/vec3.js";
import { Bvh } from "../mesh/bvh/bvh.js";
import { Crossings } from "../mesh/bvh/crossings.js";
import { faceNormal } from "../mesh/face-normal.js";
import { surfacesOf } from "../mesh/geometry.js";
import { sequence } from "../mesh/mesh.js";
import { boxOfVertices } from "./shown-extent.js";
import type { Batch } from "./vertices.js";

export interface Facet {
  readonly corner: Vec3;
  readonly toSecond: Vec3;
  readonly toThird: Vec3;
  /** As long as twice its area. */
  readonly normal: Vec3;
  readonly doubleSided: boolean;
}

export interface Sketch {
  readonly facets: readonly Facet[];
  readonly center: Vec3;
  readonly radius: number;
  /** What a ray sees first. It passes through the back of a single-sided facet. */
  firstFacet(from: Vec3, direction: Vec3): { distance: number; isFront: boolean } | undefined;
}

const GLANCE = 400;
const FACETS = 1500;
/** One small triangle that stands for many is made this much wider than their area asks, so that few rays slip between. */
const OVERLAP = 1.7;

/** Undefined where a glance shows that faces point outwards and towards `back`, as nearly every model's do. */
export function sketchOf(batches: readonly Batch[], back: Vec3): Sketch | undefined {
  const surfaces = surfacesOf(batches);
  const count = surfaces.reduce((sum, { indices }) => sum + indices.length / 3, 0);
  if (count === 0 || facesOutwards(glanceAt(surfaces, GLANCE), back)) return undefined;
  const facets = facetsByArea(surfaces, count);
  // Not the box of the facets: a sliver that is enlarged reaches far outside the model.
  const box = boxOfVertices(surfaces);
  return { facets, center: centerOf(box), radius: vec3.length(sizeOf(box)) / 2, firstFacet: firstFacetAmong(facets) };
}

function facetOf({ object, mesh, matrix, indices }: Batch, triangle: number, growth = 1): Facet {
  const order = mat4.determinant(matrix) < 0 ? [0, 2, 1] : [0, 1, 2];
  const [a, b, c] = order.map((at) => mat4.transformPoint(matrix, vec3.at(mesh.positions, indices[3 * triangle + at])));
  const [toSecond, toThird] = [b, c].map((other) => vec3.scale(vec3.subtract(other, a), growth));
  const corner = vec3.addScaled(a, vec3.add(toSecond, toThird), (1 / growth - 1) / 3);
  const material = object.materials[mesh.attributes.materialIndices?.[triangle] ?? 0];
  return {
    corner,
    toSecond,
    toThird,
    normal: vec3.cross(toSecond, toThird),
    doubleSided: material?.doubleSided ?? true,
  };
}

/** About `wanted` of the batches' triangles, evenly spread. */
export function glanceAt(batches: readonly Batch[], wanted: number): Facet[] {
  const surfaces = surfacesOf(batches);
  const stride = Math.floor(surfaces.reduce((sum, { indices }) => sum + indices.length / 3, 0) / wanted) | 1;
  const facets: Facet[] = [];
  let triangle = 0;
  for (const batch of surfaces) {
    for (; triangle < batch.indices.length / 3; triangle += stride) facets.push(facetOf(batch, triangle));
    triangle -= batch.indices.length / 3;
  }
  return facets;
}

/** Each facet has one vote, since in a sample one large triangle would outweigh all the others by chance. */
function facesOutwards(facets: readonly Facet[], back: Vec3): boolean {
  const mean = vec3.scale(facets.map(({ corner }) => corner).reduce(vec3.add), 1 / facets.length);
  let [volume, towards] = [0, 0];
  for (const { corner, normal } of facets) {
    volume += vec3.dot(normal, vec3.subtract(corner, mean));
    towards += Math.sign(vec3.dot(normal, back));
  }
  return volume >= 0 && towards > -facets.length / 2;
}

/** Every large triangle, and of the small ones a few that are enlarged to cover for the rest. */
function facetsByArea(surfaces: readonly Batch[], count: number): Facet[] {
  if (count <= FACETS) return glanceAt(surfaces, count);
  const normal = new Float64Array(3);
  const areas = surfaces.map(({ mesh: { positions }, indices, matrix }) => {
    const count = indices.length / 3;
    const [stretch, own] = [mat4.maxStretch(matrix) ** 2, new Float64Array(count)];
    for (let at = 0; at < count; at++) {
      own[at] =
        stretch *
        faceNormal(positions, 3 * indices[3 * at], 3 * indices[3 * at + 1], 3 * indices[3 * at + 2], normal, 0);
    }
    return own;
  });
  const quota = areas.reduce((sum, own) => sum + own.reduce((a, b) => a + b, 0), 0) / FACETS;
  const facets: Facet[] = [];
  let owed = 0;
  surfaces.forEach((batch, index) => {
    const own = areas[index];
    for (let triangle = 0; triangle < own.length; triangle++) {
      if (own[triangle] >= quota) facets.push(facetOf(batch, triangle));
      else owed += own[triangle];
      if (owed < quota || quota === 0) continue;
      owed -= quota;
      facets.push(facetOf(batch, triangle, OVERLAP * Math.sqrt(quota / own[triangle])));
    }
  });
  return facets;
}

function firstFacetAmong(facets: readonly Facet[]): Sketch["firstFacet"] {
  const corners = facets.flatMap(({ corner, toSecond, toThird }) => [
    corner,
    vec3.add(corner, toSecond),
    vec3.add(corner, toThird),
  ]);
  const rays = new Crossings(new Bvh({ points: Float64Array.from(corners.flat()), corners: sequence(corners.length) }));
  return (from, direction) => {
    rays.castFrom(from, direction);
    let first: ReturnType<Sketch["firstFacet"]>;
    for (let at = 0; at < rays.count; at++) {
      const [distance, isFront] = [rays.distances[at], rays.steps[at] > 0];
      const isSeen = isFront || facets[rays.triangles[at]].doubleSided;
      if (isSeen && distance < (first?.distance ?? Infinity)) first = { distance, isFront };
    }
    return first;
  };
}
