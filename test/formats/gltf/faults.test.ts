import fc from "fast-check";
import { expect, it } from "vitest";
import { FormatError } from "../../../src/formats/reader.js";
import { readFromMemory } from "../../support/memory-files.js";
import { GltfBuilder } from "./builder.js";

const chain = (length, children) => [
  ...Array.from({ length }, (_, at) => ({ children: children(at + 1) })),
  { mesh: 0 },
];

it.each([
  ['nodes[0].mesh is 4, but "meshes" has only 1', ({ json }) => json.nodes.fill({ mesh: 4 })],
  ["nodes[0] contains itself", ({ json }) => json.nodes.splice(0, 1, { children: [1] }, { children: [0], mesh: 0 })],
  ["257 levels of nesting is over the limit", ({ json }) => json.nodes.splice(0, 1, ...chain(5000, (next) => [next]))],
  [
    "1,073,741,824 triangles is over the limit",
    ({ json }) => json.nodes.splice(0, 1, ...chain(30, (next) => [next, next])),
  ],
  ["1,000,000,000 triangles is over the limit", ({ json }) => Object.assign(json.accessors[0], { count: 3e9 })],
  [
    "accessors[0] ends at byte 72, but bufferViews[0] has only 36",
    ({ json }) => Object.assign(json.accessors[0], { count: 6 }),
  ],
  ["accessors[0] has no data", ({ json }) => Object.assign(json.accessors[0], { bufferView: undefined, count: 1e8 })],
  [
    "bufferViews[0] ends at byte 40, but buffers[0] has only 36",
    ({ json }) => Object.assign(json.bufferViews[0], { byteOffset: 4 }),
  ],
  [
    "accessors[1] uses vertex 3, but there are 3",
    (model) => Object.assign(model.primitive, { indices: model.accessor(Uint8Array.of(0, 1, 3), 1) }),
  ],
  [
    "accessors[0] holds a coordinate that is not a finite number, and nothing is left to draw",
    ({ binary }) => binary.writeFloatLE(Number.NaN),
  ],
  [
    "this is glTF version 1.0, but rastty reads version 2",
    ({ json }) => Object.assign(json, { asset: { version: "1.0" }, nodes: {} }),
  ],
])("says: %s", async (message, damage) => {
  const model = new GltfBuilder();
  damage(model);
  await expect(model.read()).rejects.toThrow(`a.gltf: ${message}`);
});

/** Adds a node beside the first. */
const addNode = ({ json }, node) => json.scenes[0].nodes.push(json.nodes.push(node) - 1);
const withAttribute = (name, numbers, size) => (model) => {
  model.primitive.attributes[name] = model.accessor(numbers, size);
};

async function readDamaged(damage) {
  const model = new GltfBuilder();
  const { scene, warnings } = await readFromMemory(damage(model)?.files ?? { "a.gltf": model.gltf() });
  expect(scene.bounds()).toEqual({ min: [0, 0, 0], max: [1, 1, 0] });
  return warnings;
}

