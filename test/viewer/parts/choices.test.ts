import { once } from "node:events";
import { describe, expect, it } from "vitest";
import { sphere } from "../../../src/mesh/shapes.js";
import { Renderer } from "../../../src/render/renderer.js";
import { SceneObject } from "../../../src/scene/object.js";
import { partTreeOf } from "../../../src/scene/part-tree.js";
import { shownExtent } from "../../../src/scene/shown-extent.js";
import { selectedIn } from "../../../src/viewer/features/parts/actions.js";
import { sceneOptions } from "../../../src/viewer/view/render-options.js";
import { controllerOf, openingView, shotOf, stateOf } from "../views.js";
import { assembly, cart } from "./models.js";

const looksOf = (view, scene) => [...(sceneOptions({ ...shotOf({}, scene), view }).parts ?? [])];
const hiddenIn = ({ view, scene }) => looksOf(view, scene).flatMap(([index, { hidden }]) => (hidden ? [index] : []));

async function viewerOf(source, settings = {}) {
  const state = stateOf({ renderer: new Renderer(), sources: [{ name: "cart", ...source }], settings });
  const controller = controllerOf(state);
  await once(state, "tried");
  const press = (keys: string) => {
    for (const key of keys.split(" ")) controller.press(key, Number.NaN);
    return hiddenIn(state.live);
  };
  return { state, press };
}

it("puts a part that carries others into their assembly", () => {
  const scene = assembly("arm", "base");
  scene.objects[0].add(new SceneObject(sphere(), undefined, { name: "hand" }));
  const rows = partTreeOf(scene).branches.map(({ name, depth, end }) => `${depth} ${name} ${end}`);
  expect(rows).toEqual(["0 arm 3", "1 arm 2", "1 hand 3", "0 base 4"]);
});

describe("a name", () => {
  it.each([
    [{ hide: "nut" }, [2, 3, 5]],
    [{ hide: ["FRAME", "r?d"] }, [0, 1, 4]],
    [{ hide: "lid [*" }, [6]],
    [{ hide: "4" }, [3]],
    [{ only: "axle" }, [0, 6]],
    [{ only: ["axle", "frame"], hide: "n*" }, [2, 3, 5, 6]],
  ])("in %j hides parts %j", (settings, hidden) => {
    const scene = cart();
    expect(hiddenIn({ view: openingView(settings, scene), scene })).toEqual(hidden);
  });

  it("is taken exactly before it is taken as a glob or a number", () => {
    const scene = assembly("a", "A", "a*", "1");
    const hidden = ["A", "a*", "1"].map((hide) => hiddenIn({ view: openingView({ hide }, scene), scene }));
    expect(hidden).toEqual([[1], [2], [3]]);
  });

  it("that matches nothing, or leaves nothing, is refused", () => {
    expect(() => openingView({ only: "farme" }, cart(), "cart")).toThrow(/^cart: no part "farme"; .* are "frame", /);
    expect(() => openingView({ hide: "lid" }, cart())).toThrow('are "Lid [old]", ');
    expect(() => openingView({ hide: "x" }, assembly("", ""))).toThrow("give a number from 1 to 2");
    expect(() => openingView({ hide: "*" }, cart())).toThrow("leaves no part");
  });
});

it("explodes about the middle, and measures what is shown where it is shown", () => {
  const scene = assembly("a", "b", "c");
  const { parts } = sceneOptions(shotOf({ explode: 2, hide: "a" }, scene));
  expect([1, 2].map((index) => parts.get(index).offset)).toEqual([
    [0, 0, 0],
    [6, 0, 0],
  ]);
  expect(shownExtent(scene, parts).box).toEqual({ min: [2, -1, -1], max: [13, 1, 1] });
});

it("hides, isolates and shows again, for one viewer of a scene and not for another", async () => {
  const scene = cart();
  const [{ press, state }, other] = await Promise.all([0, 1].map(() => viewerOf({ open: async () => scene })));
  expect(press("; S-h")).toEqual([0]);
  expect(press("; ; S-i")).toEqual([0, 1, 3, 4, 5, 6]);
  expect(hiddenIn(other.state.live)).toEqual([]);
  expect(press("S-i")).toEqual([0]);
  expect(press(": : S-i")).toEqual([1, 2, 3, 4, 5, 6]);
  expect(press(": S-h")).toEqual([]);
  expect(press("S-h S-d S-x")).toEqual([6]);
  expect(looksOf(structuredClone(state.live.view), scene)).toEqual(looksOf(state.live.view, scene));
  expect(press("S-r")).toEqual([]);
});

it("fits the view to the selected part", async () => {
  const { press, state } = await viewerOf({ open: async () => cart() }, { spin: 0, ortho: true, yaw: 0, pitch: 0 });
  state.live.showIn({ width: 80, height: 46 });
  press(": S-v");
  expect(state.live.view.orbit).toMatchObject({ target: [18, 0, 0].map((each) => expect.closeTo(each)) });
});

it("keeps choices over a reload by name, and drops those whose names have gone", async () => {
  const versions = [cart(), assembly("new", "nutmeg", ["axle", "nut", "nut", "rod"], "frame"), assembly("a", "b")];
  const { press, state } = await viewerOf({ open: async () => versions.shift() }, { hide: "fr*" });
  const reload = async () => {
    state.reload();
    await once(state, "tried");
    return hiddenIn(state.live);
  };
  expect(press("; ; ; ; S-h : :")).toEqual([0, 3]);
  expect(await reload()).toEqual([3, 5]);
  expect(selectedIn(state.live).part).toMatchObject({ name: "rod", index: 4 });
  press("S-i");
  expect(await reload()).toEqual([]);
  expect(state.live.view).toMatchObject({ selected: undefined, isolated: undefined });
});
