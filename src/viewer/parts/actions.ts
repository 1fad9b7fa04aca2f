// What keys and clicks do to parts. Each may return a line to tell the user.
import { type Branch, labelOf, partTreeOf } from "../../scene/part-tree.js";
import type { Part } from "../../scene/parts.js";
import type { LiveView } from "../state/live-view.js";
import { hiddenParts, type PartChoices } from "./choices.js";

type PartAction = (live: LiveView) => string | undefined;

const EXPLOSIONS = [0.5, 1, 2];

export const selectedIn = ({ scene, view }: LiveView): Branch | undefined =>
  view.selected === undefined ? undefined : partTreeOf(scene).at(view.selected);

export function select(live: LiveView, branch: Branch | undefined): void {
  live.set({ selected: branch && partTreeOf(live.scene).pathOf(branch) });
}

export function selectPart(live: LiveView, part: Part | undefined): void {
  select(live, part && partTreeOf(live.scene).leaves[part.index]);
}

/** Goes round the parts, hidden ones too, so that they can be shown again. */
export const selectNext =
  (way: 1 | -1): PartAction =>
  (live) => {
    const leaves = partTreeOf(live.scene).branches.filter(({ part }) => part);
    const from = selectedIn(live)?.start ?? -1;
    const next = way > 0 ? leaves.find(({ start }) => start > from) : leaves.findLast(({ start }) => start < from);
    select(live, next ?? leaves.at(way > 0 ? 0 : -1));
  };

const onSelected =
  (act: (live: LiveView, branch: Branch) => string | undefined): PartAction =>
  (live) => {
    const branch = selectedIn(live);
    return branch ? act(live, branch) : "no part is selected: click one, or B lists them";
  };

export const toggleHidden = onSelected((live, branch) => {
  const wasHidden = isHidden(live, branch, live.view);
  const switched = switchedTo(live, branch, wasHidden ? "shown" : "hidden");
  const staysHidden = wasHidden && isHidden(live, branch, { ...live.view, switched });
  // Showing what lies outside an isolated branch ends the isolation.
  live.set({ switched, isolated: staysHidden ? undefined : live.view.isolated });
  return `${labelOf(branch)} ${wasHidden ? "shown" : "hidden"}`;
});

export const toggleIsolated: PartAction = (live) => {
  const { isolated, selected = isolated } = live.view;
  if (isolated === undefined || isolated !== selected) return isolate(live);
  live.set({ isolated: undefined });
  live.fit();
};

const isolate = onSelected((live, branch) => {
  const isolated = live.view.selected;
  const wasHidden = isHidden(live, branch, { ...live.view, isolated });
  live.set({ isolated, switched: wasHidden ? switchedTo(live, branch, "shown") : live.view.switched });
  live.fit();
});

export const fitToSelected = onSelected((live, branch) => {
  if (isHidden(live, branch, live.view)) return `${labelOf(branch)} is hidden: H shows it`;
  const parts = partTreeOf(live.scene).partsIn(branch);
  live.fit(new Set(parts.map(({ index }) => index)));
});

export const showAll: PartAction = (live) => {
  live.set({ hide: undefined, only: undefined, switched: undefined, isolated: undefined });
  if (live.view.fills) live.fit();
  return "all parts shown";
};

export const explodeFurther: PartAction = (live) => {
  if (partTreeOf(live.scene).leaves.length < 2) return "the model is all one part";
  live.glideTo({ explode: EXPLOSIONS.find((amount) => amount > live.view.explode) ?? 0 });
  if (live.view.fills) live.fit();
};

function isHidden({ scene }: LiveView, branch: Branch, choices: PartChoices): boolean {
  const tree = partTreeOf(scene);
  const hidden = hiddenParts(tree, choices);
  return tree.partsIn(branch).every(({ index }) => hidden[index]);
}

function switchedTo({ scene, view }: LiveView, branch: Branch, state: "hidden" | "shown"): PartChoices["switched"] {
  const [path, switched] = [partTreeOf(scene).pathOf(branch), new Map(view.switched)];
  // Deleted first so that it comes last, and overrules the rest.
  switched.delete(path);
  return switched.set(path, state);
}
