import { labelOf, partTreeOf } from "../../../scene/part-tree.js";
import { partsOf } from "../../../scene/parts.js";
import type { Command, Context, Controls, PrintedSettings, ViewerContext } from "../../commands/command.js";
import { applySettings, toggle } from "../../commands/option-commands.js";
import * as parse from "../../options/parsers.js";
import type { LiveView } from "../../state/live-view.js";
import type { Shot } from "../../view/feature.js";
import { fitToSelected, select, selectedIn, selectNext, toggleHidden, toggleIsolated } from "./actions.js";
import { hiddenParts } from "./choices.js";
import { branchesNamed } from "./names.js";
import { PartsPanel } from "./panel.js";
import { partsReading } from "./reading.js";

const EXPLOSIONS = [0.5, 1, 2];
/** More than this take too long to move for a glide to be smooth, and each of its frames would leave megabytes of garbage. */
const MOST_GLIDING_PARTS = 10_000;

const hasSelection = ({ live }: Context): true | string =>
  selectedIn(live) !== undefined || "no part is selected: click one, or B lists them";

const openList = ({ panel, state }: ViewerContext): void => panel.toggle("parts", () => new PartsPanel(state));

/** As a command, `hide` and `only` add to those that were named before. */
const addName = (option: "hide" | "only", help: string): Command => ({
  name: option,
  help,
  argument: parse.name,
  completions: ({ live }) => [...new Set(partTreeOf(live.scene).branches.map(labelOf))],
  run({ live }, name: string) {
    applySettings(live, { [option]: [...(live.view[option] ?? []), name] });
    refit(live);
  },
});

function refit(live: LiveView): void {
  if (live.view.fills) live.fit();
}

function explode(live: LiveView, amount: number): void {
  if (partsOf(live.scene).length > MOST_GLIDING_PARTS) live.set({ explode: amount });
  else live.glideTo({ explode: amount });
  refit(live);
}

export const partControls: Controls = {
  commands: [
    {
      name: "parts",
      help: "list the parts",
      isSuggested: ({ live }) => partsOf(live.scene).length > 1 && !live.scene.staged,
      keys: ["S-b"],
      needsNoModel: true,
      run: openList,
    },
    {
      name: "find-part",
      help: "find a part by name",
      keys: ["/"],
      needsNoModel: true,
      // Once the list is open, it takes this key itself.
      run(context) {
        if (context.panel.current?.name !== "parts") openList(context);
        context.panel.current?.panel.onKey?.("/", "/");
      },
    },
    {
      name: "select-here",
      help: "select the part at the mouse",
      keys: ["click"],
      when: ({ live }) => partsOf(live.scene).length > 1,
      // A click on the background selects nothing.
      run({ live, click }) {
        const part = click.pick()?.part;
        if (part || live.view.selected !== undefined) select(live, part && partTreeOf(live.scene).leaves[part.index]);
      },
    },
    { name: "next-part", help: "select the next part", keys: [";"], run: ({ live }) => selectNext(live, 1) },
    { name: "previous-part", help: "select the previous part", keys: [":"], run: ({ live }) => selectNext(live, -1) },
    {
      name: "deselect",
      help: "select no part",
      keys: ["escape"],
      when: ({ live }) => live.view.selected !== undefined,
      run: ({ live }) => select(live, undefined),
    },
    {
      name: "hide-selected",
      help: "hide or show the selected part",
      isSuggested: true,
      keys: ["S-h"],
      when: hasSelection,
      run: ({ live }) => toggleHidden(live),
    },
    {
      name: "isolate",
      help: "show only the selected part, or all",
      isSuggested: true,
      keys: ["S-i"],
      when: (context) => context.live.view.isolated !== undefined || hasSelection(context),
      run: ({ live }) => toggleIsolated(live),
    },
    {
      name: "fit-selected",
      help: "fit the view to the selected part",
      keys: ["S-v"],
      when: hasSelection,
      run: ({ live }) => fitToSelected(live),
    },
    addName("hide", "hide the parts with this name, glob or number"),
    addName("only", "show only the parts with this name, glob or number"),
    {
      name: "show-all",
      help: "show all parts",
      keys: ["S-r"],
      run({ live }) {
        live.set({ hide: undefined, only: undefined, switched: undefined, isolated: undefined });
        refit(live);
        return "all parts shown";
      },
    },
    {
      name: "explode-further",
      help: "move the parts apart, or back",
      isSuggested: ({ live }) => !live.scene.staged && !live.input.step,
      keys: ["S-x"],
      when: ({ live }) => partsOf(live.scene).length > 1 || "the model is all one part",
      run: ({ live }) => explode(live, EXPLOSIONS.find((amount) => amount > live.view.explode) ?? 0),
    },
    toggle("partColors", "S-d", "part colours"),
  ],
  reading: partsReading,
  status: ({ view }) => (view.explode > 0 ? { text: "exploded", tone: "accent", priority: 79 } : undefined),
  printed: namesToPrint,
};

/** Names as they were given, unless the user has switched parts since. Then the shorter of the two lists. */
function namesToPrint({ scene, view }: Shot): PrintedSettings {
  if (!view.switched?.size && view.isolated === undefined) return { hide: view.hide, only: view.only };
  const tree = partTreeOf(scene);
  const isHidden = hiddenParts(tree, view);
  const [shown, hidden] = [0, 1].map((state) => tree.leaves.filter((_, index) => isHidden[index] === state));
  const namesOf = (leaves: typeof shown): string[] =>
    leaves.map((leaf) => {
      const number = (leaf.part?.index ?? 0) + 1;
      const isItsOwn = (name: string): boolean => {
        const [first, other] = branchesNamed(tree, name);
        return first === leaf && !other && /^\P{C}+$/u.test(name);
      };
      return [leaf.name, String(number)].find(isItsOwn) ?? `part ${number}`;
    });
  return hidden.length <= shown.length ? { hide: namesOf(hidden) } : { only: namesOf(shown) };
}
