import { expect, it } from "vitest";
import { Camera, cube, plane, SceneObject, sphere } from "../../src/index.js";
import { sceneOf } from "../support/scene.js";
import { covered, draw } from "./stage.js";

const ball = () => new SceneObject(sphere(12), undefined, { position: [0, 1, 0] });
const under = (mesh, scale) => [ball(), new SceneObject(mesh, undefined, { scale })];
const camera = new Camera({ position: [0, 14, 14] });

it.each([
  ["a ball", true, [ball()]],
  ["a cube", true, [new SceneObject(cube())]],
  ["a thin plate", true, [new SceneObject(cube(), undefined, { scale: [3, 0.02, 3] })]],
  ["a ball on a plinth", true, under(cube(), [1.2, 0.2, 1.2])],
  ["a ball on a sheet", false, under(plane(), 3)],
  ["a ball on a mirrored sheet", false, under(plane(), [-3, 3, 3])],
  ["a ball on a slab", false, under(cube(), [3, 0.05, 3])],
])("with shadows, %s gets a floor: %s", (_, getsFloor, objects) => {
  const scene = sceneOf(...objects);
  const [bare, shadowed] = [false, true].map((shadows) => covered(draw(scene, camera, [40, 40], { shadows })));
  expect(shadowed > bare).toBe(getsFloor);
});
