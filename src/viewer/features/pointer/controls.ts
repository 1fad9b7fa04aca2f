import { pixelOf } from "../../../scene/orbit.js";
import type { Controls } from "../../commands/command.js";
import { pinAt, placeOf } from "./pin.js";

const STYLE = { foreground: 0xff3b30, background: 0xffffff, bold: true, inverse: true };

export const pointerControls: Controls = {
  commands: [
    {
      name: "point",
      help: "mark a place for the audience",
      keys: ["click"],
      when: ({ host }) => host.presents === true,
      run({ live, click }) {
        const picked = click.pick();
        live.set({ pointedAt: pinAt(live.shot, picked?.point ?? click.place(), picked?.part) });
      },
    },
    {
      name: "stop-pointing",
      help: "take the mark away",
      isSuggested: true,
      keys: ["escape", "double-click"],
      when: ({ host, live }) => host.presents === true && live.view.pointedAt !== undefined,
      run({ live, click }) {
        live.set({ pointedAt: undefined });
        // The first of its two clicks made the mark, and the user meant to orbit.
        if (click.isDouble) click.orbitHere();
      },
    },
  ],
  marks(shot, viewport) {
    const { pointedAt, orbit } = shot.view;
    const place = pointedAt && placeOf(pointedAt, shot);
    const at = place && pixelOf(place, orbit, viewport);
    return at ? [{ at, text: "(+)", isCentered: true, style: STYLE }] : [];
  },
};
