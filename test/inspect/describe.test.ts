import { expect, it } from "vitest";
import { describeRows, describeScene } from "../../src/inspect/info/describe.js";
import { createMaterial } from "../../src/mesh/material.js";
import { Mesh } from "../../src/mesh/mesh.js";
import { SceneObject } from "../../src/scene/object.js";
import { CORNERS, TRIANGLES } from "../formats/samples.js";
import { rounded } from "../support/memory-files.js";
import { sceneOf } from "../support/scene.js";

/** Triangles of the 2 by 3 by 4 box as lists of points. */
const box = (scale = 1, offset = [0, 0, 0]) =>
  TRIANGLES.map((triangle) =>
    triangle.map((vertex) => CORNERS[vertex].map((value, axis) => scale * value + offset[axis])),
  );
/** With no vertex shared, as along a texture's seams. */
const soup = (...parts) => new Mesh({ positions: parts.flat(3) });
const rowsOf = (scene) => Object.fromEntries(describeRows(describeScene(scene)));

it.for([1e-6, 1e9])("measures a box scaled by %d", (scale) => {
  expect(describeScene(sceneOf(soup(box(scale)))).volume / scale ** 3).toBeCloseTo(24, 4);
});

it("counts each instance, after its transform, even where instances touch", () => {
  const mesh = soup(box());
  const stretched = new SceneObject(mesh, undefined, { scale: [-2, 1, 1] });
  const { triangles, area, volume, min, max } = describeScene(sceneOf(mesh, stretched));
  expect(rounded({ triangles, area, volume, min, max })).toEqual({
    triangles: 24,
    area: 52 + 80,
    volume: 72,
    min: [-4, 0, 0],
    max: [2, 3, 4],
  });
});

it("counts each image once, whatever slots it is in", () => {
  const [first, second] = [0, 1].map(() => ({ width: 1, height: 1, data: new Uint8Array(4) }));
  const slots = {
    normalTexture: { image: first },
    metallicTexture: { image: second },
    roughnessTexture: { image: second },
  };
  expect(describeScene(sceneOf(new SceneObject(soup(box()), createMaterial(slots)))).textures).toBe(2);
});

it("lists the parts in order, and shows the first dozen", () => {
  const mesh = soup(box());
  const scene = sceneOf(
    ...[..."abcdefghijklmn"].map((name) => new SceneObject(mesh, undefined, name === "b" ? {} : { name })),
  );
  expect(describeScene(scene).parts.slice(0, 2)).toEqual([
    { name: "a", triangles: 12 },
    { name: "", triangles: 12 },
  ]);
  expect(rowsOf(scene).parts).toBe("a, 2, c, d, e, f, g, h, i, j, k, l and 2 more");
});

it("describes a scene as plain data and as rows", () => {
  const texture = { image: { width: 1, height: 1, data: new Uint8Array(4) } };
  const materials = [createMaterial({ texture }), createMaterial({ emissiveTexture: texture })];
  const scene = sceneOf(new SceneObject(soup(box(1, [5403210.25, 0, 0])), materials));
  scene.provenance = { format: "3MF", unit: "mm" };
  scene.animations.push({ name: "walk", duration: 1.5, apply() {} }, { name: "", duration: Infinity, apply() {} });
  const description = describeScene(scene);
  expect(JSON.parse(JSON.stringify(description))).toEqual(description);
  expect(Object.fromEntries(describeRows(description))).toEqual({
    format: "3MF",
    objects: "1",
    triangles: "12",
    vertices: "36",
    size: "2 x 3 x 4 mm",
    min: "5403210.25, 0, 0",
    max: "5403212.25, 3, 4",
    materials: "2",
    textures: "1",
    animations: "walk (1.5 s), 2",
    area: "52 mm²",
    watertight: "yes",
    volume: "24 mm³",
  });
});
