import { expect, it } from "vitest";
import { QualityGovernor } from "../../../src/viewer/frames/quality.js";

const PIXELS = 200 * 100;

/** The time and quality of the last frames of many, on a machine where a frame takes a known time. */
function settle(fixedMs: number, msPerSample: number, guess = 1e-4, stall = (_frame: number) => 0) {
  const governor = new QualityGovernor(PIXELS, 2, { fixedMs: 0, msPerSample: guess });
  const frames = Array.from({ length: 90 }, (_, frame) => {
    const { aa, block } = governor.quality;
    const ms = fixedMs + msPerSample * PIXELS * (aa / block) ** 2;
    governor.record(ms + stall(frame));
    return { ms, quality: `${aa}/${block}` };
  });
  const qualities = (from: number) => [...new Set(frames.slice(from).map(({ quality }) => quality))];
  return { governor, ms: frames[89].ms, ever: qualities(0), lately: qualities(30) };
}

it("leaves quick frames at full quality, though the first is slow and others are interrupted", () => {
  expect(settle(1, 5e-5, 1e-4, (frame) => (frame % 4 === 0 ? 200 : 0)).ever).toEqual(["2/1"]);
});

it.each([1e-3, 4e-3, 2e-2, 0.1])(
  "holds frames of %d ms a sample steadily under 28 ms, but not far under",
  (msPerSample) => {
    const { ms, lately } = settle(2, msPerSample);
    expect(lately).toHaveLength(1);
    expect(ms).toBeLessThanOrEqual(28);
    expect(ms).toBeGreaterThan(10);
  },
);

it("climbs to full quality from a gloomy first guess", () => {
  expect(settle(1, 5e-5, 1e-2).lately).toEqual(["2/1"]);
});

it("stays sharp, and refines in one go, where geometry is what takes the time", () => {
  const { governor, lately } = settle(80, 5e-5);
  expect([lately, governor.strips]).toEqual([["2/1"], 1]);
});

it("refines a frame of 1.6 seconds in strips of about 15 ms", () => {
  expect(1600 / settle(0, 2e-2).governor.strips).toBeCloseTo(15, 0);
});

it.each([1, 2, 3, 4, 5, 6, 7])("refines a crowded scene in a few strips after %d frames", (frames) => {
  const governor = new QualityGovernor(PIXELS, 2, { fixedMs: 50, msPerSample: 5e-4 });
  for (let frame = 0; frame < frames; frame++) governor.record(80);
  expect(governor.strips).toBeLessThanOrEqual(3);
});

it("still refines in short strips where the geometry's time was guessed far too high", () => {
  const governor = new QualityGovernor(PIXELS, 2, { fixedMs: 200, msPerSample: 1e-4 });
  for (let frame = 0; frame < 6; frame++) {
    const { aa, block } = governor.quality;
    governor.record(2e-3 * PIXELS * (aa / block) ** 2);
  }
  expect(160 / governor.strips).toBeLessThanOrEqual(15);
});
