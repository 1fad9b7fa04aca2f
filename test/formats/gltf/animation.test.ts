import { expect, it } from "vitest";
import * as mat4 from "../../../src/math/mat4.js";
import { partsOf } from "../../../src/scene/parts.js";
import { readFromMemory, rounded } from "../../support/memory-files.js";
import { GltfBuilder } from "./builder.js";

const QUARTER_TURN = [0, 0, Math.SQRT1_2, Math.SQRT1_2];

function verticesAt(scene, seconds, animation = 0) {
  scene.pose(seconds, animation);
  const [{ mesh, world }] = scene.objects;
  return rounded([0, 1, 2].map((vertex) => mat4.transformPoint(world.matrix, mesh.vertex(vertex))));
}

/** Its second vertex follows a joint at (1, 0, 0) turned with the first joint, and its third follows both equally. */
function arm() {
  const model = new GltfBuilder([0, 0, 0, 2, 0, 0, 3, 0, 0]);
  model.json.nodes = [{ children: [1, 3] }, { children: [2] }, { translation: [1, 0, 0] }];
  model.json.nodes.push({ mesh: 0, skin: 0, translation: [50, 50, 50] });
  const inverseBindMatrices = model.accessor([...mat4.IDENTITY, ...mat4.translation([-1, 0, 0])], 16);
  model.json.skins = [{ joints: [1, 2], inverseBindMatrices }];
  Object.assign(model.primitive.attributes, {
    NORMAL: model.accessor([0, 1, 0, 0, 1, 0, 0, 1, 0], 3),
    JOINTS_0: model.accessor(Uint8Array.of(0, 9, 9, 9, 1, 0, 0, 0, 0, 1, 0, 0), 4),
    WEIGHTS_0: model.accessor([1, 0, 0, 0, 1, 0, 0, 0, 0.25, 0.25, 0, 0], 4),
  });
  model.animate(2, "rotation", [0, 1, 2], [0, 0, 0, 1, ...QUARTER_TURN, 0, 0, 0, 1]);
  return model;
}

it("moves a node, loops, and undoes one animation when another plays", async () => {
  const model = new GltfBuilder();
  model.animate(0, "translation", [0, 2], [0, 0, 0, 8, 0, 0]);
  model.animate(0, "scale", [0, 1], [3, 3, 3, 5, 5, 5], "STEP");
  const { scene } = await model.read();
  expect(scene.animations.map(({ duration }) => duration)).toEqual([2, 1]);
  expect(verticesAt(scene, 2.5)[1]).toEqual([3, 0, 0]);
  expect(verticesAt(scene, 0.5, 1)[1]).toEqual([3, 0, 0]);
  expect(verticesAt(scene, 1)[1]).toEqual([5, 0, 0]);
});

it("bends a skin about its joints, whatever its own node says and whatever its weights add up to", async () => {
  const { scene } = await arm().read();
  expect(scene.bounds()).toEqual({ min: [0, 0, 0], max: [3, 0, 0] });
  expect(verticesAt(scene, 1).flat()).toEqual([0, 0, 0, 1, 1, 0, 2, 1, 0]);
  expect(rounded(scene.objects[0].mesh.attributes.normals.values.subarray(3, 6))).toEqual([-1, 0, 0]);
});

it("adds morph targets by their weights, starting from the mesh's own", async () => {
  const model = new GltfBuilder();
  const lift = (x, z) => ({ POSITION: model.accessor([x, 0, z, 0, 0, 0, 0, 0, 0], 3) });
  model.primitive.targets = [lift(0, 4), lift(-2, 0)];
  model.json.meshes[0].weights = [0.5, 0];
  model.animate(0, "weights", [0, 2], [0, 0, 0.5, 1]);
  const { scene } = await model.read();
  expect(scene.bounds().max[2]).toBe(2);
  expect(verticesAt(scene, 1)[0]).toEqual([-1, 0, 1]);
});

it("morphs before it skins", async () => {
  const model = arm();
  model.primitive.targets = [{ POSITION: model.accessor([0, 0, 0, 4, 0, 0, 0, 0, 0], 3) }];
  model.json.nodes[3].weights = [1];
  expect(verticesAt((await model.read()).scene, 1)[1]).toEqual([1, 5, 0]);
});