it.each([
  ["placements: nodes[1].rotation[0] must be", (model) => addNode(model, { rotation: Array(4).fill(null) })],
  ["placements: nodes[0].matrix must hold 16", ({ json }) => json.nodes.fill({ mesh: 0, matrix: [1] })],
  ["nodes: nodes[0].children names 7", ({ json }) => json.nodes.fill({ mesh: 0, children: [7, null] })],
  ["placements: nodes[1].matrix[0] must be at most", (model) => addNode(model, { matrix: Array(16).fill(1e300) })],
  ["nodes: scenes[0].nodes names 1", (model) => addNode(model, null)],
  ["primitives: meshes[0].primitives[1] has no positions", ({ json }) => json.meshes[0].primitives.push({})],
  ["vertex attributes: accessors[1] has 1 elements, but needs 3", withAttribute("NORMAL", [0, 0, 1], 3)],
  ["vertex attributes: accessors[1] must have 3 numbers", withAttribute("COLOR_0", [0, 0, 1], 1)],
  [
    "vertex attributes: accessors[9] is missing",
    ({ primitive }) => Object.assign(primitive.attributes, { TEXCOORD_0: 9 }),
  ],
  [
    "vertex attributes: accessors[9] is missing",
    ({ primitive }) => Object.assign(primitive, { targets: [{ POSITION: 9 }] }),
  ],
  ["animations: animations[0] must be an object", ({ json }) => Object.assign(json, { animations: [5] })],
  [
    "animation tracks: animations[0].samplers[0].input must be at least 0",
    (model) => {
      model.animate(0, "scale", [0], [1, 1, 1]);
      model.json.animations[0].samplers[0] = { input: -1, output: -1 };
    },
  ],
  [
    "animation tracks: buffers[1]: lost.bin: no such file",
    (model) => {
      model.animate(0, "scale", [0], [1, 1, 1]);
      model.json.bufferViews[1].buffer = 1;
      const gltf = model.gltf();
      gltf.buffers.push({ uri: "lost.bin" });
      return { files: { "a.gltf": gltf } };
    },
  ],
  [
    "triangles: accessors[1] holds a coordinate that is not a finite number",
    withAttribute("POSITION", [0, 0, 0, 1, 0, 0, 0, 1, 0, 5, 5, 5, 6, 6, 7, Number.NaN, 0, 0], 3),
  ],
  [
    "instances: the transform of instance 1",
    (model) => {
      const attributes = { TRANSLATION: model.accessor([0, 0, 0, Number.NaN, 0, 0], 3) };
      model.json.nodes[0].extensions = { EXT_mesh_gpu_instancing: { attributes } };
    },
  ],
  [
    "lights: extensions.KHR_lights_punctual.lights[0] is missing",
    (model) => addNode(model, { extensions: { KHR_lights_punctual: { light: 0 } } }),
  ],
])("shows the model with one warning: left out %s", async (warning, damage) => {
  const [, kind, cause] = /^(.*?): (.*)/.exec(warning);
  const warnings = await readDamaged(damage);
  expect(warnings).toEqual([expect.stringContaining(`a.gltf: ${cause}`)]);
  expect(warnings[0]).toContain(`; such ${kind} are left out`);
});

it.each([
  ["an unused accessor", ({ json }) => json.accessors.push({ componentType: 5126, type: "VEC3", count: 1e10 }, null)],
  ["an unused view", ({ json }) => json.bufferViews.push({ buffer: 0, byteLength: 999 }, { buffer: 4 }, null)],
  ["an unused mesh", ({ json }) => json.meshes.push({ primitives: [{ attributes: { POSITION: 9 } }] })],
  ["a node outside the scene", ({ json }) => json.nodes.push({ mesh: 9, scale: "big", children: [1] })],
  ["another scene", ({ json }) => json.scenes.push({ nodes: [9] })],
  ["unused skins and images", ({ json }) => Object.assign(json, { skins: [{}], images: [{ uri: "lost.png" }, 1] })],
  ["an empty list for no extensions", (model) => addNode(model, { extensions: [] })],
  ["null or -1 for no index", (model) => addNode(model, { mesh: -1, skin: null, children: null })],
  [
    "NaN written out in the JSON",
    (model) => {
      Object.assign(model.json.accessors[0], { min: "here", name: 'NaN " inf' });
      return { files: { "a.gltf": JSON.stringify(model.gltf()).replace('"here"', "[NaN, -Infinity, -nan(ind)]") } };
    },
  ],
  [
    "JSON in UTF-16",
    (model) => ({ files: { "a.gltf": Buffer.from(`\ufeff${JSON.stringify(model.gltf())}`, "utf16le") } }),
  ],
])("shows the model without a word for %s", async (_, damage) => {
  expect(await readDamaged(damage)).toEqual([]);
});

it.each([true, false])("finds the binary chunk after JSON of an odd length, padded: %s", async (isPadded) => {
  const model = new GltfBuilder();
  model.json.asset.generator = "";
  while (model.glb().lastIndexOf("} ") < 0) model.json.asset.generator += "x";
  const glb = model.glb();
  const [end, paddedEnd] = [glb.lastIndexOf("} ") + 1, 20 + glb.readUInt32LE(12)];
  glb.writeUInt32LE(end - 20, 12);
  const bytes = isPadded ? glb : Buffer.concat([glb.subarray(0, end), glb.subarray(paddedEnd)]);
  expect(await readDamaged(() => ({ files: { "a.glb": bytes } }))).toEqual([]);
});

it("refuses a buffer that is cut short, even where only an animation was lost", async () => {
  const model = new GltfBuilder();
  model.animate(0, "scale", [0], [1, 1, 1]);
  const reading = readFromMemory({ "a.gltf": model.gltf("a.bin"), "a.bin": model.binary.subarray(0, 40) });
  await expect(reading).rejects.toThrow("a.gltf: bufferViews[1] ends at byte 48, but buffers[0] has only 40");
});

