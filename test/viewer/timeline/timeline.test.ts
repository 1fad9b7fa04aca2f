import { expect, it } from "vitest";
import { demos } from "../../../src/hosts/demos.js";
import { timelineReading } from "../../../src/viewer/features/timeline/reading.js";
import { startOf } from "../../../src/viewer/view/input.js";
import { cubeScene } from "../scenes.js";
import { steered } from "../steered.js";
import { openingView } from "../views.js";

const barOf = (live) =>
  timelineReading(live)
    .flatMap((line) => line.map(({ text }) => text))
    .join("");

it("opens paused at a time of a clip, and steps by whole frames round its ends", async () => {
  const { live, press } = await steered(cubeScene("walk", "run"), { animation: "run", time: 0.51 });
  expect(live.moving).toBe(false);
  expect(barOf(live)).toBe("run 2/2 ━━━━━━━━━━●───────── 0.51 / 1.00 s");
  const framesAfter = (keys) => keys.split(" ").map((key) => press(key) ?? Number((live.view.time * 30).toFixed(6)));
  expect(framesAfter(". . , ,")).toEqual([16, 17, 16, 15]);
  live.set({ time: 3 });
  expect(framesAfter(", . .")).toEqual([29, 0, 1]);
});

it("plays at the chosen speed", async () => {
  const { live, press } = await steered(cubeScene("walk"));
  press(") ) (");
  live.advance(0.1);
  expect(live.view.time).toBeCloseTo(0.2);
  expect(barOf(live)).toMatch(/0\.20 \/ 1\.00 s {2}2×$/);
});

it("lists the choices for a wrong name", () => {
  expect(() => openingView({ animation: "fly" }, cubeScene("walk", "run"), "fox")).toThrow(
    'fox: no animation "fly"; choose from: walk, run',
  );
});

it("opens the tour at a time, with no bar", async () => {
  const tour = await demos.find(({ name }) => name === "tour").play({ warn() {}, progress() {} });
  const { live } = await steered(tour, { time: startOf(tour.steps, 3) + 1 });
  expect(live.view).toMatchObject({ caption: tour.steps[3].caption, time: 1, paused: true });
  expect(barOf(live)).toBe("");
});
