// The volume of shells that overlap, nest or pass through themselves. No new mesh is built: by the divergence theorem
// the volume is a sum over the pieces of surface that have solid on one side and none on the other.
import { boxOfPoints, centerOf, EMPTY_BOX, sizeOf, union } from "../../math/bounds.js";
import * as vec3 from "../../math/vec3.js";
import { areaVector } from "../measure.js";
import { TANGLED, UnknownVolume } from "../topology/shells.js";
import { BoxTree } from "./box-tree.js";
import type { Budget } from "./budget.js";
import { findCuts } from "./cuts.js";
import { type CheckedShell, NudgedShell } from "./nudged-shell.js";
import { AREA, CONE, forEachPiece, largestAxis, MOMENTS } from "./pieces.js";

/** The pieces of one shell's outer skin that are inside the same other shells, with their moments summed. */
interface SkinRegion {
  readonly within: readonly number[];
  readonly moments: Float64Array;
}

/** Volumes that differ by less than this fraction are taken for equal. */
const CLOSE = 1e-5;

export function volumeOfOverlapping(given: readonly CheckedShell[], budget: Budget): number {
  const boxes = given.map(({ points }) => boxOfPoints(points));
  const whole = boxes.reduce(union, EMPTY_BOX);
  const span = vec3.length(sizeOf(whole));
  // A small shell far from the middle needs a larger nudge to stand clear of rounding.
  const sizes = boxes.map((box) => Math.max(vec3.length(sizeOf(box)), 1e-3 * span));
  const shells = given.map((shell, at) => new NudgedShell(shell, centerOf(whole), sizes[at], at));
  const shellBoxes = new Float64Array(6 * shells.length);
  for (const [at, { tree }] of shells.entries()) shellBoxes.set(tree.boxes.subarray(0, 6), 6 * at);
  const tree = new BoxTree(shellBoxes);

  for (const [at, shell] of shells.entries()) {
    tree.search(shell.tree.boxes, (other) => {
      if (other > at || (other === at && !shell.shell.isSimple)) findCuts(shell, shells[other], budget);
    });
    charge(tree, budget);
  }
  const regions = shells.map((_, at) => findRegions(shells, at, tree, budget));
  const signs = findSigns(given, regions);

  const skin = new Float64Array(MOMENTS);
  for (const [at, sign] of signs.entries()) {
    for (const { within, moments } of regions[at]) {
      const outside = within.reduce((sum, other) => sum + signs[other], 0);
      const step = Number(outside + sign > 0) - Number(outside > 0);
      for (let each = 0; each < MOMENTS; each++) skin[each] += step * moments[each];
    }
  }
  // The area vectors of a closed skin add up to nothing, so what is left shows any piece that was misjudged.
  if (Math.hypot(skin[0], skin[1], skin[2]) * span > 10 * CLOSE * skin[CONE]) {
    throw new UnknownVolume("its surfaces lie too close together to tell inside from outside");
  }
  // Further digits are the nudge's.
  return Number(skin[CONE].toPrecision(7));
}

function charge(tree: BoxTree, budget: Budget): void {
  budget.spend(tree.steps);
  tree.steps = 0;
}

function findRegions(shells: readonly NudgedShell[], index: number, tree: BoxTree, budget: Budget): SkinRegion[] {
  const shell = shells[index];
  const { isSimple, weights } = shell.shell;
  const regions = new Map<string, SkinRegion>();
  const [normal, spot] = [new Float64Array(3), new Float64Array(6)];
  let [area, unclearArea] = [0, 0];
  forEachPiece(shell, budget, ({ point, triangle, moments }) => {
    areaVector(shell, triangle, normal);
    const axis = largestAxis(normal);
    const direction = Math.sign(normal[axis]);
    const front = isSimple ? 0 : shell.windingAt(point, axis, direction, triangle);
    const back = front + shell.weightOf(triangle);
    charge(shell.tree, budget);
    area += moments[AREA];
    // Among bodies that were not told apart, one that is inside out or two-sided would cancel others or itself.
    if (weights && (Math.min(front, back) < 0 || Math.max(front, back) === 0)) unclearArea += moments[AREA];
    const step = Number(back !== 0) - Number(front !== 0);
    if (step === 0) return;

    const within: number[] = [];
    for (let each = 0; each < 6; each++) spot[each] = point[each % 3];
    tree.search(spot, (other) => {
      if (other !== index && shells[other].windingAt(point, axis, direction) !== 0) within.push(other);
      charge(shells[other].tree, budget);
    });
    charge(tree, budget);
    const key = within.join();
    const region = regions.get(key) ?? { within, moments: new Float64Array(MOMENTS) };
    regions.set(key, region);
    for (let each = 0; each < MOMENTS; each++) region.moments[each] += step * moments[each];
  });
  if (unclearArea > CLOSE * area) throw new UnknownVolume(TANGLED);
  return [...regions.values()];
}

/**
 * -1 for each shell that is a cavity, and 1 for the others. A cavity lies wholly in solid, and faces the other way from
 * the smallest solid that holds it. A point is in solid where the signs of the shells round it add up to more than zero.
 */
function findSigns(shells: readonly CheckedShell[], regions: readonly SkinRegion[][]): Int8Array {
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
  const signs = new Int8Array(shells.length);
  for (const inner of [...shells.keys()].sort((a, b) => volumes[b] - volumes[a])) {
    const holders = [...conesWithin[inner].keys()].filter((outer) => holds(outer, inner));
    const [solid] = holders.filter((outer) => signs[outer] > 0).sort((a, b) => volumes[a] - volumes[b]);
    const isInSolid = holders.reduce((sum, outer) => sum + signs[outer], 0) > 0;
    signs[inner] = isInSolid && shells[solid].facesOut !== shells[inner].facesOut ? -1 : 1;
  }
  return signs;
}
