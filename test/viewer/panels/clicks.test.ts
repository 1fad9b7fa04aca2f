// A click on a list is judged against the text that was drawn, in windows of every shape.
import { expect, it, onTestFinished } from "vitest";
import { selectedIn } from "../../../src/viewer/features/parts/actions.js";
import { UserInterface } from "../../../src/viewer/user-interface.js";
import { assembly } from "../parts/models.js";
import { steered } from "../steered.js";
import { rowsOf } from "./rows.js";

const PARTS = ["alpha", "bravo", "carol", "delta", "ember", "flint"];
const WINDOWS = [1, 2, 5, 6, 9, 12, 20, 41, 80].flatMap((columns) =>
  [1, 2, 3, 4, 5, 6, 9, 23].map((rows) => [columns, rows]),
);

/** A viewer of six parts whose frames are drawn only when the test says so. */
async function viewing() {
  const { state, live } = await steered(assembly(...PARTS));
  const screen = { viewport: undefined, hasStatusRow: false };
  const ui = new UserInterface(state, screen, {}, []);
  onTestFinished(() => ui.dispose());
  const { panel } = ui.controller;
  return {
    live,
    run: ui.controller.run,
    open(keys, [columns, rows]) {
      screen.viewport = { width: columns, height: 2 * rows, columns, rows };
      panel.close();
      for (const key of keys) ui.handle({ key, time: Number.NaN });
    },
    draw: () => rowsOf(ui.draw(0, undefined)),
    mouse: (action, column, row, button = "left") =>
      ui.handle({ mouse: { action, button, column, row }, time: Number.NaN }),
  };
}

const LISTS = {
  commands: { keys: "?hide ", chosenIn: ({ view }) => view.hide[0] },
  parts: { keys: "B", chosenIn: (live) => PARTS[selectedIn(live)?.part.index] },
  findings: { keys: "#", chosenIn: ({ view }) => view.finding?.text[0] },
};

it.for(Object.keys(LISTS))("chooses the row that is under a click, and no other, in the list of %s", async (name) => {
  const { keys, chosenIn } = LISTS[name];
  const { live, open, draw, mouse, run } = await viewing();
  // This waits until there are findings to list.
  await run("finding 1");
  let choices = 0;
  for (const window of WINDOWS) {
    const [columns, rows] = window;
    for (let row = 0; row < rows; row++) {
      live.set({ hide: [], selected: undefined, finding: undefined });
      open(keys, window);
      const text = draw()[row];
      mouse("press", Math.max(0, columns - 4), row);
      const chosen = chosenIn(live);
      const where = `row ${row} of ${columns}x${rows}, "${text}"`;
      const shown = text.replace(/[│>●]/g, "").trim();
      if (chosen || PARTS.some((part) => shown.includes(part))) {
        expect(chosen, where).toMatch(new RegExp(`^${shown.replace(/…+/, ".*")}$`));
        choices++;
      }
    }
  }
  expect(choices).toBeGreaterThan(50);
});

it.for([23, 2])(
  "hides a part by a click on its mark, with %i rows, which may leave no room for a border",
  async (rows) => {
    const { live, open, draw, mouse } = await viewing();
    open("B", [80, rows]);
    const lines = draw();
    const row = lines.findIndex((line) => line.includes("alpha"));
    mouse("press", lines[row].indexOf("●"), row);
    expect(draw()[row]).toContain("○ alpha");
    expect(selectedIn(live).part.index).toBe(0);
  },
);

it("keeps a press on a list's border or by another button from both the list and the model", async () => {
  const { live, open, draw, mouse } = await viewing();
  open("?hide ", [80, 23]);
  const lines = draw();
  const [border, listed] = ["┌", "alpha"].map((text) => lines.findIndex((line) => line.includes(text)));
  mouse("press", 40, border);
  mouse("press", 40, listed, "right");
  expect([live.grabbed, draw()]).toEqual([false, lines]);
  mouse("press", 40, border - 1);
  expect(live.grabbed).toBe(true);
});

it("gives the wheel to a list on the right only over it, and to one in the middle from anywhere", async () => {
  const { live, open, draw, mouse } = await viewing();
  const { orbit } = live.view;
  open("?hide ", [80, 23]);
  draw();
  mouse("wheel-down", 0, 0);
  expect(draw().join()).toContain("> bravo");
  open("B", [80, 5]);
  draw();
  mouse("wheel-down", 70, 2);
  expect([draw()[1], live.view.orbit]).toEqual([expect.stringContaining("delta"), orbit]);
  mouse("wheel-up", 10, 2);
  expect([draw()[1], live.view.orbit.zoom > orbit.zoom]).toEqual([expect.stringContaining("delta"), true]);
});
