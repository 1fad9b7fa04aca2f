import { afterAll, expect, it } from "vitest";
import { demoScenes } from "../../../src/formats/demos/index.js";
import { Framebuffer } from "../../../src/image/framebuffer.js";
import * as vec3 from "../../../src/math/vec3.js";
import { Renderer } from "../../../src/render/renderer.js";
import { openingOrbit, orbitCamera } from "../../../src/scene/orbit.js";

const renderer = new Renderer();
afterAll(() => renderer.dispose());

const observer = { warn: (message) => expect.fail(message), progress() {} };
const open = (name) => demoScenes.find((demo) => demo.name === name).open(observer);

function draw(scene, seconds, view = {}, mode = scene.mode) {
  const picture = new Framebuffer(80, 46);
  scene.pose(seconds);
  renderer.render(scene, orbitCamera(openingOrbit(scene, view)), picture, { mode });
  return picture;
}

it("starts with a cube of six different faces", async () => {
  const scene = await demoScenes[0].open(observer);
  const views = [0, 1, 2, 3].map((turn) => [turn, 0]).concat([[0, 1]], [[0, -1]]);
  const middles = views.map(([yaw, pitch]) =>
    draw(scene, 0, { yaw: (yaw * Math.PI) / 2, pitch: (pitch * Math.PI) / 2 }, "unlit").pixelAt(40, 23),
  );
  expect(new Set(middles.map(String)).size).toBe(6);
});

it.each(["mirror", "mirror-ball", "glass", "lights", "textures"])("moves %s in a loop without a jump", async (name) => {
  const scene = await open(name);
  const first = draw(scene, 0).data;
  const changed = (seconds) => draw(scene, seconds).data.filter((byte, at) => Math.abs(byte - first[at]) > 16).length;
  expect(changed(1)).toBeGreaterThan(300);
  expect(changed(scene.animations[0].duration - 1e-6)).toBeLessThan(30);
});

it.each(["phong", "pathtrace"])("keeps the showroom's knot in sight from behind the wall in %s", async (mode) => {
  const scene = await open("showroom");
  const camera = orbitCamera(openingOrbit(scene, { yaw: Math.PI }));
  const picture = new Framebuffer(40, 24);
  renderer.render(scene, camera, picture, { mode, samples: 4 });
  const pixels = Array.from({ length: 20 * 12 }, (_, at) => picture.pixelAt(10 + (at % 20), 6 + Math.floor(at / 20)));
  expect(pixels.filter(([red, , blue]) => red > blue + 20).length).toBeGreaterThan(20);
});

it("has a mirror ball of 2,000 triangles or more, at least a third of the picture high", async () => {
  const scene = await open("mirror-ball");
  const { mesh, world, worldBounds } = scene.objects.find(({ materials }) => materials[0].reflect > 0);
  const [{ world: eye, fov }] = scene.cameras;
  const distance = Math.hypot(...world.position.map((part, axis) => part - eye.position[axis]));
  expect(mesh.count).toBeGreaterThanOrEqual(2000);
  expect((worldBounds.max[1] - worldBounds.min[1]) / (2 * distance * Math.tan(fov / 2))).toBeGreaterThan(1 / 3);
});

it("faces every triangle of the three topologies outwards", async () => {
  for (const { mesh } of (await open("topologies")).objects) {
    for (let corner = 0; corner < mesh.indices.length; corner += 3) {
      const [a, b, c] = [0, 1, 2].map((at) => mesh.vertex(mesh.indices[corner + at]));
      expect(vec3.dot(vec3.cross(vec3.subtract(b, a), vec3.subtract(c, a)), [a[0], 0, a[2]])).toBeGreaterThan(0);
    }
  }
});
