import { readFileSync } from "node:fs";
import { join } from "node:path";
import { PNG } from "pngjs";
import { expect, it } from "vitest";
import { rastty } from "../../support/run.js";
import { scratchFolder } from "../../support/scratch.js";

const layers = Array.from({ length: 100 }, (_, layer) =>
  [`G1 Z${(layer + 1) / 5}`, "G1 X20 Y0 E1", "G1 X20 Y20 E1", "G1 X0 Y20 E1", "G1 X0 Y0 E1"].join("\n"),
);
const TOWER = `M83\nG0 X0 Y0\n${layers.join("\n")}\n`;

it.each(["--part-colors", "--color-by=height"])("shades a print's walls differently under %s", async (option) => {
  const cwd = scratchFolder({ "tower.gcode": TOWER });
  await rastty(["render", "tower.gcode", option, "--pitch", "0", "--ortho", "--size", "60x40", "-o", "out.png"], {
    cwd,
  });
  const { data } = PNG.sync.read(readFileSync(join(cwd, "out.png")));
  const [front, side] = [20, 48].map((x) => data.subarray(4 * (20 * 60 + x), 4 * (20 * 60 + x + 1)));
  expect([front[3], side[3]]).toEqual([255, 255]);
  expect(Math.abs(front[1] - side[1])).toBeGreaterThan(15);
});
