// Closes the gaps that are only rounding. Nothing here touches a face that has no open edge.
import { gather } from "../compact.js";
import { nextCorner, triangleOf } from "../edges.js";
import { longestEdge, unitNormal } from "../measure.js";
import { sequence } from "../mesh.js";
import { renumbered, weldPoints } from "../weld.js";
import { type JoinedFaces, keepFaces, type WeightedFaces } from "./faces.js";

/** Text formats often keep six digits of a coordinate. */
const COORDINATE_ERROR = 1e-5;
/** As fractions of the length of the face beside it, a gap under the first is always shut and one over the second never. */
export const [ALWAYS_SHUT, NEVER_SHUT] = [2e-5, 1e-3];

/** The widest gap at a vertex that rounding explains, where the faces are this long. */
export function slackAt({ points, origin, rounding }: WeightedFaces, vertex: number, length: number): number {
  let farthest = 0;
  for (let axis = 0; axis < 3; axis++)
    farthest = Math.max(farthest, Math.abs(points[3 * vertex + axis] + origin[axis]));
  return Math.min(NEVER_SHUT * length, Math.max(ALWAYS_SHUT * length, COORDINATE_ERROR * farthest, rounding));
}

/** In one round of welding, the largest slack over the smallest. */
const RANGE = 64;

/** Makes one of any two vertices on rims that are within the slack of both. */
export function weldRims(faces: JoinedFaces): WeightedFaces {
  const { points, corners, open } = faces;
  const slacks = new Float64Array(points.length / 3);
  const widen = (vertex: number, length: number): void => {
    slacks[vertex] = Math.max(slacks[vertex], slackAt(faces, vertex, length));
  };
  for (const edge of open) {
    const length = longestEdge(faces, triangleOf(edge));
    widen(corners[edge], length);
    widen(corners[nextCorner(edge)], length);
  }
  const twins = sequence(slacks.length);
  let isChanged = false;
  // A grid suits a narrow range of slacks, so there is a round for each range, from the smallest up.
  for (let left = twins.filter((vertex) => slacks[vertex] > 0); left.length > 1; ) {
    const own = gather(slacks, 1, left);
    const most = RANGE * own.reduce((least, slack) => Math.min(least, slack));
    const found = weldPoints(gather(points, 3, left), most, own);
    for (let at = 0; at < left.length; at++) {
      twins[left[at]] = left[found[at]];
      isChanged ||= found[at] !== at;
    }
    left = left.filter((vertex) => twins[vertex] === vertex && slacks[vertex] > most);
  }
  if (!isChanged) return faces;
  // A twin has a lower number than its vertex, and may have got a twin of its own in a later round.
  for (let vertex = 0; vertex < twins.length; vertex++) twins[vertex] = twins[twins[vertex]];
  return { ...faces, corners: renumbered(corners, twins) };
}

/** Drops the faces on a rim whose corners are in a line. They have no area, so they neither make a hole nor fill one. */
export function withoutNeedles(faces: JoinedFaces): WeightedFaces {
  const normal = new Float64Array(3);
  const isNeedle = new Uint8Array(faces.weights.length);
  for (const edge of faces.open) {
    const length = longestEdge(faces, triangleOf(edge));
    const height = (2 * unitNormal(faces, triangleOf(edge), normal)) / length;
    if (height <= slackAt(faces, faces.corners[edge], length)) isNeedle[triangleOf(edge)] = 1;
  }
  return keepFaces(faces, (face) => !isNeedle[face]);
}
