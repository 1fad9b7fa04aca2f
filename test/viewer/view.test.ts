import { describe, expect, it } from "vitest";
import * as vec4 from "../../src/math/vec4.js";
import { Mesh } from "../../src/mesh/mesh.js";
import { Camera } from "../../src/scene/camera.js";
import { orbitCamera } from "../../src/scene/orbit.js";
import { gridStep } from "../../src/viewer/features/guides/options.js";
import { frameOptions } from "../../src/viewer/view/render-options.js";
import { sceneOf } from "../support/scene.js";
import { cubeScene } from "./scenes.js";
import { openingView, shotOf } from "./views.js";

const viewport = { width: 160, height: 90 };
const optionsFor = (settings, scene = cubeScene()) => frameOptions(shotOf(settings, scene), viewport);

describe("the opening view", () => {
  it("takes angles in degrees, and zero as an angle", () => {
    const { orbit } = openingView({ yaw: 90, pitch: 0, fov: 60 }, cubeScene());
    expect([orbit.yaw, orbit.pitch, orbit.fov]).toEqual([Math.PI / 2, 0, Math.PI / 3]);
  });

  it("shows a point cloud as points, and a scene in the mode that it asks for, unless told otherwise", () => {
    const cloud = sceneOf(new Mesh({ primitive: "points", positions: [0, 0, 0, 1, 1, 1] }));
    const glass = Object.assign(cubeScene(), { mode: "raytrace" });
    expect([cloud, glass, cubeScene()].map((scene) => openingView({}, scene).mode)).toEqual([
      "points",
      "raytrace",
      "phong",
    ]);
    expect(openingView({ mode: "depth" }, glass).mode).toBe("depth");
  });

  it("spins a model, but a scene with its own camera only when asked", () => {
    const staged = cubeScene();
    staged.add(new Camera());
    const views = [openingView({}, cubeScene()), openingView({}, staged), openingView({ spin: 180 }, staged)];
    expect(views.map(({ spin }) => spin)).toEqual([45, 0, 180]);
  });
});

describe("guides", () => {
  it.each([
    [1e-6, 5e-7],
    [1, 0.5],
    [17, 10],
    [45, 20],
    [2.1e9, 1e9],
  ])("gives a radius of %d grid squares of %d", (radius, step) => {
    expect(gridStep({ ...cubeScene().extent, sphere: { center: [0, 0, 0], radius } }) / step).toBeCloseTo(1);
  });

  it("lays the grid under the model, on whole steps", async () => {
    const [{ points }] = (await optionsFor({ grid: true, up: "z" })).guides;
    expect(points.length).toBe(20);
    for (const [x, y, z] of points) {
      expect([Math.abs(x % 1), Math.abs(y % 1)]).toEqual([0, 0]);
      expect(z).toBeCloseTo(-1, 2);
    }
  });

  it("puts the axis marker at the bottom left, with x to the right and y up when seen from the front", async () => {
    const settings = { axes: true, yaw: 0, pitch: 0 };
    const camera = orbitCamera(openingView(settings, cubeScene()).orbit);
    const ends = (await optionsFor(settings)).guides.map(({ points }) =>
      camera.project(points[1], viewport).slice(0, 2).map(Math.round),
    );
    expect(ends).toEqual([
      [26, 74],
      [16, 64],
      [16, 74],
    ]);
  });

  it("outlines a hole in the print check, and follows the model when it moves", async () => {
    const scene = sceneOf(new Mesh({ positions: [0, 0, 0, 1, 0, 0, 0, 1, 0] }));
    const depths = async () =>
      (await optionsFor({ printCheck: true }, scene)).guides.flatMap(({ points }) => points.map(([, , z]) => z));
    expect(await depths()).toEqual([0, 0, 0, 0, 0, 0]);
    scene.objects[0].transform.set({ position: [0, 0, 2] });
    expect(await depths()).toEqual([2, 2, 2, 2, 2, 2]);
  });
});

it.each([
  [90, 1],
  [-90, -1],
])("cuts a section from yaw %d so that the near side goes", async (yaw, near) => {
  const [section] = (await optionsFor({ yaw, section: { axis: "x", fraction: 0.75 } })).clipPlanes;
  expect(vec4.dot(section, [0.5, 3, 7, 1])).toBeCloseTo(0);
  expect(vec4.dot(section, [near, 0, 0, 1])).toBeLessThan(0);
});

it("outlines a hole where the view's animation has put it, and leaves the scene at rest", async () => {
  const scene = sceneOf(new Mesh({ positions: [0, 0, 0, 1, 0, 0, 0, 1, 0] }));
  const [object] = scene.objects;
  const apply = (seconds, pose) => pose.transformOf(object).set({ position: [0, 0, seconds] });
  scene.animations.push({ name: "rise", duration: 10, apply });
  for (const time of [3, 5]) {
    const { guides } = await frameOptions(shotOf({ printCheck: true, time }, scene), viewport);
    expect(guides[0].points.map(([, , z]) => z)).toEqual(Array(6).fill(time));
  }
  expect(object.world.position).toEqual([0, 0, 0]);
});
