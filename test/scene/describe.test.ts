import fc from "fast-check";
import { expect, it } from "vitest";
import { createMaterial } from "../../src/mesh/material.js";
import { Mesh } from "../../src/mesh/mesh.js";
import { cone, cylinder, knot, sphere, torus } from "../../src/mesh/shapes.js";
import { describeRows, describeScene } from "../../src/scene/describe.js";
import { SceneObject } from "../../src/scene/object.js";
import { findFaultyEdges } from "../../src/scene/surface.js";
import { CORNERS, TRIANGLES } from "../formats/samples.js";
import { rounded } from "../support/memory-files.js";
import { sceneOf } from "../support/scene.js";

/** Triangles of the 2 by 3 by 4 box as lists of points. */
const box = (scale = 1, offset = [0, 0, 0], triangles = TRIANGLES) =>
  triangles.map((triangle) =>
    triangle.map((vertex) => CORNERS[vertex].map((value, axis) => scale * value + offset[axis])),
  );
const inverted = (triangles) => triangles.map((triangle) => triangle.toReversed());
/** With no vertex shared, as along a texture's seams. */
const soup = (...parts) => new Mesh({ positions: parts.flat(3) });

const volume = (...objects) => describeScene(sceneOf(...objects)).volume;

it("finds a box's volume whichever of its triangles are wound backwards", () => {
  fc.assert(
    fc.property(fc.array(fc.boolean(), { minLength: 12, maxLength: 12 }), (flips) => {
      expect(volume(soup(box().map((triangle, at) => (flips[at] ? triangle.toReversed() : triangle))))).toBeCloseTo(
        24,
        5,
      );
    }),
    { seed: 1 },
  );
});

it.for([1e-6, 1e9])("measures a box scaled by %d", (scale) => {
  expect(volume(soup(box(scale))) / scale ** 3).toBeCloseTo(24, 4);
});

it("subtracts a cavity, but not a separate part that is inside out", () => {
  expect(volume(soup(box(2), inverted(box(1, [1, 1, 1]))))).toBeCloseTo(192 - 24, 4);
  expect(volume(soup(box(), inverted(box(1, [9, 0, 0]))))).toBeCloseTo(48, 4);
});

it.for([sphere, cylinder, cone, torus, knot])("closes the seams and poles of shape %#", (shape) => {
  expect(findFaultyEdges(sceneOf(shape()))).toEqual({ open: [], nonManifold: [] });
});

it("closes a solid that is split among meshes", () => {
  const settings = { rotation: [0.3, 0.2, 0.1], position: [1e6, 0, 0], scale: [-1, 1, 1] };
  const parts = [TRIANGLES.slice(0, 3), TRIANGLES.slice(3)].map(
    (part) => new SceneObject(soup(box(1.1, [0.1, 0.2, 0.3], part)), undefined, settings),
  );
  expect(volume(...parts)).toBeCloseTo(24 * 1.1 ** 3, 4);
  expect(volume(parts[1])).toBeUndefined();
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

it("gives the rim of a hole in world space, also across meshes", () => {
  const raise = (triangles) => new SceneObject(soup(box(1, [0, 0, 0], triangles)), undefined, { position: [0, 0, 10] });
  for (const parts of [[TRIANGLES.slice(2)], [TRIANGLES.slice(2, 7), TRIANGLES.slice(7)]]) {
    const { open } = findFaultyEdges(sceneOf(...parts.map(raise)));
    expect(open.map(String).sort()).toEqual(
      ["0,0,10", "0,3,10", "2,0,10", "2,3,10"].flatMap((point) => [point, point]),
    );
  }
});

it("takes boxes that share an edge for watertight, and points that edge out", () => {
  const scene = sceneOf(soup(box(), box(1, [2, 3, 0])));
  expect(describeScene(scene).volume).toBeCloseTo(48, 4);
  expect(findFaultyEdges(scene).nonManifold.map(String).sort()).toEqual(["2,3,0", "2,3,4"]);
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
