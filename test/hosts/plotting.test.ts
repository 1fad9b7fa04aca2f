// What a plotting program needs of the library.
import { expect, it } from "vitest";
import { Camera, cube, Light, loadScene, Mesh, mat4, SceneNode, SceneObject, vec4 } from "../../src/index.js";
import { covered, draw, renderer, sceneOf } from "../render/stage.js";

const placed = (node) => mat4.transformPoint(node.world.matrix, [1, 0, 0]).map((value) => +value.toFixed(9) + 0);
const camera = new Camera({ position: [0, 0, 5] });

it("takes a place from a quaternion, or from a matrix by columns or as rows", () => {
  const rows = [
    [0, -2, 0, 5],
    [2, 0, 0, 6],
    [0, 0, 2, 7],
    [0, 0, 0, 1],
  ];
  const columns = Float32Array.from({ length: 16 }, (_, at) => rows[at % 4][at >> 2]);
  for (const place of [
    { matrix: rows },
    { matrix: rows.slice(0, 3) },
    { matrix: columns },
    { quaternion: [0, 0, 1, 1], position: [5, 6, 7], scale: 2 },
  ]) {
    const moved = new SceneNode({ rotation: [1, 2, 3] });
    moved.transform.set(place);
    for (const node of [moved, new SceneObject(cube(), undefined, place), new Light(place)])
      expect(placed(node)).toEqual([5, 8, 7]);
  }
  expect(() => new SceneNode({ matrix: rows.flat() })).toThrow(/by columns/);
  expect(() => new SceneNode({ quaternion: [0, 0, 0, 0] })).toThrow(/quaternion/);
  expect(() => new SceneNode({ quaternion: [0, 0, 0, 1], rotation: [0, 0, 1] })).toThrow(/only one/);
});

it("draws nothing under a node that is not visible, not even the caps of a section", () => {
  const group = new SceneNode();
  group.add(new SceneObject(cube()));
  group.add(new SceneObject(new Mesh({ primitive: "points", positions: [1.5, 0, 0] })));
  const scene = sceneOf(group);
  for (const options of [{}, { section: vec4.plane([0, 0, -1], [0, 0, 0]) }]) {
    const counts = [true, false, true].map((visible) => {
      group.visible = visible;
      return covered(draw(scene, camera, [32, 32], options));
    });
    expect(counts[0]).toBeGreaterThan(100);
    expect(counts).toEqual([counts[0], 0, counts[0]]);
  }
});

it("gets no light from a light that is not visible", () => {
  const lit = (settings) =>
    draw(sceneOf(new SceneObject(cube()), new Light({ position: [0, 0, 4], ...settings })), camera, [8, 8]).data;
  expect(lit({ visible: false })).toEqual(lit({ intensity: 0 }));
  expect(lit({ visible: false })).not.toEqual(lit({}));
});

it.each([false, true])("gives each pixel's distance in front of the camera (orthographic: %s)", (orthographic) => {
  const dot = new SceneObject(new Mesh({ primitive: "points", positions: [0, 0, 2] }));
  const [scene, size] = [sceneOf(new SceneObject(cube()), dot), { width: 41, height: 33 }];
  const depths = renderer.depths(scene, new Camera({ position: [0, 0, 5], orthographic }), size);
  const at = (x, y) => +depths[y * size.width + x].toFixed(4);
  expect([at(0, 0), at(20, 16), at(15, 12)]).toEqual([Infinity, 3, 4]);
});

it("loads a scene from bytes, and from no file that they name", async () => {
  const bytes = new TextEncoder().encode("mtllib package.json\nv 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n");
  const warnings = [];
  for (const given of [bytes, bytes.buffer]) {
    const scene = await loadScene(given, { name: "a.obj", warn: (line) => warnings.push(line) });
    expect(scene.objects[0].mesh.count).toBe(1);
  }
  expect(warnings[0]).toMatch(/root/);
  await expect(loadScene(new Uint8Array(0), { name: "b.stl" })).rejects.toThrow("b.stl: the file is empty");
  await expect(loadScene(5)).rejects.toThrow(/a path or bytes/);
});
