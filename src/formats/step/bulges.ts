// How far the true surface bulges from the middle of each edge. OpenCascade's binding gives no surfaces, and its normals
// are only averages of the facets'. But its vertices are exact, so each face's surface is fitted to them.
import { boxOfPoints, sizeOf } from "../../math/bounds.js";
import type { Vec3 } from "../../math/vec3.js";
import * as vec3 from "../../math/vec3.js";
import { nextCorner, triangleOf } from "../../mesh/edges.js";
import { fitSurface, QUADRIC, QUARTIC, type ScalarField } from "./fit.js";

/** The true surface passes `height` above the middle of an edge, along its `normal` there. */
interface Rise {
  readonly normal: Vec3;
  readonly height: number;
}

/** One face of a body: each vertex, with its place, its rough normal and those that it shares an edge with. */
type Face = Map<number, { readonly point: Vec3; readonly normal: Vec3; readonly neighbors: number[] }>;

/** The mesher keeps an edge's bulge far below this fraction of its length, so a fit that says more has failed. */
const MOST_BULGE = 0.15;
/** In radians: a little more than the mesher lets a curve turn by from one edge to the next. */
const MOST_TURN = 0.33;
/** A bulge below this fraction of an edge's length is rounding. */
const LEAST_BULGE = 1e-6;

export interface StepFacets {
  readonly positions: Float64Array;
  readonly normals: Float32Array;
  readonly indices: Uint32Array;
  /** For each triangle, its face. Those of one face are together, and share no vertex with another's. */
  readonly faces: Uint32Array;
}

export interface Bulges {
  /** These two are as in `MeshData`. The diagonals are the edges within one face, a seam where it wraps round included. */
  readonly bulges: Float32Array;
  readonly diagonals: Uint8Array;
  /** The corners that start an edge which only one triangle has. */
  readonly loose: number[];
}

export function findBulges({ positions, normals, indices, faces }: StepFacets): Bulges {
  const bulges = new Float32Array(3 * indices.length);
  const diagonals = new Uint8Array(faces.length).fill(0b111);
  const cell = 1e-6 * vec3.length(sizeOf(boxOfPoints(positions)));
  /** Edges on the rim of a face, by their place, until the face on the other side comes. */
  const rims = new Map<string, { corner: number; rise: Rise }>();
  // The odd offset keeps round numbers away from the cells' borders.
  const keyOf = (point: Vec3): string => point.map((value) => Math.floor(value / cell + 0.382)).join();
  const welded = new Int32Array(positions.length / 3).fill(-1);
  const endsOf = (corner: number): Vec3[] => [corner, nextCorner(corner)].map((at) => vec3.at(positions, indices[at]));
  const write = (corners: number[], bulge: Vec3): void => {
    const [from, to] = endsOf(corners[0]);
    const ratio = vec3.length(bulge) / vec3.distance(from, to);
    for (const corner of corners) bulges.set(ratio > LEAST_BULGE && ratio < MOST_BULGE ? bulge : vec3.ZERO, 3 * corner);
  };

  for (let first = 0, end = 0; first < faces.length; first = end) {
    while (faces[end] === faces[first]) end++;
    const face: Face = new Map();
    /** The corners that start each edge: two within the face, and one on its rim. */
    const edges = new Map<number, number[]>();
    // Welding closes a face's seam, so that a fit there sees both sides.
    const firstAt = new Map<string, number>();
    const vertexAt = (corner: number): number => {
      const vertex = indices[corner];
      if (welded[vertex] >= 0) return welded[vertex];
      const key = keyOf(vec3.at(positions, vertex));
      welded[vertex] = firstAt.get(key) ?? vertex;
      firstAt.set(key, welded[vertex]);
      return welded[vertex];
    };
    for (let corner = 3 * first; corner < 3 * end; corner++) {
      const [from, to] = [vertexAt(corner), vertexAt(nextCorner(corner))];
      if (from === to) continue;
      const key = Math.min(from, to) * positions.length + Math.max(from, to);
      if (edges.get(key)?.push(corner)) continue;
      edges.set(key, [corner]);
      for (const [vertex, neighbor] of [
        [from, to],
        [to, from],
      ]) {
        if (face.get(vertex)?.neighbors.push(neighbor)) continue;
        face.set(vertex, {
          point: vec3.at(positions, vertex),
          normal: vec3.at(normals, vertex),
          neighbors: [neighbor],
        });
      }
    }
    const riseOf = surfaceOf(face);
    const rim = [...edges.values()].flatMap((corners) => (corners.length === 1 ? corners : []));
    const before = new Map(rim.map((corner) => [vertexAt(nextCorner(corner)), vertexAt(corner)]));
    const after = new Map(rim.map((corner) => [vertexAt(corner), vertexAt(nextCorner(corner))]));
    for (const corners of edges.values()) {
      const [corner] = corners;
      const rise = riseOf(vertexAt(corner), vertexAt(nextCorner(corner)));
      write(corners, vec3.scale(rise.normal, rise.height));
      // At a pole, as of a rounded corner, a triangle has two corners on one spot. It has the same edge twice.
      if (corners.length % 2 === 1) diagonals[triangleOf(corner)] &= ~(1 << (corner % 3));
      if (corners.length > 1) continue;
      const [from, to] = endsOf(corner);
      const key = keyOf(vec3.add(from, to));
      const other = rims.get(key);
      if (other) write([corner, other.corner], meet(rise, other.rise));
      else {
        const outer = [before.get(vertexAt(corner)), after.get(vertexAt(nextCorner(corner)))];
        const bulge = alongRim(
          from,
          to,
          outer.flatMap((vertex, end) => (vertex === undefined ? [] : { end, point: vec3.at(positions, vertex) })),
        );
        if (bulge) write(corners, vec3.addScaled(bulge, rise.normal, rise.height - vec3.dot(bulge, rise.normal)));
      }
      if (!rims.delete(key)) rims.set(key, { corner, rise });
    }
  }
  return { bulges, diagonals, loose: Array.from(rims.values(), ({ corner }) => corner) };
}

