import { setTimeout as sleep } from "node:timers/promises";
import { describe, expect, it, vi } from "vitest";
import { loadScene } from "../../src/hosts/load-scene.js";
import { checkInstances } from "../../src/inspect/check/index.js";
import { describeRows, describeScene, descriptionOf } from "../../src/inspect/info/describe.js";
import { measureInstances } from "../../src/inspect/info/measures.js";
import { Mesh } from "../../src/mesh/mesh.js";
import { plane, sphere } from "../../src/mesh/shapes.js";
import { Renderer } from "../../src/render/renderer.js";
import { Comparison } from "../../src/scene/comparison.js";
import { instancesOf } from "../../src/scene/instances.js";
import { SceneObject } from "../../src/scene/object.js";
import { endIdleThreads, Job } from "../../src/threads/job.js";
import { startWorker } from "../../src/threads/start-worker.js";
import { faultKey } from "../../src/viewer/features/check/faults.js";
import { sceneOf } from "../support/scene.js";
import { open, until } from "./in-process.js";

vi.mock("../../src/threads/start-worker.js", { spy: true });
const run = vi.spyOn(Job.prototype, "run");
const measuring = new Job("measureInstances", { here: measureInstances });

const describeThere = async (scene) => descriptionOf(scene, await measuring.run([instancesOf(scene)]));

describe("another thread", () => {
  it.each(["cube", "knot", "textures", "lights", "topologies"])("finds the same in %s as this one", async (name) => {
    const scene = await loadScene(name);
    expect(describeRows(await describeThere(scene))).toEqual(describeRows(describeScene(scene)));
    const given = [instancesOf(scene), { up: "y" }];
    expect(await new Job("checkInstances").run(given)).toEqual(checkInstances(...given));
  });

  it("gets a mesh that is too large to send in one piece, and leaves it whole", async () => {
    const positions = Float32Array.from({ length: 3e6 }, (_, at) => at);
    const scene = sceneOf(new Mesh({ primitive: "points", positions }));
    expect(await describeThere(scene)).toMatchObject({ vertices: 1e6, max: [3e6 - 3, 3e6 - 2, 3e6 - 1] });
    expect(scene.objects[0].mesh.positions.length).toBe(3e6);
  });

  it("gets more meshes than are sent at once", async () => {
    const scene = sceneOf(
      ...Array.from({ length: 1234 }, (_, at) => new Mesh({ primitive: "points", positions: [at, 0, 0] })),
    );
    expect(await describeThere(scene)).toMatchObject({ vertices: 1234, max: [1233, 0, 0] });
  });

  it("is done without where there is no room for one", async () => {
    const scene = await loadScene("knot");
    endIdleThreads();
    vi.mocked(startWorker).mockReturnValueOnce(undefined);
    expect(await describeThere(scene)).toEqual(describeScene(scene));
  });

  it("keeps the place and the properties of a survey", async () => {
    const positions = [5e6, 4e6, 0, 5e6 + 0.25, 4e6 + 1, 2];
    const scene = sceneOf(new Mesh({ primitive: "points", positions, properties: new Map([["intensity", [1, 2]]]) }));
    const expected = { min: [5e6, 4e6, 0], size: [0.25, 1, 2], points: 2, materials: 0, properties: ["intensity"] };
    expect(await describeThere(scene)).toMatchObject(expected);
  });
});

