import { expect, it } from "vitest";
import * as vec3 from "../../../src/math/vec3.js";
import { Mesh } from "../../../src/mesh/mesh.js";
import { cube } from "../../../src/mesh/shapes.js";
import { SceneObject } from "../../../src/scene/object.js";
import { eyeOf, orbitAxes, orbitCamera } from "../../../src/scene/orbit.js";
import { Scene } from "../../../src/scene/scene.js";
import { steered } from "../steered.js";

function sceneOf(mesh, settings = {}) {
  const scene = new Scene();
  scene.add(new SceneObject(mesh, undefined, settings));
  return scene;
}

/** 6 by 4 and 2.5 high, with its floor at 0. */
const room = (unit = 1) => sceneOf(cube(), { scale: vec3.scale([3, 1.25, 2], unit), position: [0, 1.25 * unit, 0] });

const hill = (x, z) => 20 + 10 * Math.sin(x / 25) * Math.cos(z / 30);

function terrain(kind) {
  const side = kind === "points" ? 150 : 40;
  const grid = Array.from({ length: side * side }, (_, at) => [at % side, Math.floor(at / side)]);
  const positions = grid.map((cell) => cell.map((at) => (200 * at) / side)).flatMap(([x, z]) => [x, hill(x, z), z]);
  if (kind === "points") return sceneOf(new Mesh({ primitive: "points", positions: Float32Array.from(positions) }));
  const indices = grid.flatMap(([x, z], at) =>
    Math.max(x, z) < side - 1 ? [at, at + side, at + 1, at + 1, at + side, at + side + 1] : [],
  );
  if (kind === "solid") {
    positions.push(0, 0, 0, 195, 0, 0, 195, 0, 195, 0, 0, 195);
    indices.push(...[0, 1, 2, 0, 2, 3].map((corner) => side * side + corner));
  }
  return sceneOf(new Mesh({ positions: Float32Array.from(positions), indices: Uint32Array.from(indices) }));
}

it.each([1, 1000])("starts inside a closed room at eye height, with steps to suit its size (unit %d)", async (unit) => {
  const { live, press } = await steered(room(unit));
  press("S-w");
  const start = vec3.scale(eyeOf(live.view.orbit), 1 / unit);
  expect(Math.abs(start[0])).toBeLessThan(2.6);
  expect(Math.abs(start[2])).toBeLessThan(1.7);
  expect(start[1]).toBeCloseTo(1.5, 1);
  expect(orbitCamera(live.view.orbit).near / unit).toBeLessThan(0.001);
  press("down down w");
  const moved = vec3.subtract(vec3.scale(eyeOf(live.view.orbit), 1 / unit), start);
  expect(vec3.length(moved)).toBeCloseTo(Math.hypot(6, 4) / 40, 2);
  expect(vec3.cosine(moved, orbitAxes({ ...live.view.orbit, pitch: 0 }).back)).toBeCloseTo(-1, 6);
});

it("starts among the parts that are shown, and not on a vast ground that is hidden", async () => {
  const scene = room();
  scene.add(new SceneObject(cube(), undefined, { name: "ground", scale: [200, 1, 200], position: [150, -9, 0] }));
  const { live, press } = await steered(scene, { hide: "ground" });
  press("S-w");
  const [x, y, z] = eyeOf(live.view.orbit);
  expect([Math.abs(x) < 3, y, Math.abs(z) < 2]).toEqual([true, expect.closeTo(1.5, 1), true]);
});

it("looks round without moving, rises and sinks, and leaves the picture as it is at the end", async () => {
  const { live, press, controller } = await steered(room());
  press("S-w");
  const [start, { right }] = [eyeOf(live.view.orbit), orbitAxes(live.view.orbit)];
  press("right right right right right right");
  expect(vec3.dot(orbitAxes({ ...live.view.orbit, pitch: 0 }).back, right)).toBeCloseTo(-1, 6);
  press("up up up up up up up up up");
  expect(live.view.orbit.pitch).toBeGreaterThan(-Math.PI / 2);
  press("S-z S-z z");
  const raised = vec3.add(start, [0, live.view.orbit.stride / 2, 0]);
  expect(vec3.distance(eyeOf(live.view.orbit), raised)).toBeLessThan(1e-9);
  controller.press("escape", Number.NaN);
  expect(live.view.orbit.stride).toBeUndefined();
  expect(vec3.distance(eyeOf(live.view.orbit), raised)).toBeLessThan(1e-9);
});

it.each(["surface", "solid", "points"])("keeps above hills that are a %s", async (kind) => {
  const { live, press } = await steered(terrain(kind));
  press("S-w");
  const heights = Array.from({ length: 18 }, () => {
    press("w");
    const [x, y, z] = eyeOf(live.view.orbit);
    return y - hill(x, z);
  });
  expect(Math.min(...heights)).toBeGreaterThan(3);
  expect(Math.max(...heights)).toBeLessThan(10);
});

it("starts outside a tall object, and ends the walk when the view is fitted", async () => {
  const { live, press } = await steered(sceneOf(cube(), { scale: [1, 4, 1] }));
  press("S-w");
  expect(vec3.length(eyeOf(live.view.orbit))).toBeGreaterThan(5);
  press("f");
  expect(live.view.orbit.stride).toBeUndefined();
});
