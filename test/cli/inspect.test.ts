import { readFileSync, rmSync, writeFileSync } from "node:fs";
import path from "node:path";
import { describe, expect, it } from "vitest";
import { hasShared, RASTTY, sharedPath } from "../support/paths.js";
import { itWith } from "../support/programs.js";
import { rastty, run } from "../support/run.js";
import { scratchFolder } from "../support/scratch.js";
import { box, shifted, stlOf, tube } from "../support/solids.js";

const [BOX, TALLER] = [5, 7.5].map((height) => box([0, 0, 0], [20, 10, height]));
const linesOf = ({ stdout }) =>
  stdout
    .trim()
    .split("\n")
    .map((line) => JSON.parse(line));

it("measures holes and clashes, which fail a check only with --min-gap", async () => {
  const cwd = scratchFolder({
    "a.stl": stlOf(BOX, shifted(BOX, [18, 1, 0]), shifted(tube(9, 2.6, 4, 16), [60, 0, 0])),
  });
  const lines = [["measure", "--density", "2"], ["measure", "--json"], ["check"], ["check", "--min-gap", "0"]];
  const [text, json, advised, failed] = await Promise.all(lines.map((line) => rastty([...line, "a.stl"], { cwd })));
  expect(text.stdout).toMatch(/mass +\d.*hole +Ø5\.2 through.*body 1 and body 2 overlap by 90, at 19, 5\.5, 2\.5/s);
  expect(linesOf(json)).toMatchObject([{ holes: [{ diameter: 5.2, through: true }], clashes: [{ volume: 90 }] }]);
  expect([advised.status, failed.status]).toEqual([0, 1]);
});

describe("check", () => {
  it("ends with 1 for a defect or a limit, and with 0 for advice", async () => {
    const cwd = scratchFolder({ "afloat.stl": stlOf(BOX, shifted(BOX, [0, 0, 9])), "open.stl": stlOf(BOX.slice(1)) });
    const advised = await rastty(["check", "afloat.stl"], { cwd });
    expect([advised.status, advised.stdout]).toEqual([0, expect.stringMatching(/floating shells +1, at .*, 9 /)]);
    const both = await rastty(["check", ".", "--json"], { cwd });
    expect([both.status, linesOf(both)]).toMatchObject([
      1,
      [
        { path: "afloat.stl", passed: true },
        { passed: false, openEdges: 3 },
      ],
    ]);
    expect((await rastty(["check", "afloat.stl", "--min-wall", "6"], { cwd })).status).toBe(1);
    expect((await rastty(["check", "afloat.stl", "--bed", "20x10"], { cwd })).status).toBe(2);
  });

  async function bothOn(file) {
    // These options have it count edges and parts without mending anything.
    const { stdout } = await run("admesh", ["--exact", "--normal-directions", file]);
    const counts = [...stdout.matchAll(/with (\d) disconnected edges? +: +(\d+)/g)];
    const openEdges = counts.reduce((sum, [, edges, facets]) => sum + Number(edges) * Number(facets), 0);
    const [ours] = linesOf(await rastty(["check", file, "--json"]));
    return { ours, theirs: { openEdges, shells: Number(/Number of parts +: +(\d+)/.exec(stdout)[1]) } };
  }

  itWith("admesh")("agrees with admesh on open edges and shells", async () => {
    const cwd = scratchFolder({
      "a.stl": stlOf(BOX.slice(2), shifted(tube(5, 2, 3, 16).slice(1), [40, 0, 0]), shifted(BOX, [0, 20, 0])),
    });
    const { ours, theirs } = await bothOn(path.join(cwd, "a.stl"));
    expect(theirs).toEqual({ openEdges: 7, shells: 3 });
    expect(ours).toMatchObject(theirs);
  });

  itWith("admesh").skipIf(!hasShared)("differs from it on public files only where three faces meet", async () => {
    const spider = await bothOn(sharedPath("models/stl/Spider_binary.stl"));
    expect(spider.ours).toMatchObject(spider.theirs);
    // admesh pairs two of the three faces at an edge, and takes the third for open and apart.
    const { ours, theirs } = await bothOn(sharedPath("models/stl/3DSMaxExport.STL"));
    expect(theirs).toEqual({ openEdges: 16, shells: 26 });
    expect(ours).toMatchObject({ openEdges: 0, nonManifoldEdges: 16, shells: 24 });
  });
});

describe("diff", () => {
  it("prints its measures, writes a picture, and names a file that it cannot read", async () => {
    const cwd = scratchFolder({ "old.stl": stlOf(BOX), "new.stl": stlOf(TALLER) });
    const done = await rastty(["diff", "old.stl", "new.stl", "--json", "-o", "a.ppm", "--size", "40x30"], { cwd });
    expect([done.status, linesOf(done)]).toMatchObject([0, [{ maxDistance: 2.5, volumeChange: 500 }]]);
    const pixels = readFileSync(path.join(cwd, "a.ppm")).subarray(-3 * 40 * 30);
    expect(pixels.some((red, at) => at % 3 === 0 && pixels[at + 1] > red + 80)).toBe(true);
    const missing = await rastty(["diff", "old.stl", "none.stl"], { cwd });
    expect([missing.status, missing.stderr]).toEqual([1, expect.stringMatching(/^rastty: none.stl: .*\n$/)]);
  });

  itWith("git")("is a git difftool for added, changed and deleted files", async () => {
    const cwd = scratchFolder({ "b changed.stl": stlOf(BOX), "c.stl": stlOf(TALLER) });
    const env = { GIT_CONFIG_GLOBAL: "/dev/null", GIT_CONFIG_NOSYSTEM: "1" };
    const git = (...args) => run("git", args, { cwd, env });
    const stage = async () => (await git("add", "-A").then(() => git("write-tree"))).stdout.trim();
    await git("init");
    await git("config", "difftool.rastty.cmd", `"${process.execPath}" "${RASTTY}" diff --json "$LOCAL" "$REMOTE"`);
    const before = await stage();
    writeFileSync(path.join(cwd, "a.stl"), stlOf(box([0, 0, 0], [1, 2, 3])));
    writeFileSync(path.join(cwd, "b changed.stl"), stlOf(TALLER));
    rmSync(path.join(cwd, "c.stl"));
    expect(linesOf(await git("difftool", "-y", "-t", "rastty", "--no-renames", before, await stage()))).toMatchObject([
      { old: "/dev/null", maxDistance: null, volumeChange: 6 },
      { maxDistance: 2.5, volumeChange: 500 },
      { new: "/dev/null", maxDistance: null, volumeChange: -1500 },
    ]);
  });
});
