// Sorts a range of items into a tree. This settles only which node holds what: fit.ts then works out the boxes.

import { BvhCuts, BvhItem, BvhLink, BvhNode, BvhScratch, DEEPEST_HEURISTIC } from "../../layout";
import { bvhScratch } from "../links";
import { countOf, partition, selectAround } from "./items";
import { choosePlane, planeAxis, planePlace } from "./plane";

let leafItems = 0;
let fillsNodes: bool = false;
let nextNode: usize = 0;

/**
 * Returns the link to the root. A leaf's link has the address of its first item. `nodes` has room for two nodes to every
 * three leaves. With `isLarge`, the lowest nodes get four children each: their boxes are looser, but there are fewer to fetch.
 */
export function growTree(start: usize, end: usize, itemsInLeaf: i32, isLarge: bool, nodes: usize): usize {
  fillsNodes = isLarge;
  leafItems = itemsInLeaf;
  nextNode = nodes;
  // A tree of boxes has a node for its root however few they are, since each one's box is kept in its parent.
  return leafItems === 1 ? growNode(start, end, 0) : growChild(start, end, 0);
}

function growChild(start: usize, end: usize, depth: i32): usize {
  if (start === end) return 0;
  return countOf(start, end) <= leafItems ? start + BvhLink.leaf : growNode(start, end, depth);
}

/** The longest of its ranges is split until there are four. */
function growNode(start: usize, end: usize, depth: i32): usize {
  const node = nextNode;
  nextNode += BvhNode.size;
  const cuts = bvhScratch(BvhScratch.cuts) + depth * BvhCuts.size + BvhCuts.cuts;
  const count = countOf(start, end);
  const unit = fillsNodes && count > 64 ? 64 : fillsNodes && count > 16 ? 16 : leafItems;
  store<usize>(cuts, start);
  for (let cut = 1; cut <= 4; cut++) store<usize>(cuts + 4 * cut, end);
  for (let children = 1; children < 4; children++) {
    let longest = cuts;
    for (let cut = cuts + 4; cut < cuts + 4 * children; cut += 4) if (lengthAt(cut) > lengthAt(longest)) longest = cut;
    if (lengthAt(longest) <= unit) break;
    for (let cut = cuts + 16; cut > longest + 4; cut -= 4) store<usize>(cut, load<usize>(cut - 4));
    store<usize>(longest + 4, split(load<usize>(longest), load<usize>(longest + 4), unit, depth));
  }
  for (let lane = 0; lane < 16; lane += 4) {
    const child = growChild(load<usize>(cuts + lane), load<usize>(cuts + lane + 4), depth + 1);
    store<usize>(node + lane, child, BvhNode.children);
  }
  return node;
}

function lengthAt(cut: usize): i32 {
  return countOf(load<usize>(cut), load<usize>(cut + 4));
}

/** Cuts a range in two, and returns where: always after a multiple of `unit` items. */
function split(start: usize, end: usize, unit: i32, depth: i32): usize {
  const count = countOf(start, end);
  const weighsCost = count > (fillsNodes ? 16 : 2 * leafItems) && depth < DEEPEST_HEURISTIC;
  choosePlane(start, end, weighsCost);
  const cut = partition(start, start, end, planeAxis, planePlace);
  const wanted = weighsCost && cut > start && cut < end ? countOf(start, cut) : count / 2;
  const middle = start + BvhItem.size * unit * max(1, min((count - 1) / unit, (wanted + unit / 2) / unit));
  if (cut <= middle) selectAround(cut, middle, end, planeAxis);
  else selectAround(start, middle, cut, planeAxis);
  return middle;
}