it("plays inside a scene file, where the scene puts it", async () => {
  const room = { objects: [{ model: "arm.glb", position: [0, 0, 7], scale: 2 }] };
  const { scene } = await readFromMemory({ "room.json": room, "arm.glb": arm().glb() });
  expect(scene.animations[0].duration).toBe(2);
  expect(verticesAt(scene, 1)[1]).toEqual([2, 2, 7]);
});

it.each([
  ["a joint that the skin lacks", ({ json }) => json.skins[0].joints.pop()],
  ["a joint outside the scene", ({ json }) => json.nodes[1].children.pop()],
  ["a joint that is no node", ({ json }) => json.skins[0].joints.fill(null, 1)],
  ["a bind matrix of NaN", ({ binary }) => binary.writeFloatLE(Number.NaN, 36)],
  ["too few bind matrices", ({ json }) => Object.assign(json.accessors[1], { count: 1 })],
  ["a missing skin", ({ json }) => json.skins.pop()],
])("shows a mesh unbent, with one warning, for %s", async (_, damage) => {
  const model = arm();
  damage(model);
  const { scene, warnings } = await model.read();
  expect(verticesAt(scene, 1)[1]).toEqual([52, 50, 50]);
  expect(warnings).toEqual([expect.stringMatching(/^a.gltf: .*; such skins are left out$/)]);
});

it("still bends a skin whose damaged joint no vertex follows", async () => {
  const model = arm();
  model.json.skins[0].joints.push(99);
  const { scene, warnings } = await model.read();
  expect([verticesAt(scene, 1)[1], warnings]).toEqual([[1, 1, 0], []]);
});

it("takes a skinned mesh's front from its node, which a mirror turns round", async () => {
  const model = arm();
  model.json.nodes[0].scale = [-1, 1, 1];
  const { scene } = await model.read();
  expect(verticesAt(scene, 1)[1]).toEqual([-1, 1, 0]);
  expect(mat4.determinant(scene.objects[0].world.matrix)).toBe(-1);
});

it("keeps a node's skinned primitives together as one part", async () => {
  const model = arm();
  model.json.nodes[3].name = "arm";
  model.json.meshes[0].primitives.push(model.primitive);
  expect(partsOf((await model.read()).scene)).toMatchObject([{ name: "arm", triangles: 2 }]);
});

it("morphs and turns tangents with their vertices", async () => {
  const model = arm();
  model.addNormalMap();
  model.primitive.attributes.TANGENT = model.accessor([1, 0, 0, -1, 1, 0, 0, -1, 1, 0, 0, -1], 4);
  model.primitive.targets = [{ TANGENT: model.accessor([0, 0, 0, 0, 0, 2, 0, 0, 0], 3) }];
  model.json.nodes[3].weights = [0.5];
  const { scene } = await model.read();
  scene.pose(1);
  expect(rounded(scene.objects[0].mesh.attributes.tangents.values.subarray(4, 8))).toEqual([0, 1, 1, -1]);
});

it("plays a track without its keys that are not numbers", async () => {
  const model = new GltfBuilder();
  model.animate(0, "translation", [0, 1, Number.NaN, 4], [0, 0, 0, Infinity, 0, 0, 9, 9, 9, 8, 0, 0]);
  const { scene, warnings } = await model.read();
  expect(verticesAt(scene, 1)[0]).toEqual([2, 0, 0]);
  expect(warnings).toEqual([
    "a.gltf: accessors[1] holds a number that is not finite; such animation keys are left out (2 in all)",
  ]);
});

it("plays the other tracks of an animation that has a damaged one, and drops an animation that has no other", async () => {
  const model = new GltfBuilder();
  model.animate(0, "scale", [0, 1], [1, 1, 1]);
  model.animate(0, "translation", [0, 2], [0, 0, 0, 8, 0, 0]);
  model.json.animations[1].channels.push({ sampler: 7, target: { node: 0, path: "scale" } });
  const { scene, warnings } = await model.read();
  expect([scene.animations.length, verticesAt(scene, 1)[0], warnings.length]).toEqual([1, [4, 0, 0], 1]);
});
