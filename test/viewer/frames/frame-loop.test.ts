import { afterEach, beforeEach, expect, it, vi } from "vitest";
import { FrameLoop, type Pending } from "../../../src/viewer/frames/frame-loop.js";

beforeEach(() => void vi.useFakeTimers());
afterEach(() => void vi.useRealTimers());

function start(fps: number, pending: Pending) {
  const client = { pending, open: true, steps: [] as number[] };
  const loop = new FrameLoop(fps, (work) => work(), {
    mayDraw: () => client.open,
    draw: async (seconds) => client.steps.push(seconds) && client.pending,
  });
  loop.request();
  return { loop, client };
}

it.each([60, 30, 7])("draws %d frames a second, whose steps add up to the time gone by", async (fps) => {
  const { loop, client } = start(fps, "motion");
  await vi.advanceTimersByTimeAsync(10_000);
  expect(Math.abs(client.steps.length - 10 * fps)).toBeLessThanOrEqual(1);
  expect(client.steps.reduce((a, b) => a + b)).toBeCloseTo(10, 0);
  expect(loop.rate).toBe(fps);
});

it("draws no faster for a flood of requests, and keeps no timer at rest", async () => {
  const { loop, client } = start(10, "nothing");
  for (let ms = 0; ms < 1000; ms++) {
    loop.request();
    await vi.advanceTimersByTimeAsync(1);
  }
  await vi.advanceTimersByTimeAsync(200);
  expect([client.steps.length, vi.getTimerCount()]).toEqual([11, 0]);
});

it("skips the frames that a terminal has no room for, rather than owing them", async () => {
  const { loop, client } = start(50, "motion");
  await vi.advanceTimersByTimeAsync(1);
  client.open = false;
  await vi.advanceTimersByTimeAsync(1999);
  client.open = true;
  loop.request();
  await vi.advanceTimersByTimeAsync(30);
  expect(client.steps).toEqual([0.02, 2, 0.02]);
});

it("draws one frame at a time, and another for a request that came meanwhile", async () => {
  const frames: ((pending: Pending) => void)[] = [];
  const draw = () => new Promise<Pending>((finish) => frames.push(finish));
  const loop = new FrameLoop(60, (work) => work(), { mayDraw: () => true, draw });
  for (let request = 0; request < 3; request++) {
    loop.request();
    await vi.advanceTimersByTimeAsync(100);
  }
  expect(frames.length).toBe(1);
  frames[0]("nothing");
  await vi.advanceTimersByTimeAsync(100);
  expect(frames.length).toBe(2);
});
