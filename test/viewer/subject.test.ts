import fc from "fast-check";
import { describe, expect, it } from "vitest";
import { toDegrees } from "../../src/math/angle.js";
import { MODES } from "../../src/render/options.js";
import { orbitCamera } from "../../src/scene/orbit.js";
import { KeyStrength, SUBJECT_KEYS } from "../../src/viewer/input/bindings.js";
import { zoomed } from "../../src/viewer/moves.js";
import { Subject } from "../../src/viewer/subject.js";
import { cubeScene } from "./scenes.js";

const viewport = { width: 200, height: 100 };
const still = (settings = {}) => new Subject(cubeScene(), { spin: 0, ...settings });
const press = (subject: Subject, ...keys: string[]) => keys.map((key) => SUBJECT_KEYS.get(key)(subject, 1)).at(-1);
const seen = (subject: Subject, point) => orbitCamera(subject.shown.orbit).project(point, viewport);
const degrees = ({ shown: { orbit } }: Subject) =>
  [orbit.yaw, orbit.pitch].map((angle) => Math.round(toDegrees(angle)));

function run(subject: Subject, seconds: number, fps = 60): Subject {
  for (let frame = 0; frame < Math.round(seconds * fps); frame++) subject.advance(1 / fps);
  return subject;
}

describe("motion", () => {
  it("follows the clock, not the frame count", () => {
    const at = (fps: number) => {
      const subject = new Subject(cubeScene(), {});
      run(subject, 2, fps);
      press(subject, "up");
      return run(subject, 0.1, fps).shown.orbit;
    };
    expect(toDegrees(at(10).yaw)).toBeCloseTo(30 + 2 * 45);
    expect(at(10).yaw).toBeCloseTo(at(120).yaw, 9);
    expect(at(10).pitch).toBeCloseTo(at(120).pitch, 9);
  });

  it("eases to the end of a turn without overshooting, and then rests exactly there", () => {
    const subject = still({ yaw: 0 });
    press(subject, "left");
    const path = Array.from({ length: 45 }, () => run(subject, 1 / 60).shown.orbit.yaw);
    expect(path).toEqual(path.toSorted((a, b) => a - b));
    expect(new Set(path).size).toBeGreaterThan(15);
    expect([subject.moving, subject.shown]).toEqual([false, subject.view]);
    expect(degrees(subject)[0]).toBe(15);
  });

  it("turns at an even speed while an arrow repeats", () => {
    const [subject, strength] = [still(), new KeyStrength()];
    const yaws = Array.from({ length: 120 }, (_, frame) => {
      if (frame % 2 === 0) SUBJECT_KEYS.get("left")(subject, strength.of("left", (1000 * frame) / 60));
      return run(subject, 1 / 60).shown.orbit.yaw;
    }).slice(60);
    const steps = yaws.slice(1).map((yaw, frame) => yaw - yaws[frame]);
    expect(Math.max(...steps) / Math.min(...steps)).toBeLessThan(1.05);
  });

  it("pauses spin and animation together, and resumes them", () => {
    const subject = new Subject(cubeScene("walk"), {});
    press(run(subject, 1), "space");
    const { shot } = subject;
    expect([run(subject, 1).moving, subject.shot]).toEqual([false, shot]);
    press(subject, "space");
    expect(run(subject, 1).seconds).toBeCloseTo(2);
    expect(subject.shown.orbit.yaw).toBeGreaterThan(shot.view.orbit.yaw);
  });

  it("starts a spin with space where there was nothing to pause", () => {
    const subject = still();
    expect(subject.moving).toBe(false);
    press(subject, "space");
    expect(degrees(run(subject, 2))[0]).toBeGreaterThan(90);
  });

  it("keeps the point that is zoomed towards in its place throughout", () => {
    const coordinate = fc.double({ min: -1, max: 1, noNaN: true });
    const property = fc.property(fc.tuple(coordinate, coordinate, coordinate), fc.boolean(), (anchor, ortho) => {
      const subject = still({ ortho });
      const [x, y] = seen(subject, anchor);
      for (let frame = 0; frame < 12; frame++) {
        if (frame % 3 === 0) subject.steer(zoomed(subject.view.orbit, 1.5, anchor));
        const [nowX, nowY] = seen(run(subject, 1 / 60), anchor);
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
        const subject = still({ yaw: 0, pitch });
        press(subject, key);
        const [x, y] = seen(run(subject, 1), [0, 0, near]);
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
    const subject = run(new Subject(cubeScene(), {}), 20);
    press(subject, String(key));
    const camera = orbitCamera(run(subject, 3).shown.orbit);
    expect(camera.world.position.map((value) => Math.round((1e6 * value) / camera.distance) / 1e6 + 0)).toEqual(side);
  });

  it("resets by the short way round", () => {
    const subject = still();
    press(subject, ...Array(25).fill("left"), "up", "+", "w", "S-l", "left", "r");
    expect(degrees(run(subject, 2))).toEqual([390, 20]);
    expect(subject.shown).toMatchObject({ orbit: { zoom: 1, target: [0, 0, 0] }, lightTurn: [0, 0] });
  });

  it("moves the light instead of the model after L", () => {
    const subject = still();
    press(subject, "S-l", "right", "up", "up");
    expect(degrees(run(subject, 1))).toEqual([30, 20]);
    expect(subject.shown.lightTurn.map(toDegrees).map(Math.round)).toEqual([15, 30]);
  });

  it("goes round the modes both ways", () => {
    const subject = still();
    const modes = (key: string) => MODES.map(() => press(subject, key) ?? subject.view.mode);
    expect(modes("m")).toEqual([...MODES.slice(1), MODES[0]]);
    expect(modes("S-m")).toEqual(MODES.toReversed());
  });

  it("goes round the animations, each from its start", () => {
    const subject = run(new Subject(cubeScene("walk", "run"), {}), 0.5);
    expect([press(subject, "n"), subject.seconds, press(subject, "n")]).toEqual([
      "animation 2/2 run",
      0,
      "animation 1/2 walk",
    ]);
    expect(press(still(), "n")).toBe("no animations");
  });

  it("cuts across each axis in turn, and keeps the cut inside the model", () => {
    const subject = still();
    press(subject, "c", ...Array(30).fill("]"), "S-c");
    expect(subject.view.section).toEqual({ axis: "x", position: subject.source.extent.box.max[0], removes: -1 });
    expect([0, 1, 2].map(() => press(subject, "c") ?? subject.view.section?.axis)).toEqual(["y", "z", undefined]);
  });

  it("leaves a finite camera after any run of keys", () => {
    const keys = fc.array(fc.tuple(fc.constantFrom(...SUBJECT_KEYS.keys()), fc.integer({ min: 1, max: 99 })), {
      maxLength: 12,
    });
    const property = fc.property(keys, (runs) => {
      const subject = still();
      for (const [key, count] of runs) {
        press(subject, ...Array(count).fill(key));
        expect(orbitCamera(run(subject, 0.05).shown.orbit).world.matrix.every(Number.isFinite)).toBe(true);
      }
      subject.pause();
      expect(run(subject, 3).moving).toBe(false);
    });
    fc.assert(property, { seed: 1, numRuns: 50 });
  });
});

it("hands on to the next input what the user switched, but not a scene's own defaults", () => {
  const first = new Subject(Object.assign(cubeScene(), { staged: true }), {});
  press(first, "m", "S-g", "space", "+");
  const next = new Subject(cubeScene(), {}, first.habits);
  expect([next.paused, next.view]).toMatchObject([
    true,
    { mode: "gouraud", grid: true, shadows: false, orbit: { zoom: 1 } },
  ]);
});