/**
 * For an edge that no other face shares, as in many IGES files: the bulge of the circle through it and the next point
 * of the rim. Undefined for a straight edge, whose neighbours turn sharply or differ in length.
 */
function alongRim(from: Vec3, to: Vec3, neighbors: { end: number; point: Vec3 }[]): Vec3 | undefined {
  const [length, along] = [vec3.distance(from, to), vec3.normalize(vec3.subtract(to, from))];
  const bulges = neighbors.flatMap(({ end, point }) => {
    const step = vec3.subtract(point, end === 0 ? from : to);
    const [reach, onward] = [vec3.length(step), vec3.dot(step, along) * (end === 0 ? -1 : 1)];
    if (onward < Math.cos(MOST_TURN) * reach || Math.abs(Math.log2(reach / length)) > 1.1) return [];
    const aside = vec3.addScaled(step, along, -vec3.dot(step, along));
    return [vec3.scale(aside, -(length * length) / (4 * reach * (reach + length)))];
  });
  return bulges.length > 0 ? vec3.scale(bulges.reduce(vec3.add), 1 / bulges.length) : undefined;
}

/** The shortest step that reaches both surfaces. Where they are nearly tangent, it is the mean of the two. */
function meet(one: Rise, other: Rise): Vec3 {
  const sign = vec3.dot(one.normal, other.normal) < 0 ? -1 : 1;
  const [sum, difference] = [sign, -sign].map((by) => vec3.addScaled(one.normal, other.normal, by));
  const mean = vec3.scale(sum, (one.height + sign * other.height) / vec3.dot(sum, sum));
  const spread = vec3.dot(difference, difference);
  return spread < 0.01 ? mean : vec3.addScaled(mean, difference, (one.height - sign * other.height) / spread);
}

/** A plane or one quadric, if that passes through all of the face's vertices. Otherwise each vertex has its own fit. */
function surfaceOf(face: Face): (from: number, to: number) => Rise {
  const vertexAt = (vertex: number) => face.get(vertex) as NonNullable<ReturnType<Face["get"]>>;
  const all = [...face.values()];
  if (all.every(({ normal }) => vec3.distance(normal, all[0].normal) < 1e-5))
    return () => ({ normal: all[0].normal, height: 0 });

  const bends = all.map(({ normal, neighbors }) =>
    neighbors.reduce((most, other) => Math.max(most, vec3.distance(normal, vertexAt(other).normal)), 0),
  );
  const seed = all[bends.indexOf(bends.reduce((least, bend) => Math.min(least, bend)))] ?? all[0];
  const points = all.map(({ point }) => point);
  const quadric = fitSurface(QUADRIC, seed.point, vec3.normalize(seed.normal), points, true);
  const isOnQuadric = ({ point, normal, neighbors }: (typeof all)[number]): boolean => {
    const reach =
      neighbors.reduce((sum, other) => sum + vec3.distance(point, vertexAt(other).point), 0) / neighbors.length;
    const gradient = gradientOf(quadric, point, reach);
    // A cone has no normal at its tip.
    const slope = Math.max(1e-3, vec3.length(gradient));
    return (
      Math.abs(quadric(point)) < 5e-5 * reach * slope && (slope === 1e-3 || vec3.dot(gradient, normal) > 0.9 * slope)
    );
  };
  const isQuadric = all.every(isOnQuadric);

  const fields = new Map<number, ScalarField>();
  const fitAround = (vertex: number): ScalarField => {
    const weights = new Map([[vertex, 1]]);
    // Ring by ring, each counting for less, until there are more points than terms.
    let rings = 0;
    for (; rings < 4 && weights.size < QUARTIC.ridges.length + 2; rings++) {
      for (const inner of [...weights.keys()]) {
        for (const outer of vertexAt(inner).neighbors) if (!weights.has(outer)) weights.set(outer, 30 ** -rings);
      }
    }
    const { point, normal } = vertexAt(vertex);
    const near = Array.from(weights.keys(), (other) => vertexAt(other).point);
    const field = fitSurface(QUARTIC, point, vec3.normalize(normal), near, rings > 2, [...weights.values()]);
    fields.set(vertex, field);
    return field;
  };
  return (from, to) => {
    const ends = [vertexAt(from).point, vertexAt(to).point];
    if (isQuadric) return riseIn(quadric, ends);
    const [one, other] = [from, to].map((vertex) => riseIn(fields.get(vertex) ?? fitAround(vertex), ends));
    return { normal: vec3.normalize(vec3.add(one.normal, other.normal)), height: (one.height + other.height) / 2 };
  };
}

function riseIn(field: ScalarField, [from, to]: Vec3[]): Rise {
  const middle = vec3.lerp(from, to, 0.5);
  const gradient = gradientOf(field, middle, vec3.distance(from, to));
  const normal = vec3.normalize(gradient);
  // The ends are on the true surface, so what the fit misses them by is its own error.
  const level = (field(from) + field(to)) / 2;
  const [slope, first] = [vec3.length(gradient), level - field(middle)];
  return { normal, height: (first + level - field(vec3.addScaled(middle, normal, first / slope))) / slope };
}

function gradientOf(field: ScalarField, point: Vec3, size: number): Vec3 {
  const [step, here] = [1e-6 * size, field(point)];
  const along = (axis: Vec3): number => (field(vec3.addScaled(point, axis, step)) - here) / step;
  return [along([1, 0, 0]), along([0, 1, 0]), along([0, 0, 1])];
}
