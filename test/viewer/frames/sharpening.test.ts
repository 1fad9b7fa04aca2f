import { afterAll, describe, expect, it, onTestFinished } from "vitest";
import { demoScenes } from "../../../src/formats/demos/index.js";
import { Renderer } from "../../../src/render/renderer.js";
import { Animator } from "../../../src/viewer/frames/animator.js";
import { until } from "../in-process.js";
import { stateOf } from "../views.js";

const renderer = new Renderer();
afterAll(() => renderer.dispose());
const pause = (ms) => new Promise((resolve) => setTimeout(resolve, ms));

/** An animator with no terminal, whose sharp pictures have 4 by 4 pixels for each coarse one. */
function animate(settings, mostMs?: number) {
  const sources = demoScenes.filter(({ name }) => name === "cube");
  const state = stateOf({ renderer, sources, settings: { threads: 1, ...settings } });
  const viewport = { width: 30, height: 20, pixelAspect: 0.9, columns: 30, rows: 10 };
  const format = { viewport, hasStatusRow: false, backdrop: undefined, sharpSize: { width: 120, height: 80, mostMs } };
  const frames = [];
  // Tests wait for these, since the animator may take a break between painting a frame and showing it.
  const show = (picture) => {
    const { sharp, isChanging, pending } = animator;
    frames.push({ picture, sharp, isChanging, pending });
  };
  const animator = new Animator(state, { mayDraw: () => true, measure: () => format, show }, 60);
  onTestFinished(() => state.close());
  return { state, animator, frames };
}

/** How much of a picture is covered, the middle of that as fractions of its sides, and its mean red. */
function moments({ width, height, data }) {
  let [area, across, down, red] = [0, 0, 0, 0];
  for (let at = 0; at < width * height; at++) {
    const alpha = data[4 * at + 3] / 255;
    area += alpha;
    across += (alpha * ((at % width) + 0.5)) / width;
    down += (alpha * (Math.floor(at / width) + 0.5)) / height;
    red += (alpha * data[4 * at]) / 255;
  }
  return [area / (width * height), across / area, down / area, red / area];
}

describe("a shot at rest", () => {
  it.each([{}, { mode: "pathtrace", samples: 8 }])("is drawn again with its framing and colour: %o", async (mode) => {
    const { frames } = animate({ spin: 0, ...mode });
    const { picture, sharp, isChanging } = await until(() =>
      frames.find((frame) => frame.sharp && frame.pending === "nothing"),
    );
    expect([sharp.picture.width, sharp.picture.height, isChanging]).toEqual([120, 80, false]);
    for (const [at, value] of moments(sharp.picture).entries())
      expect(Math.abs(value - moments(picture)[at])).toBeLessThan(0.02);
  });

  it("loses its sharp picture with the first frame of a change, and gets another", async () => {
    const { state, animator, frames } = animate({ spin: 0 });
    const first = await until(() => frames.at(-1)?.sharp);
    frames.length = 0;
    state.live.set({ mode: "normals" });
    await until(() => frames.at(-1)?.sharp);
    expect(frames[0].sharp).toBeUndefined();
    expect(animator.sharp.still).not.toBe(first.still);
  });

  it("stays coarse while it moves, and where the work is over the screen's limit", async () => {
    const all = [animate({}), animate({ spin: 0 }, 0.001), animate({ spin: 0, mode: "pathtrace", samples: 4 }, 500)];
    await until(() => all.every(({ frames }) => frames.length > 1));
    await pause(400);
    expect(all.flatMap(({ frames }) => frames).filter(({ sharp }) => sharp)).toEqual([]);
  });
});
