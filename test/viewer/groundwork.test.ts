import { describe, expect, it, vi } from "vitest";
import { loadScene } from "../../src/hosts/load-scene.js";
import { Mesh } from "../../src/mesh/mesh.js";
import { plane, sphere } from "../../src/mesh/shapes.js";
import { Renderer } from "../../src/render/renderer.js";
import { describeRows, describeScene } from "../../src/scene/describe.js";
import { findFaultyEdges } from "../../src/scene/surface.js";
import { startWorker } from "../../src/threads/start-worker.js";
import { examine } from "../../src/viewer/groundwork/examine.js";
import { sceneOf } from "../support/scene.js";
import { open, until } from "./in-process.js";

vi.mock("../../src/threads/start-worker.js", { spy: true });

describe("another thread", () => {
  it.each(["cube", "knot", "textures", "lights", "topologies"])("finds the same in %s as this one", async (name) => {
    const scene = await loadScene(name);
    expect(describeRows(await examine(scene, "description"))).toEqual(describeRows(describeScene(scene)));
    const [there, here] = [await examine(scene, "faults"), findFaultyEdges(scene)];
    expect(there.open.flat()).toEqual(here.open.flat().map((value) => expect.closeTo(value, 5)));
  });

  it("is done without where there is no room for one", async () => {
    const scene = await loadScene("knot");
    vi.mocked(startWorker).mockReturnValueOnce(undefined);
    expect(await examine(scene, "description")).toEqual(describeScene(scene));
  });

  it("keeps the place and the properties of a survey", async () => {
    const positions = [5e6, 4e6, 0, 5e6 + 0.25, 4e6 + 1, 2];
    const scene = sceneOf(new Mesh({ primitive: "points", positions, properties: new Map([["intensity", [1, 2]]]) }));
    const expected = { min: [5e6, 4e6, 0], size: [0.25, 1, 2], points: 2, materials: 0, properties: ["intensity"] };
    expect(await examine(scene, "description")).toMatchObject(expected);
  });
});

describe("a large scene", () => {
  async function openLarge(host = {}) {
    const renderer = new Renderer();
    const sources = [sceneOf(sphere(360), plane()), sceneOf(plane())].map((scene) => ({
      name: "a",
      open: async () => scene,
    }));
    const viewer = open(renderer, sources, host, { spin: 0, detail: "full" });
    await until(() => viewer.seen.text.includes("help"));
    return { ...viewer, renderer };
  }

  it.each([
    ["i", "examining…", /watertight +no/],
    ["P", "looking for open edges…", /4 open edges/],
    ["v", "colouring…", /height -1 █+ 1/],
    ["x", "preparing rays…", /phong/],
  ])("answers %s with a frame that says %j, and then with the result", async (key, meanwhile, result) => {
    const { seen, type } = await openLarge();
    type(key);
    await until(() => seen.screens.some((screen) => screen.includes(meanwhile)));
    await until(() => result.test(seen.text) && !seen.text.includes(meanwhile));
  });

  it("shows its open edges when they have been found, though the view has not changed", async () => {
    const { renderer, type } = await openLarge();
    const render = vi.spyOn(renderer, "render");
    type("P");
    await until(() => render.mock.lastCall?.[3].guides[0]?.points.length === 8);
  });

  it("leaves nothing in the renderer if it is closed while it is being coloured", async () => {
    const { renderer, seen, type } = await openLarge({ release: (scene) => renderer.forget(scene) });
    const prepare = renderer.prepare.bind(renderer);
    let coloring: Promise<void>;
    const { mock } = vi.spyOn(renderer, "prepare").mockImplementationOnce((scene, { progress }) => {
      const quitMidway = (share) => {
        type("q");
        return progress(share);
      };
      coloring = prepare(scene, { progress: quitMidway });
      return coloring;
    });
    type("v");
    await until(() => seen.closed.length > 0);
    await Promise.allSettled([coloring]);
    const { memoryInUse } = renderer;
    renderer.forget(mock.calls[0][0]);
    expect(renderer.memoryInUse).toBe(memoryInUse);
  });
});
