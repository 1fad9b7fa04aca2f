// A polygon that is stored twice is often cut into triangles in two ways, as when a file reverses it to show its back.
// The two layers then pass for a closed surface, though they enclose nothing.
import { groupBy } from "../../list/group-by.js";
import * as vec3 from "../../math/vec3.js";
import { Bvh } from "../bvh/bvh.js";
import { Nearest } from "../bvh/nearest.js";
import { mateOf, NO_MATE, ringOf, triangleOf } from "../edges.js";
import { areaVector, longestEdge, measureClosed, type Triangles, unitNormal } from "../measure.js";
import { hash } from "../weld.js";
import { dropRepeats, type WeightedFaces } from "./faces.js";
import { frontOf, type Patches, patchOf, reverseOf, type Side, signOf } from "./patches.js";
import { slackAt } from "./seams.js";

/** A bent quadrilateral's two cuts make a tetrahedron, of up to this fraction of the cube on the root of its area. */
const BENT = 0.02;
/** The cosine between the normals of two faces that lie against each other. */
const FOLDED = -0.7;

/** Drops one of any two patches that have the same outline and nothing between them. */
export function withoutSecondLayers(patches: Patches): WeightedFaces {
  const { faces, sides } = patches;
  if (faces.junctions.length === 0) return faces;
  const weights = faces.weights.slice();
  const isDropped = new Uint8Array(patches.count);
  for (const alike of groupByOutline(patches)) {
    for (let at = 1, kept = alike[0]; at < alike.length; at++) {
      const side = alike[at];
      if (enclosesNothing(patches, [kept, reverseOf(side)], true)) {
        const weight = Math.round(patches.weightOf(side));
        for (const face of patches.facesOf(patchOf(kept))) weights[face] += signOf(sides[face] ^ kept) * weight;
        isDropped[patchOf(side)] = 1;
      } else kept = side;
    }
  }
  return isDropped.includes(1)
    ? dropRepeats({ ...faces, weights }, (face) => isDropped[patchOf(sides[face])] === 1)
    : faces;
}

/** Where one layer turns into the other with no third face to meet them. Such a fold is the rim of a hole. */
export function findFolds(patches: Patches): number[] {
  const { faces, sides } = patches;
  const { around, open, junctions } = faces;
  const [isOpen, isJoined] = [new Uint8Array(patches.count), new Uint8Array(patches.count)];
  for (const edge of open) isOpen[patchOf(sides[triangleOf(edge)])] = 1;
  for (const junction of junctions) {
    for (const edge of ringOf(around, junction)) isJoined[patchOf(sides[triangleOf(edge)])] = 1;
  }
  const folds: number[] = [];
  for (let patch = 0; patch < patches.count; patch++) {
    if (isOpen[patch] || patches.isBounded[patch]) continue;
    if (!enclosesNothing(patches, [frontOf(patch)], isJoined[patch] === 1)) continue;
    for (const face of patches.facesOf(patch)) {
      for (let edge = 3 * face; edge < 3 * face + 3; edge++) {
        const mate = mateOf(around, edge);
        if (mate !== NO_MATE && edge < mate && cosineBetween(patches, face, triangleOf(mate)) < FOLDED)
          folds.push(edge);
      }
    }
  }
  return folds;
}

/** Sides of patches that run round the same outline in the same direction, in the order in which they are stacked. */
function groupByOutline(patches: Patches): Side[][] {
  const { around, junctions } = patches.faces;
  // A sum over the junctions that a patch ends at is a fingerprint of its outline, and its sign is the direction.
  const sums = new Float64Array(patches.count);
  for (const junction of junctions) {
    for (const edge of ringOf(around, junction)) {
      const side = patches.risingSide(edge);
      sums[patchOf(side)] += signOf(side) * (hash(junction, 1, 1) * 2 ** 8 + (hash(junction, 2, 2) & 255));
    }
  }
  const bounded = [...sums.keys()].filter((patch) => patches.isBounded[patch]);
  const forwards = bounded.map((patch) => (sums[patch] > 0 ? frontOf(patch) : reverseOf(frontOf(patch))));
  const groups = groupBy(forwards, (side) => Math.abs(sums[patchOf(side)]));
  const stacked = (sides: Side[]): Side[] => {
    const [base] = sides.toSorted((a, b) => patches.sizeOf(patchOf(a)) - patches.sizeOf(patchOf(b)));
    const volumes = new Map(
      sides.map((side) => [side, measureClosed(patches.trianglesOf([side, reverseOf(base)])).volume]),
    );
    return sides.sort((a, b) => (volumes.get(a) ?? 0) - (volumes.get(b) ?? 0));
  };
  return [...groups.values()]
    .filter((sides) => sides.length > 1)
    .map((sides) => (sides.length > 2 ? stacked(sides) : sides));
}

function enclosesNothing(patches: Patches, sides: Side[], isAmongOthers: boolean): boolean {
  const triangles = patches.trianglesOf(sides);
  const { area, volume } = measureClosed(triangles);
  if (Math.abs(volume) > BENT * area ** 1.5) return false;
  const count = triangles.corners.length / 3;
  if (isAmongOthers && count === 4 && patches.sizeOf(patchOf(sides[0])) % 2 === 0) return true;
  let [largest, mostArea] = [0, 0];
  for (let triangle = 0; triangle < count; triangle++) {
    const own = unitNormal(triangles, triangle, one);
    if (own > mostArea) [largest, mostArea] = [triangle, own];
  }
  const slack = slackAt(patches.faces, triangles.corners[3 * largest], longestEdge(triangles, largest));
  // No volume is not proof by itself, since the lobes of a shell that passes through itself can cancel.
  return Math.abs(volume) <= (area * slack) / 4 && isCovered(triangles, largest, slack);
}

/** Whether another of the triangles lies against the middle of this one. */
function isCovered(triangles: Triangles, triangle: number, slack: number): boolean {
  const [a, b, c] = [0, 1, 2].map((corner) => vec3.at(triangles.points, triangles.corners[3 * triangle + corner]));
  const [middle, nearest] = [vec3.lerp(vec3.lerp(a, b, 0.47), c, 0.31), new Nearest(new Bvh(triangles))];
  return nearest.searchAmong((each) => each !== triangle, middle, 0, 0, slack) !== undefined;
}

const [one, other] = [new Float64Array(3), new Float64Array(3)];

function cosineBetween({ faces, sides }: Patches, face: number, neighbor: number): number {
  areaVector(faces, face, one);
  areaVector(faces, neighbor, other);
  const dot = one[0] * other[0] + one[1] * other[1] + one[2] * other[2];
  return (signOf(sides[face] ^ sides[neighbor]) * dot) / (Math.hypot(...one) * Math.hypot(...other));
}
