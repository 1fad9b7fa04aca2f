import { readFileSync } from "node:fs";
import { join } from "node:path";
import { PNG } from "pngjs";
import { describe, expect, it } from "vitest";
import { fileInput } from "../../src/hosts/inputs.js";
import { describeScene } from "../../src/inspect/info/describe.js";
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

describe.skipIf(!hasShared)("compressed textures and USD", () => {
  const entries = hasShared ? entriesOf("formats").filter(({ file }) => /^(ktx2|usd)\//.test(file)) : [];
  it.for(entries)("reads $file", async ({ file, triangles, animations = 0, color }) => {
    const path = sharedPath("formats", file);
    const scene = await fileInput(path).open({ warn: expect.fail, progress() {} });
    expect([describeScene(scene).triangles, scene.animations.length]).toEqual([triangles, animations]);
    if (!color) return;
    const { middle, stderr } = await draw(path, ["--mode", "unlit"]);
    expect([middle, stderr]).toEqual([color, ""]);
  });
});

/** The middle pixel of a model's picture, all of its pixels, and what was said while it was drawn. */
async function draw(path, options) {
  const cwd = scratchFolder();
  const { status, stderr } = await rastty(["render", path, "-o", "a.png", "--size", "65x65", ...options], { cwd });
  expect(status, stderr).toBe(0);
  const { data } = PNG.sync.read(readFileSync(join(cwd, "a.png")));
  const all = Array.from({ length: data.length / 4 }, (_, pixel) => [...data.subarray(4 * pixel, 4 * pixel + 3)]);
  return { middle: all[all.length >> 1], all, stderr };
}

const distance = (a, b) => Math.max(...a.map((value, channel) => Math.abs(value - b[channel])));
const sameInInfo =
  (key) =>
  (wanted, { found }) =>
    expect(found[key], key).toBe(wanted);
const corner =
  (key) =>
  (wanted, { found }) =>
    expect(found[key], key).toEqual(wanted.map((value) => expect.closeTo(value, 4)));

/** How each key of an entry is checked. `found` is what `info` says. */
const CHECKS = {
  ...Object.fromEntries(["triangles", "lines", "points", "unit", "watertight"].map((key) => [key, sameInInfo(key)])),
  min: corner("min"),
  max: corner("max"),
  top: (wanted, { found }) => expect(found.max[2]).toBeCloseTo(wanted, 2),
  volume: (wanted, { found }) => expect(found.volume / wanted).toBeCloseTo(1, 3),
  animations: (wanted, { found }) => expect(found.animations).toHaveLength(wanted),
  note: (note, { stderr }) => /\bwarn/.test(note) && expect(stderr).toMatch(/^[^\n]*warning[^\n]*\n$/),
  async color(wanted, { unlit }) {
    const { middle } = await unlit();
    expect(distance(middle, wanted), `the middle is ${middle}`).toBeLessThan(3);
  },
  async colors(colors, { unlit }) {
    const { all } = await unlit();
    for (const wanted of colors)
      expect(Math.min(...all.map((pixel) => distance(pixel, wanted))), `${wanted}`).toBeLessThan(3);
  },
  async shownColor(wanted, { shown }) {
    const { middle } = await shown();
    expect(distance(middle, wanted), `the middle is ${middle}`).toBeLessThan(3);
  },
  // It only excuses a picture with nothing in it.
  blank() {},
  quiet: async (wanted, { shown }) => expect((await shown()).stderr === "").toBe(wanted),
};

describe.skipIf(!hasShared)("files that are easily misread", () => {
  const entries = hasShared ? ["faults", "reported"].flatMap((name) => entriesOf(name)) : [];
  it.for(entries)("reads $folder/$file", async ({ folder, file, ...expected }) => {
    const path = sharedPath(folder, file);
    const { status, stdout, stderr } = await rastty(["info", "--json", path]);
    expect(status, stderr).toBe(0);
    const pictures = {};
    const unlit = () => (pictures.unlit ??= draw(path, ["--mode", "unlit", "--zoom", "1"]));
    const shown = () => (pictures.shown ??= draw(path, []));
    for (const [key, wanted] of Object.entries(expected)) {
      expect(CHECKS, `the check of ${key}`).toHaveProperty(key);
      await CHECKS[key](wanted, { found: JSON.parse(stdout), stderr, unlit, shown });
    }
    // Some were read rightly, and failed only when they were drawn.
    if (folder === "reported") await shown();
  });
});

describe.skipIf(!hasShared)("arrays and simulations", () => {
  const entries = hasShared ? entriesOf("formats").filter(({ file }) => /^(numpy|vtk)\//.test(file)) : [];
  it.for(entries)("reads $file", async ({ folder, file, refused, ...expected }) => {
    const path = sharedPath(folder, file);
    const { status, stdout, stderr } = await rastty(["info", "--json", path]);
    expect(status, stderr).toBe(refused ? 1 : 0);
    for (const [key, wanted] of Object.entries(refused ? {} : expected)) {
      await CHECKS[key](wanted, { found: JSON.parse(stdout), stderr, unlit: () => draw(path, ["--mode", "unlit"]) });
    }
  });
});
