import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { afterAll, expect, it } from "vitest";
import { loadScene } from "../../../src/hosts/load-scene.js";
import { Framebuffer } from "../../../src/image/framebuffer.js";
import { createMaterial } from "../../../src/mesh/material.js";
import { cube, sphere } from "../../../src/mesh/shapes.js";
import { Renderer } from "../../../src/render/renderer.js";
import { Camera } from "../../../src/scene/camera.js";
import { SceneObject } from "../../../src/scene/object.js";
import { orbitCamera } from "../../../src/scene/orbit.js";
import { Scene } from "../../../src/scene/scene.js";
import { layoutOf } from "../../../src/viewer/view/looks.js";
import { sceneOptions } from "../../../src/viewer/view/render-options.js";
import { unusedSettings } from "../../../src/viewer/view/unused.js";
import { rounded } from "../../support/memory-files.js";
import { hasShared, sharedPath } from "../../support/paths.js";
import { scratchFolder } from "../../support/scratch.js";
import { randomSplats, splat, splatObject } from "../../support/splats.js";
import { shotOf } from "../../viewer/views.js";
import { partList, read } from "../reading.js";
import { png } from "../samples.js";
import { trainedPly } from "../splat/writers.js";
import { colmapBinary, colmapText, LENS, POINTS, pixelFor, RUN_CAMERAS, TRANSFORMS } from "./samples.js";

const renderer = new Renderer();
afterAll(() => renderer.dispose());
const RED_POINT = POINTS[0].slice(0, 3);

/** The middle of all that is drawn red. */
function redIn(scene, camera, { width, height }, options) {
  const picture = new Framebuffer(width, height);
  renderer.render(scene, camera, picture, options);
  const { data } = picture;
  const red = [...Array(width * height).keys()].filter((at) => data[4 * at] > 60 + 2 * data[4 * at + 1]);
  const mean = (of) => red.reduce((sum, at) => sum + of(at) + 0.5, 0) / red.length;
  return [mean((at) => at % width), mean((at) => Math.floor(at / width))];
}
const near = (pixel) => pixel.map((value) => expect.closeTo(value, 0));

it.for([
  ["COLMAP's text", colmapText(), LENS],
  ["COLMAP's binary", colmapBinary(), LENS],
  ["transforms.json", { "transforms.json": TRANSFORMS }, LENS],
  ["cameras.json", { "cameras.json": RUN_CAMERAS }, { ...LENS, cx: 60, cy: 40 }],
])("puts a point on the pixel that the camera of %s predicts", async ([, files, lens]) => {
  const { scene, warnings } = await read(files);
  expect([warnings, scene.up]).toEqual([[], "z"]);
  const shot = shotOf({ camera: "a.png", background: "transparent" }, scene);
  const camera = orbitCamera(shot.view.orbit);
  expect(rounded(camera.project(RED_POINT, lens))).toEqual(rounded([...pixelFor(lens), 4]));
  if (scene.objects.length > 1) expect(redIn(scene, camera, lens, sceneOptions(shot))).toEqual(near(pixelFor(lens)));
});

it.for(["unlit", "raytrace", "pathtrace"])("draws through intrinsics in %s, in a picture of any shape", (mode) => {
  const scene = new Scene();
  scene.add(
    new SceneObject(sphere(16), createMaterial({ color: "#f00", unlit: true }), { position: RED_POINT, scale: 0.1 }),
  );
  scene.add(new SceneObject(cube(), createMaterial({ color: "#0f0" }), { position: [-3, 0, 0], scale: [1, 50, 50] }));
  const camera = new Camera({ position: [5, 1, 2], target: [0, 1, 2], up: [0, 0, 1], intrinsics: LENS });
  const [x, y] = pixelFor(LENS);
  expect(redIn(scene, camera, LENS, { mode, samples: 4 })).toEqual(near([x, y]));
  expect(redIn(scene, camera, { width: 240, height: 200 }, { mode, samples: 1 })).toEqual(near([2 * x, 2 * y + 20]));
  expect(rounded(camera.unproject([x, y, 4], LENS))).toEqual(RED_POINT);
});

