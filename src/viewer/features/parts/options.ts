import type { BranchPath } from "../../../scene/part-tree.js";
import { partsOf } from "../../../scene/parts.js";
import { inModes, MODES_WITH, offUnlessGiven, onOrOff, option, valued } from "../../options/option.js";
import * as parse from "../../options/parsers.js";
import type { Feature } from "../../view/feature.js";
import type { PartNames } from "./choices.js";
import { checkNames, ifStillThere, listOf } from "./choices.js";
import { partLayout, partLooks } from "./looks.js";

const separatingParts = (): string => "separating parts";

/** Parts are chosen by name, so the choices hold for a new version of the file. */
const options = {
  hide: option<PartNames, readonly string[] | undefined>({
    flag: { ...valued("Hide the parts with this name, glob or number; may be repeated", parse.name), repeats: true },
    initial: listOf,
  }),
  only: option<PartNames, readonly string[] | undefined>({
    flag: {
      ...valued("Show only the parts with this name, glob or number; may be repeated", parse.name),
      repeats: true,
    },
    initial: listOf,
  }),
  /** Whether the user has hidden or shown a branch. These overrule `hide` and `only`, and later ones overrule earlier. */
  switched: option({ initial: (): ReadonlyMap<BranchPath, "hidden" | "shown"> | undefined => undefined }),
  /** All else is hidden for as long as this is set. */
  isolated: option({ initial: (): BranchPath | undefined => undefined, reloaded: ifStillThere }),
  selected: option({
    initial: (): BranchPath | undefined => undefined,
    reloaded: ifStillThere,
    preparing: separatingParts,
  }),
  explode: option({
    flag: valued("Move parts apart; 1 doubles their distances from the middle (0)", parse.number(0, 100)),
    initial: (given): number => given ?? 0,
    glides: { read: (amount) => amount, write: (_, amount) => amount },
    preparing: separatingParts,
  }),
  partColors: option({
    flag: inModes(MODES_WITH.colors, onOrOff("Give each part a colour of its own")),
    initial: offUnlessGiven,
    keptOnTab: true,
    preparing: separatingParts,
  }),
};

export const parts: Feature<typeof options> = {
  options,
  applied({ hide, only }, { scene, view }) {
    if (hide || only) checkNames(scene, view);
    return {};
  },
  unused: ({ scene, view }) => ({
    explode: view.explode > 0 && partsOf(scene).length < 2 && "the model is all one part",
  }),
  layout: ({ scene, view }) => partLayout(scene, view),
  looks: ({ scene, view }) => partLooks(scene, view),
};
