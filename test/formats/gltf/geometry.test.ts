import { gzipSync } from "node:zlib";
import { NodeIO } from "@gltf-transform/core";
import { EXTMeshoptCompression, KHRDracoMeshCompression } from "@gltf-transform/extensions";
import { createEncoderModule } from "draco3dgltf";
import { MeshoptEncoder } from "meshoptimizer/encoder";
import { expect, it } from "vitest";
import { partsOf } from "../../../src/scene/parts.js";
import { readFromMemory, rounded } from "../../support/memory-files.js";
import { GltfBuilder } from "./builder.js";

const UNIT = { min: [0, 0, 0], max: [1, 1, 0] };
const boundsOf = async (reading) => rounded((await reading).scene.bounds());

it("reads one model alike from GLB, from text as people save it, gzipped and without an extension", async () => {
  const model = new GltfBuilder();
  const text = `\ufeff${JSON.stringify(model.gltf(), null, 2).replaceAll("\n", "\r\n")}`;
  for (const files of [
    { "a.glb": model.glb() },
    { "a.gltf": text },
    { "a.glb.gz": gzipSync(model.glb()) },
    { stdin: text },
  ]) {
    expect(await boundsOf(readFromMemory(files))).toEqual(UNIT);
  }
});

it.each([
  ["box%20data.bin", "box data.bin"],
  ["box data.bin", "box data.bin"],
  ["100%.bin", "100%.bin"],
  ["a%20b.bin", "a%20b.bin"],
])("finds the buffer %s as %s", async (uri, name) => {
  const model = new GltfBuilder();
  expect(await boundsOf(readFromMemory({ "a.gltf": model.gltf(uri), [name]: model.binary }))).toEqual(UNIT);
});

it.each([
  [0, "points", "0123"],
  [1, "lines", "0123"],
  [2, "lines", "01122330"],
  [3, "lines", "011223"],
  [4, "triangles", "012"],
  [5, "triangles", "012213"],
  [6, "triangles", "012023"],
])("reads mode %i as %s, with and without indices", async (mode, primitive, corners) => {
  const model = new GltfBuilder([0, 0, 0, 1, 0, 0, 1, 1, 0, 0, 1, 0]);
  const read = async () =>
    (await model.read()).scene.objects.map(({ mesh }) => [mesh.primitive, mesh.indices.join("")]);
  model.primitive.mode = mode;
  expect(await read()).toEqual([[primitive, corners]]);
  model.primitive.indices = model.accessor(Uint8Array.of(3, 2, 1, 0), 1);
  expect(await read()).toEqual([[primitive, corners.replace(/./g, (digit) => 3 - digit)]]);
});

it("applies a parent's transform after its child's, shear included", async () => {
  const model = new GltfBuilder();
  model.json.nodes = [
    { children: [1], translation: [10, 0, 0], rotation: [0, 0, Math.SQRT1_2, Math.SQRT1_2], scale: [2, 2, 2] },
    { mesh: 0, matrix: [1, 0, 0, 0, 3, 1, 0, 0, 0, 0, 1, 0, 0, 0, 5, 1] },
  ];
  expect(await boundsOf(model.read())).toEqual({ min: [8, 0, 10], max: [10, 6, 10] });
});

it("draws a node under each of its parents, from one mesh", async () => {
  const model = new GltfBuilder();
  model.json.nodes = [{ children: [1, 2] }, { children: [3] }, { children: [3], translation: [4, 0, 0] }, { mesh: 0 }];
  const { scene } = await model.read();
  expect(scene.bounds().max).toEqual([5, 1, 0]);
  expect(new Set(scene.objects.map(({ mesh }) => mesh)).size).toBe(1);
});

it("places listed instances within their node", async () => {
  const model = new GltfBuilder();
  const attributes = {
    TRANSLATION: model.accessor([0, 0, 0, 3, 0, 0], 3),
    SCALE: model.accessor([1, 1, 1, 1, 4, 1], 3),
  };
  model.json.nodes = [{ mesh: 0, scale: [2, 1, 1], extensions: { EXT_mesh_gpu_instancing: { attributes } } }];
  expect(await boundsOf(model.read())).toEqual({ min: [0, 0, 0], max: [8, 4, 0] });
});

it("shows the nodes of a file that has no scene", async () => {
  const model = new GltfBuilder();
  model.json.scenes = undefined;
  expect(await boundsOf(model.read())).toEqual(UNIT);
});

it("reads interleaved, quantised positions", async () => {
  const model = new GltfBuilder();
  const bufferView = model.view(Int16Array.of(-32768, 0, 0, 9, 32767, 0, 0, 9, 0, 32767, 0, 9), { byteStride: 8 });
  model.json.accessors[0] = { bufferView, componentType: 5122, normalized: true, count: 3, type: "VEC3" };
  expect(await boundsOf(model.read())).toEqual({ min: [-1, 0, 0], max: [1, 1, 0] });
});

it("reads sparse values over an accessor that starts part-way into its view", async () => {
  const model = new GltfBuilder([9, 9, 9, 0, 0, 0, 1, 0, 0, 0, 1, 0]);
  const indices = { bufferView: model.view(Uint8Array.of(2)), componentType: 5121 };
  const sparse = { count: 1, indices, values: { bufferView: model.view(Float32Array.of(0, 7, 0)) } };
  Object.assign(model.json.accessors[0], { byteOffset: 12, count: 3, sparse });
  expect(await boundsOf(model.read())).toEqual({ min: [0, 0, 0], max: [1, 7, 0] });
});

