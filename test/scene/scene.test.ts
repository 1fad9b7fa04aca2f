import { expect, it } from "vitest";
import { Mesh } from "../../src/mesh/mesh.js";
import { Camera } from "../../src/scene/camera.js";
import { Light } from "../../src/scene/light.js";
import { SceneNode } from "../../src/scene/node.js";
import { SceneObject } from "../../src/scene/object.js";
import { Scene } from "../../src/scene/scene.js";

const DIAMOND = new Mesh({ primitive: "points", positions: [-1, 0, 0, 1, 0, 0, 0, -1, 0, 0, 1, 0] });
const diamondAt = (x) => new SceneObject(DIAMOND, undefined, { position: [x, 0, 0] });

function slidingScene(duration) {
  const scene = new Scene();
  const object = scene.add(diamondAt(0));
  scene.animations.push({ name: "slide", duration, apply: (x) => object.transform.set({ position: [x, 0, 0] }) });
  return { scene, object };
}

it("lists what is added at any depth, and forgets a branch that is taken away", () => {
  const scene = new Scene();
  const branch = new SceneNode();
  const light = branch.add(new Light());
  scene.add(branch);
  const [object, camera] = [branch.add(diamondAt(0)), light.add(new Camera())];
  expect([scene.objects, scene.lights, scene.cameras]).toEqual([[object], [light], [camera]]);
  branch.detach();
  expect([scene.objects, scene.lights, scene.cameras].flat()).toEqual([]);
});

it("lists the objects of a scene within it", () => {
  const outer = new Scene();
  const object = outer.add(new Scene()).add(diamondAt(0));
  expect(outer.objects).toEqual([object]);
});

it("fits its sphere to the farthest vertex from the box's centre, not to the box's corner", () => {
  const scene = new Scene();
  scene.add(diamondAt(0));
  expect(scene.extent.sphere).toEqual({ center: [0, 0, 0], radius: 1 });
  scene.add(diamondAt(10));
  expect(scene.extent).toEqual({
    box: { min: [-1, -1, 0], max: [11, 1, 0] },
    sphere: { center: [5, 0, 0], radius: 6 },
  });
});

it("has a sphere to look at even when empty or a single point", () => {
  const scene = new Scene();
  expect(scene.extent.sphere).toEqual({ center: [0, 0, 0], radius: 1 });
  scene.add(new SceneObject(new Mesh({ primitive: "points", positions: [1, 2, 3] })));
  expect(scene.extent.sphere).toEqual({ center: [1, 2, 3], radius: 1 });
});

it.each([
  [4, 9, 1],
  [Infinity, 9, 9],
  [0, 9, 0],
])("poses an animation of %d seconds, at %d, as at %d", (duration, seconds, expected) => {
  const { scene, object } = slidingScene(duration);
  scene.pose(seconds);
  expect(object.world.position[0]).toBe(expected);
});

it("has an extent that covers the motion, and finding it leaves the pose alone", () => {
  const { scene, object } = slidingScene(12);
  scene.pose(2.5);
  expect(scene.extent.box.min[0]).toBe(-1);
  expect(scene.extent.box.max[0]).toBeGreaterThanOrEqual(12);
  expect(object.world.position[0]).toBe(2.5);
});
