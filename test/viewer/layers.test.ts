import { readFileSync } from "node:fs";
import { join } from "node:path";
import { PNG } from "pngjs";
import { expect, it } from "vitest";
import { SLICED } from "../formats/gcode/samples.js";
import { RASTTY } from "../support/paths.js";
import { PtySession } from "../support/pty.js";
import { rastty } from "../support/run.js";
import { scratchFolder } from "../support/scratch.js";

it("steps through a print's layers, and shows each one's height", async () => {
  const session = new PtySession(process.execPath, [RASTTY, "a.gcode"], { cwd: scratchFolder({ "a.gcode": SLICED }) });
  for (const [key, text] of [
    ["", "3 layers"],
    ["<", "layer 3 of 3  z = 0.6 mm"],
    ["<", "layer 2 of 3  z = 0.4 mm"],
    ["{", "layer 1 of 3  z = 0.2 mm"],
    ["}", "layer 3 of 3"],
    [">", "3 layers"],
    [">", "layer 1 of 3"],
  ]) {
    session.type(key);
    await session.waitFor(text);
  }
});

it("exports a print up to a layer, that layer included", async () => {
  const cwd = scratchFolder({ "a.gcode": SLICED });
  const rowsDrawn = async (layer) => {
    const view = `--size 300x300 --ortho --pitch 0 --background transparent --layer ${layer}`;
    await rastty(["render", "a.gcode", "-o", "a.png", ...view.split(" ")], { cwd });
    const { data } = PNG.sync.read(readFileSync(join(cwd, "a.png")));
    return Array.from({ length: 300 }, (_, row) => data[4 * (300 * row + 150) + 3]).filter(Boolean).length;
  };
  const rows = [await rowsDrawn(1), await rowsDrawn(2), await rowsDrawn(99)];
  expect(rows.map((count) => Math.round(count / rows[0]))).toEqual([1, 2, 3]);
});
