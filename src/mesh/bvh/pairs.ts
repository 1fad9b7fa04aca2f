// Finds triangles that may touch, without comparing those that are known to belong together.
import type { Bvh } from "./bvh.js";
import { OrientedBoxes } from "./oriented-boxes.js";

const MIXED = -1;
/** Once the two halves of a node have taken this many steps to compare, oriented boxes are worth their cost. */
const CROWDED = 1024;

export interface PairSearch {
  /** The group that each triangle is in. */
  readonly groups: ArrayLike<number>;
  /** Boxes that are this close meet. */
  readonly gap: number;
  /** Whether the triangles of two different groups need comparing. Without it, all do. */
  matters?(group: number, other: number): boolean;
  visit(triangle: number, other: number): void;
  /** Asked now and then. */
  goesOn?(): boolean;
}

/** Visits each two triangles, of different groups, that are in leaves whose boxes meet. */
export function forEachClosePair(bvh: Bvh, { groups, gap, matters, visit, goesOn }: PairSearch): void {
  const { boxes, links, sizes, order } = bvh;
  const groupOf = groupsOfNodes(bvh, groups);
  const differ = (group: number, other: number): boolean => group !== other && matters?.(group, other) !== false;

  const oriented = new OrientedBoxes(bvh);
  let crowdedFrom = 0;
  const compare = (node: number, other: number): void => {
    if (!bvh.meets(node, boxes, 6 * other, gap)) return;
    if (groupOf[node] !== MIXED && groupOf[other] !== MIXED && !differ(groupOf[node], groupOf[other])) return;
    if (bvh.visits > crowdedFrom && (goesOn?.() === false || oriented.areApart(node, other, gap))) return;
    if (sizes[node] > 0 && sizes[other] > 0) {
      for (let at = links[node]; at < links[node] + sizes[node]; at++) {
        for (let next = node === other ? at + 1 : links[other]; next < links[other] + sizes[other]; next++) {
          if (differ(groups[order[at]], groups[order[next]])) visit(order[at], order[next]);
        }
      }
    } else if (sizes[other] > 0 || (sizes[node] === 0 && bvh.girthOf(node) > bvh.girthOf(other))) {
      compare(node + 1, other);
      compare(links[node], other);
    } else {
      compare(node, other + 1);
      compare(node, links[other]);
    }
  };

  for (let node = links.length - 1; node >= 0; node--) {
    if (groupOf[node] !== MIXED) continue;
    if (goesOn?.() === false) return;
    crowdedFrom = bvh.visits + CROWDED;
    if (sizes[node] > 0) compare(node, node);
    else compare(node + 1, links[node]);
  }
}

function groupsOfNodes({ links, sizes, order }: Bvh, groups: ArrayLike<number>): Int32Array {
  const groupOf = new Int32Array(links.length);
  for (let node = links.length - 1; node >= 0; node--) {
    const link = links[node];
    let group = sizes[node] > 0 ? groups[order[link]] : groupOf[node + 1] === groupOf[link] ? groupOf[link] : MIXED;
    for (let at = link + 1; at < link + sizes[node]; at++) if (groups[order[at]] !== group) group = MIXED;
    groupOf[node] = group;
  }
  return groupOf;
}
