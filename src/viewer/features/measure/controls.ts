import type { Vec2 } from "../../../math/vec2.js";
import { pixelOf } from "../../../scene/orbit.js";
import { Click } from "../../commands/click.js";
import type { Command, Context, Controls, Mark } from "../../commands/command.js";
import { DIRECTIONS, tool } from "../../commands/option-commands.js";
import { unitOf } from "../../text/numbers.js";
import { measureAt } from "./clicks.js";
import { drawnAt, endsOf, findingsIn, MEASURE_COLOR } from "./measurement.js";
import { measurementLines } from "./reading.js";

/** With Shift, the cursor moves by this many columns or rows. */
const LEAP: Vec2 = [8, 4];

const isMeasuring = ({ live }: Context): boolean => live.view.measured !== undefined;

function startMeasuring({ live }: Context): void {
  live.set({ measured: [] });
  // Nobody can click on a corner that moves.
  live.pause();
}

/** To the middle of a cell, inside the picture. The cursor is held as fractions of the picture, to suit any window. */
function moveCursor({ live, screen: { viewport } }: Context, step: Vec2): Vec2 {
  const [x, y] = [viewport.columns, viewport.rows].map((cells, axis) => {
    const cell = Math.floor(live.view.cursor[axis] * cells) + step[axis];
    return (Math.max(0, Math.min(cells - 1, cell)) + 0.5) / cells;
  });
  live.set({ cursor: [x, y] });
  return [x * viewport.width, y * viewport.height];
}

export const measureControls: Controls = {
  commands: [
    ...tool(
      "e",
      isMeasuring,
      { name: "measure", help: "measure holes, walls and distances", run: startMeasuring },
      { name: "stop-measuring", help: "stop measuring", run: ({ live }) => live.set({ measured: undefined }) },
    ),
    {
      name: "measure-here",
      help: "measure at the mouse",
      keys: ["click", "double-click"],
      when: isMeasuring,
      run: ({ live, click }) => measureAt(live, click),
    },
    {
      name: "measure-at-cursor",
      help: "measure at the cursor",
      isSuggested: true,
      keys: ["return", "enter"],
      when: isMeasuring,
      run(context) {
        const { state, live, screen } = context;
        measureAt(live, new Click(state.renderer, live, screen.viewport, moveCursor(context, [0, 0])));
      },
    },
    ...DIRECTIONS.flatMap(({ name, right, up }): Command[] => [
      {
        name: `cursor-${name}`,
        help: `move the cursor ${name}`,
        keys: [name],
        when: isMeasuring,
        run: (context) => moveCursor(context, [right, -up]),
      },
      {
        name: `cursor-far-${name}`,
        help: `move the cursor far ${name}`,
        keys: [`S-${name}`],
        when: isMeasuring,
        run: (context) => moveCursor(context, [right * LEAP[0], -up * LEAP[1]]),
      },
    ]),
  ],
  reading: ({ scene, shot }) => measurementLines(shot, unitOf(scene)),
  marks(shot, viewport) {
    const { measured, cursor, orbit } = shot.view;
    if (!measured) return [];
    const ends = endsOf(findingsIn(shot) ?? []).flatMap((end, index): Mark[] => {
      const at = pixelOf(drawnAt(shot, end), orbit, viewport);
      return at
        ? [{ at, text: String(index + 1), style: { foreground: MEASURE_COLOR, bold: true, inverse: true } }]
        : [];
    });
    const style = { foreground: 0x000000, background: 0xffffff, bold: true };
    return [...ends, { at: [cursor[0] * viewport.width, cursor[1] * viewport.height], text: "+", style }];
  },
};
