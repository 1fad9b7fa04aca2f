import { describe, expect, it } from "vitest";
import { Camera, createMaterial, cube, Light, SceneObject, sphere, torus } from "../../src/index.js";
import { card, covered, differing, drawOnce, sceneOf } from "./stage.js";

const shiny = createMaterial({ color: [0.8, 0.5, 0.3], specular: [0.6, 0.6, 0.6], emissive: [0, 0.02, 0.05] });
const dark = createMaterial({ color: [0, 0.1, 0.6], shininess: 8 });

function placed(mesh, material, parts) {
  const object = new SceneObject(mesh, material);
  object.transform.set(parts);
  return object;
}

const SCENES = {
  "large triangles": () => [new SceneObject(torus(12), shiny)],
  "more triangles than there are slots": () => [new SceneObject(sphere(32), shiny)],
  specks: () => [new SceneObject(torus(160), shiny)],
  "stretched and mirrored parts": () => [
    placed(sphere(8), shiny, { scale: [-1.2, 0.5, 0.8], position: [0.5, 0.3, 0] }),
    placed(sphere(64), dark, { scale: [0.4, -0.9, 0.5], position: [-0.8, 0, 0.4] }),
    placed(cube(), dark, { scale: [0.5, 0.5, 0.5], rotation: [0.3, 0.5, 0], position: [0, -0.6, 0.8] }),
  ],
  "the back of a wall that passes the eye": () => [
    placed(card([-9, -9, 9, 9], 0, shiny).mesh, shiny, { rotation: [1.4, 0, 0], position: [0, -0.5, 0] }),
  ],
};

/** Vertex colours send samples the rays' way, and white ones change nothing else. */
function whitened(object) {
  object.mesh = object.mesh.recolored(new Uint8Array(object.mesh.positions.length).fill(255));
  return object;
}

function drawn(objects, orthographic, options) {
  const lights = [
    new Light({ position: [2, 3, 2] }),
    new Light({ direction: [1, -0.3, -0.4], color: [0.2, 0.3, 0.5] }),
  ];
  const scene = Object.assign(sceneOf(...objects, ...lights), { ambient: 0.1 });
  return drawOnce(scene, new Camera({ position: [0.8, 1.2, 3], orthographic }), [200, 150], options);
}

describe.each(Object.entries(SCENES))("the direct way through shading, on %s", (_, objects) => {
  it.each(["phong", "gouraud", "flat", "unlit", "normals"])("agrees with the rays' way in %s", (mode) => {
    for (const [orthographic, aa, ao] of [
      [false, 1, false],
      [true, 1, false],
      [false, 2, true],
    ]) {
      const direct = drawn(objects(), orthographic, { mode, aa, ao });
      expect(covered(direct)).toBeGreaterThan(2000);
      expect(differing(direct, drawn(objects().map(whitened), orthographic, { mode, aa, ao }), 1)).toBe(0);
    }
  });
});

it("shades plain and coloured surfaces side by side", () => {
  const parts = SCENES["stretched and mirrored parts"];
  const [first, second, third] = parts();
  expect(differing(drawn([first, whitened(second), third], false), drawn(parts(), false), 1)).toBe(0);
});