it("keeps only its own vertices of an array that many primitives share", async () => {
  const model = new GltfBuilder(Array.from({ length: 300 }, (_, at) => at));
  model.primitive.indices = model.accessor(Uint8Array.of(50, 10, 20), 1);
  const [{ mesh }] = (await model.read()).scene.objects;
  expect(mesh.vertexCount).toBe(3);
  expect(Array.from(mesh.indices, (vertex) => mesh.vertex(vertex)[0])).toEqual([150, 30, 60]);
});

it("turns linear vertex colours to sRGB, and lets a normal that is not a number be computed", async () => {
  const model = new GltfBuilder();
  model.primitive.attributes.COLOR_0 = model.accessor([0.5, 0, 1, 0, 0, 0, 0, 0, 0], 3);
  model.primitive.attributes.NORMAL = model.accessor(Array(9).fill(Number.NaN), 3);
  const { colors, normals } = (await model.read()).scene.objects[0].mesh.attributes;
  expect([...colors.values.subarray(0, 4)]).toEqual([188, 0, 255, 255]);
  expect([...normals.values]).toEqual(Array(9).fill(0));
});

it.each([KHRDracoMeshCompression, EXTMeshoptCompression])("unpacks $EXTENSION_NAME", async (extension) => {
  const model = new GltfBuilder();
  model.primitive.indices = model.accessor(Uint16Array.of(0, 1, 2), 1);
  await MeshoptEncoder.ready;
  const encoders = { "draco3d.encoder": await createEncoderModule(), "meshopt.encoder": MeshoptEncoder };
  const io = new NodeIO().registerExtensions([extension]).registerDependencies(encoders);
  const document = await io.readBinary(new Uint8Array(model.glb()));
  document.createExtension(extension).setRequired(true);
  const packed = Buffer.from(await io.writeBinary(document));
  expect(packed.toString()).toContain(`"${extension.EXTENSION_NAME}":{`);
  expect(await boundsOf(readFromMemory({ "a.glb": packed }))).toEqual(UNIT);

  packed.fill(7, 28 + packed.readUInt32LE(12));
  await expect(readFromMemory({ "a.glb": packed })).rejects.toThrow(
    `a.glb: the ${extension.EXTENSION_NAME} data is damaged`,
  );
});

it("names an extension that it cannot honour, even a required one, and still shows the geometry", async () => {
  const model = new GltfBuilder();
  model.json.extensionsUsed = ["KHR_texture_transform", "ACME_sparkle"];
  model.json.extensionsRequired = ["ACME_sparkle"];
  const { scene, warnings } = await model.read();
  expect([scene.bounds(), warnings]).toEqual([UNIT, ["a.gltf: shown without ACME_sparkle"]]);
});

it("makes one named part of each node's primitives, within its named ancestors", async () => {
  const model = new GltfBuilder();
  model.json.meshes[0] = { name: "wheel", primitives: [model.primitive, model.primitive] };
  model.json.nodes = [{ name: "car", children: [1, 2] }, { name: "front", mesh: 0 }, { mesh: 0 }];
  expect(partsOf((await model.read()).scene)).toMatchObject([
    { name: "front", triangles: 2, assemblies: [{ name: "car" }] },
    { name: "wheel", triangles: 2, assemblies: [{ name: "car" }] },
  ]);
});

/** Two triangles that face +z, with a picture upright on the right one and mirrored on the left. */
function mirroredWings() {
  const model = new GltfBuilder([0, 0, 0, 1, 0, 0, 0, 1, 0, -1, 0, 0]);
  model.primitive.indices = model.accessor(Uint8Array.of(0, 1, 2, 0, 2, 3), 1);
  model.primitive.attributes.NORMAL = model.accessor([0, 0, 1, 0, 0, 1, 0, 0, 1, 0, 0, 1], 3);
  model.addNormalMap([0, 1, 1, 1, 0, 0, 1, 1]);
  return model;
}

function tangentsAtCorners({ scene }) {
  const [{ mesh }] = scene.objects;
  const { values, indices = mesh.indices } = mesh.attributes.tangents;
  return Array.from(indices, (index) => rounded(values.subarray(4 * index, 4 * index + 4)));
}
const perTriangle = (...tangents) => tangents.flatMap((tangent) => [tangent, tangent, tangent]);

it("makes tangents whose bitangent points up the picture, on both sides of a mirror line", async () => {
  expect(tangentsAtCorners(await mirroredWings().read())).toEqual(perTriangle([1, 0, 0, 1], [-1, 0, 0, -1]));
});

it("turns the tangents on both sides of a mirror line with a skin", async () => {
  const model = mirroredWings();
  model.primitive.attributes.JOINTS_0 = model.accessor(new Uint8Array(16), 4);
  model.primitive.attributes.WEIGHTS_0 = model.accessor(Array(16).fill(0.25), 4);
  model.json.nodes = [{ mesh: 0, skin: 0, children: [1] }, { rotation: [0, 0, Math.SQRT1_2, Math.SQRT1_2] }];
  model.json.skins = [{ joints: [1] }];
  expect(tangentsAtCorners(await model.read())).toEqual(perTriangle([0, 1, 0, 1], [0, -1, 0, -1]));
});

it("prefers the file's own tangents", async () => {
  const model = mirroredWings();
  model.primitive.attributes.TANGENT = model.accessor(Array(4).fill([0, 1, 0, -1]).flat(), 4);
  expect(tangentsAtCorners(await model.read())).toEqual(perTriangle([0, 1, 0, -1], [0, 1, 0, -1]));
});