it("mentions every file that it names, used or not", async () => {
  const model = new GltfBuilder();
  Object.assign(model.json, {
    images: [{ uri: "a%20b.png" }],
    extensions: { ACME_sound: { clips: [{ uri: "a.mp3" }] } },
  });
  const gltf = model.gltf();
  gltf.buffers.push({ uri: "spare.bin" });
  const { mentioned } = await readFromMemory({ "a.gltf": gltf });
  expect(mentioned).toEqual(["spare.bin", "a b.png", "a%20b.png", "a.mp3"]);
});

it("names a missing buffer", async () => {
  const reading = readFromMemory({ "a.gltf": new GltfBuilder().gltf("a.bin") });
  await expect(reading).rejects.toThrow("a.gltf: buffers[0]: a.bin: no such file");
});

function richModel() {
  const model = new GltfBuilder();
  Object.assign(model.primitive, {
    indices: model.accessor(Uint8Array.of(0, 1, 2), 1),
    material: 0,
    targets: [{ POSITION: 0 }],
  });
  model.primitive.attributes.JOINTS_0 = model.accessor(new Uint8Array(12), 4);
  model.primitive.attributes.WEIGHTS_0 = model.accessor(Array(12).fill(0.25), 4);
  model.json.nodes = [
    { children: [1], rotation: [0, 0, 0, 1] },
    { mesh: 0, skin: 0 },
  ];
  model.json.skins = [{ joints: [0] }];
  model.addNormalMap();
  model.primitive.attributes.NORMAL = 0;
  model.json.materials[0].pbrMetallicRoughness = { baseColorTexture: { index: 1 } };
  model.json.textures.push({ source: 1, sampler: 0 });
  model.json.images.push({ bufferView: 0 });
  model.animate(1, "weights", [0, 1], [0, 1]);
  model.animate(0, "translation", [0, 1], Array(18).fill(1), "CUBICSPLINE");
  return model;
}

async function expectSceneOrOneLine(files) {
  const { scene, error } = await readFromMemory(files).catch((error) => ({ error }));
  if (error) {
    expect([error instanceof FormatError, error.message]).toEqual([true, expect.stringMatching(/^a\.gl.*$/)]);
    return;
  }
  for (const animation of scene.animations.keys()) scene.pose(0.3, animation);
  for (const { mesh } of scene.objects) expect(Math.max(...mesh.indices)).toBeLessThan(mesh.vertexCount);
  expect(Object.values(scene.bounds()).flat()).not.toContain(Number.NaN);
}

it("refuses a GLB file cut short anywhere", async () => {
  const glb = richModel().glb();
  for (let length = 1; length < glb.length; length++) {
    await expect(readFromMemory({ "a.glb": glb.subarray(0, length) })).rejects.toThrow(FormatError);
  }
});

it("gives a scene or one line when any byte changes", async () => {
  const glb = richModel().glb();
  const changed = fc.asyncProperty(fc.nat(glb.length - 1), fc.nat(255), (at, byte) =>
    expectSceneOrOneLine({ "a.glb": Uint8Array.from(glb).fill(byte, at, at + 1) }),
  );
  await fc.assert(changed, { seed: 1, numRuns: 200 });
});

it("gives a scene or one line when any value in the JSON changes", async () => {
  const gltf = richModel().gltf();
  const values = fc.constantFrom(undefined, null, -1, 0, 1, 2, 5, 0.5, 1e12, "", "x", [], {}, [0], true);
  const changed = fc.asyncProperty(fc.integer({ min: 1, max: 190 }), values, (chosen, value) => {
    let seen = 0;
    return expectSceneOrOneLine({ "a.gltf": JSON.stringify(gltf, (_, old) => (seen++ === chosen ? value : old)) });
  });
  await fc.assert(changed, { seed: 1, numRuns: 800 });
});

it("refuses a sparse accessor that makes millions of vertices out of a few bytes", async () => {
  const model = new GltfBuilder();
  const indices = { bufferView: model.view(Uint8Array.of(0)), componentType: 5121 };
  const sparse = { count: 1, indices, values: { bufferView: 0 } };
  model.json.accessors[0] = { type: "VEC3", componentType: 5126, count: 6_000_000, sparse };
  await expect(model.read()).rejects.toThrow("a.gltf: unpacks to more than the limit of 200 times its size");
});

it("warns only of the extensions that would change the picture", async () => {
  const model = new GltfBuilder();
  model.json.extensionsUsed = [
    "FB_ngon_encoding",
    "KHR_xmp_json_ld",
    "KHR_materials_sheen",
    "KHR_materials_diffuse_transmission",
  ];
  expect((await model.read()).warnings).toEqual(["a.gltf: shown without KHR_materials_diffuse_transmission"]);
});