describe("a large scene", () => {
  async function openLarge(host = {}, scene = sceneOf(sphere(360), plane()), settings = {}) {
    const renderer = new Renderer();
    const sources = [scene, sceneOf(plane())].map((each) => ({
      name: "a",
      open: async () => each,
    }));
    const viewer = open(renderer, sources, host, { spin: 0, detail: "full", ...settings });
    await until(() => viewer.seen.text.includes("help"));
    return { ...viewer, renderer };
  }

  it.each([
    ["i", "examining…", /watertight +no/],
    ["P", "checking…", /4 open edges/],
  ])("answers %s with a frame that says %j, and then with the result", async (key, meanwhile, result) => {
    const { seen, type } = await openLarge();
    type(key);
    await until(() => seen.screens.some((screen) => screen.includes(meanwhile)));
    await until(() => result.test(seen.text) && !seen.text.includes(meanwhile));
  });

  it("shows its open edges when they have been found, though the view has not changed", async () => {
    const { renderer, type } = await openLarge();
    const draw = vi.spyOn(renderer, "draw");
    type("P");
    await until(() => draw.mock.lastCall?.[3].guides.some(({ points }) => points.length === 8));
  });

  it("looks for the open edges of an animation only while it is paused", async () => {
    const scene = sceneOf(sphere(360), plane());
    scene.animations.push({ name: "idle", duration: 1, apply() {} });
    const { seen, type } = await openLarge({}, scene);
    type("P");
    await until(() => seen.text.includes("pause to check"));
    type(" ");
    await until(() => seen.text.includes("4 open edges"));
  });

  it("is not the only kind that is examined on another thread", async () => {
    const { seen, type } = await openLarge({}, sceneOf(sphere(24)));
    type("i");
    await until(() => /watertight +yes/.test(seen.text));
    expect(seen.screens.some((screen) => screen.includes("examining…"))).toBe(true);
  });

  it("keeps showing what was found in a small animation while it plays", async () => {
    const scene = sceneOf(sphere(24), plane());
    scene.animations.push({ name: "idle", duration: 1, apply() {} });
    const { seen, type } = await openLarge({}, scene);
    type("P");
    await until(() => seen.text.includes("4 open edges"));
    const asked = run.mock.calls.length;
    seen.screens.length = 0;
    await until(() => run.mock.calls.length > asked + 2);
    expect(seen.screens.filter((screen) => !screen.includes("4 open edges"))).toEqual([]);
  });

  it.each([{}, { explode: 1 }])(
    "checks each of two panes once, and not how their models overlap, with %j",
    async (more) => {
      const scene = new Comparison();
      for (const x of [0, 1])
        scene.members.push(scene.add(new SceneObject(sphere(24), undefined, { position: [x, 0, 0] })));
      const { seen, type, state } = await openLarge({}, scene, { sideBySide: true, ...more });
      run.mockClear();
      type("P");
      const isChecked = (member) => {
        const { shot } = state.live;
        return faultKey({ ...shot, view: { ...shot.view, member } })[0].text !== "checking…";
      };
      await until(() => seen.text.includes("no faults") && [0, 1].every(isChecked));
      expect(run.mock.calls.length).toBe(2);
      expect(seen.text).not.toContain("overlap");
    },
  );

  /** Makes the preparation for shadows last until `finish` is called. */
  function holdUpShadows(renderer) {
    let isHeld = true;
    const [prepare, isPrepared] = [renderer.prepare.bind(renderer), renderer.isPrepared.bind(renderer)];
    renderer.isPrepared = (scene, options) => !(isHeld && options.shadows) && isPrepared(scene, options);
    renderer.prepare = async (scene, observer, options) => {
      while (isHeld && options.shadows && !observer.signal.aborted) await observer.progress(0.25);
      return prepare(scene, observer, options);
    };
    return () => {
      isHeld = false;
    };
  }

  it("says that it is preparing rays, and meanwhile turns and takes keys without the shadows", async () => {
    const { renderer, seen, type } = await openLarge();
    const finish = holdUpShadows(renderer);
    const draw = vi.spyOn(renderer, "draw");
    type("x");
    await until(() => seen.text.includes("preparing rays… 25%"));
    type("1G");
    const facesFront = (camera) => camera.world.matrix[10] > 1 - 1e-9;
    await until(
      () => draw.mock.lastCall && facesFront(draw.mock.lastCall[1]) && draw.mock.lastCall[3].guides.length > 0,
    );
    expect(draw.mock.calls.filter((call) => call[3].shadows)).toEqual([]);
    finish();
    await until(() => draw.mock.lastCall[3].shadows && !seen.text.includes("preparing"));
  });

  it("stops preparing what the user has switched off again", async () => {
    const { renderer, seen, type } = await openLarge();
    holdUpShadows(renderer);
    const prepare = vi.spyOn(renderer, "prepare");
    type("x");
    await until(() => seen.text.includes("preparing rays…"));
    type("x");
    await until(() => !seen.text.includes("preparing"));
    await Promise.allSettled(prepare.mock.results.map(({ value }) => value));
  });

  it("leaves nothing in the renderer if it is closed while it is being prepared", async () => {
    const release = vi.fn((scene) => renderer.forget(scene));
    const { renderer, seen, type } = await openLarge({ release });
    const finish = holdUpShadows(renderer);
    type("x");
    await until(() => seen.text.includes("preparing rays…"));
    type("q");
    await until(() => release.mock.calls.length > 0);
    finish();
    await sleep(100);
    const { memoryInUse } = renderer;
    renderer.forget(release.mock.calls[0][0]);
    expect(renderer.memoryInUse).toBe(memoryInUse);
  });
});
