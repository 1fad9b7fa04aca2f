import { afterAll, describe, expect, it } from "vitest";
import { DEFAULT_COLOR } from "../../../src/terminal/cells.js";
import { CommandList } from "../../../src/viewer/features/help/panel.js";
import { FEATURES } from "../../../src/viewer/features.js";
import { Offscreen } from "../../../src/viewer/text/offscreen.js";
import { plain, toned, widthOf } from "../../../src/viewer/text/spans.js";
import { statusLine } from "../../../src/viewer/text/status.js";
import { cubeScene } from "../scenes.js";
import { controllerOf, liveOf } from "../views.js";
import { rowsOf } from "./rows.js";

const offscreen = Offscreen.acquire();
afterAll(() => offscreen.release());

const help = new CommandList(controllerOf({ features: FEATURES, playlist: {}, live: liveOf(cubeScene()) }).context);

describe("the status line", () => {
  const items = [
    { text: "phong", priority: 80 },
    { text: "69,451 triangles", short: "69.5k tris", priority: 30 },
    { text: "60 fps", priority: 20 },
  ];
  const status = { name: "bunny.obj", place: [2, 3] as const, items };
  const at = (width: number) =>
    rowsOf(offscreen.layOut({ lines: [statusLine(status, width)], width, maxHeight: 1 }).cells)[0];

  it("gives up the least useful part first", () => {
    expect([64, 54, 46, 36, 24, 14, 6, 1].map(at)).toEqual([
      " bunny.obj 2/3 · phong · 69,451 triangles · 60 fps       ? help ",
      " bunny.obj 2/3 · phong · 69.5k tris · 60 fps   ? help ",
      " bunny.obj 2/3 · phong · 69.5k tris    ? help ",
      " bunny.obj 2/3 · phong       ? help ",
      " bunny.obj · phong    ? ",
      " bunny.obj  ? ",
      "bun…bj",
      "…",
    ]);
  });

  it("fills any width exactly, whatever the name", () => {
    for (const name of ["", "a", "模型の名前がとても長いファイル.stl", "🐇".repeat(40), "x".repeat(300)]) {
      for (let width = 1; width < 130; width++) {
        expect(widthOf(statusLine({ ...status, name }, width))).toBe(width);
      }
    }
  });
});

describe("a panel", () => {
  it("shows tags and escape sequences from a file as text, and keeps its border straight after wide characters", () => {
    const lines = ["{red-fg}a{/}{|}", "\x1b[31mb\n\x9b", "模🐇e\u0301"].map((text) => [plain(text)]);
    const { cells } = offscreen.layOut({ title: "{bold}", lines, width: 20, maxHeight: 9 });
    expect(rowsOf(cells)).toEqual([
      "┌─ {bold} ─────────┐",
      "│ {red-fg}a{/}{|}  │",
      "│ �[31mb��         │",
      "│ 模🐇é            │",
      "└──────────────────┘",
    ]);
    expect(new Set([1, 2, 3].map((row) => cells.foregrounds[20 * row + 7]))).toEqual(new Set([DEFAULT_COLOR]));
  });

  it("keeps a long title and the page's number in its border, and a line's colour on the next page", () => {
    const lines = [[plain("first")], [toned("error", "one two three four five")]];
    const spec = { title: "a-long-name-of-a-file.stl", lines, width: 22, maxHeight: 4 };
    expect(rowsOf(offscreen.layOut(spec).cells).slice(0, 2)).toEqual([
      "┌─ a-long…e.stl 1/2 ─┐",
      "│ first              │",
    ]);
    const { cells } = offscreen.layOut({ ...spec, page: 1 });
    expect([rowsOf(cells)[1], cells.foregrounds[22 + 2]]).toEqual(["│ four five          │", lines[1][0].foreground]);
  });

  it("fits in any window", () => {
    for (let columns = 1; columns < 12; columns++) {
      for (let rows = 1; rows < 6; rows++) {
        const { cells } = offscreen.layOut(help.content(columns, rows));
        expect([cells.columns, cells.rows <= rows]).toEqual([columns, true]);
      }
    }
  });
});

it("names keys as the bindings do, in both of a terminal's cursor modes", () => {
  const keys = {
    "\x1b[D": "left",
    "\x1bOD": "left",
    "\x1b[Z": "S-tab",
    "\x03": "C-c",
    M: "S-m",
    "[": "[",
    1: "1",
    "\x1b": "escape",
    " ": "space",
  };
  expect(Object.keys(keys).map((key) => offscreen.nameKey(key))).toEqual(Object.values(keys));
});
