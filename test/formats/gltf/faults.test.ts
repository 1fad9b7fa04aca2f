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
  ["nodes[0].scale must hold at least 3 values", ({ json }) => json.nodes.fill({ scale: [1] })],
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
    "120,000,000,036 bytes is over the limit",
    ({ json }) => json.accessors.push({ componentType: 5126, type: "VEC3", count: 1e10 }),
  ],
  [
    "bufferViews[0] ends at byte 40, but buffers[0] has only 36",
    ({ json }) => Object.assign(json.bufferViews[0], { byteOffset: 4 }),
  ],
  [
    "accessors[1] uses vertex 3, but there are 3",
    (model) => Object.assign(model.primitive, { indices: model.accessor(Uint8Array.of(0, 1, 3), 1) }),
  ],
  [
    "accessors[1] has 1 elements, but needs 3",
    (model) => Object.assign(model.primitive.attributes, { NORMAL: model.accessor([0, 0, 1], 3) }),
  ],
  ["accessors[0] holds NaN, which is not a finite number", ({ binary }) => binary.writeFloatLE(Number.NaN)],
  [
    "this is glTF version 1.0, but rastty reads version 2",
    ({ json }) => Object.assign(json, { asset: { version: "1.0" }, nodes: {} }),
  ],
])("says: %s", async (message, damage) => {
  const model = new GltfBuilder();
  damage(model);
  await expect(model.read()).rejects.toThrow(`a.gltf: ${message}`);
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
  model.json.materials = [{ pbrMetallicRoughness: { baseColorTexture: { index: 0 } } }];
  Object.assign(model.json, { textures: [{ source: 0, sampler: 0 }], images: [{ bufferView: 0 }] });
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
  const changed = fc.asyncProperty(fc.integer({ min: 1, max: 160 }), values, (chosen, value) => {
    let seen = 0;
    return expectSceneOrOneLine({ "a.gltf": JSON.stringify(gltf, (_, old) => (seen++ === chosen ? value : old)) });
  });
  await fc.assert(changed, { seed: 1, numRuns: 400 });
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
  model.json.extensionsUsed = ["FB_ngon_encoding", "KHR_xmp_json_ld", "KHR_materials_sheen"];
  expect((await model.read()).warnings).toEqual(["a.gltf: shown without KHR_materials_sheen"]);
});
