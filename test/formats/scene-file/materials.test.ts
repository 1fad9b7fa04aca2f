import { expect, it } from "vitest";
import { asPhong } from "../../../src/mesh/phong-terms.js";
import { readFromMemory } from "../../support/memory-files.js";
import { GltfBuilder } from "../gltf/builder.js";

async function materialOf(object, files = {}) {
  const { scene } = await readFromMemory({ "room.json": { objects: [object] }, ...files });
  return scene.objects[0].materials[0];
}
const onCube = (material) => materialOf({ shape: "cube", material });

const GOLD = { baseColorFactor: [1, 0.8, 0.3, 1], roughnessFactor: 0.4 };
function onModel(material, pbrMetallicRoughness = GOLD) {
  const model = new GltfBuilder();
  model.addNormalMap();
  Object.assign(model.json.materials[0], { pbrMetallicRoughness });
  return materialOf({ model: "a.glb", material }, { "a.glb": model.glb() });
}

it("gives a shape physical terms without changing its Phong terms", async () => {
  expect(await onCube({ metallic: 1, roughness: 0.2 })).toEqual({ ...(await onCube({})), metallic: 1, roughness: 0.2 });
});

it("takes a glow as a colour, or as a multiple of the surface's own", async () => {
  expect((await onCube({ emissive: "#00ff00" })).emissive).toEqual([0, 1, 0]);
  const lamp = await onCube({ color: "#ff0000", texture: "checker", emissive: 20 });
  expect([lamp.emissive, lamp.emissiveTexture.image === lamp.texture.image]).toEqual([[20, 0, 0], true]);
});

it.each([
  [{ metallic: 2 }, "metallic must be between 0 and 1"],
  [{ emissive: true }, 'emissive must be a colour such as "#ff8800", or a number'],
])("refuses %j", (material, message) => expect(onCube(material)).rejects.toThrow(`objects[0].material.${message}`));

it("replaces one Phong term of a glTF material, and keeps the others and its physical terms", async () => {
  const { diffuse, specular } = asPhong(await onModel(undefined));
  const restyled = await onModel({ shininess: 7, color: "#0000ff" });
  expect(asPhong(restyled)).toMatchObject({ shininess: 7, color: [0, 0, 1], diffuse, specular });
  expect(restyled).toMatchObject({ metallic: 1, roughness: 0.4 });
});

it("replaces a glTF material's map by a roughness, and keeps it physical", async () => {
  const material = await onModel({ roughness: 0.1 }, { metallicRoughnessTexture: { index: 0 } });
  expect(material).toMatchObject({ model: "physical", roughness: 0.1, metallicTexture: expect.anything() });
  expect(material.roughnessTexture).toBeUndefined();
});

it("repeats a model's normal map with its texture", async () => {
  const { texture, normalTexture } = await onModel({ repeat: 3 }, { baseColorTexture: { index: 0 } });
  expect([texture.transform, normalTexture.transform]).toEqual(Array(2).fill([3, 0, 0, 0, 3, 0]));
});
