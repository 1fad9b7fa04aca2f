// What keys and clicks do to parts. Each may return a line to tell the user.
import { type Branch, labelOf, partTreeOf } from "../../../scene/part-tree.js";
import type { LiveView } from "../../state/live-view.js";
import type { View } from "../../view/view.js";
import { hiddenParts } from "./choices.js";

export const selectedIn = ({ scene, view }: LiveView): Branch | undefined =>
  view.selected === undefined ? undefined : partTreeOf(scene).at(view.selected);

export function select(live: LiveView, branch: Branch | undefined): void {
  live.set({ selected: branch && partTreeOf(live.scene).pathOf(branch) });
}

/** Goes round the parts, hidden ones too, so that they can be shown again. */
export function selectNext(live: LiveView, way: 1 | -1): void {
  const leaves = partTreeOf(live.scene).branches.filter(({ part }) => part);
  const from = selectedIn(live)?.start ?? -1;
  const next = way > 0 ? leaves.find(({ start }) => start > from) : leaves.findLast(({ start }) => start < from);
  select(live, next ?? leaves.at(way > 0 ? 0 : -1));
}

export function toggleHidden(live: LiveView): string | undefined {
  const branch = selectedIn(live);
  if (!branch) return undefined;
  const wasHidden = isHidden(live, branch, live.view);
  const switched = switchedTo(live, branch, wasHidden ? "shown" : "hidden");
  const staysHidden = wasHidden && isHidden(live, branch, { ...live.view, switched });
  // Showing what lies outside an isolated branch ends the isolation.
  live.set({ switched, isolated: staysHidden ? undefined : live.view.isolated });
  return `${labelOf(branch)} ${wasHidden ? "shown" : "hidden"}`;
}

export function toggleIsolated(live: LiveView): void {
  const [branch, { isolated, selected, switched }] = [selectedIn(live), live.view];
  if (!branch || isolated === selected) live.set({ isolated: undefined });
  else {
    const wasHidden = isHidden(live, branch, { ...live.view, isolated: selected });
    live.set({ isolated: selected, switched: wasHidden ? switchedTo(live, branch, "shown") : switched });
  }
  live.fit();
}

export function fitToSelected(live: LiveView): string | undefined {
  const branch = selectedIn(live);
  if (!branch) return undefined;
  if (isHidden(live, branch, live.view)) return `${labelOf(branch)} is hidden: H shows it`;
  const parts = partTreeOf(live.scene).partsIn(branch);
  live.fit(new Set(parts.map(({ index }) => index)));
}

function isHidden({ scene }: LiveView, branch: Branch, view: View): boolean {
  const tree = partTreeOf(scene);
  const hidden = hiddenParts(tree, view);
  return tree.partsIn(branch).every(({ index }) => hidden[index]);
}

function switchedTo({ scene, view }: LiveView, branch: Branch, state: "hidden" | "shown"): View["switched"] {
  const [path, switched] = [partTreeOf(scene).pathOf(branch), new Map(view.switched)];
  // Deleted first so that it comes last, and overrules the rest.
  switched.delete(path);
  return switched.set(path, state);
}
