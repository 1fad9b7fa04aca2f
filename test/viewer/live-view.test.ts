import fc from "fast-check";
import { describe, expect, it } from "vitest";
import { toDegrees } from "../../src/math/angle.js";
import { MODES } from "../../src/render/options.js";
import { orbitCamera } from "../../src/scene/orbit.js";
import { CONTROLS } from "../../src/viewer/controls.js";
import type { LiveView } from "../../src/viewer/state/live-view.js";
import { zoomed } from "../../src/viewer/view/moves.js";
import { cubeScene } from "./scenes.js";
import { keyboardOf, liveOf } from "./views.js";

const viewport = { width: 200, height: 100 };
const KEYS = CONTROLS.flatMap(({ commands }) => commands)
  .flatMap(({ keys = [], needsNoModel }) => (needsNoModel ? [] : keys))
  .filter((key) => !/click|return|enter|escape|S-y/.test(key));
const still = (settings = {}) => liveOf(cubeScene(), { spin: 0, ...settings });
const press = (live: LiveView, ...keys: string[]) => keyboardOf(live)(keys);
const seen = (live: LiveView, point) => orbitCamera(live.shown.orbit).project(point, viewport);
const degrees = ({ shown: { orbit } }: LiveView) =>
  [orbit.yaw, orbit.pitch].map((angle) => Math.round(toDegrees(angle)));

function run(live: LiveView, seconds: number, fps = 60): LiveView {
  for (let frame = 0; frame < Math.round(seconds * fps); frame++) live.advance(1 / fps);
  return live;
}

describe("motion", () => {
  it("follows the clock, not the frame count", () => {
    const at = (fps: number) => {
      const live = liveOf(cubeScene(), {});
      run(live, 2, fps);
      press(live, "up");
      return run(live, 0.1, fps).shown.orbit;
    };
    expect(toDegrees(at(10).yaw)).toBeCloseTo(30 + 2 * 45);
    expect(at(10).yaw).toBeCloseTo(at(120).yaw, 9);
    expect(at(10).pitch).toBeCloseTo(at(120).pitch, 9);
  });

  it("eases to the end of a turn without overshooting, and then rests exactly there", () => {
    const live = still({ yaw: 0 });
    press(live, "left");
    const path = Array.from({ length: 45 }, () => run(live, 1 / 60).shown.orbit.yaw);
    expect(path).toEqual(path.toSorted((a, b) => a - b));
    expect(new Set(path).size).toBeGreaterThan(15);
    expect([live.moving, live.shown]).toEqual([false, live.view]);
    expect(degrees(live)[0]).toBe(15);
  });

  it("turns at an even speed while an arrow repeats", () => {
    const live = still();
    const keyboard = keyboardOf(live);
    const yaws = Array.from({ length: 120 }, (_, frame) => {
      if (frame % 2 === 0) keyboard(["left"], (1000 * frame) / 60);
      return run(live, 1 / 60).shown.orbit.yaw;
    }).slice(60);
    const steps = yaws.slice(1).map((yaw, frame) => yaw - yaws[frame]);
    expect(Math.max(...steps) / Math.min(...steps)).toBeLessThan(1.05);
  });

  it("pauses spin and animation together, and resumes them", () => {
    const live = liveOf(cubeScene("walk"), {});
    press(run(live, 1), "space");
    const { shot } = live;
    expect([run(live, 1).moving, live.shot]).toEqual([false, shot]);
    press(live, "space");
    expect(run(live, 1).view.time).toBeCloseTo(2);
    expect(live.shown.orbit.yaw).toBeGreaterThan(shot.view.orbit.yaw);
  });

  it("starts a spin with space where there was nothing to pause", () => {
    const live = still();
    expect(live.moving).toBe(false);
    press(live, "space");
    expect(degrees(run(live, 2))[0]).toBeGreaterThan(90);
  });

  it("keeps the point that is zoomed towards in its place throughout", () => {
    const coordinate = fc.double({ min: -1, max: 1, noNaN: true });
    const property = fc.property(fc.tuple(coordinate, coordinate, coordinate), fc.boolean(), (anchor, ortho) => {
      const live = still({ ortho });
      const [x, y] = seen(live, anchor);
      for (let frame = 0; frame < 12; frame++) {
        if (frame % 3 === 0) live.steer(zoomed(live.view.orbit, 1.5, anchor));
        const [nowX, nowY] = seen(run(live, 1 / 60), anchor);
        expect(Math.hypot(nowX - x, nowY - y)).toBeLessThan(1e-6);
      }
    });
    fc.assert(property, { seed: 1, numRuns: 30 });
  });
});

