// Several inputs at once. They are one scene, so they share a camera, a section, a time and a colour scale. A pane
// shows one of them by hiding the others.

import { distinctColor } from "../../../image/distinct-colors.js";
import { Memos } from "../../../memo/memo.js";
import type { Viewport } from "../../../scene/camera.js";
import { membersOf, ownersOf } from "../../../scene/comparison.js";
import type { PartLook, PartLooks } from "../../../scene/parts.js";
import { offUnlessGiven, onOrOff, option } from "../../options/option.js";
import type { Feature, Pane, Shot } from "../../view/feature.js";
import { bestAcross } from "../../view/panes.js";

const options = {
  overlay: option({ flag: onOrOff("Show all the inputs in one view, each in a colour"), initial: offUnlessGiven }),
  sideBySide: option({ flag: onOrOff("Show each input in a pane, with one camera"), initial: offUnlessGiven }),
  /** In a pane's view: the index of the one input that it shows. */
  member: option({ initial: (): number | undefined => undefined }),
};

/** Blue and red come first, since colour blindness can tell them apart. */
export const colorOfMember = (index: number) => distinctColor([0, 2, 3, 1][index] ?? index);

export const isTinted = ({ view }: Shot): boolean => view.overlay && view.colorBy === undefined && !view.partColors;

/** At the foot of a pane, where no legend covers it. */
const NAME_AT = [0.5, 0.96] as const;

const kept = new Memos<object, PartLooks>(Infinity);

function looksFor({ scene, view: { member } }: Shot, hasTints: boolean): PartLooks | undefined {
  if (membersOf(scene).length === 0 || (member === undefined && !hasTints)) return undefined;
  const owners = ownersOf(scene);
  return kept.of(owners, [member, hasTints], () => {
    const looks = new Map<number, PartLook>();
    for (const [part, owner] of owners.entries()) {
      if (member !== undefined && owner !== member) looks.set(part, { hidden: true });
      else if (hasTints && owner >= 0) looks.set(part, { tint: colorOfMember(owner) });
    }
    return looks;
  });
}

/** In as many columns as make the panes' shorter sides longest. */
function panesOf({ scene }: Shot, { width, height, pixelAspect = 1 }: Viewport): Pane[] {
  const members = membersOf(scene);
  const columns = bestAcross(members.length, width * pixelAspect, height);
  const rows = Math.ceil(members.length / columns);
  // A row that is not full is shared out, so that the panes cover the picture.
  return members.map(({ name }, member) => {
    const [row, column] = [Math.floor(member / columns), member % columns];
    const across = Math.min(columns, members.length - row * columns);
    return {
      name,
      nameAt: NAME_AT,
      changes: { member },
      area: [column / across, row / rows, (column + 1) / across, (row + 1) / rows],
    };
  });
}

export const compare: Feature<typeof options> = {
  options,
  applied: ({ overlay, sideBySide }) => (sideBySide ? { overlay: false } : overlay ? { sideBySide: false } : {}),
  unused(shot) {
    const { scene, view } = shot;
    const lone = membersOf(scene).length === 0 && "it is for several inputs that are opened with it";
    return {
      overlay:
        lone ||
        (view.sideBySide && "--side-by-side takes its place") ||
        (!isTinted(shot) && "the colours are given another meaning"),
      sideBySide: lone || (view.drawing && "a drawing has panes of its own"),
    };
  },
  panes: (shot, viewport) =>
    shot.view.sideBySide && !shot.view.drawing && membersOf(shot.scene).length > 0
      ? panesOf(shot, viewport)
      : undefined,
  layout: (shot) => looksFor(shot, false),
  looks: (shot) => looksFor(shot, isTinted(shot)),
};
