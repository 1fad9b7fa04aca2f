import { gzipSync } from "node:zlib";
import { describe, expect, it } from "vitest";
import { LIMITS } from "../../../src/formats/limits.js";
import { drawPattern, PATTERN_NAMES } from "../../../src/formats/scene-file/patterns.js";
import { sceneJsonSchema } from "../../../src/formats/scene-file/schema.js";
import { MAX_LIGHTS } from "../../../src/kernel/constants.js";
import { readFromMemory, rounded } from "../../support/memory-files.js";
import { readProjectFile } from "../../support/sources.js";

const read = (room, others = {}) => readFromMemory({ "room.json": room, ...others });
const sceneOf = async (...objects) => (await read({ objects })).scene;
const CUBE = { shape: "cube" };
const WEDGE = "v 0 0 0\nv 1 0 0\nv 0 2 3\nf 1 2 3\n";

it("reads the settings, the camera and the lights, with or without a byte order mark and CRLF", async () => {
  const room = {
    version: 1,
    background: "#ff0000",
    ambient: 0.1,
    mode: "raytrace",
    camera: { position: [0, 2, 6], target: [0, 1, 0], fov: 90 },
    lights: [
      { type: "point", position: [2, 4, 3], color: "#0f0", intensity: 2, shadows: false },
      { type: "directional", direction: [0, -2, 0] },
    ],
    objects: [CUBE],
  };
  for (const text of [room, `\ufeff${JSON.stringify(room, null, 2).replaceAll("\n", "\r\n")}`]) {
    const { scene } = await read(text);
    expect(scene).toMatchObject({
      background: [1, 0, 0],
      ambient: 0.1,
      mode: "raytrace",
      staged: true,
      animations: [],
    });
    const [{ world, target, fov }] = scene.cameras;
    expect(rounded([world.position, target, fov])).toEqual(rounded([[0, 2, 6], [0, 1, 0], Math.PI / 2]));
    expect(rounded(scene.lights.map(({ source }) => source))).toEqual([
      [2, 4, 3, 1],
      [0, 1, 0, 0],
    ]);
    expect(scene.lights[0]).toMatchObject({ color: [0, 1, 0], intensity: 2, castsShadows: false });
  }
});

it("takes an empty list of lights to mean darkness, and no list to mean the viewer's", async () => {
  expect((await read({ lights: [], objects: [CUBE] })).scene.lights.map(({ intensity }) => intensity)).toEqual([0]);
  expect((await sceneOf(CUBE)).lights).toEqual([]);
});

it.each([
  ["xyz", [1, 3, 2]],
  ["yxz", [3, 2, 1]],
])("scales, then turns in the order %s, then moves", async (order, size) => {
  const scene = await sceneOf({ ...CUBE, scale: [2, 1, 3], rotation: [90, 90, 0], order, position: [10, 0, 0] });
  expect(rounded(scene.bounds().max)).toEqual([10 + size[0], size[1], size[2]]);
});

it("reads a topology with its flips", async () => {
  const scene = await sceneOf({
    topology: "loop",
    vertices: [
      [0, 0, 0],
      [1, 0, 0],
      [0, 1, 0],
      [1, 1, 0],
    ],
    flip: [1],
  });
  expect(scene.objects[0].mesh.indices.join("")).toBe("012213230301");
});

it("passes a material down to children, key by key", async () => {
  const material = { color: "#00f", ambient: 0.5, specular: 0.25, reflect: 0.3 };
  const scene = await sceneOf({
    material,
    children: [{ ...CUBE, material: { reflect: 1, texture: "checker", repeat: [2, 3] } }],
  });
  const [result] = scene.objects[0].materials;
  expect(result).toMatchObject({
    color: [0, 0, 1],
    ambient: [0.5, 0.5, 0.5],
    specular: [0.25, 0.25, 0.25],
    reflect: 1,
  });
  expect(result.texture.transform).toEqual([2, 0, 0, 0, 3, 0]);
});

it("warns once of a missing texture", async () => {
  const { warnings } = await read({ objects: Array(2).fill({ ...CUBE, material: { texture: "lost.png" } }) });
  expect(warnings).toEqual(["room.json: texture lost.png: no such file"]);
});

describe("motion", () => {
  it("carries children and lights round with a spinning group", async () => {
    const lights = [{ type: "point", position: [0, 1, 2] }];
    const scene = await sceneOf({
      rotation: [0, 30, 0],
      spin: [0, 20, 0],
      lights,
      children: [{ ...CUBE, position: [0, 0, 5] }],
    });
    scene.pose(3);
    expect(rounded([scene.objects[0].world.position, scene.lights[0].source])).toEqual([
      [5, 0, 0],
      [2, 1, 0, 1],
    ]);
  });

  it.each([
    [[0, 45, 0], 8],
    [[30, -45, 0], 24],
    [[0, 1, 0], 360],
    [[45, 45.1, 0], Infinity],
  ])("loops a spin of %j after %d seconds", async (spin, duration) => {
    expect((await sceneOf({ ...CUBE, spin })).animations[0].duration).toBe(duration);
  });
});

