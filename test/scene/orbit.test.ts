import fc from "fast-check";
import { describe, expect, it } from "vitest";
import { toRadians } from "../../src/math/angle.js";
import * as mat4 from "../../src/math/mat4.js";
import * as vec3 from "../../src/math/vec3.js";
import { Mesh } from "../../src/mesh/mesh.js";
import { Camera } from "../../src/scene/camera.js";
import { SceneObject } from "../../src/scene/object.js";
import { openingOrbit, orbitAxes, orbitCamera } from "../../src/scene/orbit.js";
import { Scene } from "../../src/scene/scene.js";
import { between, direction, expectClose, point, SEEDED } from "../support/geometry.js";

function sceneOfRadius(radius) {
  const scene = new Scene();
  scene.add(new SceneObject(new Mesh({ primitive: "lines", positions: [radius, 0, 0, 3 * radius, 0, 0] })));
  return scene;
}

it.each([
  { up: "y", yaw: 0, pitch: 0, from: [0, 0, 1], top: [0, 1, 0] },
  { up: "y", yaw: 90, pitch: 0, from: [1, 0, 0], top: [0, 1, 0] },
  { up: "y", yaw: 0, pitch: 90, from: [0, 1, 0], top: [0, 0, -1] },
  { up: "z", yaw: 0, pitch: 0, from: [0, -1, 0], top: [0, 0, 1] },
  { up: "z", yaw: 90, pitch: 0, from: [1, 0, 0], top: [0, 0, 1] },
  { up: "z", yaw: 0, pitch: -90, from: [0, 0, -1], top: [0, -1, 0] },
  { up: "x", yaw: 0, pitch: 0, from: [0, 0, 1], top: [1, 0, 0] },
])("with $up up, yaw $yaw and pitch $pitch look from $from", ({ up, yaw, pitch, from, top }) => {
  const orbit = openingOrbit(sceneOfRadius(1), { up, yaw: toRadians(yaw), pitch: toRadians(pitch) });
  const { matrix, position } = orbitCamera(orbit).world;
  expectClose(vec3.normalize(vec3.subtract(position, [2, 0, 0])), from);
  expectClose(mat4.column(matrix, 1), top);
});

it("opens with a three-quarter view of 40 degrees, unless a choice says otherwise", () => {
  const orbit = openingOrbit(sceneOfRadius(1), { zoom: 2, yaw: undefined });
  expect(orbit).toMatchObject({ zoom: 2, fov: toRadians(40), up: "y", orthographic: false });
  expect(orbitAxes(orbit).back.every((part) => part > 0.25)).toBe(true);
});

describe.each([false, true])("orthographic: %s", (orthographic) => {
  it.each([1e-6, 1, 1e9])("just fills the narrower side with a sphere of radius %d", (radius) => {
    const orbit = openingOrbit(sceneOfRadius(radius), { orthographic });
    const { up, back } = orbitAxes(orbit);
    // In perspective, the line of sight grazes the sphere half the field of view short of its top.
    const lean = orthographic ? 0 : orbit.fov / 2;
    const rim = vec3.addScaled(vec3.scale(up, Math.cos(lean)), back, Math.sin(lean));
    const seen = orbitCamera(orbit).project(vec3.addScaled(orbit.target, rim, radius), { width: 200, height: 100 });
    expectClose(seen.slice(0, 2), [100, 0], 1e-4);
  });

  it("doubles sizes at the target with zoom 2", () => {
    const [near, far] = [2, 1].map((zoom) => {
      const orbit = openingOrbit(sceneOfRadius(1), { orthographic, zoom, yaw: 0, pitch: 0 });
      return orbitCamera(orbit).project([3, 0, 0], { width: 100, height: 100 })[0] - 50;
    });
    expect(near / far).toBeCloseTo(2, 9);
  });

  it("opens with the scene's own camera, even straight above or below its target", () => {
    const back = fc.oneof(direction, fc.constantFrom([0, 1, 0], [0, -1, 0], [0, 0, 1], [0, 0, -1], [1, 0, 0]));
    const check = (target, toward, fov, up) => {
      const scene = sceneOfRadius(1);
      const position = vec3.addScaled(target, toward, 9);
      const camera = scene.add(new Camera({ position, target, fov, orthographic, up: vec3.AXES[up] }));
      const opened = orbitCamera(openingOrbit(scene, { up }));
      expectClose(
        [...opened.world.matrix, opened.fov, opened.distance],
        [...camera.world.matrix, fov, camera.distance],
      );
    };
    fc.assert(fc.property(point, back, between(0.1, 2.5), fc.constantFrom("x", "y", "z"), check), SEEDED);
  });
});

it("keeps the whole model in front of an orthographic camera at any zoom", () => {
  const camera = orbitCamera(openingOrbit(sceneOfRadius(1), { orthographic: true, zoom: 1000, yaw: Math.PI / 2 }));
  expect(camera.project([3, 0, 0], { width: 1, height: 1 })[2]).toBeGreaterThan(camera.near);
});