it.for([1, 2])("draws clouds and splats through intrinsics too, with an aa of %d", async (aa) => {
  const camera = new Camera({ position: [5, 1, 2], target: [0, 1, 2], up: [0, 0, 1], intrinsics: LENS });
  const [x, y, z] = RED_POINT;
  const patch = Array.from(
    { length: 121 },
    (_, at) => `${x} ${y + ((at % 11) - 5) / 62.5} ${z + (Math.floor(at / 11) - 5) / 62.5} 255 0 0\n`,
  );
  const [{ scene: cloud }, splats] = [await read({ "a.xyz": patch.join("") }), new Scene()];
  splats.add(splatObject([splat({ center: RED_POINT, color: [1, 0, 0] })]));
  expect(cloud.holds("cloud")).toBe(true);
  for (const scene of [cloud, splats]) expect(redIn(scene, camera, LENS, { aa })).toEqual(near(pixelFor(LENS)));
});

it("takes the size from a photograph where NeRF gives only an angle", async () => {
  const frames = [{ file_path: "./r_0", transform_matrix: TRANSFORMS.frames[0].transform_matrix }];
  const { scene } = await read({
    "a.json": { camera_angle_x: Math.PI / 2, frames },
    "r_0.png": png([0, 0, 0, 0], [0, 0, 0, 0]),
  });
  expect(rounded(scene.viewpoints[0].intrinsics)).toEqual({ width: 2, height: 1, fx: 1, fy: 1, cx: 1, cy: 0.5 });
});

it("opens a run's splats with its cameras, whose frusta are hidden while one is looked through", async () => {
  const run = scratchFolder();
  mkdirSync(join(run, "point_cloud/iteration_7000"), { recursive: true });
  writeFileSync(join(run, "point_cloud/iteration_7000/point_cloud.ply"), trainedPly(randomSplats(3)));
  writeFileSync(join(run, "cameras.json"), JSON.stringify(RUN_CAMERAS));
  const scene = await loadScene(run);
  expect(partList(scene)[1][0]).toBe("cameras");
  const hiddenWith = (settings) => layoutOf(shotOf(settings, scene))?.get(1)?.hidden;
  expect([{}, { hide: "cameras" }, { camera: "1" }].map(hiddenWith)).toEqual([undefined, true, true]);
});

it("shows poses that have no points yet, and points that have no cameras", async () => {
  expect((await read({ ...colmapText(), "points3D.txt": "" })).facts).toMatchObject({ points: 0, lines: 10 });
  const { facts, warnings } = await read({ "points3D.txt": colmapText()["points3D.txt"] });
  expect([facts.points, warnings]).toEqual([3, ["cameras.txt: no such file; the cameras are left out"]]);
});

it("refuses a count that the file has no room for", async () => {
  const files = colmapBinary();
  files["points3D.bin"].writeUInt32LE(4e9);
  await expect(read(files)).rejects.toThrow("it states 4000000000 points, but has room for 3");
});

it.skipIf(!hasShared)("centres the public model's red patch where it is expected", async () => {
  const scene = await loadScene(sharedPath("formats", "colmap"), { warn: expect.fail });
  expect([scene.objects[0].mesh.count, scene.viewpoints.map(({ name }) => name)]).toEqual([
    621,
    ["front.png", "side.png"],
  ]);
  const shot = shotOf({ camera: "front.png" }, scene);
  const [x, y] = redIn(scene, orbitCamera(shot.view.orbit), { width: 200, height: 200 }, sceneOptions(shot));
  expect(Math.hypot(x - 140, y - 80)).toBeLessThan(1);
});

it.for([
  ["SIMPLE_RADIAL 120 80 100 60 40 0.01", undefined],
  ["SIMPLE_RADIAL 120 80 100 60 40 -0.1", "lens distortion"],
  ["OPENCV_FISHEYE 120 80 100 100 60 40 0 0 0 0", "fisheye projection"],
  ["EQUIRECTANGULAR 120 60 120 60", "panoramic projection"],
])("says what the view lacks through %s, and only when it is looked through", async ([lens, lacks]) => {
  const { scene, warnings } = await read({ ...colmapText(), "cameras.txt": `7 ${lens}\n` });
  const linesFor = (settings) => unusedSettings(shotOf(settings, scene), settings);
  expect([warnings, linesFor({})]).toEqual([[], []]);
  expect(linesFor({ camera: "1" })).toEqual(lacks ? [`--camera shows the view without its photograph's ${lacks}`] : []);
});

it.for([
  [{ k1: 0.2 }, "lens distortion"],
  [{ is_fisheye: true }, "fisheye projection"],
])("notes %j in transforms.json", async ([lens, lacks]) => {
  expect((await read({ "a.json": { ...TRANSFORMS, ...lens } })).scene.viewpoints[0].lacks).toBe(lacks);
});
