// The volume of shells that overlap, nest or pass through themselves. No new mesh is built: by the divergence theorem
// the volume is a sum over the pieces of surface that have solid on one side and none on the other.
import { type Box, boxOfPoints, centerOf, EMPTY_BOX, sizeOf, union } from "../../math/bounds.js";
import type { Mat4 } from "../../math/mat4.js";
import * as vec3 from "../../math/vec3.js";
import { Bvh } from "../../mesh/bvh/bvh.js";
import { Crossings } from "../../mesh/bvh/crossings.js";
import { areaVector, writeOut } from "../../mesh/measure.js";
import { sequence } from "../../mesh/mesh.js";
import { type Shell, TANGLED, UnknownVolume } from "../../mesh/topology/shells.js";
import { findNests, type Nest } from "../surface/cavities.js";
import type { Budget } from "./budget.js";
import { ASKEW, findCuts, nudge } from "./cuts.js";
import { AREA, CONE, type Distribution, distributionOf, MOMENTS } from "./distribution.js";
import { forEachPiece, largestAxis } from "./pieces.js";

export interface PlacedShell {
  readonly shell: Shell;
  /** It is known not to pass through itself. */
  readonly isSimple: boolean;
  readonly matrix: Mat4;
}

export const boxOfPlaced = ({ shell, matrix }: PlacedShell): Box => boxOfPoints(shell.points, undefined, matrix);

/** The pieces of one shell's outer skin that are inside the same other shells, with their moments summed. */
interface SkinRegion {
  readonly within: readonly number[];
  readonly moments: Float64Array;
}

/** Volumes that differ by less than this fraction are taken for equal. */
const CLOSE = 1e-5;

export function unionOfOverlapping(shells: readonly PlacedShell[], budget: Budget): Distribution {
  const nudged = nudgedTogether(shells);
  const regions = findRegions(shells, nudged, budget);
  const signs = nestsAmong(shells, regions).map(({ isCavity }) => (isCavity ? -1 : 1));

  const skin = new Float64Array(MOMENTS);
  for (const [at, sign] of signs.entries()) {
    for (const { within, moments } of regions[at]) {
      // A point is in solid where the signs of the shells round it add up to more than zero.
      const outside = within.reduce((sum, other) => sum + signs[other], 0);
      const step = Number(outside + sign > 0) - Number(outside > 0);
      for (let each = 0; each < MOMENTS; each++) skin[each] += step * moments[each];
    }
  }
  // The area vectors of a closed skin add up to nothing, so what is left shows any piece that was misjudged.
  if (Math.hypot(skin[0], skin[1], skin[2]) * nudged.span > 10 * CLOSE * skin[CONE]) {
    throw new UnknownVolume("its surfaces lie too close together to tell inside from outside");
  }
  // Further digits are the nudge's.
  return { ...distributionOf(skin, nudged.center), volume: Number(skin[CONE].toPrecision(7)) };
}

/** The shells in one list. Triangles are in one group if they cannot cross each other. */
function nudgedTogether(shells: readonly PlacedShell[]) {
  const copies = shells.map(({ shell, matrix }) => ({ triangles: shell, matrix }));
  const boxes = shells.map(boxOfPlaced);
  const whole = boxes.reduce(union, EMPTY_BOX);
  const span = vec3.length(sizeOf(whole));
  const { points, corners } = writeOut(copies, centerOf(whole));
  const [shellOf, groups] = [new Uint32Array(corners.length / 3), sequence(corners.length / 3)];
  let [start, end] = [0, 0];
  const members = shells.map(({ shell, isSimple }, at) => {
    const [own, first] = [points.subarray(start, start + shell.points.length), end];
    start += own.length;
    end += shell.corners.length / 3;
    // A small shell far from the middle needs a larger nudge to stand clear of rounding.
    nudge(own, Math.max(vec3.length(sizeOf(boxes[at])), 1e-3 * span), at);
    shellOf.fill(at, first, end);
    if (isSimple) groups.fill(first, first, end);
    return { first, box: boxOfPoints(own), corners: corners.subarray(3 * first, 3 * end) };
  });
  return { points, corners, shellOf, groups, members, span, center: centerOf(whole) };
}

