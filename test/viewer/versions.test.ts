import { describe, expect, it, vi } from "vitest";
import { sceneOfDiff } from "../../src/inspect/diff/picture.js";
import { modelOf } from "../../src/inspect/shapes.js";
import { Renderer } from "../../src/render/renderer.js";
import { partsOf } from "../../src/scene/parts.js";
import { assembly } from "../support/assembly.js";
import { diffOf } from "../support/diff.js";
import { rasttyInPty } from "../support/pty.js";
import { sceneOf } from "../support/scene.js";
import { scratchFolder } from "../support/scratch.js";
import { box, soup, stlOf } from "../support/solids.js";
import { open, until } from "./in-process.js";

it("shows a diff with its legend, and flips between the versions", async () => {
  const [old, current] = [7.5, 5].map((height) => modelOf(sceneOf(soup(box([0, 0, 0], [20, 10, height])))));
  const diff = diffOf(old, current);
  const scene = await sceneOfDiff(diff, "z", { progress() {} });
  const renderer = new Renderer();
  const draw = vi.spyOn(renderer, "draw");
  const drawn = () => scene.versions.find((version) => version.scene === draw.mock.lastCall[0]).name;
  const { seen, type } = open(renderer, [{ name: "a", open: async () => scene }], {}, { spin: 0 });
  await until(() => /removed.*distance 2.5 mm.*volume -500 mm³/s.test(seen.text));
  expect(seen.text).not.toContain("added");
  for (const [key, shown] of [
    ["z", "old"],
    ["z", "new"],
    ["z", "old"],
    ["Z", "changes"],
  ]) {
    type(key);
    await until(() => drawn() === shown);
  }
});

describe("an assembly with a lid that is lower and a pin that has gone", () => {
  const base = box([0, 0, 0], [40, 10, 2]);
  const near = (...values) => values.map((value) => expect.closeTo(value));
  const opened = async (settings) => {
    const old = modelOf(assembly({ pin: box([0, 0, 3], [2, 2, 5]), base, lid: box([30, 0, 4], [40, 10, 8]) }));
    const current = modelOf(assembly({ base, lid: box([30, 0, 4], [40, 10, 6]) }));
    const scene = await sceneOfDiff(diffOf(old, current), "z", {
      progress() {},
    });
    const renderer = new Renderer();
    const draw = vi.spyOn(renderer, "draw");
    const viewer = open(renderer, [{ name: "a", open: async () => scene }], {}, { spin: 0, ...settings });
    const looks = () => {
      const [drawn, , , { parts }] = draw.mock.lastCall;
      return Object.fromEntries(partsOf(drawn).map(({ name, index }) => [name, parts?.get(index)]));
    };
    await until(() => viewer.seen.text.includes("2 changes"));
    return { ...viewer, scene, looks };
  };

  it("explodes and hides the models' own parts alike in each version, each with its ghost", async () => {
    const { scene, looks, type } = await opened({ explode: 1, hide: "base" });
    expect(partsOf(scene).map(({ name, pieces }) => `${name} ${pieces.length}`)).toEqual(["base 1", "lid 2", "pin 1"]);
    const expected = { base: { hidden: true }, lid: { offset: near(15, 0, 2) } };
    expect(looks()).toEqual({ ...expected, pin: { offset: near(-19, -4, 0) } });
    type("zz");
    await until(() => !("pin" in looks()));
    expect(looks()).toEqual(expected);
    type("z");
    await until(() => "pin" in looks());
    expect(looks()).toEqual({ ...expected, pin: { offset: near(-19, -4, 0) } });
  });

  it("goes round to a change that the model hides", async () => {
    const { type, state, seen } = await opened({ yaw: 0, pitch: -89 });
    type("n");
    await until(() => seen.text.includes("pin: removed"));
    expect(state.live.view.orbit.pitch).toBeGreaterThan(0);
  });

  it("steps through the changes, and looks at each", async () => {
    const { seen, type, state } = await opened({});
    type("n");
    await until(() => /change 1 of 2.*pin: removed.*2 x 2 x 2 mm at 1, 1, 4/s.test(seen.text));
    expect(state.live.view.orbit.target).toEqual(near(1, 1, 4));
    expect(state.live.view.orbit.zoom).toBeGreaterThan(3);
    type("n");
    await until(() => seen.text.includes("lid: removed"));
    type("n");
    await until(() => seen.text.includes("2 changes"));
  });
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
