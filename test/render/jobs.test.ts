import { describe, expect, it, onTestFinished, vi } from "vitest";
import { Camera, Framebuffer, Renderer, sphere } from "../../src/index.js";
import { endIdleThreads, Job } from "../../src/threads/job.js";
import { startWorker } from "../../src/threads/start-worker.js";
import { sceneOf } from "../support/scene.js";

vi.mock("../../src/threads/start-worker.js", { spy: true });
const run = vi.spyOn(Job.prototype, "run");

const CAMERA = new Camera({ position: [0, 0, 1.2] });

function stage() {
  const renderer = new Renderer();
  onTestFinished(() => renderer.dispose());
  run.mockClear();
  return { renderer, scene: sceneOf(sphere(180)), picture: new Framebuffer(96, 96) };
}

describe.each([
  ["a section", { section: [0, 0, -1, 0] }],
  ["hidden lines", { mode: "hidden-line" }],
])("the preparation of %s of a large mesh", (_, options) => {
  function rendered() {
    const { renderer, scene, picture } = stage();
    renderer.render(scene, CAMERA, picture, options);
    expect(run).not.toHaveBeenCalled();
    return picture.pixels;
  }

  it("takes one thread for two views, and gives the picture that `render` does", async () => {
    const { renderer, scene, picture } = stage();
    await Promise.all([renderer.prepare(scene, undefined, options), renderer.draw(scene, CAMERA, picture, options)]);
    expect(run).toHaveBeenCalledOnce();
    expect(picture.pixels).toEqual(rendered());
  });

  it("is done on this thread where there is no room for another", async () => {
    const { renderer, scene, picture } = stage();
    endIdleThreads();
    vi.mocked(startWorker).mockReturnValueOnce(undefined);
    await renderer.draw(scene, CAMERA, picture, options);
    expect(picture.pixels).toEqual(rendered());
  });

  it("can be cancelled, and overtaken by `render`, while the thread works", async () => {
    const { renderer, scene, picture } = stage();
    run.mockReturnValueOnce(new Promise(() => {}));
    const progress = () => {
      if (run.mock.calls.length > 0) throw new Error("cancelled");
    };
    await expect(renderer.prepare(scene, { progress }, options)).rejects.toThrow("cancelled");
    renderer.render(scene, CAMERA, picture, options);
    expect(picture.pixels).toEqual(rendered());
  });
});

it("draws nothing once the signal has aborted, and keeps what was prepared", async () => {
  const [{ renderer, scene, picture }, stop] = [stage(), new AbortController()];
  const progress = (fraction) => void (fraction > 0 && stop.abort());
  await renderer.draw(scene, CAMERA, picture, { shadows: true }, { progress, signal: stop.signal });
  expect([stop.signal.aborted, picture.pixels.some(Boolean), renderer.memoryInUse > 0]).toEqual([true, false, true]);
  await renderer.draw(scene, CAMERA, picture, { shadows: true });
  expect(picture.pixels.some(Boolean)).toBe(true);
});
