import { expect, it, vi } from "vitest";
import { MODES } from "../../src/render/options.js";
import { Renderer } from "../../src/render/renderer.js";
import { open, until } from "./in-process.js";
import { cubeScene } from "./scenes.js";

const shared = (name: string, scene = cubeScene()) => ({ name, open: async () => scene });

it("leaves no listener behind, and the shared scene in the renderer", async () => {
  const listeners = () => process.eventNames().map((name) => [name, process.listenerCount(name)]);
  const [renderer, sources, before] = [new Renderer(), [shared("a"), shared("b")], listeners()];
  const forget = vi.spyOn(renderer, "forget");
  const viewers = [open(renderer, sources), open(renderer, sources)];
  for (const { seen, type } of viewers) {
    await until(() => seen.text.includes("help"));
    type("v\t?");
    await until(() => seen.text.includes("Keys"));
    expect(seen.text).not.toMatch(/PNG|suspend|record/);
    type("?pq");
    await until(() => seen.closed.length > 0);
  }
  expect(viewers.map(({ seen, terminal }) => [seen.closed, terminal.eventNames()])).toEqual(
    Array(2).fill([[undefined], []]),
  );
  expect([listeners(), forget.mock.calls]).toEqual([before, []]);
});

it("releases every scene that it opened, even one whose load was overtaken", async () => {
  const renderer = new Renderer();
  renderer.draw = vi.fn(renderer.draw);
  let finishSlowLoad = () => {};
  const slow = {
    name: "slow",
    open: () =>
      new Promise((resolve) => {
        finishSlowLoad = () => resolve(cubeScene());
      }),
  };
  const release = vi.fn((scene) => renderer.forget(scene));
  const { seen, type } = open(renderer, [shared("a"), slow, shared("c")], { release });
  await until(() => seen.text.includes("help"));
  type("v");
  await until(() => seen.text.includes("height"));
  type("\t\t");
  await until(() => release.mock.calls.length === 1);
  finishSlowLoad();
  await until(() => release.mock.calls.length === 2);
  type("q");
  await until(() => release.mock.calls.length === 3);
  expect(release.mock.calls.map(([scene]) => scene)).toEqual(
    expect.arrayContaining(renderer.draw.mock.calls.map(([scene]) => scene)),
  );
});

it("takes a flood of keys in turns that the host gives it, without a frame for each", async () => {
  const renderer = new Renderer();
  const draw = vi.spyOn(renderer, "draw");
  const turns: (() => void)[] = [];
  let isHeld = false;
  const takeTurn = (work) => (isHeld ? turns.push(work) : work());
  const { seen, type } = open(renderer, [shared("a")], { takeTurn }, { spin: 0 });
  await until(() => seen.text.includes("help"));
  draw.mockClear();
  isHeld = true;
  type("m".repeat(100 * MODES.length + MODES.indexOf("wireframe")));
  expect([turns.length, draw.mock.calls.length]).toEqual([1, 0]);
  isHeld = false;
  turns[0]();
  await until(() => draw.mock.lastCall?.[3].mode === "wireframe" && seen.text.includes("wireframe"));
  expect(draw.mock.calls.length).toBeLessThan(100);
});

it("takes a scene that cannot be drawn for a bad input, and goes on to the next", async () => {
  const renderer = new Renderer();
  vi.spyOn(renderer, "draw").mockImplementationOnce(() => {
    throw new Error("no room");
  });
  const { seen, type } = open(renderer, [shared("a"), shared("b")]);
  await until(() => seen.text.includes("a: no room"));
  type("\t");
  await until(() => seen.text.includes("12 triangles"));
  expect(seen.closed).toEqual([]);
});
