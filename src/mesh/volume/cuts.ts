// Finds the lines along which triangles pass through each other.
import { areaVector } from "../measure.js";
import { boxesMeet } from "./box-tree.js";
import type { Budget } from "./budget.js";
import type { NudgedShell } from "./nudged-shell.js";

/** What testing two triangles and keeping a cut cost, in the budget's steps. */
const [TEST_STEPS, CUT_STEPS] = [4, 100];

/** Adds to the `cuts` of both shells, which may be the same. */
export function findCuts(one: NudgedShell, other: NudgedShell, budget: Budget): void {
  const { boxes, links } = one.tree;
  const { boxes: otherBoxes, links: otherLinks } = other.tree;

  const compare = (node: number, otherNode: number): void => {
    if (!boxesMeet(boxes, 6 * node, otherBoxes, 6 * otherNode)) return;
    budget.spend(2);
    const link = links[node];
    const otherLink = otherLinks[otherNode];
    if (link < 0 && otherLink < 0) {
      budget.spend(cutEachOther(one, ~link, other, ~otherLink) ? CUT_STEPS : TEST_STEPS);
      return;
    }
    const size = sizeOf(boxes, node);
    const otherSize = sizeOf(otherBoxes, otherNode);
    // A long slanting triangle has a large box, but passes near little of what is in it.
    if (link < 0 && size > 2 * otherSize && passesBy(one, ~link, otherBoxes, otherNode)) return;
    if (otherLink < 0 && otherSize > 2 * size && passesBy(other, ~otherLink, boxes, node)) return;
    if (otherLink < 0 || (link >= 0 && size > otherSize)) {
      compare(node + 1, otherNode);
      compare(link, otherNode);
    } else {
      compare(node, otherNode + 1);
      compare(node, otherLink);
    }
  };

  if (one !== other) compare(0, 0);
  else for (let node = 0; node < links.length; node++) if (links[node] >= 0) compare(node + 1, links[node]);
}

function sizeOf(boxes: Float64Array, node: number): number {
  const at = 6 * node;
  return boxes[at + 3] - boxes[at] + boxes[at + 4] - boxes[at + 1] + boxes[at + 5] - boxes[at + 2];
}

/** True if, seen along some axis, the box is wholly outside one of the triangle's edges. */
function passesBy({ points, corners }: NudgedShell, triangle: number, boxes: Float64Array, node: number): boolean {
  for (let corner = 0; corner < 3; corner++) {
    const from = 3 * corners[3 * triangle + corner];
    const to = 3 * corners[3 * triangle + ((corner + 1) % 3)];
    const apex = 3 * corners[3 * triangle + ((corner + 2) % 3)];
    for (let u = 0; u < 3; u++) {
      const v = (u + 1) % 3;
      const acrossU = points[from + v] - points[to + v];
      const acrossV = points[to + u] - points[from + u];
      const height = acrossU * (points[apex + u] - points[from + u]) + acrossV * (points[apex + v] - points[from + v]);
      const lowU = acrossU * (boxes[6 * node + u] - points[from + u]);
      const highU = acrossU * (boxes[6 * node + 3 + u] - points[from + u]);
      const lowV = acrossV * (boxes[6 * node + v] - points[from + v]);
      const highV = acrossV * (boxes[6 * node + 3 + v] - points[from + v]);
      if (Math.min(lowU, highU) + Math.min(lowV, highV) > Math.max(0, height)) return true;
      if (Math.max(lowU, highU) + Math.max(lowV, highV) < Math.min(0, height)) return true;
    }
  }
  return false;
}

const [line, otherLine, normal, heights] = [6, 6, 3, 3].map((length) => new Float64Array(length));

/** Each triangle meets the other's plane in a stretch of the same line. The cut is what the two stretches share. */
function cutEachOther(one: NudgedShell, triangle: number, other: NudgedShell, otherTriangle: number): boolean {
  if (!meetPlane(one, triangle, other, otherTriangle, line)) return false;
  if (!meetPlane(other, otherTriangle, one, triangle, otherLine)) return false;
  let [squared, start, end] = [0, 0, 0];
  for (let axis = 0; axis < 3; axis++) {
    const step = line[axis + 3] - line[axis];
    squared += step * step;
    start += step * (otherLine[axis] - line[axis]);
    end += step * (otherLine[axis + 3] - line[axis]);
  }
  const from = Math.max(0, Math.min(start, end)) / squared;
  const to = Math.min(squared, Math.max(start, end)) / squared;
  if (!(from < to)) return false;
  addCut(one, triangle, from, to);
  addCut(other, otherTriangle, from, to);
  return true;
}

function addCut({ cuts }: NudgedShell, triangle: number, from: number, to: number): void {
  const ends = cuts.get(triangle) ?? [];
  for (const along of [from, to]) {
    for (let axis = 0; axis < 3; axis++) ends.push(line[axis] + along * (line[axis + 3] - line[axis]));
  }
  cuts.set(triangle, ends);
}

/** If a triangle has corners on both sides of another's plane, writes the two points where its outline meets it. */
function meetPlane(
  shell: NudgedShell,
  triangle: number,
  other: NudgedShell,
  plane: number,
  out: Float64Array,
): boolean {
  const { points, corners } = shell;
  const a = other.corners[3 * plane];
  const b = other.corners[3 * plane + 1];
  const c = other.corners[3 * plane + 2];
  areaVector(other, plane, normal);
  for (let corner = 0; corner < 3; corner++) {
    const vertex = corners[3 * triangle + corner];
    let height = 0;
    for (let axis = 0; axis < 3; axis++)
      height += normal[axis] * (points[3 * vertex + axis] - other.points[3 * a + axis]);
    // A vertex that the two share is in the plane, whatever rounding says.
    heights[corner] = shell === other && (vertex === a || vertex === b || vertex === c) ? 0 : height;
  }
  if (Math.min(heights[0], heights[1], heights[2]) >= 0 || Math.max(heights[0], heights[1], heights[2]) <= 0)
    return false;
  for (let corner = 0, at = 0; corner < 3; corner++) {
    const next = (corner + 1) % 3;
    if (heights[corner] !== 0 && Math.sign(heights[corner]) !== -Math.sign(heights[next])) continue;
    const along = heights[corner] / (heights[corner] - heights[next]);
    const from = 3 * corners[3 * triangle + corner];
    const to = 3 * corners[3 * triangle + next];
    for (let axis = 0; axis < 3; axis++)
      out[at++] = points[from + axis] + along * (points[to + axis] - points[from + axis]);
  }
  return true;
}