describe("keys", () => {
  const ways = [
    ["left h a", -1, 0],
    ["right l d", 1, 0],
    ["up k w", 0, -1],
    ["down j s", 0, 1],
  ] as const;
  it.each(ways)("%s move the near side of the model their way, even upside down", (keys, across, down) => {
    for (const key of keys.split(" ")) {
      for (const [pitch, near] of [
        [0, 1],
        [180, -1],
      ]) {
        const live = still({ yaw: 0, pitch });
        press(live, key);
        const [x, y] = seen(run(live, 1), [0, 0, near]);
        expect([x - 100, y - 50].map((moved) => Math.sign(Math.round(moved / 5)) + 0)).toEqual([across, down]);
      }
    }
  });

  const sides = [
    [0, 0, 1],
    [0, 0, -1],
    [-1, 0, 0],
    [1, 0, 0],
    [0, 1, 0],
    [0, -1, 0],
  ];
  it.each(sides.map((side, at) => [at + 1, side] as const))("%d looks from %j, and stays there", (key, side) => {
    const live = run(liveOf(cubeScene(), {}), 20);
    press(live, String(key));
    const camera = orbitCamera(run(live, 3).shown.orbit);
    expect(camera.world.position.map((value) => Math.round((1e6 * value) / camera.distance) / 1e6 + 0)).toEqual(side);
  });

  it("resets by the short way round", () => {
    const live = still();
    press(live, ...Array(25).fill("left"), "up", "+", "w", "S-l", "left", "r");
    expect(degrees(run(live, 2))).toEqual([390, 20]);
    expect(live.shown).toMatchObject({ orbit: { zoom: 1, target: [0, 0, 0] }, lightTurn: [0, 0] });
  });

  it("moves the light instead of the model after L", () => {
    const live = still();
    press(live, "S-l", "right", "up", "up");
    expect(degrees(run(live, 1))).toEqual([30, 20]);
    expect(live.shown.lightTurn.map(toDegrees).map(Math.round)).toEqual([15, 30]);
  });

  it("goes round the modes both ways", () => {
    const live = still();
    const modes = (key: string) => MODES.map(() => press(live, key).split(":")[0]);
    expect(modes("m")).toEqual([...MODES.slice(1), MODES[0]]);
    expect(modes("S-m")).toEqual(MODES.toReversed());
  });

  it("goes round the animations, each from its start", () => {
    const live = run(liveOf(cubeScene("walk", "run"), {}), 0.5);
    expect([press(live, "n"), live.view.time, press(live, "n")]).toEqual([
      "animation 2/2 run",
      0,
      "animation 1/2 walk",
    ]);
    expect(press(still(), "n")).toBe("no animations");
  });

  it("cuts across each axis in turn, and keeps the cut inside the model", () => {
    const live = still();
    press(live, "c", ...Array(30).fill("]"), "S-c");
    expect(live.view.section).toEqual({ axis: "x", position: live.scene.extent.box.max[0], removes: -1 });
    expect([0, 1, 2].map(() => press(live, "c") ?? live.view.section?.axis)).toEqual(["y", "z", undefined]);
  });

  it("leaves a finite camera after any run of keys", () => {
    const keys = fc.array(fc.tuple(fc.constantFrom(...KEYS), fc.integer({ min: 1, max: 99 })), {
      maxLength: 12,
    });
    const property = fc.property(keys, (runs) => {
      const live = still();
      for (const [key, count] of runs) {
        press(live, ...Array(count).fill(key));
        expect(orbitCamera(run(live, 0.05).shown.orbit).world.matrix.every(Number.isFinite)).toBe(true);
      }
      live.pause();
      expect(run(live, 3).moving).toBe(false);
    });
    fc.assert(property, { seed: 1, numRuns: 50 });
  });
});
