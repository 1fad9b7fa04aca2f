import { readFileSync } from "node:fs";
import { join } from "node:path";
import { PNG } from "pngjs";
import { describe, expect, it } from "vitest";
import { fileInput } from "../../src/hosts/inputs.js";
import { describeScene } from "../../src/scene/describe.js";
import { hasShared, sharedPath } from "../support/paths.js";
import { rastty } from "../support/run.js";
import { scratchFolder } from "../support/scratch.js";

const entriesOf = (folder) =>
  JSON.parse(readFileSync(sharedPath(folder, "expected.json"), "utf8")).map((entry) => ({ ...entry, folder }));

it.skipIf(!hasShared)("gives every public model the counts and bounds that are expected of it", async () => {
  for (const { folder, file, triangles, points = 0, min = [], max = [] } of ["models", "quirks"].flatMap(entriesOf)) {
    const found = describeScene(await fileInput(sharedPath(folder, file)).open({ warn() {}, progress() {} }));
    expect.soft([found.triangles, found.points], file).toEqual([triangles, points]);
    const errors = [...min, ...max].map((value, at) => Math.abs(value - [...found.min, ...found.max][at]));
    expect.soft(Math.max(0, ...errors), file).toBeLessThan(1e-4 * Math.max(...found.size));
  }
});

const READ_SAMPLES = /^(las|pcd|splats|step|iges|fbx|gcode|off)\//;

describe.skipIf(!hasShared)("samples of further formats", () => {
  const samples = hasShared ? entriesOf("samples").filter(({ file }) => READ_SAMPLES.test(file)) : [];
  it.for(samples)(
    "reads $file",
    async ({ file, refused, min = [], max = [], top, names = [], animations, ...rest }) => {
      const { status, stdout, stderr } = await rastty(["info", "--json", sharedPath("samples", file)]);
      expect(status, stderr).toBe(refused ? 1 : 0);
      expect(stderr).toMatch(refused ? new RegExp(`^rastty: .*${file}: .+\n$`) : /^$/);
      if (refused) return;
      const found = JSON.parse(stdout);
      for (const key of ["objects", "triangles", "points"]) if (key in rest) expect(found[key], key).toBe(rest[key]);
      const errors = [...min, ...max].map((value, at) => Math.abs(value - [...found.min, ...found.max][at]));
      expect(Math.max(0, ...errors)).toBeLessThan(1e-3 * Math.max(...found.size));
      if (top !== undefined) expect(found.max[2]).toBeCloseTo(top, 4);
      if (animations !== undefined) expect(found.animations).toHaveLength(animations);
      expect(found.parts.map(({ name }) => name)).toEqual(expect.arrayContaining(names));
    },
  );
});

/** The colours of a model's pixels with no lighting: that of the middle one, and all that occur. */
async function colorsOf(path) {
  const cwd = scratchFolder();
  await rastty(["render", path, "-o", "a.png", "--size", "65x65", "--mode", "unlit", "--zoom", "1"], { cwd });
  const { data } = PNG.sync.read(readFileSync(join(cwd, "a.png")));
  const all = Array.from({ length: data.length / 4 }, (_, pixel) => [...data.subarray(4 * pixel, 4 * pixel + 3)]);
  return { middle: all[all.length >> 1], all };
}

describe.skipIf(!hasShared)("files that are easily misread", () => {
  it.for(hasShared ? entriesOf("faults") : [])("reads $file", async (entry) => {
    const { file, note, triangles, watertight, volume, min = [], max = [], color, colors = [] } = entry;
    const path = sharedPath("faults", file);
    const { status, stdout, stderr } = await rastty(["info", "--json", path]);
    expect(status, stderr).toBe(0);
    const found = JSON.parse(stdout);
    if (triangles !== undefined) expect(found.triangles).toBe(triangles);
    if (watertight !== undefined) expect(found.watertight).toBe(watertight);
    if (volume !== undefined) expect(found.volume / volume).toBeCloseTo(1, 3);
    for (const [at, value] of [...min, ...max].entries())
      expect([...found.min, ...found.max][at]).toBeCloseTo(value, 4);
    if (/\bwarn/.test(note)) expect(stderr).toMatch(/^[^\n]*warning[^\n]*\n$/);
    if (!color && colors.length === 0) return;

    const { middle, all } = await colorsOf(path);
    const distance = (a, b) => Math.max(...a.map((value, channel) => Math.abs(value - b[channel])));
    if (color) expect(distance(middle, color), `the middle is ${middle}`).toBeLessThan(3);
    for (const wanted of colors)
      expect(Math.min(...all.map((pixel) => distance(pixel, wanted))), `${wanted}`).toBeLessThan(3);
  });
});