describe("models", () => {
  it("reads a model once, relative to the file that names it, and restyles each copy apart", async () => {
    const objects = [
      { model: "parts/pair.json" },
      { model: "parts/a.obj", material: { color: "#f00" } },
      { model: "parts/a.obj" },
    ];
    const files = { "parts/pair.json": { objects: [{ model: "a.obj", position: [5, 0, 0] }] }, "parts/a.obj": WEDGE };
    const { scene } = await read({ objects }, files);
    expect(new Set(scene.objects.map(({ mesh }) => mesh)).size).toBe(1);
    expect(scene.objects.map(({ materials }) => materials[0].color[1] === 0)).toEqual([false, true, false]);
    expect(scene.bounds().max).toEqual([6, 2, 3]);
  });

  it("stands a model whose up is z on y", async () => {
    const stl = `solid\nfacet normal 0 0 0\nouter loop\n${WEDGE.replace(/^v/gm, "vertex").replace(/f .*/, "endloop\nendfacet\nendsolid")}`;
    const { scene } = await read({ objects: [{ model: "a.stl" }] }, { "a.stl": stl });
    expect(rounded(scene.bounds())).toEqual({ min: [0, 0, -2], max: [1, 3, 0] });
  });
});

describe("faults", () => {
  const light = { type: "point", position: [0, 0, 0] };
  const one = (object) => ({ objects: [object] });
  const corners = (count) => Array(count).fill([0, 0, 0]);

  it.each([
    [
      ": objects[2].material.reflect must be between 0 and 1",
      { objects: [CUBE, CUBE, { ...CUBE, material: { reflect: 2 } }] },
    ],
    [": objects[0].children[0].colour is not a known key", one({ children: [{ ...CUBE, colour: "#fff" }] })],
    [": object is not a known key", { object: [] }],
    [": an object reaches past the limit of 1e30", one({ scale: 1e20, children: [{ ...CUBE, scale: 1e20 }] })],
    [": objects is missing", {}],
    [": the file must be an object", "[]"],
    [": version must be 1", { version: 2, objects: [] }],
    [": objects[0].shape must be one of cube, sphere,", one({ shape: "ball" })],
    [": objects[0].position must be three numbers", one({ position: [1, 2] })],
    [": objects[0].position[1] must be a number", '{"objects": [{"position": [0, 1e999, 0]}]}'],
    [": objects[0].scale must be one number or three", one({ scale: "2" })],
    [': objects[0] has both "shape" and "model"', one({ ...CUBE, model: "a.obj" })],
    [": objects[0].vertices must come in threes", one({ topology: "triangles", vertices: corners(4) })],
    [": objects[0].flip[1] must be between 0 and 1", one({ topology: "strip", vertices: corners(4), flip: [0, 2] })],
    [': background must be a colour such as "#ff8800"', { background: "red", objects: [] }],
    [": lights[0].type must be point or directional", { lights: [{ type: "spot" }], objects: [] }],
    [": lights[0].position must be three numbers", { lights: [{ type: "point" }], objects: [] }],
    [
      ": lights[0].direction must not be zero",
      { lights: [{ type: "directional", direction: [0, 0, 0] }], objects: [] },
    ],
    [": camera.target must differ from the position", { camera: { position: [0, 0, 0] }, objects: [] }],
    [": objects[0].model: a.obj: no such file", one({ model: "a.obj" })],
    [": objects[0].model: room.json: a file cannot include itself", one({ model: "./room.json" })],
    [":3: not valid JSON: comma expected", '{\r\n"ambient": 1\r\n"objects": []}'],
    [":2: not valid JSON: value expected", '{"objects": [{},\n]}'],
    [":2: not valid JSON: it ends too soon", '{\n"objects": ['],
    [":1: not valid JSON, and nested too deeply", "[".repeat(1e5)],
    [
      ": 33 lights is over the limit of 32",
      { lights: Array(30).fill(light), objects: Array(3).fill({ lights: [light] }) },
    ],
    [": 100,001 objects in a scene file is over the limit", { objects: Array(100_001).fill({}) }],
    [": 257 levels of nesting is over the limit", `{"objects": [${'{"children": ['.repeat(1e4)}${"]}".repeat(1e4)}]}`],
  ])("says room.json%s", async (message, room) => {
    await expect(read(room)).rejects.toThrow(`room.json${message}`);
  });

  it("refuses a scene that includes itself through another, even a gzipped one", async () => {
    const files = { "b.json.gz": gzipSync(JSON.stringify(one({ model: "room.json" }))) };
    await expect(read(one({ model: "b.json.gz" }), files)).rejects.toThrow("a file cannot include itself");
  });

  it("refuses scenes that multiply one another past the limit", async () => {
    const many = (object) => ({ objects: Array(1000).fill(object) });
    await expect(read(many({ model: "b.json" }), { "b.json": many(CUBE) })).rejects.toThrow("1,000,000 objects");
  });

  it("allows as many lights as the renderer draws", () => {
    expect(LIMITS.lights).toBe(MAX_LIGHTS);
  });
});

it.each(PATTERN_NAMES.filter((name) => !["checker", "bricks", "wood"].includes(name)))(
  "tiles %s without a seam",
  (name) => {
    const { width, height, data } = drawPattern(name);
    const step = (a, b) =>
      Array.from({ length: height }, (_, y) => Math.abs(data[4 * (y * width + a)] - data[4 * (y * width + b)])).reduce(
        (sum, part) => sum + part,
      );
    expect(step(width - 1, 0)).toBeLessThan(step(0, 20) / 3);
  },
);

it("publishes the current JSON Schema (npm run schema writes it)", () => {
  const published = readProjectFile("scenes/scene.schema.json");
  expect(JSON.parse(published)).toEqual(sceneJsonSchema());
});
