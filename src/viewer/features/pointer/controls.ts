import { pixelOf } from "../../../scene/orbit.js";
import type { Controls } from "../../commands/command.js";

const STYLE = { foreground: 0xff3b30, background: 0xffffff, bold: true, inverse: true };

export const pointerControls: Controls = {
  title: "Present",
  commands: [
    {
      name: "point",
      help: "mark a place for the audience",
      keys: ["click"],
      when: ({ host }) => host.presents === true,
      run: ({ live, click }) => live.set({ pointedAt: click.place() }),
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
  marks({ view: { pointedAt, orbit } }, viewport) {
    const at = pointedAt && pixelOf(pointedAt, orbit, viewport);
    return at ? [{ at, text: "(+)", isCentered: true, style: STYLE }] : [];
  },
};
