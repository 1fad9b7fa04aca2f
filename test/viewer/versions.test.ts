import { expect, it, vi } from "vitest";
import { joinSides } from "../../src/inspect/diff/index.js";
import { sceneOfDiff } from "../../src/inspect/diff/picture.js";
import { findSide } from "../../src/inspect/diff/side.js";
import { Renderer } from "../../src/render/renderer.js";
import { instancesOf } from "../../src/scene/instances.js";
import { rasttyInPty } from "../support/pty.js";
import { sceneOf } from "../support/scene.js";
import { scratchFolder } from "../support/scratch.js";
import { box, soup, stlOf } from "../support/solids.js";
import { open, until } from "./in-process.js";

it("shows a diff with its legend, and flips between the versions", async () => {
  const [old, current] = [7.5, 5].map((height) => instancesOf(sceneOf(soup(box([0, 0, 0], [20, 10, height])))));
  const diff = joinSides(findSide(old, current), findSide(current, old), "mm");
  const scene = await sceneOfDiff(diff, "z", { progress() {} });
  const renderer = new Renderer();
  const draw = vi.spyOn(renderer, "draw");
  const drawn = () =>
    scene.objects.filter((_, at) => !draw.mock.lastCall[3].parts.get(at)?.hidden).map(({ name }) => name);
  const { seen, type } = open(renderer, [{ name: "a", open: async () => scene }], {}, { spin: 0 });
  await until(() => /removed.*distance 2.5 mm.*volume -500 mm³/s.test(seen.text));
  expect(seen.text).not.toContain("added");
  for (const [key, shown] of [
    ["z", "old"],
    ["z", "new"],
    ["z", "old"],
    ["Z", "new,gone"],
  ]) {
    type(key);
    await until(() => drawn().join() === shown);
  }
});

it("does not take the overlap of two sound versions for faults of a print", async () => {
  const cwd = scratchFolder({
    "a.stl": stlOf(box([0, 0, 0], [20, 10, 7])),
    "b.stl": stlOf(box([0, 0, 0], [20, 10, 5])),
  });
  const session = rasttyInPty(["diff", "a.stl", "b.stl", "--print-check"], { cwd });
  await session.waitFor("not checked: run rastty check");
  expect(session.lines.join("\n")).not.toMatch(/open edge|repeated|non-manifold/);
});