function findRegions(shells: readonly PlacedShell[], nudged: ReturnType<typeof nudgedTogether>, budget: Budget) {
  const { points, corners, shellOf, groups, members } = nudged;
  const triangles = { points, corners };
  // Large shells that only cross each other have few pairs to test, which small leaves would not repay.
  const bvh = new Bvh(triangles, shells.every(({ shell, isSimple }) => isSimple && shell.corners.length > 3e3) ? 4 : 1);
  const boxes = Bvh.ofBoxes(members, ({ box }) => box);
  const raysThrough: Crossings[] = shells.length === 1 ? [new Crossings(bvh)] : Array(shells.length);
  const regions = shells.map(() => ({ byKey: new Map<string, SkinRegion>(), area: 0, unclearArea: 0 }));
  // Without cavities, a piece that is in any one shell is buried, and the others need not be asked.
  const mayHaveCavities = shells.some(({ shell }) => shell.facesOut !== shells[0].shell.facesOut);
  const [normal, direction, spot] = [3, 3, 6].map((length) => new Float64Array(length));

  /** How often a shell winds round `spot`, which is on the triangle `skipped`. */
  const windingOf = (at: number, skipped: number): number => {
    const { first, corners } = members[at];
    const { weights } = shells[at].shell;
    raysThrough[at] ??= new Crossings(new Bvh({ points, corners }));
    const rays = raysThrough[at];
    rays.bvh.visits = 0;
    const winding = rays.windingAt(spot, direction, (hit) => (first + hit === skipped ? 0 : (weights?.[hit] ?? 1)));
    budget.spend(rays.bvh.visits);
    return winding;
  };

  forEachPiece(triangles, findCuts(bvh, groups, budget), budget, ({ point, triangle, moments }) => {
    const index = shellOf[triangle];
    const { shell, isSimple } = shells[index];
    const own = regions[index];
    areaVector(triangles, triangle, normal);
    const axis = largestAxis(normal);
    for (let each = 0; each < 3; each++) {
      spot[each] = spot[3 + each] = point[each];
      direction[(axis + each) % 3] = Math.sign(normal[axis]) * ASKEW[each];
    }
    const front = isSimple ? 0 : windingOf(index, triangle);
    const back = front + (shell.weights?.[triangle - members[index].first] ?? 1);
    own.area += moments[AREA];
    // Among bodies that were not told apart, one that is inside out or two-sided would cancel others or itself.
    if (shell.weights && (Math.min(front, back) < 0 || Math.max(front, back) === 0)) own.unclearArea += moments[AREA];
    const step = Number(back !== 0) - Number(front !== 0);
    if (step === 0) return;

    const within: number[] = [];
    boxes.visits = 0;
    boxes.search(spot, (other) => {
      if (!mayHaveCavities && within.length > 0) return;
      if (other !== index && windingOf(other, triangle) !== 0) within.push(other);
    });
    budget.spend(boxes.visits);
    const key = within.join();
    const region = own.byKey.get(key) ?? { within, moments: new Float64Array(MOMENTS) };
    own.byKey.set(key, region);
    for (let each = 0; each < MOMENTS; each++) region.moments[each] += step * moments[each];
  });
  if (regions.some(({ area, unclearArea }) => unclearArea > CLOSE * area)) throw new UnknownVolume(TANGLED);
  return regions.map(({ byKey }) => [...byKey.values()]);
}

/** One shell holds another if the two share all of the smaller one's volume. */
function nestsAmong(shells: readonly PlacedShell[], regions: readonly SkinRegion[][]): Nest[] {
  const volumes = regions.map((own) => own.reduce((sum, { moments }) => sum + moments[CONE], 0));
  const conesWithin = regions.map((own) => {
    const cones = new Map<number, number>();
    for (const { within, moments } of own) {
      for (const other of within) cones.set(other, (cones.get(other) ?? 0) + moments[CONE]);
    }
    return cones;
  });
  const holds = (outer: number, inner: number): boolean => {
    const shared = (conesWithin[inner].get(outer) ?? 0) + (conesWithin[outer].get(inner) ?? 0);
    return volumes[inner] < (1 - CLOSE) * volumes[outer] && shared > (1 - 10 * CLOSE) * volumes[inner];
  };
  return findNests(
    shells.map(({ shell }, at) => ({ volume: shell.facesOut ? volumes[at] : -volumes[at], isClosed: true })),
    (inner) => [...conesWithin[inner].keys()].filter((outer) => holds(outer, inner)),
  );
}
