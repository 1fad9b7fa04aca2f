import { readFileSync } from "node:fs";
import path from "node:path";
import { PNG } from "pngjs";
import { expect, it } from "vitest";
import { SceneObject } from "../../../src/scene/object.js";
import { faultKey } from "../../../src/viewer/features/check/faults.js";
import { readFromMemory } from "../../support/memory-files.js";
import { rasttyInPty } from "../../support/pty.js";
import { rastty } from "../../support/run.js";
import { scratchFolder } from "../../support/scratch.js";
import { shotOf } from "../views.js";
import { boxesObj } from "./models.js";

const BLOCK = ["block", [0, 0, 0], [2, 3, 4]];
const OTHERS = [
  ["歯車", [-4, -5, -3], [12, 1, 9]],
  ["roof", [-2, 5, -2], [9, 1, 9]],
];
const FILES = { "all.obj": boxesObj([BLOCK, ...OTHERS]), "block.obj": boxesObj([BLOCK]) };

it.each([
  ["--only block", "--shadows --grid"],
  ["--hide roof --hide 歯*", "--zoom 1 --section y --print-check"],
])("draws with %s and %s as if the other parts were not in the file", async (choice, flags) => {
  const cwd = scratchFolder(FILES);
  const draw = async (input, ...more) => {
    const args = ["render", input, "-o", `${input}.png`, "--size", "96x64", "--no-ao", ...flags.split(" "), ...more];
    expect(await rastty(args, { cwd })).toMatchObject({ status: 0, stderr: "" });
    return PNG.sync.read(readFileSync(path.join(cwd, `${input}.png`))).data;
  };
  const [chosen, alone] = await Promise.all([draw("all.obj", ...choice.split(" ")), draw("block.obj")]);
  // Edges may round the other way, since the renderer scales the two scenes differently.
  expect(chosen.filter((byte, at) => Math.abs(byte - alone[at]) > 8).length).toBeLessThan(chosen.length / 100);
});

it("refuses an unknown name in one line", async () => {
  const { status, stderr } = await rastty(["render", "all.obj", "-o", "a.png", "--hide", "rof\x1b"], {
    cwd: scratchFolder(FILES),
  });
  expect([status, stderr]).toEqual([
    1,
    expect.stringMatching(/^rastty: all.obj: no part "rof\uFFFD"; .* "roof", .*\n$/),
  ]);
});

it("has info list the parts in columns", async () => {
  const { stdout } = await rastty(["info", "all.obj"], { cwd: scratchFolder(FILES) });
  expect(stdout.slice(stdout.indexOf("  parts")).split("\n")).toEqual([
    "  parts       3",
    "              1  block  12 triangles",
    "              2  歯車   12 triangles",
    "              3  roof   12 triangles",
    "",
  ]);
});

it("measures a small group of a mesh at once, and a large one on another thread", async () => {
  const studs = Array.from({ length: 2000 }, (_, at) => [
    "studs",
    [2 * (at % 50), 9, 2 * Math.floor(at / 50)],
    [1, 1, 1],
  ]);
  const session = rasttyInPty(["a.obj", "--spin", "0"], {
    cwd: scratchFolder({ "a.obj": boxesObj([BLOCK, ...studs]) }),
  });
  await session.waitFor("triangles");
  session.type(";");
  await session.waitFor(() => /volume 24\b/.test(session.text));
  expect(session.text).toContain("2×3×4");
  session.type(";");
  await session.waitFor(() => /volume 2000\b/.test(session.text));
  expect(session.text).toContain("99×1×79");
});

it.each([{}, { hide: "far" }, { hide: "far", explode: 1e-9 }])(
  "checks the gaps between parts, by their names, with %j",
  async (more) => {
    const cubes = [
      ["pair", 0],
      ["pair", 1.25],
      ["near", 3],
      ["far", 9],
    ];
    const { scene } = await readFromMemory({
      "a.obj": boxesObj(cubes.map(([name, x]) => [name, [x, 0, 0], [1, 1, 1]])),
    });
    const key = faultKey(shotOf({ printCheck: true, minGap: 0.5, ...more }, scene));
    expect(key.map(({ text }) => text)).toEqual(["no faults", "gap of 0.75 between pair and near"]);
  },
);

it("finds that a model of several parts is in a scene twice", async () => {
  const { scene } = await readFromMemory({ "a.obj": FILES["all.obj"] });
  scene.add(new SceneObject(scene.objects[0].mesh));
  expect(faultKey(shotOf({ printCheck: true }, scene)).map(({ text }) => text)).toContain("36 repeated triangles");
});
