// Faces that share no edges, as in most IGES files, are each given their own vertices along a common curve. That leaves
// slits between their facets. Each side takes the other's vertices here, which closes them.

import { boxOfPoints, grown } from "../../math/bounds.js";
import * as vec3 from "../../math/vec3.js";
import { Bvh } from "../../mesh/bvh/bvh.js";
import { nextCorner, triangleOf } from "../../mesh/edges.js";
import { DisjointSets } from "../../mesh/topology/disjoint-sets.js";
import { NEVER_SHUT } from "../../mesh/topology/seams.js";
import { findEqualPoints } from "../../mesh/weld.js";
import type { Bulges, StepFacets } from "./bulges.js";

/** A vertex that lies `gap` from the curve of the edge that `corner` starts, at the fraction `along` of the way. */
interface Meeting {
  readonly corner: number;
  readonly along: number;
  readonly gap: number;
}

/** Undefined if no rim lies along another. */
export function sew(facets: StepFacets, found: Bulges): StepFacets | undefined {
  const { indices, faces } = facets;
  const [positions, normals] = [Array.from(facets.positions), Array.from(facets.normals)];
  const twins = new DisjointSets(positions.length / 3);
  const guests = new Map<number, { vertex: number; along: number }[]>();
  let isChanged = false;
  for (const [vertex, { corner, along }] of findMeetings(facets, found)) {
    const end = indices[along < 0.5 ? corner : nextCorner(corner)];
    const apart = vec3.distance(vec3.at(positions, vertex), vec3.at(positions, end));
    isChanged ||= apart > 0;
    if (Math.min(along, 1 - along) < NEVER_SHUT) twins.unite(vertex, end);
    else if (!guests.get(corner)?.push({ vertex, along })) guests.set(corner, [{ vertex, along }]);
  }
  if (!isChanged) return undefined;
  // Vertices that were on one spot stay together.
  for (const [vertex, first] of findEqualPoints(facets.positions).entries()) twins.unite(vertex, first);
  for (let at = 0; at < positions.length; at++)
    positions[at] = facets.positions[3 * twins.find(Math.floor(at / 3)) + (at % 3)];

  const [corners, owners]: number[][] = [[], []];
  for (const [triangle, face] of faces.entries()) {
    const [a, b, c] = indices.subarray(3 * triangle, 3 * triangle + 3);
    const pieces = [[a, b, c]];
    for (let corner = 3 * triangle; corner < 3 * triangle + 3; corner++) {
      const [start, to] = [indices[corner], indices[nextCorner(corner)]];
      let from = start;
      for (const { vertex, along } of guests.get(corner)?.sort((one, other) => one.along - other.along) ?? []) {
        const point = vec3.at(positions, vertex);
        const piece = pieces.findLast((each) => each.some((own, k) => own === from && each[(k + 1) % 3] === to));
        if (!piece || vec3.equals(point, vec3.at(positions, from))) continue;
        const added = positions.push(...point) / 3 - 1;
        normals.push(...vec3.lerp(vec3.at(normals, start), vec3.at(normals, to), along));
        pieces.push(piece.with(piece.indexOf(from), added));
        piece[piece.indexOf(to)] = added;
        from = added;
      }
    }
    for (const piece of pieces) {
      corners.push(...piece);
      owners.push(face);
    }
  }
  return {
    positions: Float64Array.from(positions),
    normals: Float32Array.from(normals),
    indices: Uint32Array.from(corners),
    faces: Uint32Array.from(owners),
  };
}

/** For each vertex of a loose edge, the nearest other loose edge, if it may be the same curve. */
function findMeetings({ positions, indices, faces }: StepFacets, { bulges, loose }: Bulges): Map<number, Meeting> {
  const faceOf = new Map(
    loose.flatMap((corner) =>
      [corner, nextCorner(corner)].map((end) => [indices[end], faces[triangleOf(corner)]] as const),
    ),
  );
  const ends = Array.from(faceOf, ([vertex, face]) => ({ vertex, face, point: vec3.at(positions, vertex) }));
  const bvh = Bvh.ofBoxes(ends, ({ point }) => ({ min: point, max: point }));
  const meetings = new Map<number, Meeting>();
  for (const corner of loose) {
    const [from, to] = [corner, nextCorner(corner)].map((end) => vec3.at(positions, indices[end]));
    const [step, bulge] = [vec3.subtract(to, from), vec3.at(bulges, corner)];
    const length = vec3.length(step);
    const { min, max } = grown(boxOfPoints([...from, ...to]), 1.5 * vec3.length(bulge) + NEVER_SHUT * length);
    bvh.search(Float64Array.of(...min, ...max), (at) => {
      const { vertex, face, point } = ends[at];
      // A face that wraps round may meet itself, but not at the ends of the edge itself.
      const isEnd = Math.min(vec3.distance(point, from), vec3.distance(point, to)) < NEVER_SHUT * length;
      if (isEnd && face === faces[triangleOf(corner)]) return;
      const along = Math.max(0, Math.min(1, (vec3.dot(point, step) - vec3.dot(from, step)) / length ** 2));
      const height = 4 * along * (1 - along);
      const gap = vec3.distance(point, vec3.addScaled(vec3.addScaled(from, step, along), bulge, height));
      // The curve is less certain in the middle than at its ends. Long faces can be close together and yet apart.
      const most = (height * vec3.length(bulge)) / 2 + (NEVER_SHUT * length) / 10;
      if (gap <= most && gap < (meetings.get(vertex)?.gap ?? Infinity)) meetings.set(vertex, { corner, along, gap });
    });
  }
  return meetings;
}
