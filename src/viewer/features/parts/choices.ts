// What one person has chosen to do with a model's parts, and which of them that leaves hidden.

import { type Branch, type BranchPath, type PartTree, partTreeOf } from "../../../scene/part-tree.js";
import type { Scene } from "../../../scene/scene.js";
import type { OptionContext } from "../../options/option.js";
import type { View } from "../../view/view.js";
import { branchesNamed, noSuchPart } from "./names.js";

/** One name or glob, or several. */
export type PartNames = string | readonly string[];

export const listOf = (given: PartNames | undefined): readonly string[] | undefined =>
  given === undefined || given.length === 0 ? undefined : [given].flat();

/** Throws if a name matches no part, or if no part is left. */
export function checkNames(scene: Scene, view: View): void {
  const { hide = [], only = [] } = view;
  if (hide.length + only.length === 0) return;
  const tree = partTreeOf(scene);
  const unknown = [...hide, ...only].find((pattern) => branchesNamed(tree, pattern).length === 0);
  if (unknown !== undefined) throw new Error(noSuchPart(tree, unknown));
  if (!hiddenParts(tree, view).includes(0)) throw new Error("--hide leaves no part to show");
}

/** By the index of a part: 1 if it is hidden, and else 0. */
export function hiddenParts(tree: PartTree, { hide = [], only, switched, isolated }: View): Uint8Array {
  const hidden = new Uint8Array(tree.leaves.length).fill(only ? 1 : 0);
  const mark = (branch: Branch | undefined, isHidden: boolean): void => {
    for (const { index } of branch ? tree.partsIn(branch) : []) hidden[index] = Number(isHidden);
  };
  for (const branch of only?.flatMap((pattern) => branchesNamed(tree, pattern)) ?? []) mark(branch, false);
  for (const branch of hide.flatMap((pattern) => branchesNamed(tree, pattern))) mark(branch, true);
  for (const [path, state] of switched ?? []) mark(tree.at(path), state === "hidden");
  const alone = tree.at(isolated);
  if (!alone) return hidden;
  return hidden.map((isHidden, index) => (holds(alone, tree.leaves[index]) ? isHidden : 1));
}

export const holds = (outer: Branch, { start }: Branch): boolean => start >= outer.start && start < outer.end;

/** The same path, if a new version of the scene still has it. */
export const ifStillThere = (path: BranchPath | undefined, { scene }: OptionContext): BranchPath | undefined =>
  path !== undefined && partTreeOf(scene).at(path) ? path : undefined;
